"""Input that is too deep or too large for what comes after it. tests/bench/limits has the rest."""

# ruff: noqa: F811
import gzip
import json

import pytest

from greenroom.api import web
from greenroom.base import exact_json
from greenroom.base.nesting import is_deeper
from greenroom.gate.values.sizes import fitted
from greenroom.packs.board.blocklist import _Text, first_blocked
from greenroom.packs.outreach import routes
from greenroom.upstream.mcp import streams
from greenroom.upstream.messages import Unsent
from greenroom.upstream.openapi import document
from tests.api.console.visitors import SHOW, signed_in
from tests.bench.limits.outreach import workbook
from tests.bench.limits.site import WIDE, encoded, nested
from tests.connections.conftest import files, greenroom, ops, orders  # noqa: F401
from tests.upstream.fakes import JSON, tool


@pytest.fixture
def owner(world):
    world.workspace("show", ["outreach"])
    return signed_in(world, world.app.people.owner_link())


def test_a_write_whose_answer_is_too_deep_to_store_keeps_it_as_text(ops, orders):
    orders.script.append((200, JSON, deep := b"[" * 199 + b"]" * 199))
    ops.approve(pending := ops.call("shop_update", id=1, body={"city": "Bergen"}))

    assert ops.ending(pending) == "executed"
    proposal = ops.call("get_proposal", proposal_id=pending["proposal_id"])
    assert proposal["result"]["body"] == deep.decode()


def test_an_mcp_result_that_is_too_deep_becomes_text(ops, files):
    files.run = lambda *_, **__: {"content": [], "structuredContent": nested(150)}

    [block] = ops.call("files_picture")["content"]

    assert json.loads(block["text"])["structuredContent"] == nested(150)


def test_any_result_is_cut_to_a_depth_that_can_be_read_back():
    cut = fitted(nested(220), 10_000)

    assert (is_deeper(cut, 100), is_deeper(cut, 99), cut["result_truncated"]) == (False, True, True)


def test_a_result_does_not_grow_past_the_limit_by_its_numbers_being_spelt_out(ops, orders):
    numbers = b"[%b0]" % (b"1e15," * 100_000)
    orders.answer = lambda _: (200, JSON, numbers)

    assert exact_json.dumps(ops.call("shop_get", id=1)["body"]) == numbers


def test_an_mcp_reply_of_too_many_objects_is_given_up(ops, files, monkeypatch):
    monkeypatch.setattr(streams, "REPLY_VALUES", 1000)
    files.run = lambda *_, **__: {"content": [{}] * 1000}

    assert "more than 1,000 values" in ops.client.tool("files_picture").json["error"]


def test_a_tool_that_is_too_deep_is_set_aside_and_one_with_too_long_a_name_is_named(ops, files):
    admin = signed_in(ops.world, ops.world.app.people.owner_link())
    refresh = "/api/console/workspaces/ops/connections/files/refresh"
    files.tools.append(tool("deep", inputSchema={"type": "object", "const": nested(120)}))
    reasons = {each["upstream"]: each["reason"] for each in admin.post(refresh).json["tools"]}
    assert reasons["deep"] == "Its schema is nested too deeply."

    files.tools.append(tool("x" * 1001))
    assert "is longer than 1,000 bytes" in admin.post(refresh).json["error"]


@pytest.mark.parametrize("content", [b"[" + b"[]," * 50 + b"0]", b"- 0\n" * 100])
def test_a_description_of_too_many_values_is_refused(monkeypatch, content):
    monkeypatch.setattr(document, "MOST_VALUES", 100)
    monkeypatch.setattr(document, "MOST_YAML_VALUES", 100)

    with pytest.raises(Unsent, match="has more than 100 values"):
        document.read(content)


def test_yaml_merges_tags_and_quotes_are_read_as_the_standard_says():
    text = """
    openapi: 3.1.0
    a: &a {x: 1, y: 1}
    b: {y: 2, <<: [*a, {x: 3, z: 3}], '<<': '5', null: !!str 6, 7: !!int '8', n: }
    """
    expected = {"x": 1, "y": 2, "z": 3, "<<": "5", "null": "6", "7": 8, "n": None}

    assert document.read(text.encode())["b"] == expected


@pytest.mark.parametrize("text", ["a: !include b.yaml", "a: *b", "<<: 1", "a: 1\n---\nb: 2"])
def test_yaml_that_has_no_json_form_is_refused(text):
    with pytest.raises(Unsent, match=r"is neither JSON nor YAML: .* on line"):
        document.read(text.encode())


def test_an_answer_too_large_for_lambda_is_compressed_or_else_refused(owner, monkeypatch):
    owner.request("PUT", f"{SHOW}/policy", {"source": "rules: [] #" + "x" * 9000})
    whole = owner.get(f"{SHOW}/policy/versions")
    monkeypatch.setattr(web, "REPLY_BYTES", 9000)

    packed = owner.get(f"{SHOW}/policy/versions", headers={"accept-encoding": "gzip"})

    assert packed.headers["content-encoding"] == "gzip"
    assert gzip.decompress(packed.content) == whole.content
    assert owner.get(f"{SHOW}/policy/versions").refusal == (413, "too_large")


def test_a_deep_body_or_policy_is_refused_for_its_depth(owner):
    deep = "[" * 1000 + "]" * 1000

    assert "more than 32 levels" in owner.post(f"{SHOW}/tokens", body=deep.encode()).text
    assert "nested too deeply" in owner.post(f"{SHOW}/policy/rules", {"source": deep}).text


def test_rows_with_long_bios_are_imported_in_chunks_that_fit_a_request(owner):
    text = "handle,bio\n" + "".join(f"hiker{n},{WIDE * 2000}\n" for n in range(40))
    sheet = owner.post(f"{SHOW}/sheets", body=text.encode()).json
    chunk = encoded({"rows": sheet["rows"][: sheet["chunk_rows"]]})

    assert owner.post(f"{SHOW}/actions/import_influencers", body=chunk).json["created"] == 30


def test_a_workbook_of_too_many_cells_is_refused_before_it_is_parsed(owner, monkeypatch):
    monkeypatch.setattr(routes, "UNPACKED_ELEMENTS", 2000)

    assert owner.post(f"{SHOW}/sheets", body=workbook(b"<row/>" * 1000)).status == 200
    assert "too many cells" in owner.post(f"{SHOW}/sheets", body=workbook(b"<row/>" * 2000)).text


def test_blocked_words_that_begin_alike_are_searched_for_once(monkeypatch):
    searches, usual = [], _Text._extended
    monkeypatch.setattr(_Text, "_extended", lambda *a: searches.append(a[-1]) or usual(*a))

    assert first_blocked("a b " * 50, [f"abab{letter}xyz" for letter in "cd"]) is None
    assert searches == ["a", "ab", "aba", "abab", "ababc", "ababd"]
