"""The import grades X only what is certain, holds what may be a wish, and asks about the rest."""

import io
import json
from pathlib import Path

import pytest
from openpyxl import load_workbook

from greenroom import Refusal
from greenroom.packs.outreach.merges import would_hold
from greenroom.packs.outreach.spreadsheet import Choices, read_sheet
from tests.packs.outreach.test_spreadsheet import workbook

SAMPLES = Path(__file__).with_name("lists") / "opt-outs"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
ANSWERS = {"sections.csv": {"6": "people"}, "footer.csv": {"4-5": "ignore"}}
LEADS = [["Handle", "Name", "Email"], ["one", "One Person"], ["two", "Two"]]


def read(content, name="", **choices):
    content = content.encode() if isinstance(content, str) else content
    return read_sheet(content, None, Choices(**choices), name)


def fates(content, name="", **choices):
    sheet = read(content, name, **choices)
    assert [each for each in sheet.questions if not each.answer] == []
    return {row.handle: "held" if would_hold(row) else row.grade for row in sheet.rows}


def asked(content, name="", **choices):
    sheet = read(content, name, **choices)
    assert list(sheet.chunks()) == []
    return [each.key for each in sheet.questions if not each.answer]


def named(case):
    return case if isinstance(case, str) else "workbook"


@pytest.mark.parametrize("name", [name for name in EXPECTED if name != "about"])
def test_a_sample_gives_its_right_answer_over_the_stored_people(brand, name):
    content, answers = (SAMPLES / name).read_bytes(), ANSWERS.get(name, {})
    if answers:
        assert asked(content) == list(answers)
    for sheet in (read((SAMPLES / "stored.csv").read_bytes()), read(content, rows=answers)):
        for chunk in sheet.chunks():
            brand.by_owner("import_influencers", **chunk)
    stopped = brand.handles(grade="X") + brand.handles(needsCheck=True)
    assert stopped == EXPECTED[name].get("never", [])
    assert set(EXPECTED[name].get("free", ())) <= set(brand.handles())
    assert all(handle.startswith("sample_") for handle in brand.handles())


@pytest.mark.parametrize(
    "content",
    [
        "handle,Opted out?\none,TRUE\ntwo,FALSE",
        "handle,DNC\none,✓\ntwo,",
        "handle,Do not send (Y/N)\none,x\ntwo,no",
        "handle,Unsubscribed at\none,2026-01-02\ntwo,n/a",
        'handle,Unsubscribed at\none,"March 14, 2026"\ntwo,',
        "handle,Unsubscribed at\none,14-Mar-26\ntwo,",
        "handle,Unsubscribed at\none,46095\ntwo,",
        "handle,OK to contact\none,No - asked in May\ntwo,yes",
        "handle,Accepts Email Marketing\none,❌\ntwo,✅",
        "handle,Consent\none,revoked\ntwo,",
        "handle,Status\none,Opted-out\ntwo,Not contacted",
        "handle,grade\none,x - rude\ntwo,",
        "handle,grade\none,do not contact\ntwo,",
        "handle,name,grade\none,One,\n@ONE,Other,X\ntwo,,",
        "handle,name\ntwo,Two\nDo not contact (2024),\n\n@one,One",
        "계정,수신거부\none,O\ntwo,X",
        workbook(People=[["handle"], ["two"]], Unsubscribed=[["handle", "name"], ["one", "One"]]),
        workbook(People=LEADS, DNC=[["Who", "Why"], ["@one", "moved"]]),
        workbook(People=LEADS, DNC=[["Do not contact", "Reason"], ["@one", "moved"]]),
        "Name,Handle\nTwo,@two\nOpted out,\nOne,@one",
        "Handle,Email status\none,Unsubscribed\ntwo,Valid",
        workbook(Blacklist=[["one"]], People=LEADS),
        workbook(People=LEADS, Sheet2=[["Do not contact"], ["one"]]),
        workbook(People=LEADS, May=[["Handle", "Status"], ["one", "unsubscribed"], ["new", "ok"]]),
    ],
    ids=named,
)
def test_a_plain_opt_out_is_graded_x(content):
    assert fates(content) == {"one": "X", "two": None}


