"""Made from the permissions table and the catalogue, so a new tool is covered unlisted."""

import re

import pytest

from tests.api.console.visitors import member, signed_in
from tests.harness.http import Client, message
from tests.harness.stock import stock
from tests.isolation.callers import ROLES
from tests.isolation.table import ROUTES, SIGNED_IN_ROUTES, TOKEN_ROUTES, url

THEIR_WORD = "classified"
TOKENS = {
    "agent": {},
    "read-only": {"read_only": True},
    "scoped": {"allowed_agent_types": ["board_moderation"]},
    "chat": {"role": "chat"},
}


@pytest.fixture
def ours(world):
    return world.workspace("ours", ["board", "outreach"])


@pytest.fixture
def theirs(world):
    """Another workspace, which every test must leave exactly as it was."""
    other = stock(world.app, "theirs", THEIR_WORD)
    table = world.gate.view(other.owner).table
    before = list(table.scan())
    yield other
    assert list(table.scan()) == before


@pytest.fixture
def roles(world, ours):
    clients = {role: Client(world.app, world.token(ours, **how)) for role, how in TOKENS.items()}
    clients |= {role: member(world, ours, f"{role}@example.com", role) for role in ROLES}
    return clients | {
        "nobody": Client(world.app),
        "moderator": signed_in(world, world.app.people.invite(ours, "Sam")),
        "owner": signed_in(world, world.app.people.owner_link()),
    }


def may_call(role, tool, board):
    """The rules as the manual states them, apart from the code that enforces them."""
    if role in ("nobody", "chat", "viewer", "member", "admin", "owner") or tool.people_only:
        return role in ("admin", "owner")
    if role in ("read-only", "reviewer"):
        return not tool.writes
    if role == "moderator":
        return tool.pack is board
    if role == "scoped" and tool.pack.agent_types:
        return tool.agent_type == "board_moderation" if tool.writes else tool.pack is board
    return True


def refusal_codes(role, client, name, arguments):
    """Calls the tool each way that the role has, and yields the refusal's code, or None."""
    if role in (*ROLES, "moderator", "owner"):
        replies = [client.post(f"/api/console/workspaces/ours/actions/{name}", arguments)]
    else:
        call = message("tools/call", {"name": name, "arguments": arguments})
        replies = [client.tool(name, **arguments), client.post("/mcp", call)]
    for reply in replies:
        assert reply.status < 500
        assert THEIR_WORD not in reply.text
        code = re.search(r'"code\\?":\\?"?([-\w]+)', reply.text)
        yield code and code[1]


def test_each_tool_admits_only_its_roles_and_knows_no_other_workspaces_ids(world, roles, theirs):
    [board, *_] = world.app.catalogue.packs(["board"])
    for tool in world.app.catalogue.tools(["board", "outreach"]):
        arguments = theirs.example(tool.input_schema)
        foreign = theirs.ids.keys() & tool.input_schema.get("required", ())
        for role, client in roles.items():
            for code in refusal_codes(role, client, tool.name, arguments):
                case = (tool.name, role, code)
                if role == "nobody":
                    assert code == "unauthenticated", case
                    continue
                barred = code in ("out_of_scope", "unknown_tool", "-32602")
                assert barred != may_call(role, tool, board), case
                assert barred or not foreign or code in ("not_found", "conflict"), case


def test_no_route_opens_another_workspace(world, roles, theirs):
    [token] = world.app.tokens.list(theirs.owner)

    def ask(role, method, path, workspace):
        id = token.id if "/tokens/" in path else theirs.ids["proposal_id"]
        address = url(path, workspace=workspace, id=id, ballot_id=theirs.ids["ballotId"])
        vote = {"challengeId": theirs.ids["challengeId"], "voterId": "v"}
        bodies = {"vote": vote, "reject": {"reason": "No."}, "resolve": {"happened": True}}
        bodies["comments"] = {"text": "Hello."}
        body = bodies.get(path.rpartition("/")[2])
        query = "" if "/console/" in path else f"?channel={workspace}"
        reply = roles[role].request(method, address + query, body)
        assert reply.status < 500
        assert THEIR_WORD not in reply.text
        return reply.status

    for method, path in TOKEN_ROUTES:
        assert ask("nobody", method, path, "ours") == 401, path
        assert ask("moderator", method, path, "ours") in (401, 403), path
        for role in TOKENS:
            assert ask(role, method, path, "theirs") == 403, (path, role)
            status = ask(role, method, path, "ours")
            assert "{ballot_id}" not in path or status in (403, 404, 409), (path, role)

    for where in SIGNED_IN_ROUTES:
        for role in ("nobody", *TOKENS):
            assert ask(role, *where, "ours") == 401, (where, role)
        shared = "moderator" in ROUTES[where]
        if "{workspace}" in where[1]:
            assert ask("moderator", *where, "theirs") == (404 if shared else 403), where
            assert ask("admin", *where, "theirs") == 404, where
            assert ask("member", *where, "theirs") == 404, where
        assert (ask("moderator", *where, "ours") != 403) == shared, where
        if where == ("POST", "/api/console/links"):
            continue  # The owner's link opens every workspace, so each one's log records it.
        # The owner owns every workspace, but an id still counts only in its own.
        assert (ask("owner", *where, "ours") == 404) == ("{id}" in where[1]), where
