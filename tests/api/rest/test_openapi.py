import jsonschema
import pytest
from fastapi.openapi.models import OpenAPI

from tests.harness.http import Client
from tests.packs.board.show import Show


@pytest.fixture
def document(world):
    return Client(world.app).get("/api/v1/openapi.json").json


def test_every_tool_that_a_token_can_call_is_one_typed_operation(world, document):
    OpenAPI.model_validate(document)
    owner = world.workspace(packs=["board", "outreach", "notes"])
    tools = Client(world.app, world.token(owner)).get("/api/v1/tools").json["tools"]
    published = {
        (path, item["post"]["operationId"]): item["post"]["requestBody"]["content"]
        for path, item in document["paths"].items()
        if path.startswith("/api/v1/tools/")
    }
    assert published == {
        (f"/api/v1/tools/{tool['name']}", tool["name"]): {
            "application/json": {"schema": tool["inputSchema"]}
        }
        for tool in tools
    }


def test_replies_match_what_is_documented(world, document):
    show = Show(world)
    ids = show.voting()
    client = Client(world.app, world.token(show.owner))
    close = {"ballotId": show.ballot}
    statuses = set()
    for path, body in [
        ("/api/v1/tools/close_vote", close | {"dry_run": True}),
        ("/api/v1/tools/close_vote", close),
        ("/api/v1/tools/start_challenge", {"challengeId": ids[0]}),
        ("/api/v1/tools/list_inbox", {}),
        ("/api/v1/tools/list_inbox", {"limit": 0}),
        ("/api/v1/tools/get_agent_first_metrics", {}),
        ("/api/v1/board/chat", {"messages": []}),
        ("/api/v1/board", None),
        ("/api/v1/tools", None),
        ("/api/public/state", None),
        ("/api/health", None),
    ]:
        method = "GET" if body is None else "POST"
        reply = client.request(method, f"{path}?channel=show", body)
        documented = document["paths"][path][method.lower()]["responses"][str(reply.status)]
        if "$ref" in documented:
            documented = document["components"]["responses"][documented["$ref"].rpartition("/")[2]]
        schema = documented["content"]["application/json"]["schema"]
        jsonschema.validate(reply.json, schema | {"components": document["components"]})
        statuses.add(reply.status)
    assert statuses == {200, 202, 400, 403, 409}