def test_a_hidden_sheet_of_opt_outs_holds():
    book = load_workbook(io.BytesIO(workbook(People=LEADS, DNC=[["Handle"], ["one"]])))
    book["DNC"].sheet_state = "hidden"
    book.save(file := io.BytesIO())
    assert fates(file.getvalue()) == {"one": "X", "two": None}


@pytest.mark.parametrize(
    "content",
    [
        "handle,Notes\none,unsubscribed\ntwo,never contacted",
        "handle,Last reply\none,Leave me alone\ntwo,Sounds great",
        "handle,email\none,one@example.com (unsubscribed)\ntwo,unsubscribe@example.com",
        "handle,email\none,STOP\ntwo,DM only",
        "handle,bio\none,DO NOT CONTACT\ntwo,No sugar. Only plants.",
        "handle,category\none,DNC\ntwo,Appetite suppressants",
        "handle,Status\none,X\ntwo,Subscribed",
        "handle,Status\none,Avregistrerad\ntwo,Contacted",
        "handle,Notes\none,Jangan hubungi\ntwo,Great engagement",
        "handle,Lisätiedot\none,Älä ota yhteyttä\ntwo,Helsinki",
        workbook(People=LEADS, May=[["Handle", "Notes"], ["one", "Jangan hubungi"]]),
        "handle,name\none (unsubscribed),One\ntwo,Two",
        "handle,name\none,One\n@one(unsubscribed),\ntwo,Two",
        "handle,followers,grade\none,12,500,X\ntwo,1,",
        workbook(People=LEADS, May=[["Handle", "Notes"], ["one", "wants no more"], ["new", "ok"]]),
        workbook(People=LEADS, May=[["Handle", "DNC"], ["one", "for now"], ["two", "no"]]),
    ],
    ids=named,
)
def test_free_text_holds_its_person_and_sets_no_grade(content):
    assert fates(content) == {"one": "held", "two": None}


@pytest.mark.parametrize(
    ("content", "key"),
    [
        ("Handle,Name\ntwo,Two\nAsked to be left alone,\none,One", "4"),
        ("Handle,Name\ntwo,Two\nDNC/blocked,\none,One", "4"),
        ("Handle,Name\ntwo,Two\nUnsubscribed,\nBeauty,\none,One", "5"),
        (workbook(People=LEADS, **{"Never again": [["Handle"], ["one"]]}), "Never again!2"),
    ],
    ids=named,
)
def test_an_unclear_section_or_sheet_is_asked_about(content, key):
    assert asked(content) == [key]
    assert fates(content, rows={key: "opt_out"}) == {"one": "X", "two": None}
    assert "X" not in fates(content, rows={key: "people"}).values()


@pytest.mark.parametrize("between", ["Fitness,\n", "\n"])
def test_where_a_section_of_opt_outs_ends_is_asked(between):
    content = f"Handle,Name\nBlacklist,\none,One\n{between}@two,Two\n@three,Three"
    assert asked(content) == ["5-6"]
    assert fates(content, rows={"5-6": "people"}) == {"one": "X", "two": None, "three": None}


def test_a_title_or_a_files_name_that_may_mean_do_not_contact_is_asked_about():
    assert asked("Spring list\nDo not contact\nHandle,Name\none,One") == ["4"]
    assert asked("Handle\none\ntwo", "do_not_contact.csv") == ["2-3"]


@pytest.mark.parametrize(
    ("content", "field", "found"),
    [
        ("Handle,DNC\none,yes\ntwo,ask Jo", "opt_out", {"one": "X", "two": "held"}),
        ("Handle,Leave alone\none,yes\ntwo,no", "opt_out", {"one": "X", "two": None}),
        ("Handle,Not unsubscribed\none,no\ntwo,yes", "opt_in", {"one": "X", "two": None}),
        ("Handle,Opt-out reason\none,moved\ntwo,", "ignore", {"one": None, "two": None}),
    ],
)
def test_an_unclear_column_is_asked_about(content, field, found):
    assert asked(content) == ["B"]
    assert fates(content, columns={"B": field}) == found


