"""`?tools=search`: a few fixed tools, through which an agent finds and calls all the others."""

from functools import lru_cache
from typing import Any, TypeVar

from pydantic import Field

from greenroom.api.guidance import entry
from greenroom.api.mcp.protocol import Json
from greenroom.api.mcp.ranking import Index
from greenroom.app import App
from greenroom.base.errors import Refusal
from greenroom.base.exact_json import dumps
from greenroom.gate.authorize import allows, authorize
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.declarations import CallOptions, Tool
from greenroom.gate.values.arguments import SET_BYTES, Input, parse_json, validate
from greenroom.gate.values.corrections import tidy
from greenroom.gate.values.schemas import input_schema, portable

M = TypeVar("M", bound=Input)

SEARCH, READ, WRITE = "search_tools", "call_read_tool", "call_write_tool"
INBOX = ("list_inbox", "get_proposal", "withdraw_proposal")
# Past this, a result leaves out the longer schemas, which a search for one name still gives.
RESULT_BYTES = 16_000
_SHORT_DESCRIPTION = 300


class Search(Input):
    query: str = Field(min_length=1, max_length=500, description="Keywords, or a tool's name.")
    limit: int = Field(5, ge=1, le=20)


class ReadCall(Input):
    name: str = Field(description="The tool's name.")
    arguments: dict[str, Any] | None = Field(None, description="As its inputSchema says.")


class WriteCall(CallOptions, ReadCall):
    pass


def listing(app: App, caller: Principal) -> list[Json]:
    """It reads no connection, so it costs the same however many tools there are."""
    inbox = [tool for name in INBOX if (tool := app.catalogue.find((), name))]
    if not (inbox := [tool for tool in inbox if allows(caller, "tools.call", tool)]):
        return []
    systems = [*caller.workspace.packs, *filter(caller.has, caller.workspace.connections)]
    search = (
        f"Find the tools of {', '.join(systems) or 'this workspace'}, which are not listed here. "
        "Give an action and a thing, as in 'create issue'. If none fits, try other words."
    )
    read = f"Call a tool that {SEARCH} gave with the access read. It changes nothing."
    write = f"Call a tool that {SEARCH} gave with the access write. Usually waits for approval."
    return [
        _entry(SEARCH, search, Search),
        _entry(READ, read, ReadCall),
        *([] if caller.read_only else [_entry(WRITE, write, WriteCall)]),
        *map(entry, inbox),
    ]


def found(app: App, caller: Principal, sent: Any) -> Json:
    asked = _validated(Search, _object(sent))
    ranked = _index(tuple(app.gate.offered(caller))).ranked(asked.query)
    tools: list[Json] = []
    for tool in ranked[: asked.limit]:
        shown: Json = {
            "name": tool.name,
            "title": tool.title,
            "access": "write" if tool.writes else "read",
            "description": tool.description,
        }
        whole = shown | {"inputSchema": tool.listed_schema}
        if len(ranked) > 1 and len(dumps([*tools, whole])) > RESULT_BYTES:
            note = "Search for its name alone to get its inputSchema."
            whole = shown | {"description": tool.description[:_SHORT_DESCRIPTION], "note": note}
        tools.append(whole)
    return {"tools": tools, "matches": len(ranked)}


def unwrapped(app: App, caller: Principal, way: str, sent: Any) -> tuple[str, Json]:
    """The tool that a call names, and the arguments that a direct call of it would have had."""
    fields = _object(sent)
    # Taken out first, because a connected tool's arguments are never corrected.
    arguments = _object(fields.pop("arguments", None))
    asked = _validated(WriteCall if way == WRITE else ReadCall, fields)
    # As it is now, and not as this container remembers it, since its access may have changed.
    tool = app.gate.view(caller).tool(asked.name)
    if tool is None or tool.withheld or tool.people_only:
        message = f"There is no tool {asked.name[:60]!r} here. Find one with {SEARCH}."
        raise Refusal("not_found", message)
    authorize(caller, "tools.call", tool)
    # A client may run the way to read without asking its user.
    if way != (right := WRITE if tool.writes else READ):
        raise Refusal("invalid_input", f"Call {tool.name} with {right}.")
    for option, value in asked.model_dump(exclude={"name"}, exclude_defaults=True).items():
        if arguments.setdefault(tool.option_name(option), value) != value:
            raise Refusal("invalid_input", f"{option} is given twice. Send one of them.")
    return tool.name, arguments


@lru_cache(maxsize=4)
def _index(tools: tuple[Tool, ...]) -> Index:
    return Index(tools)


def _entry(name: str, description: str, model: type[Input]) -> Json:
    writes = name == WRITE
    return {
        "name": name,
        "title": name.replace("_", " ").capitalize(),
        "description": description,
        "inputSchema": portable(input_schema(model)),
        "annotations": {
            "readOnlyHint": not writes,
            "destructiveHint": writes,
            "idempotentHint": not writes,
            "openWorldHint": name != SEARCH,
        },
    }


def _validated(model: type[M], fields: Json) -> M:
    return validate(model, tidy(fields, input_schema(model)))


def _object(sent: Any) -> Json:
    """Some models can write a free-form object only as text."""
    if isinstance(sent, str):
        # The whole request has already been held to its own limit.
        sent = parse_json(sent.encode(), SET_BYTES) if sent.strip() else None
    if not isinstance(sent, dict | None):
        raise Refusal("invalid_input", "The arguments must be a JSON object.")
    return dict(sent or {})
