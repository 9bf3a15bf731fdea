"""What real clients send that the schema or the protocol did not ask for."""

import json
from datetime import timedelta
from decimal import Decimal
from typing import Annotated, Literal
from uuid import UUID

import pytest
from mcp_types._v2025_11_25 import JSONRPCErrorResponse
from pydantic import Field

from greenroom import Clearable, Input, Verbatim
from greenroom.gate.values.arguments import as_sent, validate
from greenroom.gate.values.corrections import BOOKKEEPING, tidy
from greenroom.gate.values.schemas import input_schema, portable
from tests.harness.http import MODERN, Client, event, message

LIKE = {"name": "like"}


class Place(Input):
    city: str
    floor: int | None = None


class Sample(Input):
    needed: str
    text: str | None = None
    note: Clearable[str] = None
    file: Annotated[Verbatim, Field(max_length=9)] | None = None
    count: Clearable[int] = None
    flag: bool | None = None
    size: Literal["small", "none"] | None = None
    id: UUID | None = None
    tags: list[str] | None = None
    pair: Annotated[list[str], Field(min_length=2)] | None = None
    place: Place | None = None
    home: Clearable[Place] = None
    places: list[Place] | None = None
    amount: Decimal | None = None
    either: int | Place | None = None
    order: Annotated[str, Field(pattern="^A-[0-9]+$")] | None = None
    sessionId: str | None = None


def understood(**sent):
    tidied = tidy({"needed": ""} | sent, input_schema(Sample))
    return {name: each for name, each in as_sent(validate(Sample, tidied)).items() if name in sent}


@pytest.mark.parametrize(
    "sent",
    [
        dict.fromkeys(Sample.model_fields.keys() - {"needed", "file"}, ""),
        {"text": " \n", "note": " ", "count": " "},
        {"count": "null", "flag": "None", "size": "null", "id": "undefined", "tags": "N/A"},
        {"text": [], "note": {}, "count": {}, "tags": {}, "pair": [], "place": []},
        {"place": {}},
        {"place": {"city": "", "floor": "null"}},
        {"place": {"city": None, "floor": ""}},
        {"place": '{"city": ""}', "pair": "[]"},
        {"amount": [], "either": {}, "order": "None", "home": {"city": ""}},
        {"places": [{"city": "", "floor": ""}]},
    ],
)
def test_no_value_however_it_is_spelt_is_not_given(sent):
    assert understood(**sent) == {}


@pytest.mark.parametrize(
    "sent",
    [
        {"needed": "", "text": "null", "note": "None", "size": "none"},
        {"count": 0, "flag": False, "tags": [], "note": None},
        {"file": ""},
        {"tags": ["", "none"]},
        {"file": "  a\r\n"},
        {"sessionId": "declared"},
    ],
)
def test_what_could_be_a_value_is_kept(sent):
    assert understood(**sent) == sent


def test_blanks_are_dropped_at_any_depth():
    assert understood(places=[{"city": "Oslo", "floor": ""}]) == {"places": [{"city": "Oslo"}]}


def test_blanks_are_dropped_inside_an_object_that_came_as_text():
    assert understood(place='{"city": "Oslo", "floor": ""}') == {"place": {"city": "Oslo"}}


def test_empty_optional_arguments_erase_nothing(world):
    client = Client(world.app, world.token(world.workspace(packs=["outreach"], policy="open")))
    profile = {"name": "Sample", "category": "food", "bio": "Made up"}
    client.tool("upsert_influencer", handle="sample", **profile)
    schema = world.app.catalogue.find(["outreach"], "upsert_influencer").input_schema
    blanks = dict.fromkeys(schema["properties"], "")

    result = client.call("upsert_influencer", **blanks | {"handle": "sample", "followers": 9})

    saved = result["structuredContent"]["influencer"]
    assert saved | profile | {"followers": 9} == saved


def test_every_read_takes_blanks_for_its_optional_arguments(world):
    owner = world.workspace(packs=["board", "outreach"])
    agent = world.agent(owner)
    offered = world.app.gate.offered(agent)
    reads = [t for t in offered if not t.writes and "required" not in t.input_schema]
    assert {"list_inbox", "list_influencers"} <= {tool.name for tool in reads}
    for tool in reads:
        blanks = dict.fromkeys(tool.input_schema["properties"], "")
        assert world.call(agent, tool.name, **blanks) == world.call(agent, tool.name)


def test_an_empty_key_is_no_key(client):
    for likes in (1, 2):
        sent = {"idempotency_key": "", "dry_run": ""}
        reply = client.post("/api/v1/tools/like", sent, headers={"idempotency-key": ""})
        assert reply.json["likes"] == likes


def test_a_person_who_empties_a_field_means_it(world, owner):
    world.call(owner, "write_note", text="x", colour="")
    assert world.call(owner, "read_note")["colour"] == ""


def test_bookkeeping_is_dropped_before_the_key_sees_it_and_a_typo_is_refused(client):
    for number, replayed in ((1, False), (2, True)):
        extras = dict.fromkeys(BOOKKEEPING, f"call-{number}") | {"action": "sendMessage"}
        assert client.tool("like", idempotency_key="k", **extras).json["replayed"] is replayed
    for mistake in ({"time": 1}, {"time": ""}, {"action": "unlike"}):
        assert client.tool("like", **mistake).refusal == (400, "invalid_input")


