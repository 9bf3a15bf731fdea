"""The board's own routes: viewers' votes and chat, the public scores, and the console's trial."""

from secrets import token_hex
from typing import Annotated, Any

from fastapi import Request, Response
from pydantic import Field

from greenroom import Input, Refusal
from greenroom.dependencies import (
    CurrentApp,
    FromBody,
    Incoming,
    JsonBody,
    PublicPrincipal,
    TokenPrincipal,
    ToolPrincipal,
    authenticate,
    json_router,
    polled,
    requires,
    tool_response,
    workspace_router,
)
from greenroom.extension import App, Live, Operation, Principal, parse_json, plain, validate
from greenroom.packs.board.board import pack
from greenroom.packs.board.public import PublicState, public_state
from greenroom.packs.board.viewers import (
    ChatBatch,
    ChatReceipt,
    Vote,
    VoteReceipt,
    cast_vote,
    read_chat,
)

api, console = json_router("/api"), workspace_router()
routers = [api, console]
_BOT = "Takes a chat token."
_ALIAS = "Each tool also answers at /api/v1/board/tools/NAME."


class Trial(Input):
    name: str = Field(min_length=1, max_length=40)
    text: str = Field(min_length=1, max_length=600)


@api.post("/v1/board/tools/{name}")
def call_tool(
    app: CurrentApp, principal: ToolPrincipal, request: Incoming, name: str, arguments: JsonBody
) -> Response:
    return tool_response(app, request, principal, name, arguments)


@api.get("/v1/board")
def get_board(app: CurrentApp, principal: ToolPrincipal, request: Incoming) -> Response:
    return tool_response(app, request, principal, "get_board", {})


@api.post("/ballots/{ballot_id}/vote")
def vote(app: CurrentApp, principal: TokenPrincipal, ballot_id: str, vote: FromBody[Vote]) -> Any:
    return cast_vote(app.gate, principal, ballot_id, vote)


@api.post("/v1/board/chat")
def chat(app: CurrentApp, request: Incoming) -> ChatReceipt:
    # The rate limit counts each message, so the body is parsed before the token is checked.
    # A bad token is still reported ahead of a bad body.
    try:
        batch = validate(ChatBatch, parse_json(request.body.strip() or b"{}"))
    except Refusal:
        authenticate(app, request)
        raise
    cost = len(batch.messages) + len(batch.removals)
    return read_chat(app.gate, authenticate(app, request, cost=cost or 1), batch)


@api.get("/public/state")
def get_public_state(app: CurrentApp, anyone: PublicPrincipal, request: Request) -> Response:
    def read() -> Live:
        return _with_votes(plain(public_state(app.gate, anyone)))

    return polled(request, app.gate.view(anyone), read)


@console.post("/chat")
def try_chat(
    app: CurrentApp,
    principal: Annotated[Principal, requires("chat.report")],
    trial: FromBody[Trial],
) -> Any:
    message = {
        "id": token_hex(16),
        # The prefix keeps a trial from using up a real viewer's votes.
        "userId": f"console:{trial.name.lower()}",
        "displayName": trial.name,
        "text": trial.text,
    }
    return read_chat(app.gate, principal, validate(ChatBatch, {"messages": [message]})).results[0]


def live(app: App, principal: Principal) -> Live:
    return _with_votes(app.gate.call(principal, "get_board"))


def _with_votes(board: dict[str, Any]) -> Live:
    """Votes are the one thing on a board that changes with no commit."""
    if board["session"]["phase"] != "voting":
        return Live(board)
    return Live(board, [entry["votes"] for entry in board["ballot"]["entries"]])


operations = [
    Operation(
        "get",
        "/api/v1/board",
        "board",
        "The same as get_board",
        pack.tools["get_board"].output,
        description=_ALIAS,
    ),
    Operation("post", "/api/ballots/{id}/vote", "vote", "Report a vote", VoteReceipt, Vote, _BOT),
    Operation("post", "/api/v1/board/chat", "chat", "Report chat", ChatReceipt, ChatBatch, _BOT),
    Operation(
        "get",
        "/api/public/state",
        "public_state",
        "Read the public board",
        PublicState,
        public=True,
        polled=True,
    ),
]
