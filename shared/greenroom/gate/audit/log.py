"""The audit log: rows that are only ever added, each hashed together with the one before."""

import hashlib
import heapq
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from itertools import islice
from operator import attrgetter
from typing import Any, Literal, Self

from pydantic import Field
from pydantic_core import from_json, to_json

from greenroom.base.aws.items import Item
from greenroom.base.errors import Refusal
from greenroom.gate.audit import seals
from greenroom.gate.audit.events import Event
from greenroom.gate.storage.head import ROWS_A_COMMIT, tick_at
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.storage.unit_of_work import UnitOfWork
from greenroom.gate.storage.view import View
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import canonical, plain
from greenroom.gate.values.masks import masked

Transition = Literal[
    "proposed",
    # These four leave a proposal as it is, pending or not.
    "approval_added",
    "revised",
    "escalated",
    "commented",
    "approved",
    "auto_approved",
    "edited",
    "rejected",
    "expired",
    # One step of a change set, whose proposal goes on.
    "step_executed",
    # An approved write is held up, and a person should know.
    "delayed",
    "executed",
    "failed",
    "dismissed",
    "revealed",
    "erased",
    "reopened",
]


def _absent(value: object) -> bool:
    return value is None


class Row(Model):
    # The format of the row and of its hash.
    v: int = 1
    # Each lane counts its own rows.
    seq: int
    # Like `via`, these are absent unless they are set. `position` orders the rows of all lanes.
    lane: int | None = Field(None, exclude_if=_absent)
    position: int | None = Field(None, exclude_if=_absent)
    at: datetime
    proposal_id: str | None = None
    tool: str
    agent_type: str | None = None
    transition: Transition
    actor: str
    # How a person acted, if not in the console, or what made a send. This and the next three are
    # absent unless they are set, so older rows keep their hashes.
    via: str | None = Field(None, exclude_if=_absent)
    # The token that the row is about, who answered for it then, and the connection concerned.
    token_id: str | None = Field(None, exclude_if=_absent)
    sponsor: str | None = Field(None, exclude_if=_absent)
    connection: str | None = Field(None, exclude_if=_absent)
    reason: str | None = None
    latency_ms: int | None = None
    # A salted hash of the arguments or edits. The text and the salt are kept where they can be
    # erased.
    digest: str | None = None
    # Only in a checkpoint's row: the last row and hash of each other lane.
    checkpoint: str | None = Field(None, exclude_if=_absent)
    hash: str = ""

    @property
    def place(self) -> int:
        """Its order in the workspace's whole log."""
        return self.position or self.seq


class Entry(Record):
    """One commit's rows, and the events that the stream carries to the bus with them."""

    partition = "audit"
    sort = "{seq:012d}"
    # It never changes.
    guarded = False
    laned = True

    # The place of its first row.
    seq: int
    rows: list[Row]
    events: list[Event] | None = None
    has_webhook: bool | None = None
    has_slack: bool | None = None

    def to_item(self) -> Item:
        """What all the rows share is stored once, which keeps a call's entry to one write unit."""
        entry = self.model_dump(mode="json", exclude_none=True)
        rows = entry.pop("rows")
        same = {k: v for k, v in rows[0].items() if all(row.get(k) == v for row in rows)}
        own = [{k: v for k, v in row.items() if k not in same} for row in rows]
        return {"data": to_json(entry | {"same": same, "rows": own}).decode(), "kind": "audit"}

    @classmethod
    def from_item(cls, item: Item) -> Self:
        return cls.model_validate(unpacked(item))


class LaneEntry(Entry):
    """An entry of any lane but 0. These share a partition, so one query reads them in order."""

    partition = "audit-lanes"


def unpacked(item: Item) -> dict[str, Any]:
    """A stored entry with its rows whole again, and not yet validated."""
    entry = {**from_json(item["data"])}
    return entry | {"rows": [entry.get("same", {}) | row for row in entry["rows"]]}


def chain(previous: str, row: Mapping[str, Any]) -> str:
    """A row's hash, from the hash before it and the row as exported."""
    content = {name: value for name, value in row.items() if name != "hash"}
    return hashlib.sha256(f"{previous}{canonical(content)}".encode()).hexdigest()