def test_a_modern_body_under_an_older_header_is_led_to_initialize(client):
    older = {"mcp-protocol-version": "2025-11-25"}

    probe = client.modern("server/discover", headers=older)
    opened = client.modern("initialize", {"protocolVersion": MODERN}, headers=older)

    # The specification has a client fall back on a 400 that holds no error of the new version.
    assert (probe.status, probe.json["error"]["code"]) == (400, -32601)
    assert opened.json["result"]["protocolVersion"] == "2025-11-25"
    assert client.rpc("tools/list", headers=older).json["result"]["tools"]


def schemas_in(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for each in [*inner, *([schema["items"]] if "items" in schema else [])]:
        yield from schemas_in(each)


def unportable(root):
    """Gemini's schema is the narrowest. Its clients remove `additionalProperties` themselves."""
    words = """type format description enum default pattern anyOf items minItems maxItems minLength
        maxLength minimum maximum properties required minProperties maxProperties
        additionalProperties"""
    for schema in schemas_in(root):
        yield from schema.keys() - set(words.split())
        yield from (each for each in schema.get("enum", ()) if not isinstance(each, str))
        if not isinstance(schema.get("type"), str) and "anyOf" not in schema:
            yield "no single type"
        if schema.get("type") == "array" and "items" not in schema:
            yield "no items"


def test_every_tool_has_a_schema_that_model_apis_accept(world):
    client = Client(world.app, world.token(world.workspace(packs=world.app.catalogue.names)))
    tools = {t["name"]: t["inputSchema"] for t in client.rpc("tools/list").json["result"]["tools"]}

    assert [(name, each) for name in tools for each in unportable(tools[name])] == []
    assert "1 or -1" in tools["adjust_attempts"]["properties"]["delta"]["description"]


def test_a_teams_own_schema_is_made_portable_too():
    class Odd(Input):
        level: Literal[1, 2]
        kind: Literal["only"]
        price: float = Field(gt=0, multiple_of=0.5)
        names: set[str]
        point: tuple[int, int]
        labels: dict[Literal["a"], Literal[3]]

    assert len(list(unportable(input_schema(Odd)))) > 5
    schema = portable(input_schema(Odd))
    assert list(unportable(schema)) == []
    assert schema["properties"]["price"]["description"] == "Above 0. A multiple of 0.5."


@pytest.mark.parametrize("stage", ["prod", "api", "mcp", "$default"])
def test_a_path_behind_a_named_stage_is_served(client, stage):
    def behind(method, path, body=b""):
        sent = event(method, path, body, client.headers)
        prefix = "" if stage == "$default" else f"/{stage}"
        sent["requestContext"] |= {"stage": stage}
        sent["requestContext"]["http"]["path"] = prefix + path
        return client.send(sent).status

    assert behind("POST", "/mcp", json.dumps(message("ping")).encode()) == 200
    assert behind("POST", "/api/v1/tools/like") == 200
    assert behind("GET", "/") == 200


@pytest.mark.parametrize("body", [b"{", b'{"jsonrpc": "2.0", "id": null, "method": "ping"}', b"[]"])
def test_an_id_that_cannot_be_read_is_answered_as_the_version_says(client, body):
    def answer(version):
        return client.post("/mcp", body=body, headers={"mcp-protocol-version": version}).json

    for version in ("2025-11-25", MODERN):
        assert "id" not in answer(version)
        JSONRPCErrorResponse.model_validate(answer(version))
    assert [answer(older)["id"] for older in ("2025-06-18", None)] == [None, None]


def test_a_client_can_have_the_rate_limit_as_a_tool_error(world, owner):
    client = Client(world.app, world.token(owner, rate_limit=1))
    world.clock.time += timedelta(seconds=45)

    def send(method, params=None, path="/mcp?limits=tool_error"):
        return client.post(path, message(method, params))

    assert send("tools/call", LIKE).json["result"]["isError"] is False
    limited = send("tools/call", LIKE).json["result"]

    body = json.loads(limited["content"][0]["text"])
    assert (limited["isError"], body["code"]) == (True, "rate_limited")
    assert body["details"] == {"retry_after": 15}
    assert world.call(owner, "read_note")["likes"] == 1
    assert all("result" in send(method).json for method in ("initialize", "tools/list"))
    assert send("tools/call", LIKE, "/mcp").refusal == (429, "rate_limited")


def test_the_daily_cap_is_a_tool_error_for_such_a_client_too(world):
    client = Client(world.app, world.token(world.workspace("capped", ["notes"], daily_cap=0)))
    result = client.post("/mcp?limits=tool_error", message("tools/call", LIKE)).json["result"]
    body = json.loads(result["content"][0]["text"])
    assert (body["code"], body["details"]["retry_after"]) == ("daily_cap", 12 * 3600 + 1)


def test_the_suggested_wait_fits_in_a_five_second_call(client):
    assert "wait_seconds 3 " in client.tool("write_note", text="x").json["next_step"]
