"""Lists as people keep them. The import must invent nobody and drop no opt-out."""

import io
import json
from pathlib import Path

import pytest
from openpyxl import Workbook

from greenroom import Refusal
from greenroom.packs.outreach.spreadsheet import Choices, read_sheet
from tests.packs.outreach.test_spreadsheet import workbook

LISTS = Path(__file__).with_name("lists")
EXPECTED = json.loads((LISTS / "expected.json").read_text())


def people(content, field="grade", **choices):
    content = content.encode() if isinstance(content, str) else content
    sheet = read_sheet(content, choices=Choices(**choices))
    assert sheet.questions == []
    return {row.handle: getattr(row, field) for row in sheet.rows}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_list_gives_exactly_its_people(name):
    rows = read_sheet((LISTS / name).read_bytes()).rows
    assert sorted(row.handle for row in rows) == sorted(EXPECTED[name])
    for row in rows:
        assert row.model_dump(include=set(EXPECTED[name][row.handle])) == EXPECTED[name][row.handle]


def test_headings_and_placeholders_are_left_out_with_the_cause():
    sheet = read_sheet(
        b"Handle,Name\nBeauty,\none,One\nTBD,Two\nMICRO,\nskincare,\nn/a,Three\nbare,\n@Fitness,\n"
    )
    assert [row.handle for row in sheet.rows] == ["one", "bare", "Fitness"]
    assert [(each.row, "heading" in each.cause) for each in sheet.refused] == [
        (2, True),
        (4, False),
        (5, True),
        (6, True),
        (7, False),
    ]


def test_a_list_of_capitalised_handles_has_no_headings():
    assert list(people("Handle\nHiker\nBaker\nrunner\n")) == ["Hiker", "Baker", "runner"]


def test_a_cell_means_its_link():
    sheet = (book := Workbook()).active
    sheet.append(["Instagram", "Email"])
    for label, link in [
        ("Their page", "https://instagram.com/one"),
        ("dancer", "https://www.tiktok.com/@dancer"),
        ("Post", "https://instagram.com/p/AbC/"),
        ("@copied", "https://instagram.com/one"),
        ("two", "https://ranking.example/instagram/two"),
    ]:
        sheet.append([label])
        sheet.cell(sheet.max_row, 1).hyperlink = link
    sheet["B2"], sheet["B2"].hyperlink = "Write", "mailto:one@example.com?subject=Hi"
    sheet.append(['=HYPERLINK("https://instagram.com/three","Open")'])
    sheet.cell(sheet.max_row, 2, "three@example.com")
    book.save(content := io.BytesIO())
    assert people(content.getvalue(), "email") == {
        "one": "one@example.com",
        "two": None,
        "three": "three@example.com",
    }


@pytest.mark.parametrize(
    "text",
    [
        "Influencer insta name,instagram name,category_1,Followers\none_1,One,Music,5K",
        "S.no,Instagram name,Name,Subscribers\n1,one_1,One Person,5K",
        "Rank,name,instagram name,followers\n1,one_1,One Person,5K",
        "rank,channel_info,influence_score,followers\n1,one_1,92,5k",
        "Username,Channel Name,Url,Followers\none_1,One,https://instagram.com/one_1,5000",
        "TikTok handle,IG handle,TikTok followers,Followers on Instagram\ntt,one_1,9,5000",
        "Handle,Instagram,Followers,IG followers\ntt,one_1,9,5000",
        "Platform,Handle,Followers\nTikTok,tt,9\nInstagram,one_1,5000",
        "Handle,Profile URL,Followers\nTBD,instagram.com/one_1,5000\n,https://tiktok.com/@tt,9",
        "Who,Socials,Followers\nOne,https://instagram.com/one_1,5000",
    ],
)
def test_only_instagrams_handles_and_counts_are_read(text):
    assert people(text, "followers") == {"one_1": 5000}


def test_a_pasted_list_needs_no_header():
    assert list(people("@one\nhttps://instagram.com/two\n@three\n")) == ["one", "two", "three"]


def test_a_cell_that_cannot_be_read_costs_only_that_cell():
    sheet = read_sheet(b"handle,email,grade,name\none,DM only,D,One\ntwo,Two <two@example.com>,,\n")
    assert [row.model_dump(exclude_unset=True) for row in sheet.rows] == [
        {"handle": "one", "name": "One"},
        {"handle": "two", "email": "two@example.com"},
    ]
    assert [each.cause.split()[0] for each in sheet.warnings] == ["email", "grade"]


