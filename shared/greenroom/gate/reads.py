"""Calls of read tools. They make no proposal, but an agent's can be denied and recorded.

The record stays out of the audit chain, so that a read never has to wait for a commit.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from greenroom.base.aws.items import Item, Put
from greenroom.base.errors import Refusal
from greenroom.gate.context import Context, Store
from greenroom.gate.policy.facts import ANY_TOOL, READS_SHOWN, Facts
from greenroom.gate.policy.rules import Verdict
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.tools.catalogue import MissingPack
from greenroom.gate.tools.declarations import Tool
from greenroom.gate.values.arguments import Input, as_sent
from greenroom.gate.values.canonical import plain
from greenroom.gate.values.sizes import fitted

KEPT = timedelta(days=90)
ARGUMENT_BYTES = 4000


class Read(Record):
    partition = "reads"
    sort = "{id}"

    # It sorts by time.
    id: str
    at: datetime
    actor: str
    token_id: str | None
    tool: str
    arguments: dict[str, Any]
    denied: bool

    def attributes(self) -> Item:
        return {"ttl": int((self.at + KEPT).timestamp())}


def read(store: Store, caller: Principal, tool: Tool, arguments: Input) -> Any:
    read_id = store.new_id()

    def steps(state: Context) -> Any:
        state.confirm(tool)
        if caller.role == "agent":
            sent = as_sent(arguments)
            denied = denial(state, tool, sent)
            if state.workspace.audit_reads:
                record(state, read_id, tool, sent, denied=denied is not None)
            if denied:
                raise denied
            note(state, tool.name)
        return state.run(tool, arguments)

    return plain(store.read(caller, steps, tool._first_batch(arguments, caller)))


def note(state: Context, tool: str) -> None:
    """Count a read for `after_reading`, before its answer is given."""
    if state.caller.reads and f"noted#{tool}" not in state.memo:
        state.caller.reads.add(tool, state.now)
        state.memo[f"noted#{tool}"] = True


def recent(state: Context) -> dict[str, int]:
    """How many seconds ago the caller read each tool, as far back as a card or a rule looks."""
    if not (ages := _ages(state)):
        return {}
    windows = (timedelta(minutes=each.within_minutes) for each in state.workspace.policy.watched)
    seconds = max([READS_SHOWN, *windows]).total_seconds()

    def is_read(name: str) -> bool:
        """A request's tools are noted before it is known whether they are real reads."""
        tool = state.tool(name)
        return tool is not None and not tool.writes

    lately = {name: ago for name, ago in ages.items() if ago <= seconds}
    return {name: ago for name, ago in lately.items() if name == ANY_TOOL or is_read(name)}


def _ages(state: Context) -> dict[str, int]:
    return state.caller.reads.ages(state.now) if state.caller.reads else {}


def denial(state: Context, tool: Tool, arguments: dict[str, Any]) -> Refusal | None:
    workspace, caller = state.workspace, state.caller
    facts = Facts(tool, str(caller.token_id), caller.name, arguments, {}, _ages(state))
    if workspace.freeze and workspace.freeze.reads:
        return Verdict("deny").refusal(workspace.freeze)
    # Only deny rules apply to reads. A rule whose condition raises denies too, as nobody can be
    # asked.
    verdict = workspace.policy.decide(facts)
    return verdict.refusal(workspace.freeze) if verdict.rule else None


def record(state: Context, id: str, tool: Tool, arguments: dict[str, Any], *, denied: bool) -> None:
    read = Read(
        id=id,
        at=state.now,
        actor=state.caller.actor,
        token_id=state.caller.token_id,
        tool=tool.name,
        arguments=fitted(_masked(tool, arguments), ARGUMENT_BYTES),
        denied=denied,
    )
    state.table.write(Put(read.ref.key, read.to_item()))


def latest(state: Context, limit: int, before: str | None = None) -> Iterator[Read]:
    """Newest first. DynamoDB is days late in dropping old ones, so they are left out here."""
    found = state.query(Read.within(), reverse=True, after=before, limit=limit)
    return (without_secrets(state, read) for read in found if state.now < read.at + KEPT)


def without_secrets(state: Context, read: Read) -> Read:
    """Mask again: the read may be from before masking, or before its tool had secret fields."""
    tool = None
    with suppress(MissingPack):
        tool = state.tool(read.tool)
    return read.model_copy(update={"arguments": _masked(tool, read.arguments)})


def _masked(tool: Tool | None, arguments: dict[str, Any]) -> dict[str, Any]:
    from greenroom.gate.values.masks import Secrets  # A read that is not recorded needs none.

    return Secrets(paths=tool.secret_paths if tool else ()).masked(arguments)
