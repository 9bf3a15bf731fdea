import json
import re

import pytest

from greenroom.upstream import messages
from greenroom.upstream.messages import Call, Discover, KeepCredential, Reply, Target, packed
from tests.upstream.connected import Connected, document, json_body

ID = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}


def test_an_operation_is_named_by_its_id_or_its_route_and_no_two_share_a_name(function, api):
    paths = {
        "/pets/{id}": {"get": {}, "delete": {"operationId": "remove"}},
        "/owners/{id}": {"delete": {"operationId": "remove"}},
    }
    connected = Connected(function, api.url, document(paths))
    read, first, second = connected.tools

    connected.write(first, {"id": "1"}), connected.write(second, {"id": "2"})

    assert read == "get_pets_id"
    assert re.fullmatch(r"remove_\w{6}", first)
    assert [each.path for each in api.received] == ["/pets/1", "/owners/2"]
    assert [each.access for each in connected.tools.values()] == ["read", "write", "write"]
    reordered = Connected(function, api.url, document(dict(reversed(paths.items()))))
    assert reordered.tools == connected.tools


def test_parameters_that_share_a_name_both_stay_arguments(function, api):
    query = [{"name": name, "in": "query", "schema": {}} for name in ("id", "body")]
    paths = {"/{id}": {"parameters": [ID], "post": {"parameters": query, **json_body({})}}}
    arguments = {"id": 1, "query_id": 2, "query_body": 3, "body": 4}

    Connected(function, api.url, document(paths)).write("post_id", arguments)

    assert (api.received[0].path, api.received[0].json) == ("/1?id=2&body=3", 4)


def test_headers_that_could_send_a_call_elsewhere_are_not_arguments(function, api):
    names = ["Host", "Authorization", "X-HTTP-Method-Override", "Idempotency-Key", "X-Tenant"]
    parameters = [{"name": name, "in": "header", "required": True} for name in names]

    connected = Connected(function, api.url, document({"/": {"get": {"parameters": parameters}}}))

    assert list(connected.tools["get"].input_schema["properties"]) == ["X-Tenant"]


def test_a_write_is_previewed_by_the_get_of_its_path_even_if_that_was_not_picked(function, api):
    needy = {"parameters": [{"name": "at", "in": "query", "required": True}]}
    paths = {
        "/a/{id}": {"parameters": [ID], "get": {}, "patch": json_body({}), "post": {}},
        "/b/{id}": {"get": needy, "put": {}},
    }
    connected = Connected(function, api.url, document(paths), only=["p*"])
    preview, arguments = connected.tools["patch_a_id"].preview, {"id": 7, "body": {"x": 1}}

    function.send(Call(target=connected.target, tool=preview, arguments=arguments, write=False))

    assert [(each.method, each.path, each.body) for each in api.received] == [("GET", "/a/7", b"")]
    assert [name for name, tool in connected.tools.items() if tool.preview] == ["patch_a_id"]


@pytest.mark.parametrize(
    ("operation", "reason"),
    [
        ({"requestBody": {"content": {"picture": {}}}}, "Its body is picture, which is no media"),
        ({"parameters": [{"name": "s", "in": "cookie", "required": True}]}, "needs the cookie s"),
        ({"parameters": [{"name": "s", "in": "query", "style": "label"}]}, "has the style label"),
        ({"parameters": [{"$ref": "#/components/nothing"}]}, "which does not exist"),
        ({"parameters": [{"$ref": "#/paths/~1bad/post/parameters/0"}]}, "leads back to itself"),
        ({"parameters": [{"in": "query"}]}, "Its description is malformed."),
        (json_body({"$ref": "other.yaml#/Pet"}), "not a path in its own file"),
    ],
)
def test_an_operation_that_cannot_be_called_has_its_reason(function, api, operation, reason):
    paths = {"/bad": {"post": operation}, "/good": {"post": {}}}

    connected = Connected(function, api.url, document(paths))

    assert reason in connected.tools["post_bad"].unsupported
    assert connected.write("post_bad").outcome == "not_delivered"
    assert connected.write("post_good").outcome == "delivered"


def test_a_remote_reference_is_never_fetched(function, api):
    paths = {"/a": {"post": json_body({"$ref": f"{api.url}/pet.json"})}, "/b": {"$ref": api.url}}

    tools = Connected(function, api.url, document(paths)).tools

    assert [bool(tool.unsupported) for tool in tools.values()] == [True, True]
    assert api.received == []


def test_the_base_url_comes_from_servers_unless_one_is_given(function, api):
    server = {"url": "{root}/{version}", "variables": {"root": {"default": api.url}}}
    server["variables"]["version"] = {"default": "v2"}
    upload = {"servers": [{"url": f"{api.url}/uploads"}]}
    described = document({"/a": {"get": {}, "post": upload}}, servers=[server])

    own, given = (Connected(function, url, described) for url in ("", f"{api.url}/staging"))

    assert (own.found.url, given.found.url) == (f"{api.url}/v2", f"{api.url}/staging")
    assert "is served from" in own.tools["post_a"].unsupported
    assert given.tools["post_a"].unsupported is None
    assert Connected(function, own.found.url, described).tools == own.tools


@pytest.mark.parametrize(
    ("server", "given", "path"),
    [
        ("/api/v1", "", "/api/v1/a"),
        ("/api/v1/", "/", "/api/v1/a"),
        ("v1", "", "/v1/a"),
        ("/api/v1", "?version=2", "/api/v1/a?version=2"),
        ("/api/v1", "/api/v1", "/api/v1/a"),
        ("/api/v1", "/staging", "/staging/a"),
        ("/api/v1", "/.", "/a"),
        ("/", "", "/a"),
        ("https://example.com/api", "", "/a"),
    ],
)
def test_a_bare_base_url_keeps_the_path_of_a_relative_server(function, api, server, given, path):
    described = document({"/a": {"get": {}}}, servers=[{"url": server}])

    Connected(function, api.url + given, described).read("get_a")

    assert [each.path for each in api.received] == [path]


