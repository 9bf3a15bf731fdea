"""A whole round against a running `greenroom dev`, by the official MCP client and over REST."""

import asyncio
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from greenroom.gate.audit import log as audit
from greenroom.gate.jobs.timers import DRIFT

IDEAS = {"Ada": "Win without jumping", "Bo": "Finish the level in 2 minutes", "Cy": "Knife only"}


def over_mcp(mode, version):
    @asynccontextmanager
    async def connect(dev, token):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=30) as http,
            Client(streamable_http_client(f"{dev.url}/mcp", http_client=http), mode=mode) as client,
        ):
            assert client.protocol_version == version
            assert "open_vote" in [tool.name for tool in (await client.list_tools()).tools]

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result.content
                return result.structured_content

            yield call

    return connect


@asynccontextmanager
async def over_rest(dev, token):
    yield lambda tool, **arguments: asyncio.to_thread(dev.call, token, tool, **arguments)


async def board_once(call, ready):
    async with asyncio.timeout(30):
        while not ready(board := await call("get_board")):
            await asyncio.sleep(0.5)
    return board


async def play_round(dev, workspace, connect):
    async def reviewed(tool, **arguments):
        held = await call(tool, **arguments)
        assert held["proposal_status"] == "pending"
        assert "ok" not in held
        await asyncio.to_thread(dev.cli, "inbox", "approve", workspace, held["proposal_id"])
        proposal = await call("get_proposal", proposal_id=held["proposal_id"])
        assert (proposal["decision"], proposal["status"]) == ("approved", "executed")
        return proposal["result"]

    owner = dev.app.workspaces.create(workspace, ["board"])
    _, agent = dev.app.tokens.issue(owner, name="host", rate_limit=1000)
    _, chat = dev.app.tokens.issue(owner, name="bot", role="chat")

    async with connect(dev, agent) as call:
        await call("set_submissions", open=True)
        ids = [
            (await call("create_challenge", text=text, authorDisplayName=author))["id"]
            for author, text in IDEAS.items()
        ]
        ballot = await call("open_vote", challengeIds=ids, durationSeconds=10, winnersCount=1)
        for viewer, choice in [("v1", ids[1]), ("v2", ids[1]), ("v3", ids[0])]:
            vote = {"challengeId": choice, "voterId": viewer}
            path = f"/api/ballots/{ballot['id']}/vote"
            assert (await asyncio.to_thread(dev.post, chat, path, vote)).status_code == 200

        # Reading closes nothing: only the timer can move the round on.
        board = await board_once(call, lambda board: board["session"]["phase"] == "ready")
        [closed] = [row for row in audit.rows(dev.app.gate.view(owner)) if row.tool == "close_vote"]
        late = closed.at - datetime.fromisoformat(board["ballot"]["endsAt"])
        assert closed.actor == "timer"
        # By the queue's own message, and not by the schedule that stands in for a lost one.
        assert timedelta() <= late < DRIFT / 2
        assert [entry["votes"] for entry in board["ballot"]["entries"]] == [1, 2, 0]

        await call("start_challenge", challengeId=ids[1])
        await board_once(call, countdown_is_over)
        await call("set_challenge_paused", challengeId=ids[1], paused=True)
        assert (await call("get_board"))["activeRound"]["pausedAt"]
        await call("set_challenge_paused", challengeId=ids[1], paused=False)

        await reviewed("resolve_challenge", challengeId=ids[1], result="chat_won")
        assert (await reviewed("complete_round"))["winner"] == "chat"
        board = await call("get_board")

    session = board["session"]
    assert (session["phase"], session["streamerScore"], session["chatScore"]) == (
        "complete",
        0,
        100,
    )
    assert (board["leaderboard"][0]["displayName"], board["leaderboard"][0]["points"]) == (
        "Bo",
        200,
    )


def countdown_is_over(board):
    starts_at = datetime.fromisoformat(board["activeRound"]["startedAt"])
    return datetime.fromisoformat(board["serverTime"]) > starts_at


def test_an_agent_plays_a_round_on_each_protocol_version_and_over_rest(dev):
    async def play_all():
        await asyncio.gather(
            play_round(dev, "round-2025", over_mcp("legacy", "2025-11-25")),
            play_round(dev, "round-2026", over_mcp("auto", "2026-07-28")),
            play_round(dev, "round-rest", over_rest),
        )

    asyncio.run(play_all())
