def call(browser, tool, **arguments):
    return browser.post(f"/api/v1/tools/{tool}?channel=show", arguments)


def test_the_pages_agent_is_gated_and_audited_as_an_agent(world, show, owner):
    reply = call(owner, "cancel_round")

    assert (reply.status, reply.json["proposal_status"]) == (202, "pending")
    assert [each["token_name"] for each in show.list_inbox()] == ["webmcp"]
    assert world.audit(show.owner)[-1].actor == "agent:webmcp"


def test_the_pages_agent_has_a_tokens_tools_and_none_of_a_persons(world, owner):
    brand = world.workspace("brand", ["outreach"])
    offered = owner.get("/api/v1/tools?channel=brand").json["tools"]

    expected = world.app.gate.offered(world.agent(brand))
    assert [each["name"] for each in offered] == [each.name for each in expected]
    erasing = owner.post("/api/v1/tools/delete_influencer?channel=brand")
    assert erasing.refusal == (404, "unknown_tool")


def test_the_pages_agent_meets_the_limits_while_the_person_carries_on(world, show, owner):
    world.app.workspaces.change(show.owner, {"daily_cap": 0})
    assert call(owner, "set_submissions", open=True).refusal == (429, "daily_cap")

    for _ in range(119):
        world.app.tokens.page_agent(show.owner.workspace)
    assert call(owner, "get_board").refusal == (429, "rate_limited")

    by_hand = owner.post("/api/console/workspaces/show/actions/set_submissions", {"open": True})
    assert by_hand.json["proposal_id"] is None


def test_a_moderators_browser_has_no_agent(moderator):
    assert call(moderator, "get_board").refusal == (403, "forbidden")
    assert moderator.get("/api/v1/tools?channel=show").refusal == (403, "forbidden")


def test_the_pages_agent_must_name_its_workspace(owner):
    assert owner.post("/api/v1/tools/get_board").refusal == (400, "invalid_input")
