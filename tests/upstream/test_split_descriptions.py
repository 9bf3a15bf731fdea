"""Descriptions that are split over files, on disk or on a server."""

import json
from dataclasses import dataclass, field

import pytest

from greenroom.upstream.messages import Discover, Target
from greenroom.upstream.openapi import bundle
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import Api, serving

SPLIT = {
    "api.yaml": """
openapi: 3.0.3
paths:
  /pets/{id}: {$ref: paths/pet.yaml}
  /pets:
    post: {$ref: "./paths/add pet.json"}
components:
  schemas: {$ref: schemas/index.yaml}
  parameters:
    id: {name: id, in: path, schema: {type: integer}}
""",
    "paths/pet.yaml": """
parameters:
  - $ref: ../api.yaml#/components/parameters/id
put:
  operationId: replace
  requestBody: &body
    content:
      application/json:
        schema: {$ref: "../api.yaml#/components/schemas/Pet"}
patch: {operationId: change, requestBody: *body}
""",
    "paths/add pet.json": json.dumps(
        {"operationId": "add", **json_body({"$ref": "../schemas/pet.yaml#/Pet"})}
    ),
    "schemas/index.yaml": "Pet: {$ref: 'pet.yaml#/Pet'}",
    "schemas/pet.yaml": """
Pet:
  type: object
  properties:
    pin: {$ref: '#/Pin'}
    parent: {$ref: '#/Pet'}
Pin: {type: string, format: password}
""",
}


@dataclass
class Site(Api):
    files: dict = field(default_factory=dict)

    def answer(self, request):
        found = self.files.get(request.path.removeprefix("/docs/").replace("%20", " "), 404)
        return (found, {}, b"") if isinstance(found, int) else (200, {}, found.encode())


@pytest.fixture
def site():
    with serving(Site()) as upstream:
        yield upstream


@pytest.fixture
def from_disk(function, api, tmp_path):
    def discover(files):
        for name, text in files.items():
            (file := tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        packed = bundle.packed_file(tmp_path / "docs/api.yaml")
        return function.send(
            Discover(target=Target(kind="openapi", url=api.url), description=packed)
        )

    return discover


@pytest.fixture
def from_site(function, site):
    def discover(files):
        site.files = files
        target = Target(kind="openapi", description_url=f"{site.url}/docs/api.yaml")
        return function.send(Discover(target=target))

    return discover


def referring(*references):
    paths = {f"/{n}": {"post": json_body({"$ref": it})} for n, it in enumerate(references)}
    return {"api.yaml": json.dumps(document(paths))}


def test_the_files_give_the_same_tools_from_a_folder_and_from_a_server(from_disk, from_site, site):
    tools = from_disk(SPLIT).tools

    assert {it.name: list(it.input_schema["properties"]) for it in tools} == {
        "replace": ["id", "body"],
        "change": ["id", "body"],
        "add": ["body"],
    }
    for tool in tools:
        pet = tool.input_schema["properties"]["body"]["properties"]["parent"]
        assert (list(pet["properties"]), tool.secrets) == (["pin", "parent"], ("pin",))
    assert from_site(SPLIT).tools == tools
    assert len(site.received) == len(SPLIT)


def test_swagger_2_can_be_split_too(from_disk):
    listed = {"post": {"parameters": {"$ref": "parameters.yaml"}}}
    files = {
        "api.yaml": json.dumps({"swagger": "2.0", "paths": {"/a": listed}}),
        "parameters.yaml": "[{name: b, in: body, schema: {type: string, x-nullable: true}}]",
    }

    [tool] = from_disk(files).tools

    assert tool.input_schema["properties"] == {"body": {"type": ["string", "null"]}}


def test_no_file_outside_the_folder_is_read_nor_any_hidden_one(from_disk, tmp_path, site):
    (outside := tmp_path / "outside.json").write_text("{}")
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/link.json").symlink_to(outside)
    escapes = ["../outside.json", "%2e%2e/outside.json", str(outside), outside.as_uri()]
    escapes += ["link.json", f"{site.url}/docs/pet.json", "http://["]
    files = {".config/key.json": "{}", "key.txt": "{}", "bad.yaml": "a: [}", "good.json": "{}"}

    tools = from_disk(referring(*escapes, "gone.json", "a%00.json", *files) | files).tools

    assert [it.unsupported and it.unsupported.partition(", which ")[2][:24] for it in tools] == [
        *["is neither in the descri"] * len(escapes),
        "does not exist.",
        "cannot be opened.",
        "is hidden.",
        "does not end in .json or",
        "is neither JSON nor YAML",
        None,
    ]
    assert site.received == []


def test_nothing_is_fetched_from_another_origin_nor_read_from_this_machine(
    from_site, site, api, tmp_path
):
    (local := tmp_path / "pet.json").write_text("{}")
    others = [f"{api.url}/pet.json", f"{api.url.removeprefix('http:')}/pet.json", local.as_uri()]
    others += [f"{site.url}@{api.url.removeprefix('http://')}/pet.json"]
    own = [f"{site.url}/docs/pet.json", "/docs/pet.json"]

    tools = from_site(referring(*others, "gone.json", *own) | {"pet.json": "{}"}).tools

    assert ["nor on its origin" in it.unsupported for it in tools[:4]] == [True] * 4
    assert "could not be fetched (HTTP 404)" in tools[4].unsupported
    assert [it.unsupported for it in tools[5:]] == [None, None]
    assert api.received == []


@pytest.mark.parametrize("status", [429, 503])
def test_an_outage_fails_the_reading_and_does_not_change_a_tool(from_site, status):
    found = from_site(SPLIT | {"schemas/pet.yaml": status})

    assert (found.cause, found.tools) == ("unavailable", ())
    assert found.problem.startswith("Its file /docs/schemas/pet.yaml could not be fetched.")


def test_an_operation_in_a_missing_file_is_unsupported(from_disk):
    tools = from_disk({"api.yaml": SPLIT["api.yaml"]}).tools

    assert {it.name: it.unsupported for it in tools} == {
        "post_pets": "It refers to paths/add pet.json, which does not exist.",
        "/pets/{id}": "It refers to paths/pet.yaml, which does not exist.",
    }


@pytest.mark.parametrize(("limit", "value"), [("MOST_FILES", 3), ("DESCRIPTION_BYTES", 4000)])
def test_a_chain_of_files_ends_at_the_limits(from_site, site, monkeypatch, limit, value):
    monkeypatch.setattr(bundle, limit, value)
    chain = {f"{n}.json": json.dumps({"$ref": f"{n + 1}.json"}).ljust(1500) for n in range(9)}

    [tool] = from_site(referring("0.json") | chain).tools

    assert "limit" in tool.unsupported
    assert len(site.received) <= 4
