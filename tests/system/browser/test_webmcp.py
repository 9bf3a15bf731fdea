"""Through Chromium's own implementation."""

import json

from playwright.sync_api import expect

from tests.harness.running import eventually

NAMES = "async () => (await document.modelContext.getTools()).map((tool) => tool.name)"
CALL = """async ([name, input]) => {
  const tools = await document.modelContext.getTools();
  return document.modelContext.executeTool(tools.find((tool) => tool.name === name), input);
}"""
WITH_A_HUGE_NUMBER = f'() => ({CALL})(["cancel_round", {{revision: JSON.rawJSON("1e400")}}])'


def offers(console, space):
    """Waits until the page offers exactly what a token of that workspace has."""
    headers = space and {"Authorization": f"Bearer {space.token}"}
    tools = space.dev.http.get("/api/v1/tools", headers=headers).json()["tools"] if space else []
    expected = {tool["name"] for tool in tools}
    return eventually(lambda: set(console.page.evaluate(NAMES)) == expected)


def call(console, tool, /, **arguments):
    return json.loads(console.page.evaluate(CALL, [tool, arguments]))


def test_the_browsers_agent_calls_tools_through_the_gate(space, visit):
    show, owner = space(), visit()
    owner.go(show, "review")
    assert offers(owner, show)

    assert call(owner, "get_board")["channel"]["id"] == show.id
    assert call(owner, "set_round_name", name="")["code"] == "invalid_input"
    huge = owner.page.evaluate(WITH_A_HUGE_NUMBER)
    assert "too large for a browser" in json.loads(huge)["error"]
    assert call(owner, "cancel_round")["proposal_status"] == "pending"

    owner.sees("webmcp asked")


def test_switching_workspace_or_signing_out_takes_the_tools_away(space, visit):
    show, brand, owner = space(), space("outreach"), visit()
    owner.go(show, "review")
    assert offers(owner, show)

    owner.field("Workspace").select_option(brand.id)
    assert offers(owner, brand)
    assert call(owner, "list_campaigns") == {"campaigns": [], "next_cursor": None}

    owner.click("Sign out")
    assert offers(owner, None)


def test_moderators_and_the_overlay_register_nothing(space, visit):
    show = space()
    moderator = visit(show.moderator_link())
    overlay = visit(f"{show.dev.url}/overlay?channel={show.id}")
    moderator.go(show, "control")
    overlay.sees("Round 1")

    assert moderator.page.evaluate(NAMES) == overlay.page.evaluate(NAMES) == []


def test_the_older_interface_serves_and_so_does_none(space, visit):
    show, owner = space(), visit()
    owner.page.add_init_script("""
      delete Document.prototype.modelContext;
      window.registered = [];
      const registerTool = (tool) => registered.push(tool.name);
      if (!sessionStorage.bare) navigator.modelContext = {registerTool};
    """)
    owner.go(show, "review")

    owner.page.reload()
    assert eventually(lambda: "get_board" in owner.page.evaluate("registered"))

    owner.page.evaluate("sessionStorage.bare = 1")
    owner.page.reload()
    owner.sees("Nothing to review")
    expect(owner.page.locator(".toast")).to_have_count(0)