def test_an_unclear_column_that_is_kept_as_notes_keeps_its_meaning():
    content = "Handle,Opt-out reason\none,moved\ntwo,"
    assert fates(content, columns={"B": "notes"}) == {"one": "held", "two": None}


@pytest.mark.parametrize(
    ("content", "key"),
    [
        ("Handle,Name,DNC\none,One,\n,Someone,yes", "3"),
        ("Handle,Name\none,One\n\nRed = do not contact,", "4"),
        (workbook(People=LEADS, DNC=[["Name"], ["One Person"], ["Other Person"]]), "DNC!2-3"),
        (workbook(People=LEADS, DNC=[["Who", "Why"], ["one", "moved"]]), "DNC!1-2"),
        (workbook(People=LEADS, B=[["Approved", "Do not contact"], ["@two", "@one"]]), "B!1"),
    ],
    ids=named,
)
def test_an_opt_out_that_names_no_handle_is_never_dropped_without_a_word(content, key):
    assert asked(content) == [key]
    assert fates(content, rows={key: "ignore"})["one"] is None


def test_a_possible_wish_with_only_an_address_is_asked_about():
    content = "Handle,Email,Notes\none,,\n,quiet@example.com,Take me off this"
    assert asked(content) == ["3"]
    assert read(content, rows={"3": "opt_out"}).opt_outs == ["quiet@example.com"]


def test_handles_in_two_columns_of_which_one_is_opt_outs_are_not_guessed_at():
    with pytest.raises(Refusal, match="Choose that column"):
        read("Approved,Do not contact\n@two,@one")


@pytest.mark.parametrize(
    "last", ["Source,Jo", "Anzahl,2", "Summe,12", "Stand,01.05.2026", "\nQuelle,Jo"]
)
def test_a_possible_footer_is_asked_about_and_can_turn_out_to_be_a_person(last):
    content = f"Handle,Followers\n@one,5\n@two,7\n{last}"
    [key] = asked(content)
    assert list(fates(content, rows={key: "ignore"})) == ["one", "two"]
    assert len(fates(content, rows={key: "people"})) == 3


@pytest.mark.parametrize(
    "content",
    [
        "Handle,Followers,Name\none,5,One\nTwo,7,Jo",
        "Handle,Followers\none,5\nTwo,7",
        "Handle,Name\n@one,One\ntwo,Two",
        "Handle,Name\none,One\n\ntwo,Two",
        "Wish list\nHandle,Name\none,One\nVerified only,\ntwo,Two",
        "Handle,Sample requested,Exclusive,Posted (yes/no)\none,yes,no,yes\ntwo,no,yes,no",
        "Handle,City,Status\none,Rio de Janeiro,In progress\ntwo,서울,Replied",
        workbook(Wanted=LEADS, Requests=[["Handle", "Notes"], ["new", "Runs a bakery"]]),
    ],
    ids=named,
)
def test_an_ordinary_list_asks_nothing_and_holds_nobody(content):
    assert {k.lower(): v for k, v in fates(content).items()} == {"one": None, "two": None}


def test_a_whole_file_or_sheet_can_be_declared_opt_outs():
    book = workbook(A=[["Handle"], ["one"]], B=[["Handle"], ["two"]])
    assert fates(book, opt_outs="file") == {"one": "X", "two": "X"}
    assert fates(book, opt_outs="sheet", sheet="B") == {"two": "X"}
    assert fates("one\ntwo", opt_outs="file") == {"one": "X", "two": "X"}
    for content in ("Email,Since\na@example.com,May", "a@example.com"):
        assert read(content, opt_outs="file").opt_outs == ["a@example.com"]


def test_every_address_of_someone_who_opted_out_is_blocked():
    sheet = read(
        "Handle,Email,Email 2,Email (agency),Unsubscribed\n"
        "one,a@example.com,,,\n"
        "one,b@example.com,,,\n"
        "one,,c@example.com,agency@example.com,yes\n"
    )
    assert [(row.email, row.grade) for row in sheet.rows] == [("a@example.com", "X")]
    assert sorted(sheet.opt_outs) == ["b@example.com", "c@example.com"]
