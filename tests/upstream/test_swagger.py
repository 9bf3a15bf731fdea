"""Swagger 2, read as it is published."""

import pytest

from greenroom.upstream.messages import Discover, KeepCredential, Target
from greenroom.upstream.openapi.document import base_url, understood
from tests.upstream.connected import Connected
from tests.upstream.test_openapi_bodies import parts_of

TEXTS = {"type": "array", "items": {"type": "string"}}
FORM = "application/x-www-form-urlencoded"


def swagger(*parameters, operation=None, **more):
    described = {"operationId": "it", "parameters": list(parameters)} | (operation or {})
    return {"swagger": "2.0", "paths": {"/things": {"post": described}}} | more


def test_a_body_and_shared_parameters_are_found_by_their_references(function, api):
    pet = {
        "type": "object",
        "required": ["id", "name"],
        "properties": {
            "id": {"type": "integer", "readOnly": True},
            "name": {"type": "string", "x-nullable": True},
        },
    }
    body = {"name": "pet", "in": "body", "required": True, "schema": {"$ref": "#/definitions/Pet"}}
    answer = {"$ref": "#/paths/~1pets~1{id}/put/parameters/0/schema"}
    item = {
        "parameters": [{"$ref": "#/parameters/id"}],
        "put": {"operationId": "put", "parameters": [body]},
        "get": {"operationId": "get", "responses": {"200": {"$ref": "#/responses/Pet"}}},
    }
    described = swagger(
        paths={"/pets/{id}": item},
        basePath="/api/v1",
        definitions={"Pet": pet},
        parameters={"id": {"name": "id", "in": "path", "type": "integer", "minimum": 1}},
        responses={"Pet": {"schema": answer}},
    )
    pets = Connected(function, api.url, described)

    refused = pets.write("put", {"id": 0, "body": {}})
    pets.write("put", {"id": 7, "body": {"name": None}})

    assert "id: 0 is less than" in refused.problem
    assert 'body: "name" is a required property' in refused.problem
    assert [(it.path, it.json) for it in api.received] == [("/api/v1/pets/7", {"name": None})]
    assert pets.tools["put"].preview.reply == {"id": "readOnly", "name": ""}


@pytest.mark.parametrize(
    ("joined", "sent"),
    [
        (None, "a=x,y"),
        ("csv", "a=x,y"),
        ("ssv", "a=x%20y"),
        ("tsv", "a=x%09y"),
        ("pipes", "a=x%7Cy"),
        ("multi", "a=x&a=y"),
    ],
)
def test_a_list_is_joined_as_its_collection_format_says(function, api, joined, sent):
    listed = {"name": "a", **TEXTS} | ({"collectionFormat": joined} if joined else {})
    described = swagger(listed | {"in": "query"}, listed | {"in": "formData"})

    Connected(function, api.url, described).write(
        "it", {"a": ["x", "y"], "body": {"a": ["x", "y"]}}
    )

    [request] = api.received
    assert (request.path, request.body.decode()) == (f"/things?{sent}", sent)
    assert request.headers["content-type"] == FORM


def test_a_form_with_a_file_is_multipart(function, api):
    file = {"name": "attachment", "in": "formData", "type": "file", "required": True}
    described = swagger(file, {"name": "n", "in": "formData", "type": "integer"}, consumes=[FORM])
    connected = Connected(function, api.url, described)

    assert connected.write("it").cause == "invalid_arguments"
    connected.write("it", {"body": {"attachment": "aGk=", "n": 2}})

    assert parts_of(api.received[0]) == [
        ("attachment", "attachment", "application/octet-stream", b"hi"),
        ("n", None, None, b"2"),
    ]


def test_an_operations_own_media_types_outrank_the_files(function, api):
    body = {"name": "text", "in": "body", "schema": {"type": "string"}}
    own = {"consumes": ["text/plain"], "produces": ["text/html"]}
    own["responses"] = {"200": {"schema": {"type": "string"}}}
    described = swagger(body, operation=own, consumes=["application/json"])

    Connected(function, api.url, described).write("it", {"body": "# Hi"})

    [sent] = api.received
    assert (sent.body, sent.headers["content-type"]) == (b"# Hi", "text/plain; charset=utf-8")
    assert sent.headers["accept"].startswith("text/html")


@pytest.mark.parametrize(
    ("said", "source", "url"),
    [
        ({"host": "a.example", "schemes": ["http", "https"]}, None, "https://a.example"),
        ({"host": "a.example:81", "schemes": ["http"], "basePath": "/v"}, None, "http://a.example:81/v"),
        ({"host": "a.example", "basePath": "/v/"}, None, "https://a.example/v"),
        ({"host": "a.example"}, "http://b.example/s.json", "http://a.example"),
        ({"basePath": "/v"}, "https://b.example/docs/s.json", "https://b.example/v"),
        ({}, "https://b.example/docs/s.json", "https://b.example"),
    ],
)  # fmt: skip
def test_the_base_url_is_made_of_its_scheme_host_and_path(said, source, url):
    assert base_url(understood(swagger(**said)), source) == url


def test_security_definitions_become_security_schemes():
    oauth = {"type": "oauth2", "flow": "application", "tokenUrl": "https://a.example/token"}
    key = {"type": "apiKey", "in": "query", "name": "key"}
    given = {"basic": {"type": "basic"}, "key": key, "app": oauth}

    schemes = understood(swagger(securityDefinitions=given))["components"]["securitySchemes"]

    assert (schemes["basic"], schemes["key"]) == ({"type": "http", "scheme": "basic"}, key)
    assert schemes["app"]["flows"]["clientCredentials"]["tokenUrl"] == oauth["tokenUrl"]


@pytest.mark.parametrize(
    ("parameter", "reason"),
    [({"$ref": "#/parameters/no"}, "does not exist"), ({"in": "body"}, "malformed"), (7, "object")],
)
def test_an_error_in_one_operation_costs_only_that_one(function, api, parameter, reason):
    described = swagger(parameter)
    described["paths"]["/things"]["get"] = {"responses": {"200": {"$ref": "#/responses/no"}}}

    tools = Connected(function, api.url, described).tools

    assert reason in tools["it"].unsupported
    assert tools["get_things"].unsupported is None


def test_a_token_that_every_operation_requires_is_left_to_the_credential(function, api):
    token = {"name": "token", "in": "query", "type": "string", "required": True}
    paths = {f"/{n}": {"get": {"parameters": [token]}} for n in range(8)}
    target = Target(kind="openapi", url=api.url, credential="chat")
    function.send(KeepCredential(target=target, headers={"Authorization": "Bearer made-up"}))

    keyed, bare = (Connected(function, api.url, swagger(paths=paths), it) for it in ("chat", None))

    assert keyed.read("get_0").outcome == "delivered"
    assert bare.read("get_0").cause == "invalid_arguments"


def test_it_is_fetched_as_yaml_whose_version_is_a_number(function, api):
    api.script.append((200, {}, b"swagger: 2.0\nbasePath: /v\npaths: {/a: {get: {}}}"))

    found = function.send(Discover(target=Target(kind="openapi", description_url=api.url)))

    assert (found.url, [it.name for it in found.tools]) == (f"{api.url}/v", ["get_a"])