def subjects(state: View, save: Iterable[Record], delete: Iterable[Ref[Record]]) -> dict[str, Any]:
    """The fields with which a row names the token or connection that a change is about."""
    changed = [*save, *state.get_many(ref for ref in delete if ref.kind._logged_as)]
    named = {
        tuple((field, getattr(record, own)) for field, own in record._logged_as)
        for record in changed
        if record._logged_as
    }
    return dict(named.pop()) if len(named) == 1 else {}


class Writer:
    """Collects a commit's rows and events, and moves the head's hash along with them."""

    def __init__(self, unit: UnitOfWork[Any]) -> None:
        self._unit: UnitOfWork[View] = unit
        self._rows: list[Row] = []
        self.events: list[Event] = []

    def next_place(self, after: int = 0) -> int:
        """The next row's place in the log. It is above `after`, even if clocks disagree."""
        head, state = self._unit.head, self._unit.state
        if not head.has_lanes:
            return head.rows + 1
        if not self._rows:
            state.tick = max(state.tick, tick_at(after) + 1)
        if len(self._rows) == ROWS_A_COMMIT:
            raise Refusal("too_large", "This change has too many steps for one commit.")
        return state.serial + len(self._rows)

    def append(self, tool: str, transition: Transition = "executed", **fields: Any) -> Row:
        head, state = self._unit.head, self._unit.state
        fields.setdefault("actor", state.caller.actor)
        if fields["actor"] == state.caller.actor:
            fields.setdefault("via", state.caller.via)
            if state.caller.token_id and "proposal_id" not in fields:
                fields |= {"token_id": state.caller.token_id, "sponsor": state.caller.sponsor}
        if head.has_lanes:
            head.last_position = self.next_place()
            fields |= {"lane": head.lane, "position": head.last_position}
        head.rows += 1
        row = Row(seq=head.rows, at=state.now, tool=tool, transition=transition, **fields)
        head.hash = row.hash = chain(head.hash, plain(row))
        self._rows.append(row)
        return row

    def stage(self) -> None:
        if self._rows:
            state = self._unit.state
            kind = LaneEntry if state.lane else Entry
            entry = kind(seq=self._rows[0].place, rows=self._rows, events=self.events or None)
            entry.has_webhook = state.workspace.has_webhook
            entry.has_slack = state.workspace.has_slack
            state.stage([entry])


def rows(state: View, after: int = 0, *, page: int | None = None) -> Iterator[Row]:
    """The log as it was hashed, oldest first, from past the place `after`."""
    # An entry is filed under its first row, and `after` may lie inside one.
    start = Entry.key(seq=max(0, after - ROWS_A_COMMIT)).key.sk
    entries = _merged(state, after=start, page=page)
    return (row for entry in entries for row in entry.rows if row.place > after)


def latest(state: View, limit: int, before: int | None = None) -> list[Row]:
    """Rows newest first, from just below the place `before`, with their reasons readable."""
    after = Entry.key(seq=before).key.sk if before else None
    entries = _merged(state, reverse=True, after=after, limit=limit)
    found = (row for entry in entries for row in reversed(entry.rows))
    return _unsealed(state, [*islice((r for r in found if not before or r.place < before), limit)])


def _merged(state: View, *, reverse: bool = False, **options: Any) -> Iterator[Entry]:
    kinds = (Entry, LaneEntry) if state.head.has_lanes else (Entry,)
    logs = [state.query(kind.within(), reverse=reverse, **options) for kind in kinds]
    return heapq.merge(*logs, key=attrgetter("seq"), reverse=reverse)


def _unsealed(state: View, found: list[Row]) -> list[Row]:
    sealed = [row for row in found if seals.is_seal(row.reason)]
    keys = {seals.key(row.proposal_id, row.at, row.place) for row in sealed}
    texts = seals.texts(state.get_many(keys))
    for row in sealed:
        row.reason = texts.get(str(row.reason), seals.ERASED)
    # Rows from earlier releases can hold an unmasked error message.
    return [masked(row) for row in found]
