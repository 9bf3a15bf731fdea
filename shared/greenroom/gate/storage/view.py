"""A workspace as one request has read it, with the changes that it has staged."""

import heapq
import uuid
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from operator import itemgetter
from random import Random
from typing import Any, TypeVar

from greenroom.base.aws.clients import Aws
from greenroom.base.aws.items import Item, Key, locate
from greenroom.base.aws.table import Conflict, Table
from greenroom.base.clock import millis
from greenroom.base.errors import Refusal
from greenroom.gate.storage.head import LANES, Head, Reach, position
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record, Ref, Span
from greenroom.gate.storage.workspace import Settings, Workspace

R = TypeVar("R", bound=Record)
S = TypeVar("S", bound=Settings)

_FIRST, _LAST = " ", "\U0010ffff"


class Container:
    """What all the requests of one Lambda container share."""

    def __init__(self, aws: Aws, random: Random) -> None:
        self.aws, self.random = aws, random
        self.cache: dict[str, Any] = {}

    def new_id(self) -> str:
        """A version 7 UUID, which sorts by time."""
        bits = self.random.getrandbits
        time = millis(self.aws.clock.now())
        return str(uuid.UUID(int=time << 80 | 7 << 76 | bits(12) << 64 | 2 << 62 | bits(62)))


