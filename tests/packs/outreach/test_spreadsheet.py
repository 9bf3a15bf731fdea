import csv
import io
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from greenroom.base.errors import Refusal
from greenroom.packs.outreach.import_export import HEADER, as_csv
from greenroom.packs.outreach.merges import would_hold
from greenroom.packs.outreach.profile import ListRow
from greenroom.packs.outreach.spreadsheet import read_sheet

PEOPLE = [
    {"handle": "made.up_hiker", "name": "Hiker, Jr.", "followers": 1_300_000, "grade": "A+"},
    {"handle": "007_madeup", "name": "가상 인물", "followers": 12_500},
]
CLEAN = (
    "handle,name,followers,grade\n"
    'made.up_hiker,"Hiker, Jr.",1300000,A+\n'
    "007_madeup,가상 인물,12500,\n"
)
KOREAN = (
    "인스타 계정\t이름\t팔로워 수\t등급\r\n"
    "made.up_hiker\tHiker, Jr.\t130만\tA+\r\n"
    "007_madeup\t가상 인물\t1만 2,500명\t\r\n"
)


def rows_of(content, encoding=None):
    sheet = read_sheet(content, encoding)
    assert sheet.refused == sheet.warnings == []
    return [row.model_dump(exclude_unset=True) for row in sheet.rows]


def refusals(text):
    return [(refused.row, refused.cause) for refused in read_sheet(text.encode()).refused]


def warnings(content):
    return [(warning.row, warning.cause) for warning in read_sheet(content).warnings]


def workbook(**sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


SAVED_AS = {
    "plain": CLEAN.encode(),
    "Excel's UTF-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "Korean Excel's CSV": CLEAN.encode("cp949"),
    "Unicode text": KOREAN.encode("utf-16"),
    "Korean tabs": KOREAN.encode("cp949"),
    "semicolons": (
        "sep=;\nHandle;Name;Followers;Grade\n"
        "made.up_hiker;Hiker, Jr.;1,3 M;A+\n007_madeup;가상 인물;12.500;\n"
    ).encode(),
    "typed by hand": (
        "Instagram\n\n#, IG Username ,Full Name,Followers (approx.),GRADE,Next step\n"
        '1, @made.up_hiker, "Hiker, Jr." ,1.3m,a+,call back\n,,,,\n'
        "2,https://instagram.com/007_madeup/?igsh=x,가상 인물,12.5K,-\n"
    ).encode(),
    "pasted, with invisible marks and a row twice": (
        CLEAN.replace("made.up_hiker", "\u202a@made.up_hiker\u202c")
        + "007_MadeUp\u200b,가상 인물,\u200e12500,\n"
    ).encode(),
    "a workbook": workbook(
        Notes=[["Nothing here"]],
        People=[
            ["Autumn list"],
            [],
            [None, "Profile URL", "Name", "Followers", "Grade"],
            [None, "instagram.com/made.up_hiker", "Hiker, Jr.", 1.3e6, "A+"],
            [None, "instagram.com/007_madeup", "가상 인물", "12,500"],
        ],
    ),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_a_list_gives_the_same_people(form):
    assert rows_of(SAVED_AS[form]) == PEOPLE


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Ángel", "cp1252"),
        ("O’Hara", "cp1252"),
        ("봄", "cp949"),
        ("✓", "utf-8"),
        ("★✨ⓐ é日Ж", "utf-8"),
    ],
)
def test_a_single_name_is_enough_to_tell_the_encoding(name, encoding):
    assert rows_of(f"handle,name\nmadeup,{name}\n".encode(encoding))[0]["name"] == name


def test_a_named_encoding_is_used_and_a_wrong_one_is_refused():
    content = "handle,name\nmadeup,Zoë\n".encode("mac_roman")
    assert rows_of(content, "mac_roman")[0]["name"] == "Zoë"
    for encoding in ("utf-8", "no-such-thing"):
        with pytest.raises(Refusal, match=encoding):
            read_sheet(content, encoding)


def test_the_preview_says_what_was_understood():
    sheet = read_sheet("계정;도시\nmadeup;안녕\n".encode("cp949"))
    assert sheet.source == "euc-kr text with semicolons"
    assert (sheet.columns, sheet.ignored) == ({"계정": "handle"}, ["도시"])


def test_a_second_worksheet_of_people_adds_nobody():
    sheet = read_sheet(workbook(Food=[["handle"], ["one"]], Beauty=[["handle"], ["two"]]))
    assert sheet.source == "worksheet 'Food', and any opt-outs on 'Beauty'"
    assert [row.handle for row in sheet.rows] == ["one"]


@pytest.mark.parametrize(
    ("title", "counts"),
    [
        ("Followers (K)", [12_000, 1_500, 3_000]),
        ("Followers ('000s)", [12_000, 1_500, 3_000]),
        ("Followers (millions)[2]", [12_000_000, 1_500_000, 3_000]),
        ("Followers in millions", [12_000_000, 1_500_000, 3_000]),
        ("Followers (in millions)", [12_000_000, 1_500_000, 3_000]),
        ("팔로워(단위: 만 명)", [120_000, 15_000, 3_000]),
    ],
)
def test_a_unit_in_the_header_applies_to_counts_that_have_none(title, counts):
    rows = rows_of(f"handle,{title}\na,12\nb,1.5\nc,3K".encode())
    assert [row["followers"] for row in rows] == counts


