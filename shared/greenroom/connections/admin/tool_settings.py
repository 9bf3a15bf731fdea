"""What the owner decides about a connection's tools: accepting changes, access and previews."""

import re
from collections.abc import Sequence
from typing import Annotated

import jmespath
from jmespath.exceptions import JMESPathError
from pydantic import Field

from greenroom.base.errors import Refusal
from greenroom.connections.admin.pins import WAITING, accepted
from greenroom.connections.previews.values import path_of
from greenroom.connections.records import Access, Connection, Entry, PreviewRule, definitions_of
from greenroom.connections.revisions import change, find_tool
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.jobs import Sweep
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import Input
from greenroom.gate.values.sizes import shortened
from greenroom.upstream.messages import DIRECT_SECONDS, RUNNER_SECONDS

Expression = Annotated[str, Field(min_length=1, max_length=300)]


class ToolChange(Input):
    """What is left out stays as it is."""

    access: Access | None = None
    # 0 goes back to the default.
    timeout: Annotated[int, Field(ge=0)] | None = None
    preview: Expression | None = None
    arguments: Expression | None = None
    after: Expression | None = None
    basis: Expression | None = None
    no_preview: bool = False
    # They are added to those that it has.
    secrets: list[Annotated[str, Field(max_length=200)]] = Field(
        default_factory=list, max_length=20
    )
    no_secrets: bool = False
    # An empty one removes it.
    absent_when: Annotated[str, Field(max_length=300)] | None = None
    # These are added to the ones that it has. An empty one removes them all.
    ignore: list[Annotated[str, Field(max_length=300)]] = Field(default_factory=list, max_length=50)
    if_match: bool | None = None
    # An empty one removes it.
    fails_when: Annotated[str, Field(max_length=300)] | None = None


def accept(
    gate: Gate, principal: Principal, name: str, tools: Sequence[str], revision: str | None = None
) -> Connection:
    """With no tools named, every change. `revision` is that of the differences that were shown."""

    def edit(state: Context, connection: Connection) -> Plan:
        if revision not in (None, connection.revision):
            raise Refusal("conflict", f"{name} has changed again. Read the differences once more.")
        named = [find_tool(connection, tool) for tool in tools] or connection.tools
        chosen = {entry.name: entry for entry in named if entry.state in WAITING}
        if not chosen:
            return Plan()
        definitions = definitions_of(state, chosen.values())
        connection.tools = [
            each
            for entry in connection.tools
            for each in (accepted(entry, definitions) if entry.name in chosen else [entry])
        ]
        listed = ", ".join(f"{entry.name} ({entry.state})" for entry in chosen.values())
        return Plan(summary=shortened(f"Accepted {listed}."))

    return change(gate, principal, name, "connection.accept", edit)


def set_tool(gate: Gate, principal: Principal, name: str, tool: str, wanted: ToolChange) -> Entry:
    def edit(state: Context, connection: Connection) -> Plan:
        entry = find_tool(connection, tool)
        before = entry.model_dump()
        if wanted.access not in (None, entry.access):
            entry.hidden_as = entry.access if wanted.access == "hidden" else None
        entry.access = wanted.access or entry.access
        if wanted.timeout is not None:
            entry.timeout = _timeout(connection, wanted.timeout)
        entry.preview = _preview(connection, entry, wanted)
        if wanted.absent_when is not None:
            entry.absent_when = (wanted.absent_when and _expression(wanted.absent_when)) or None
        entry.ignore = _ignored(entry, wanted.ignore)
        if wanted.if_match is not None:
            entry.if_match = _if_match(state, entry, wanted.if_match)
        if wanted.fails_when is not None:
            entry.fails_when = _fails_when(entry, wanted.fails_when)
        entry.secrets = _secrets(entry, wanted)
        after = entry.model_dump(exclude={"hidden_as"})
        changed = {key: it for key, it in after.items() if it != before[key]}
        settings = ", ".join(
            f"{key} to {'none' if it is None else it}" for key, it in changed.items()
        )
        # Proposals that have ended may hold what has just become a secret.
        sweep = Sweep(job_id=f"secrets.{entry.name}", tool=entry.name)
        return Plan(
            summary=settings and shortened(f"Set {entry.name}'s {settings}."),
            jobs=[sweep] if changed.get("secrets") else [],
        )

    return find_tool(change(gate, principal, name, "connection.tool", edit), tool)


def _secrets(entry: Entry, wanted: ToolChange) -> list[str] | None:
    for path in wanted.secrets:
        if not path.strip("*.") or not re.fullmatch(r"[^.\[\]]+(\.[^.\[\]]+)*", path):
            form = (
                "Write keys joined by dots, such as body.config.url, and leave out lists' indexes."
            )
            raise Refusal("invalid_input", f"{path!r} is not the path of a field. {form}")
    return sorted({*(() if wanted.no_secrets else entry.secrets or ()), *wanted.secrets}) or None


def _timeout(connection: Connection, seconds: int) -> int | None:
    if connection.target and seconds > DIRECT_SECONDS:
        advice = f"A runner allows {RUNNER_SECONDS}."
        raise Refusal("invalid_input", f"A direct call can take up to {DIRECT_SECONDS} s. {advice}")
    if seconds > RUNNER_SECONDS:
        raise Refusal(
            "invalid_input", f"A call through a runner can take up to {RUNNER_SECONDS} s."
        )
    return seconds or None


def _if_match(state: Context, entry: Entry, wanted: bool) -> bool:
    is_http = any(each.operation for each in definitions_of(state, [entry]).values())
    if wanted and (entry.access == "read" or not is_http):
        message = f"{entry.name} is not a write of an HTTP API, and only those carry If-Match."
        raise Refusal("invalid_input", message)
    return wanted


def _fails_when(entry: Entry, expression: str) -> str | None:
    if not expression:
        return None
    if entry.access == "read":
        raise Refusal("invalid_input", f"{entry.name} is a read, and --fails-when is for writes.")
    return _expression(expression)


def _ignored(entry: Entry, wanted: list[str]) -> list[str] | None:
    for path in filter(None, wanted):
        try:
            path_of(path)
        except ValueError:
            message = f"{path!r} is not a path. Write one such as meta.fetched_at."
            raise Refusal("invalid_input", message) from None
    kept = [] if "" in wanted else entry.ignore or []
    return sorted({*kept, *wanted} - {""}) or None


def _expression(expression: str) -> str:
    try:
        jmespath.compile(expression)
    except (JMESPathError, RecursionError):
        raise Refusal("invalid_input", f"{expression!r} is not valid JMESPath.") from None
    return expression


def _preview(connection: Connection, entry: Entry, wanted: ToolChange) -> PreviewRule | None:
    """Naming the read starts a new rule. Otherwise the expressions change the present one."""
    expressions = wanted.model_dump(include={"arguments", "after", "basis"}, exclude_none=True)
    if wanted.no_preview or not (wanted.preview or expressions):
        return None if wanted.no_preview else entry.preview
    if entry.access == "read":
        raise Refusal("invalid_input", f"{entry.name} is a read, and only a write has a preview.")
    for expression in expressions.values():
        _expression(expression)
    if wanted.preview:
        return PreviewRule(tool=find_tool(connection, wanted.preview).upstream, **expressions)
    if not entry.preview:
        raise Refusal("invalid_input", f"Name the read that previews {entry.name}, with --preview.")
    return entry.preview.model_copy(update=expressions)