class View:
    """Each read returns a fresh copy. `State` describes the methods that packs use too."""

    def __init__(self, store: Container, caller: Principal, *, writing: bool = False) -> None:
        self.store = store
        self.table = Table(store.aws, caller.workspace.scope)
        self.caller = caller
        self.clock = store.aws.clock
        self.now = self.clock.now()
        # `seen` has items as they were read, and `staged` as they will be written. None is no item.
        self.seen: dict[Key, Item | None] = {}
        self.staged: dict[Key, Item | None] = {}
        # The items that the commit must check, in the order used. `load` and `peek` add none.
        self.used: dict[Key, type[Record]] = {}
        # The commit's lane, the heads that it has read, and the heads that it has turned out to
        # need.
        self.lane, self.reach, self.needs = 0, Reach.LANE_0, Reach.OWN_LANE
        # The revision that the commit gives its items, once it has gone to DynamoDB.
        self.sent: int | None = None
        # What was fetched from outside, kept for when a lost race has the call planned again.
        self.memo: dict[str, Any] = {}
        self._writing = writing

    @cached_property
    def workspace(self) -> Workspace:
        return self._required(Workspace.key())

    @cached_property
    def head(self) -> Head:
        return self._required(Head.key(lane=self.lane))

    def heads(self) -> list[Head]:
        """Every lane's head. Reading them here does not make the commit check them."""
        first = self.peek(Head.key()) or self.head
        refs = Head.every()[1:] if first.has_lanes else []
        self.load(refs)
        return [first, *(head for ref in refs if (head := self.peek(ref)))]

    @cached_property
    def tick(self) -> int:
        """This commit's time in milliseconds, later than the last in its own lane and in lane 0."""
        heads = [self.head, self.peek(Head.key()) or self.head]
        return max(millis(self.now), *((head.tick or 0) + 1 for head in heads))

    @property
    def serial(self) -> int:
        """A number for this commit that no other has, and that rises in its lane."""
        return position(self.tick, self.lane) if self.head.has_lanes else self.head.seq + 1

    @property
    def place(self) -> int:
        """In the log, at or past every earlier commit's rows and before any later one's."""
        return self.serial if self.head.has_lanes else self.head.rows

    @property
    def other_heads(self) -> int:
        """How many heads beside its own this commit must write, as far as is known yet."""
        return LANES - 1 if self.head.has_lanes and self.needs is Reach.ALL_LANES else 0

    def need_every_head(self) -> None:
        """Put this commit in order with every other of the workspace."""
        self.need(Reach.ALL_LANES)

    def need(self, reach: Reach) -> None:
        """Require these heads. If the commit did not read them, it is planned again with them."""
        self.needs = max(self.needs, reach)

    def settings(self, model: type[S]) -> S:
        return model.of(self.workspace)

    def load(self, refs: Iterable[Ref[Record]]) -> None:
        keys = [ref.key for ref in refs if ref.key not in self.seen and ref.key not in self.staged]
        if len(keys) == 1:
            self.seen[keys[0]] = self.table.get(keys[0])
        elif keys:
            self.seen |= dict.fromkeys(keys) | self.table.get_many(keys)

    def take_over(self, committed: "View") -> None:
        """Have what another view's commit checked and wrote, as it left them, with no read."""
        self.seen |= {key: committed.seen[key] for key in committed.used if key in committed.seen}
        written = committed.staged.items()
        self.seen |= {key: item and item | {"rev": committed.sent} for key, item in written}

    def stand_in_for(self, committed: "View") -> None:
        """Take over, so that the next commit can take over from this view, and what it reads."""
        self.take_over(committed)
        self.used, self.sent = dict.fromkeys(self.seen, Record), committed.sent

    def get(self, ref: Ref[R]) -> R | None:
        if ref.kind.guarded:
            self.used[ref.key] = ref.kind
        return self.peek(ref)

    def peek(self, ref: Ref[R]) -> R | None:
        """Like `get`, but the commit pays for no check unless it writes the item."""
        attempts = self.clock.attempts()
        while True:
            self.load([ref])
            item = self.staged[ref.key] if ref.key in self.staged else self.seen[ref.key]
            record = ref.kind.from_item(item) if item else None
            if record is None or self._completed(record):
                return record
            # A commit's items become readable one by one. A writer starts again, since it may have
            # planned on what it read before. A reader reads both again, until its deadline.
            if self._writing:
                raise Conflict
            self.seen.pop(ref.key, None)
            next(attempts)

    def get_many(self, refs: Iterable[Ref[R]]) -> list[R]:
        refs = list(refs)
        self.load(refs)
        return [record for ref in refs if (record := self.get(ref)) is not None]

    def query(
        self,
        span: Span[R],
        *,
        reverse: bool = False,
        after: str | None = None,
        until: str | None = None,
        limit: int | None = None,
        page: int | None = None,
        all_lanes: bool = True,
    ) -> Iterator[R]:
        """Only a head shows that nothing was added to a range, so a commit holds the heads of all
        the lanes that could add to it. `all_lanes=False` says that lane 0 alone adds to this one.
        """
        self.need(Reach.ALL_LANES if span.kind.laned and all_lanes else Reach.LANE_0)
        start = span.start
        low, high = start.sk or _FIRST, start.sk + _LAST
        lowest, highest = (until, after) if reverse else (after, until)
        low, high = max(low, lowest or low), min(high, highest or high)
        staged = {
            key.sk: item
            for key, item in self.staged.items()
            if key._replace(sk=start.sk) == start and low <= key.sk <= high
        }
        page = page or (limit + len(staged) + bool(after) if limit else None)
        stored = self.table.query(start._replace(sk=low), high, reverse=reverse, page=page)
        items = heapq.merge(
            ((item["sk"], self._note(span, item)) for item in stored if item["sk"] not in staged),
            sorted(staged.items(), key=itemgetter(0), reverse=reverse),
            key=itemgetter(0),
            reverse=reverse,
        )
        found = (span.kind.from_item(item) for sk, item in items if item and sk != after)
        whole = (each if self._completed(each) else self.peek(each.ref) for each in found)
        return islice(filter(None, whole), limit)

    def is_staged(self, ref: Ref[Record]) -> bool:
        return ref.key in self.staged

    def stage(self, save: Iterable[Record] = (), delete: Iterable[Ref[Record]] = ()) -> None:
        """Later reads see these changes, though nothing is written yet."""
        deleted = dict.fromkeys(delete)
        saved: dict[Ref[Record], Item | None] = {}
        for record in save:
            items, own = record._items().items(), record.ref
            # A part is written only if it has changed, and deleted only if there is one.
            saved |= {ref: item for ref, item in items if ref == own or self._differs(ref, item)}
        for ref, item in (*deleted.items(), *saved.items()):
            self.staged[ref.key] = item
            if not ref.kind.laned:
                # Lanes trust their heads' copy of the workspace's revision, so a change to the
                # workspace must rewrite every head.
                self.need(Reach.ALL_LANES if ref.kind is Workspace else Reach.LANE_0)

    def _completed(self, record: Record) -> bool:
        """Join a record to its separately stored parts. False if one is missing or mismatched."""
        if not (refs := record._parts()):
            return True
        self.load(refs)
        parts = [part for ref in refs if (part := self.staged.get(ref.key, self.seen.get(ref.key)))]
        fits = record._join(parts)
        if not (fits and self._writing):
            for ref in refs:
                self.seen.pop(ref.key, None)
        return fits

    def _differs(self, ref: Ref[Record], item: Item | None) -> bool:
        known = self.seen.get(ref.key) or {}
        return ref.key in self.staged or known.get("data") != (item or {}).get("data")

    def _note(self, span: Span[R], item: Item) -> Item:
        # Only a commit needs to remember what it read; a long listing stays flat in memory.
        if self._writing:
            key = locate(item)[1]
            self.seen.setdefault(key, item)
            if span.kind.guarded:
                self.used[key] = span.kind
        return item

    def _required(self, ref: Ref[R]) -> R:
        if (record := self.get(ref)) is None:
            raise Refusal("not_found", f"There is no workspace {self.caller.workspace.id}.")
        return record


V = TypeVar("V", bound=View)