COUNTS = {
    "0": 0,
    "12,500": 12_500,
    "12\u202f500": 12_500,
    "12'500": 12_500,
    "1,25,000": 125_000,
    "12500.0": 12_500,
    "12,500.00": 12_500,
    "1.200.000": 1_200_000,
    "1.2E+06": 1_200_000,
    "１２Ｋ": 12_000,
    "4.1k followers": 4_100,
    "1.5 million": 1_500_000,
    "1.2만": 12_000,
    "1,200만": 12_000_000,
    "1억 2천만": 120_000_000,
}


@pytest.mark.parametrize("written", COUNTS)
def test_counts_are_read_as_people_write_them(written):
    assert (
        rows_of(f'handle,followers\nmadeup,"{written}"'.encode())[0]["followers"] == COUNTS[written]
    )


@pytest.mark.parametrize(
    "written",
    ["1.234", "1,234K", "1.234M", "12.5", "1,5", "10-20K", "-5", "many", "2천 1만", "9e99"],
)
def test_a_count_that_is_not_one_clear_number_is_left_empty_with_a_warning(written):
    sheet = read_sheet(f'handle,followers\nfine,1\nmadeup,"{written}"'.encode())
    assert [row.followers for row in sheet.rows] == [1, None]
    [warning] = sheet.warnings
    assert warning.row == 3
    assert warning.cause.startswith(f"followers '{written}' ")


@pytest.mark.parametrize("written", ["10k+", "~10000", "about 10 000", ">10K", "1만 이상"])
def test_a_rough_count_is_kept_with_a_warning(written):
    assert warnings(f"handle,followers\nmadeup,{written}".encode()) == [
        (2, f"followers '{written}' was read as 10,000")
    ]


def test_a_number_or_date_cell_is_never_taken_for_thousands():
    rows = [["handle", "followers"], ["a", 1.234], ["b", date(2026, 1, 2)], ["c", "1.200.000"]]
    assert [row for row, _ in warnings(workbook(People=rows))] == [2, 3]


def test_each_refused_row_has_its_number_and_cause():
    found = refusals(
        "List\nhandle,email,grade,followers\n"
        "one,,A,1\n\n"
        ",nobody@example.com\n"
        "two words\n"
        "https://instagram.com/p/AbC123/\n"
        "two,a@example.com; b@example.com\n"
        "three,,D\n"
        "four,,,12,500\n"
        "ONE,,B,1\n"
        "one,,A,1\n"
        "Total,,,2\n"
    )
    causes = [
        "no handle",
        "'two words'",
        "/p/",
        "more cells",
        "in row 3",
        "summary",
    ]
    assert [row for row, _ in found] == [5, 6, 7, 10, 11, 13]
    for (_, cause), expected in zip(found, causes, strict=True):
        assert expected in cause


def test_two_columns_for_one_field_must_agree():
    assert refusals("handle,username\none,one\n,two\nthree,four\n") == [
        (4, "two columns give its handle: 'three' and 'four'")
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "column of handles"),
        (b"name,city\nSomeone,Seoul\n", "column of handles"),
        (b'handle,name\none,fine\ntwo,"open\nthree,lost\n', "Row 3"),
        (workbook(People=[["handle"]])[:900], "not a readable XLSX"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old or locked"),
        (b"handle\n" + b"a\n" * 100_001, "100,000"),
    ],
    ids=["empty", "no handles", "open quote", "cut short", "xls", "too long"],
)
def test_an_unreadable_file_is_refused_with_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read_sheet(content)


texts = st.text("'=+-@\",;\t\n a가é1\u200b", max_size=8).filter(
    lambda text: text.strip(" \t\n\u200b")
)


HANDLES = ["007", "total", "handle", "a.b", "TBD", "Hiker", "beauty", "unsubscribed", "_", "tiktok"]
words = st.none() | texts | st.sampled_from(["Do not contact", "n/a", "X", "stop\n\nstop"])
stored_people = st.builds(
    ListRow,
    handle=st.sampled_from(HANDLES),
    email=st.sampled_from([None, "+a@example.com"]),
    grade=st.sampled_from([None, "A+", "X"]),
    needs_check=st.booleans(),
    **dict.fromkeys(("name", "bio", "category", "notes"), words),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(stored_people, min_size=1, max_size=4, unique_by=lambda each: each.handle))
def test_an_export_imports_back_unchanged_and_starts_no_formula(people):
    sheet = read_sheet((HEADER + as_csv(people)).encode())
    assert sheet.questions == sheet.refused == sheet.warnings == []
    assert [row.model_copy(update={"needs_check": would_hold(row)}) for row in sheet.rows] == people
    cells = [cell for row in csv.reader(io.StringIO(as_csv(people))) for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
