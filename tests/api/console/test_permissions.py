"""Made from the permissions table, so a new route is covered without being listed."""

import pytest

from tests.api.console.visitors import SESSION, SHOW, Browser, signed_in
from tests.harness.http import Client
from tests.isolation.table import CONSOLE_ROUTES, ROUTES, SIGNED_IN_ROUTES, url


def refusals(client, routes, workspace="show", **options):
    assert routes
    return {
        client.request(method, url(path, workspace=workspace), **options).refusal
        for method, path in routes
    }


def test_no_route_answers_without_a_session_or_to_a_token(world, show):
    agent, forged = Browser(world), Browser(world)
    agent.headers["authorization"] = f"Bearer {world.token(show.owner)}"
    forged.cookies = ["__Host-greenroom=made-up"]

    for client in (Browser(world), agent, forged):
        assert refusals(client, SIGNED_IN_ROUTES) == {(401, "unauthenticated")}


@pytest.mark.parametrize("origin", [None, "null", "http://127.0.0.1:3001", "https://else.example"])
def test_no_write_is_taken_from_another_origin(owner, origin):
    writes = [route for route in CONSOLE_ROUTES if route[0] != "GET"]
    elsewhere = {"headers": {"origin": origin}}

    assert refusals(owner, writes, **elsewhere) == {(403, "forbidden")}
    webmcp = owner.post("/api/v1/tools/cancel_round?channel=show", **elsewhere)
    assert webmcp.refusal == (403, "forbidden")


def test_the_console_works_under_another_name_for_its_host(owner):
    named = {"host": "localhost:3000", "origin": "http://localhost:3000"}
    reply = owner.post(f"{SHOW}/actions/get_board", headers=named | {"x-forwarded-proto": "http"})
    assert reply.status == 200


def test_a_moderator_is_refused_every_route_of_the_owners(moderator):
    owners = [route for route in SIGNED_IN_ROUTES if "moderator" not in ROUTES[route]]
    assert refusals(moderator, owners) == {(403, "forbidden")}


def test_a_moderator_cannot_tell_another_workspace_from_none(world, moderator):
    world.workspace("other")
    theirs = [r for r in CONSOLE_ROUTES if "moderator" in ROUTES[r] and "{workspace}" in r[1]]

    assert refusals(moderator, theirs, "other") == {(404, "not_found")}
    other, missing = (moderator.get(f"/api/console/workspaces/{id}/live") for id in ("other", "no"))
    assert other.text.replace("other", "no") == missing.text
    assert moderator.workspaces() == ["show"]


def test_a_moderator_runs_the_board_and_no_other_packs_tools(world):
    both = world.workspace("show", ["board", "outreach"])
    moderator = signed_in(world, world.app.people.invite(both, "Sam"))

    assert moderator.post(f"{SHOW}/actions/set_submissions", {"open": True}).json["ok"]
    assert world.audit(both)[-1].actor == "moderator:Sam"
    # The inbox is among them. Like a team's pack that only reads, it has no agent type.
    for tool in world.app.catalogue.tools(["outreach"]):
        assert moderator.post(f"{SHOW}/actions/{tool.name}").refusal == (403, "out_of_scope")


def test_the_cookie_is_no_credential_for_mcp_or_for_voting(world, owner):
    assert owner.rpc("tools/list").status == 401
    assert owner.post("/api/v1/board/chat?channel=show", {"messages": []}).status == 401


def test_a_wrong_token_is_not_rescued_by_the_cookie(world, owner):
    client = Client(world.app, "grn_wrong", owner.headers | {"authorization": "x"}, owner.cookies)
    assert client.post("/api/v1/tools/get_board?channel=show").status == 401


def test_the_console_is_told_which_actions_each_person_has(owner, moderator):
    [ours], [theirs] = (each.get(SESSION).json["workspaces"] for each in (owner, moderator))

    reviews = ["workspace.enter", "proposals.read", "proposals.decide"]
    assert theirs["actions"] == [*reviews, "tools.call", "chat.report"]
    assert {"workspace.manage", "stack.manage", *theirs["actions"]} < {*ours["actions"]}
