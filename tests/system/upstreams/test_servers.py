"""Direct connections to real MCP servers and HTTP APIs."""

import base64

import pytest

from greenroom.cli.local.demo_api import demo_api
from greenroom.upstream.browser import sign_in
from greenroom.upstream.messages import Call, Discover, KeepCredential, Target
from greenroom.upstream.oauth_records import Tokens
from tests.system.upstreams import programs
from tests.system.upstreams.programs import CURRENT, MODULES, OLDER, PRISM, free_port, listening
from tests.upstream.connected import Connected
from tests.upstream.protected import browse


def text(reply):
    return reply.result["content"][0]["text"]


@pytest.mark.parametrize(
    ("age", "framework", "mode"),
    [
        (CURRENT, "sdk", "sessions"),
        (CURRENT, "fastmcp", "stateless"),
        (OLDER, "sdk", "sessions"),
        (OLDER, "sdk", "stateless"),
        (OLDER, "fastmcp", "sessions"),
    ],
    ids=["sdk-2", "fastmcp-4", "sdk-1", "sdk-1-stateless", "fastmcp-2"],
)
def test_a_python_server_of_either_era_is_listed_and_called(containers, age, framework, mode):
    signed = {"text": "  a\n", "authors": [{"name": "Ada"}]}
    wrong = {"text": "a", "authors": [{"name": 1}]}
    with programs.notes(age, framework, mode, free_port()) as url:
        notes = Connected(containers(), f"{url}/mcp")

        assert text(notes.write("add_note", {"note": signed})) == "  a\n"
        assert notes.write("add_note", {"note": wrong}).cause == "invalid_arguments"
        assert notes.write("add_note", {"note": {"text": ""}}).outcome == "upstream_error"
        # A container that has never listed the tools must still repeat `region` as a header.
        notes.function = containers()
        assert text(notes.read("count_notes", {"region": "north"})) == "1"
    assert [each.access for each in notes.tools.values()] == ["read", "write"]
    assert "$ref" not in str(notes.tools["add_note"].input_schema)


def test_a_connection_carries_on_when_its_server_comes_back_in_another_era(function):
    port = free_port()
    with programs.notes(OLDER, "sdk", "sessions", port) as url:
        notes = Connected(function, f"{url}/mcp")

    assert notes.write("add_note", {"note": {"text": "a"}}).outcome == "not_delivered"
    with programs.notes(CURRENT, "sdk", "sessions", port):
        assert text(notes.read("count_notes")) == "0"


def test_a_fastmcp_server_is_signed_in_to_and_its_token_is_refreshed(function, monkeypatch):
    with programs.notes(CURRENT, "fastmcp", "oauth", free_port()) as url:
        target = Target(kind="mcp", url=f"{url}/mcp", credential="notes")
        assert Connected(function, target.url).found.cause == "credential"
        assert sign_in(function, target, browse).problem is None
        notes = Connected(function, target.url, credential="notes")
        monkeypatch.setattr(Tokens, "expires_soon", True)

        assert text(notes.write("add_note", {"note": {"text": "a"}})) == "a"


def test_a_fastmcp_server_with_no_registration_takes_an_app_of_our_own(function, monkeypatch):
    back, app = free_port(), {"client_id": "app", "client_secret": "made-up-secret"}
    with programs.notes(
        CURRENT, "fastmcp", f"http://localhost:{back}/callback", free_port()
    ) as url:
        target = Target(kind="mcp", url=f"{url}/mcp", credential="notes")
        assert "registered by hand" in sign_in(function, target, browse).problem
        assert sign_in(function, target, browse, back, **app).problem is None
        notes = Connected(function, target.url, credential="notes")
        monkeypatch.setattr(Tokens, "expires_soon", True)

        assert text(notes.write("add_note", {"note": {"text": "a"}})) == "a"


def test_server_everything_keeps_its_images_and_structure_and_survives_a_restart(function):
    port = free_port()
    with programs.everything(port) as url:
        server = Connected(function, f"{url}/mcp")
        blocks = server.read("get-tiny-image").result["content"]
        weather = server.read("get-structured-content", {"location": "Chicago"}).result
        slow = server.write("trigger-long-running-operation", {"duration": 60}, timeout=2)
        server.read("echo", {"message": "a new session"})
    with programs.everything(port):
        assert text(server.write("get-sum", {"a": 2, "b": 3})) == "The sum of 2 and 3 is 5."

    [image] = [block for block in blocks if block["type"] == "image"]
    assert base64.b64decode(image["data"]).startswith(b"\x89PNG")
    assert "temperature" in weather["structuredContent"]
    assert slow.outcome == "delivery_unknown"
    assert [name for name in server.tools if server.tools[name].unsupported] == [
        "simulate-research-query"
    ]


def test_a_fastapi_app_is_read_from_its_url_and_refuses_a_stale_write(function, tmp_path):
    with demo_api(tmp_path / "shop.json") as url:
        found = function.send(
            Discover(target=Target(kind="openapi", description_url=f"{url}/openapi.json"))
        )
        update = next(tool for tool in found.tools if tool.name == "update_order")
        arguments = {"order_id": 1001, "body": {"shipping": "express", "address": None}}
        call = {"target": Target(kind="openapi", url=found.url), "arguments": arguments}
        before = function.send(Call(tool=update.preview, write=False, **call))
        write = Call(tool=update, write=True, if_match=before.etag, **call)
        first, second = function.send(write), function.send(write)

    assert before.result["body"]["shipping"] == "standard"
    assert (first.result["status"], first.result["body"]["shipping"]) == (200, "express")
    assert (second.outcome, second.result["status"]) == ("upstream_error", 412)


PET = {"name": "Rex", "photoUrls": ["https://example.com/rex.png"], "status": "sold"}
PETSTORE = {
    "addPet": {"body": PET},
    "findPetsByStatus": {"status": ["available", "sold"]},
    "getPetById": {"petId": 7},
    "updatePetWithForm": {"petId": 7, "body": {"name": "Rex & Co"}},
    "placeOrder": {"body": {"petId": 7, "complete": False}},
    "createUsersWithListInput": {"body": [{"username": "a"}]},
    "loginUser": {"username": "a b", "password": "p&q=r"},
    "getUserByName": {"username": "a/b é"},
}


def test_a_strict_mock_finds_nothing_wrong_with_the_requests(function):
    file, port = MODULES / "@readme/oas-examples/3.0/yaml/petstore.yaml", free_port()
    command = [*PRISM, "mock", "--host", "127.0.0.1", "--port", str(port), file]
    with listening(command, port) as url:
        target = Target(kind="openapi", url=url, credential="prism")
        headers = {"Authorization": "Bearer made-up", "api_key": "made-up"}
        function.send(KeepCredential(target=target, headers=headers))
        store = Connected(function, url, file.read_bytes(), "prism")
        replies = {name: store.write(name, arguments) for name, arguments in PETSTORE.items()}
        # With our own check taken away, the mock must be the one to object.
        unchecked = {"input_schema": {}, "whole_schema": None}
        store.tools["addPet"] = store.tools["addPet"].model_copy(update=unchecked)
        objection = store.write("addPet", {"body": {"name": 1}})

    # The only reply that the file describes for two of them is 405.
    statuses = {name: reply.result["status"] for name, reply in replies.items()}
    assert statuses == dict.fromkeys(PETSTORE, 200) | {"addPet": 405, "updatePetWithForm": 405}
    assert objection.result["status"] == 422
