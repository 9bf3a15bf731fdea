"""The official MCP clients, from their first 401 through the consent page to a refresh."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

import pytest

from tests.access.oauth.application import CHALLENGE, parameters
from tests.system.browser.stage import MARKUP

HERE = Path(__file__).parent
CLIENTS = {
    "Python": [sys.executable, HERE / "oauth_client.py"],
    "TypeScript": ["node", HERE / "oauth_client.mjs"],
}


@pytest.mark.parametrize("sdk", CLIENTS)
def test_an_sdk_signs_in_calls_a_tool_and_refreshes(dev, app, space, visit, sdk):
    show = space()
    app.members.add(show.owner, f"{show.id}@example.com", "admin", [])
    console = visit(app.people.link_for(show.owner, f"{show.id}@example.com").url)
    console.sees("Review")

    with subprocess.Popen([*CLIENTS[sdk], f"{dev.url}/mcp"], stdout=subprocess.PIPE) as client:
        try:
            console.page.goto(client.stdout.readline().decode())
            console.sees("Connect Sample client?")
            console.field("Board moderation").uncheck()
            console.click("Allow")
            seen = json.loads(client.communicate(timeout=60)[0])
        finally:
            client.kill()

    [proposal_id], [grant] = {*seen["proposals"]}, app.tokens.list(show.owner)
    assert len({*seen["refresh_tokens"]}) == 2
    assert show.proposal(proposal_id)["token_id"] == grant.id
    assert grant.sponsor == f"{show.id}@example.com"
    assert "board_moderation" not in grant.allowed_agent_types


def test_the_page_waits_for_a_sign_in_names_the_host_and_can_be_denied(dev, app, space, visit):
    show, back = space(), f"{dev.url}/api/v1/health"
    client = dev.http.post("/oauth/register", json={"client_name": MARKUP, "redirect_uris": [back]})
    asked = {"client_id": client.json()["client_id"], "response_type": "code", "state": "kept"}
    pkce = {"code_challenge": CHALLENGE, "code_challenge_method": "S256"}
    console = visit(f"{dev.url}/oauth/authorize?{urlencode(asked | pkce)}")
    console.sees("An application asks to connect")

    other_tab = console.page.context.new_page()
    other_tab.goto(app.people.owner_link().url)
    other_tab.locator("nav").first.wait_for()
    console.page.evaluate("dispatchEvent(new Event('focus'))")
    console.sees(f"Connect {MARKUP}?")
    console.sees("sent back to 127.0.0.1")
    console.field("Workspace").select_option(show.id)
    assert console.serious_findings() == []

    console.click("Deny")
    console.page.wait_for_url(f"{back}?*")
    told = {"error": "access_denied", "iss": dev.url, "state": "kept"}
    assert (parameters(console.page.url), app.tokens.list(show.owner)) == (told, [])