def test_a_description_is_fetched_and_its_relative_server_is_beside_it(function, api):
    api.script.append((200, {}, document({"/a": {"get": {}}}, servers=[{"url": "/api"}])))
    target = Target(kind="openapi", description_url=f"{api.url}/docs/openapi.json")

    found = function.send(Discover(target=target))

    assert (found.url, [tool.name for tool in found.tools]) == (f"{api.url}/api", ["get_a"])


YAML = """\
openapi: 3.1.0
x-shared: &shared {type: string}
paths:
  /a:
    get:
      responses: {200: {content: {text/csv: {}}}}
      parameters:
        - {name: country, in: query, schema: {<<: *shared, enum: [NO, on, 2031-03-04, 012]}}
        - {name: size, in: query, schema: {type: number, maximum: 1e3, default: 5}}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_means_what_json_would(function, api, encoding):
    [tool] = Connected(function, api.url, YAML.replace("\n", "\r\n").encode(encoding)).found.tools

    assert tool.input_schema["properties"] == {
        "country": {"type": "string", "enum": ["NO", "on", "2031-03-04", "012"]},
        "size": {"type": "number", "maximum": 1000, "default": 5},
    }
    assert tool.operation.accept.startswith("text/csv")


LAUGHS = "openapi: 3.0.0\na0: &a0 [x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)
)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b'{"swagger": "1.2"}', "is OpenAPI 1.2, and only 2.0, 3.0 and 3.1 can be read"),
        (b"<html>Sign in</html>", "is not OpenAPI"),
        (b" ", "is not OpenAPI"),
        (b"openapi: 4.0.0", "is OpenAPI 4.0.0, and only 2.0, 3.0 and 3.1 can be read"),
        (b"openapi: 3.0.0\npaths: {a: [}", "is neither JSON nor YAML: did not find"),
        (b"\x89PNG\0", "is neither JSON nor YAML"),
        (b"[" * 100_000, "is nested too deeply"),
        (b"a: &a [*a]", "is nested too deeply"),
        (LAUGHS.encode(), "repeats its YAML anchors"),
        (b" " * 33_000_000, "is larger than 32 MB"),
        (b"openapi: 3.0.0\npaths: []", "has no operations"),
    ],
    ids=range(11),
)
def test_a_file_that_is_not_openapi_is_refused_with_the_cause(function, api, content, problem):
    found = Connected(function, api.url, content).found

    assert (found.cause, found.tools) == ("misconfigured", ())
    assert problem in found.problem


def test_a_description_without_a_server_asks_for_a_base_url(function):
    file = packed(json.dumps(document({"/a": {"get": {}}})).encode())

    found = function.send(Discover(target=Target(kind="openapi"), description=file))

    assert found.problem == "The description names no server. Give one with --base-url."


def test_too_many_operations_are_refused_with_their_tags_and_an_example_that_works(function, api):
    paths = {
        f"/{tag}/{n}": {"get": {"operationId": f"read-{tag}-{n}", "tags": [tag]}}
        for tag, count in (("repos", 1501), ("issues", 30))
        for n in range(count)
    }

    problem = Connected(function, api.url, document(paths)).found.problem

    assert problem == (
        "That is 1,531 tools, and a connection offers up to 1,500. Pick some by name or tag "
        "with --only, as in 'issues'. Its tags are repos (1,501), issues (30)."
    )
    assert len(Connected(function, api.url, document(paths), only=["issues"]).tools) == 30
    assert len(Connected(function, api.url, document(paths), only=["!repos", "!gone"]).tools) == 30
    mistyped = Connected(function, api.url, document(paths), only=["issues", "isues"]).found
    assert mistyped.problem.startswith("No tool matches isues.")


@pytest.mark.parametrize(
    ("only", "picked"),
    [
        (["Issue comments"], ["comment"]),
        (["issue-comments", "list*"], ["lists", "comment"]),
        (["lists"], ["lists"]),
        (["tag:lists"], ["lists", "empty"]),
    ],
)
def test_only_takes_a_name_or_else_a_tag(function, api, only, picked):
    tags = {"lists": "Lists", "empty": "Lists", "comment": "Issue comments"}
    paths = {f"/{it}": {"post": {"operationId": it, "tags": [tag]}} for it, tag in tags.items()}

    assert list(Connected(function, api.url, document(paths), only=only).tools) == picked


def test_a_long_list_of_tools_travels_packed_and_without_the_credential(function, api, monkeypatch):
    monkeypatch.setattr(messages, "MESSAGE_BYTES", 1000)
    target = Target(kind="openapi", url=api.url, credential="long")
    function.send(KeepCredential(target=target, headers={"X-Key": "made-up-key-0123"}))
    paths = {f"/{n}": {"get": {"summary": "Try made-up-key-0123"}} for n in range(20)}

    found = Connected(function, api.url, document(paths), "long").found

    sent = found.model_dump(mode="json")
    assert isinstance(sent["tools"], str)
    assert Reply.model_validate(sent).tools[0].description == "Try [credential]"
    for damaged in sent["tools"][:-40], packed(b"[]" * 3_000_000):
        with pytest.raises(ValueError, match=r"The list of tools is (damaged|too large)"):
            Reply.model_validate({"tools": damaged})
