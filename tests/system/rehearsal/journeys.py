"""What users do first, over HTTP and by the command line, on any kind of stack."""

import re

from tests.harness.running import eventually


def open_vote(stack, workspace, seconds):
    """Returns the agent's token and the ideas. A viewer has voted for the second."""
    stack.cli("workspace", "create", workspace, "--pack", "board")
    token = stack.cli("token", "issue", workspace, "--rate-limit", "1000")["token"]
    chat = stack.cli("token", "issue", workspace, "bot", "--role", "chat")["token"]
    over_mcp(stack, token, "set_submissions", open=True)
    ids = [
        over_mcp(stack, token, "create_challenge", text=text, authorDisplayName=author)["id"]
        for author, text in [("Ada", "No jumping"), ("Bo", "Knife only")]
    ]
    ballot = stack.call(token, "open_vote", challengeIds=ids, durationSeconds=seconds)
    vote = {"challengeId": ids[1], "voterId": "viewer"}
    assert stack.post(chat, f"/api/ballots/{ballot['id']}/vote", vote).status_code == 200
    return token, ids


def await_close(stack, token, seconds=40):
    def closed():
        ballot = over_mcp(stack, token, "get_board")["ballot"]
        return ballot["status"] == "closed" and ballot

    assert [entry["votes"] for entry in eventually(closed, seconds, 1)["entries"]] == [0, 1]


def play_round(stack, workspace):
    """A timer closes the vote. One result is approved by command and one in the console."""
    token, ids = open_vote(stack, workspace, 10)
    browser = sign_in(stack)
    await_close(stack, token)
    over_mcp(stack, token, "start_challenge", challengeId=ids[1])

    held = over_mcp(stack, token, "resolve_challenge", challengeId=ids[1], result="chat_won")
    assert held["proposal_status"] == "pending"
    stack.cli("inbox", "approve", workspace, held["proposal_id"])
    held = over_mcp(stack, token, "complete_round")
    path = f"/api/console/workspaces/{workspace}/proposals/{held['proposal_id']}/approve"
    stack.http.post(path, json={}, headers=browser).raise_for_status()

    session = stack.http.get("/api/public/state", params={"channel": workspace}).json()["session"]
    assert (session["phase"], session["chatScore"]) == ("complete", 100)
    assert stack.cli("audit", "verify", workspace)["ok"]


def sign_in(stack):
    """Load the console, redeem a link, and return the headers that a browser would then send."""
    page = stack.http.get("/").raise_for_status()
    assets = re.findall(r'"(assets/[^"]+)"', page.text)
    assert assets
    for asset in assets:
        assert stack.http.get(asset).raise_for_status().content

    redemption = {"secret": stack.cli("login")["url"].partition("#login=")[2]}
    origin = {"Origin": stack.url}
    first, second = [
        stack.http.post("/api/console/session", json=redemption, headers=origin) for _ in range(2)
    ]
    assert (first.status_code, second.status_code) == (200, 401)
    return origin | {"Cookie": first.headers["set-cookie"].partition(";")[0]}


def over_mcp(stack, token, tool, **arguments):
    params = {"name": tool, "arguments": arguments}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    result = stack.post(token, "/mcp", message).raise_for_status().json()["result"]
    assert not result["isError"], result
    return result["structuredContent"]
