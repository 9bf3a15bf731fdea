"""The size, nesting and rate of requests."""

from contextlib import suppress
from unittest.mock import patch
from urllib.parse import quote_plus

from tests.api.console.visitors import SHOW
from tests.bench.limits.case import Refused, fits, limit, refused
from tests.bench.limits.site import WIDE, encoded, nested, padded
from tests.gate import notes
from tests.harness.http import Client, message
from tests.isolation.table import ROUTES, url

KB, MB = 1024, 1024 * 1024
GET_BOARD = message("tools/call", {"name": "get_board"})


@limit("Bytes in a body, MCP", 256 * KB, "larger than 256 KB")
def _(site, size):
    site.send(site.agent, "POST", "/mcp", body=padded(GET_BOARD, size))


@limit("Bytes in a body, REST", 256 * KB, "larger than 256 KB")
def _(site, size):
    site.send(site.agent, "POST", "/api/v1/tools/get_board", body=padded({}, size))


@limit("Bytes in a body, console", 256 * KB, "larger than 256 KB")
def _(site, size):
    site.console("PUT", "/freeze", body=padded({}, size))


@limit("Levels in a body", 32, "more than 32 levels")
def _(site, depth):
    site.rpc("ping", {"_meta": nested(depth - 2)})


@refused("Levels in a body of nothing else", 128 * KB, "more than 32 levels")
def _(site, depth):
    site.send(site.agent, "POST", "/mcp", body=b"[" * depth + b"]" * depth)


@refused("Digits in a number", 250_000, "number")
def _(site, size):
    site.send(site.agent, "POST", "/api/v1/tools/like", body=b'{"times":%b}' % (b"9" * size))


@refused("Unknown arguments", 20_000, "unknown name")
def _(site, count):
    site.mcp("create_challenge", **{f"a{number}": 1 for number in range(count)})


@limit("Messages in an MCP batch", 20, "1 to 20 messages")
def _(site, count):
    batch = [GET_BOARD | {"id": number} for number in range(count)]
    assert len(site.send(site.agent, "POST", "/mcp", batch).json) == count


@limit("Answers of 400 KB in an MCP batch, which stops at 1 MB", 3, "not run")
def _(site, count):
    site.act("write_note", text="x" * 200_000)
    batch = [message("tools/call", {"name": "read_note"}, number) for number in range(count)]
    if "error" in (last := site.send(site.agent, "POST", "/mcp", batch).json[-1]):
        raise Refused(str(last).lower())


@limit("Bytes in a reply that may not be compressed", 6_190_000, "6 MB", past=6_200_001)
def _(site, size):
    def read_note(state, call):
        return {"text": "x" * size}

    site.held.enter_context(patch.dict(vars(notes.pack.tools["read_note"]), run=read_note))
    site.rest("read_note")


@limit("Characters in an Idempotency-Key header", 255, "255")
def _(site, size):
    site.send(site.agent, "POST", "/api/v1/tools/like", {}, headers={"idempotency-key": "k" * size})


@limit("Requests a minute, by default", 120, "120 a minute")
def _(site, count):
    agent = site.client(rate_limit=None)
    for _ in range(count):
        site.send(agent, "POST", "/mcp", message("ping"))


@limit("Requests a minute by the agent in a browser", 120, "120 a minute")
def _(site, count):
    for _ in range(count):
        site.send(site.browser, "POST", "/api/v1/tools/read_note?channel=show", {})


@limit("Chat messages a minute, by default", 30_000, "30000 a minute")
def _(site, count):
    bot, said = site.client(role="chat", rate_limit=None), {"displayName": "Ana", "text": "hi"}
    for start in range(0, count, 100):
        numbers = range(start, min(start + 100, count))
        batch = {"messages": [said | {"id": str(n), "userId": "ana"} for n in numbers]}
        site.send(bot, "POST", "/api/v1/board/chat", batch)


@limit("Bytes in an OAuth request", 16 * KB, "larger than 16 KB")
def _(site, size):
    client = {"redirect_uris": ["https://assistant.example/back"]}
    site.send(Client(site.app), "POST", "/oauth/register", body=padded(client, size))


@refused("Bytes from a stranger to Slack's route", 4 * MB, "signed")
def _(site, size):
    body = b"payload=[%b{}]" % (b"{}," * (size // 3))
    site.send(Client(site.app), "POST", "/slack/interactions", body=body)


@refused("Bytes of empty objects from a runner", 4 * MB, "not a runner's")
def _(site, size):
    runner = Client(site.app, site.connect(runner=True)["token"])
    site.send(runner, "POST", "/api/v1/runner/outcome", body=encoded([{}] * (size // 3)))


# API Gateway takes 10,240 bytes of request line and headers.
@fits("Bytes in each part of every route's address", 9_000)
def _(site, size):
    assert site.connections_function
    names = ("id", "name", "tool", "token", "page", "build", "ballot_id")
    queries = ("before", "cursor", "after", "channel", "digest", "q", "status", "row", "state")
    for text in "x" * size, "9" * size, quote_plus(WIDE * (size // 12)):
        for method, path in ROUTES:
            addresses = {url(path, **{"workspace": "show", name: text}) for name in names}
            addresses |= {url(path, workspace=text)}
            if method == "GET":
                addresses |= {f"{url(path, workspace='show')}?{name}={text}" for name in queries}
            # Signing out, or the like, would spoil the requests after it.
            for address in (each for each in addresses if text in each):
                client = site.browser if address.startswith("/api/console") else site.agent
                with suppress(Refused):
                    site.send(client, method, address)
    site.send(site.browser, "GET", f"{SHOW}/live")
