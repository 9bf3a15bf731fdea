"""Edits that leave the rest of a file as it was, and errors that name their line."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom.base.errors import Refusal
from greenroom.cli.client_files.documents import JsonDocument, TomlDocument, read

JSONC = """// Made up, with a "quote
{
\t"servers": { // the team's
\t\t// Files
\t\t"a": {"command": "a", /* why */ "args": ["//x", "é\\n/* y */",],},
\t\t"kept": {"url": "https://example.com/a,]", "n": 1.0e+5}, // stays
\t\t"b": {
\t\t\t"command": "b"
\t\t}
\t},
}
"""
JSONC_AFTER = """// Made up, with a "quote
{
\t"servers": {
\t\t"new": {
\t\t\t"url": "u"
\t\t}, // the team's
\t\t// Files
\t\t"kept": {"url": "https://example.com/a,]", "n": 1.0e+5} // stays
\t},
}
"""
TOML = """model   = 'made-up'  # stays

[mcp_servers.a]
command = "a"

# About kept
[mcp_servers.kept]
url = "u"

[mcp_servers."b.c"]
command = "b"
[mcp_servers."b.c".env]
KEY = "made-up"

# About profiles
[profiles.quick]
model = "small"

[mcp_servers.a.env]
LATE = "1"
"""
TOML_AFTER = """model   = 'made-up'  # stays

# About kept
[mcp_servers.kept]
url = "u"

# About profiles
[profiles.quick]
model = "small"

[mcp_servers.new]
url = "u"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "table", "second", "before", "after"),
    [
        ("a.json", "servers", "b", JSONC, JSONC_AFTER),
        ("a.toml", "mcp_servers", "b.c", TOML, TOML_AFTER),
    ],
    ids=["json", "toml"],
)
def test_only_the_edited_entries_change(
    tmp_path, name, table, second, before, after, newline, encoding
):
    (path := tmp_path / name).write_bytes(before.replace("\n", newline).encode(encoding))

    edited = read(path).edited({(table, "new"): {"url": "u"}}, [(table, "a"), (table, second)])

    assert edited.content() == after.replace("\n", newline).encode(encoding)


@pytest.mark.parametrize(
    "text",
    [
        '[mcp_servers]\na = {command = "a"}\nb.command = "b"\n',
        'mcp_servers.a.command = "a"\nmcp_servers.b.command = "b"\n[other]\nx = nan',
    ],
)
def test_toml_is_edited_in_its_other_forms(text):
    edited = TomlDocument(Path("a.toml"), text).edited(
        {("mcp_servers", "new"): {"url": "u"}}, [("mcp_servers", "a")]
    )
    assert edited.at("mcp_servers") == {"b": {"command": "b"}, "new": {"url": "u"}}


def test_an_edit_that_would_come_out_wrong_is_refused():
    document = TomlDocument(Path("a.toml"), 'mcp_servers = {a = {command = "a"}}\n')
    with pytest.raises(Refusal, match="cannot be edited as it is laid out"):
        document.edited({}, [("mcp_servers", "a")])


GAPS = st.sampled_from(["", " ", "\n  ", "\r\n", '/* , " } */', " // ] ' , \"\n"])
TEXTS = st.lists(st.sampled_from([*'/*,]}"\\é \n', "//", "/*", "*/"]), max_size=5).map("".join)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.data())
def test_any_layout_of_json_is_read_and_edited_and_keeps_its_comments(data):
    def gap():
        return data.draw(GAPS)

    def listed(parts):
        comma = data.draw(st.sampled_from(["", ","])) if parts else ""
        return ",".join(f"{gap()}{each}{gap()}" for each in parts) + comma + gap()

    pairs = data.draw(st.lists(st.tuples(st.sampled_from("abc"), st.lists(TEXTS, max_size=2))))
    written = [f'"{key}":[{listed([json.dumps(it) for it in each])}]' for key, each in pairs]
    document = JsonDocument(Path("a.json"), f'{gap()}{{"s":{{{listed(written)}}}}}// end')
    assert document.data == {"s": dict(pairs)}

    edited = document.edited({("s", "b"): 1}, [("s", "a")] * ("a" in dict(pairs)))

    assert edited.data == {"s": {k: it for k, it in pairs if k != "a"} | {"b": 1}}
    assert edited.text.endswith("// end")


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.json", b'/* 1\n2 */ {\n"a": "made-up-secret"\n"b": 2}', 4),
        ("a.json", b'{\n"a": "C:\\Users\\made-up-secret"}', 2),
        ("a.json", b'{\n"a": "made-up-secret,\n"b": 2}', 2),
        ("a.json", b'{\n\n"a": "made-up-secret \xe9"}', 3),
        ("a.json", b"", 1),
        ("a.json", b"[]", 1),
        ("a.toml", b"a = 1\nb = made-up-secret\n", 2),
        ("a.toml", b'a = 1\nb = ["made-up-secret",', 2),
    ],
)
def test_a_file_that_cannot_be_read_names_its_line_and_quotes_none(tmp_path, name, content, line):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refusal, match=f"{name} cannot be read at line {line}: ") as raised:
        read(tmp_path / name)
    assert "made-up-secret" not in raised.value.message
