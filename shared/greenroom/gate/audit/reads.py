"""The record of agents' reads. It stays out of the chain, so that reads never queue at the head."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from greenroom.base.aws.items import Item, Put
from greenroom.gate.storage.records import Record
from greenroom.gate.storage.view import State
from greenroom.gate.tools.catalogue import MissingPack
from greenroom.gate.tools.declarations import Tool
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


def record(state: State, id: str, tool: Tool, arguments: dict[str, Any], *, denied: bool) -> None:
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


def latest(state: State, limit: int, before: str | None = None) -> Iterator[Read]:
    """Newest first. DynamoDB is days late in dropping old ones, so they are left out here."""
    found = state.query(Read.within(), reverse=True, after=before, limit=limit)
    return (without_secrets(state, read) for read in found if state.now < read.at + KEPT)


def without_secrets(state: State, read: Read) -> Read:
    """For one that an earlier release recorded, or whose tool has been given a secret since."""
    tool = None
    with suppress(MissingPack):
        tool = state.tool(read.tool)
    return read.model_copy(update={"arguments": _masked(tool, read.arguments)})


def _masked(tool: Tool | None, arguments: dict[str, Any]) -> dict[str, Any]:
    from greenroom.gate.values.masks import Secrets  # A read that is not recorded needs none.

    return Secrets(paths=tool.secret_paths if tool else ()).masked(arguments)