def test_every_address_of_an_opt_out_is_kept_even_without_a_handle():
    sheet = read_sheet(
        b"handle,email,dnc\n"
        b"one,one@example.com,\none,old@example.com,yes\none,new@example.com,\n"
        b"TBD,Nameless@example.com,yes\n"
        b"two,a@example.com; b@example.com,yes\n"
    )
    names = [address.partition("@")[0] for address in sheet.opt_outs]
    assert names == ["old", "nameless", "a", "b", "new"]
    assert next(sheet.chunks()) == {"optOuts": sheet.opt_outs}


def test_a_person_chooses_the_sheet_the_header_and_the_columns():
    book = workbook(
        Food=[["handle"], ["cook"]],
        Beauty=[["Spring list"], ["Who", "Contact", "Name"], ["one", "one@example.com", "One"]],
    )
    columns = {"who": "handle", "B": "email", "Name": "ignore"}
    assert people(book, "email", sheet="beauty", columns=columns) == {"one": "one@example.com"}
    assert people(book, "name", sheet="beauty", columns=columns) == {"one": None}
    assert list(people("one\ntwo", header_row=0, columns={"A": "handle"})) == ["one", "two"]
    with pytest.raises(Refusal, match="'Food', 'Beauty'"):
        people(book, sheet="Travel")
    with pytest.raises(Refusal, match="no column 'Whom'"):
        people(book, sheet="Beauty", columns={"Whom": "handle"})


def test_a_file_without_a_known_column_is_refused_with_its_columns():
    with pytest.raises(Refusal, match="column of handles") as refusal:
        read_sheet(b"Who;City\nHiker;Seoul\n")
    columns = refusal.value.details["columns"]
    assert [(each["title"], each["example"]) for each in columns] == [
        ("Who", "Hiker"),
        ("City", "Seoul"),
    ]


@pytest.mark.parametrize(
    "cell",
    [
        "not-found",
        "no_ig",
        "WIP",
        "12345",
        "2024-01-01",
        "www.one.example",
        "Account",
        "@TBD",
        "@n.a.",
    ],
)
def test_a_note_in_the_handle_column_is_nobody(cell):
    assert list(people(f"Handle,Name\none,One\n{cell},Two\n")) == ["one"]


@pytest.mark.parametrize(
    "rows",
    [
        "Top100,\none,One\nPriority_A,\ntwo,Two",
        "gardening,\n@one,One\n@two,Two",
        "one,One\n,\ngardening,\ntwo,Two",
        "one,One\nTikTok,\ndancer,Dancer\nBeauty,\nsinger,\nInstagram creators,\ntwo,Two",
    ],
)
def test_headings_and_another_networks_section_add_nobody(rows):
    assert list(people(f"Handle,Name\n{rows}\n")) == ["one", "two"]


def test_unfamiliar_words_that_divide_a_list_are_headings():
    rows = "one,One\ntwo,Two\nknitting,\nthree,Three\n"
    assert list(people(f"Handle,Name\ngardening,\n{rows}")) == ["one", "two", "three"]

    [warning] = read_sheet(f"Handle,Name\n{rows}".encode()).warnings
    assert (warning.row, warning.cause) == (4, "'knitting' may be a heading, but was imported")


def test_a_handle_that_reads_as_a_placeholder_can_be_given_by_its_url():
    assert list(people("Handle\nhttps://www.instagram.com/tbd/\n")) == ["tbd"]


@pytest.mark.parametrize(
    ("name", "top", "found"),
    [
        ("TikTok", [["Handle", "Name"]], []),
        ("Creators (YouTube)", [["Handle", "Name"]], []),
        ("Sheet1", [["TikTok creators"], ["Handle", "Name"]], []),
        ("TikTok", [["Instagram handle", "Name"]], ["dancer"]),
        ("TikTok and Instagram", [["Handle", "Name"]], ["dancer"]),
        ("Food bloggers", [["Handle", "Name"]], ["dancer"]),
    ],
)
def test_another_networks_sheet_adds_nobody_even_as_the_only_one(name, top, found):
    book, content = Workbook(), io.BytesIO()
    book.active.title = name
    for row in [*top, ["@dancer", "Dancer"]]:
        book.active.append(row)
    book.save(content)
    assert list(people(content.getvalue())) == found


def test_the_profile_url_corrects_a_label_and_tells_another_network():
    rows = "Jane,https://instagram.com/jane.doe\ndancer,https://www.tiktok.com/@dancer\n"
    rows += "two,https://www.tiktok.com/@other\n"
    assert list(people(f"Handle,Profile URL\n{rows}")) == ["jane.doe", "two"]


def test_a_last_name_inside_the_first_is_still_joined():
    rows = "Handle,First name,Last name\none,Lily,Li\ntwo,Ann Lee,Lee\n"
    assert people(rows, "name") == {"one": "Lily Li", "two": "Ann Lee"}
