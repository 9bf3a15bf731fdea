"""How ideas and their authors are stored and listed.

Closing intake can send thousands of candidates to the Inbox, more than a transaction holds. So it
only starts a new *epoch*, and a candidate of an earlier epoch reads as `inbox`.
"""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from typing import Any

from pydantic import Field

from greenroom import Change, Record, State
from greenroom.packs.board.draft import Draft
from greenroom.packs.board.views import Source, Status

CANDIDATES: tuple[Status, ...] = ("pending_review", "approved", "queued")

# Listings are read backwards, so shelves and ranks run from last shown to first. Within the pool
# that gives this epoch's candidates, then its Inbox, then earlier epochs, which are all Inbox.
_REJECTED, _POOL, _CONTEST = range(3)
_SHELVES: dict[int, tuple[Status, ...]] = {
    _REJECTED: ("rejected",),
    _POOL: ("inbox", *CANDIDATES),
    _CONTEST: ("voided", "skipped", "chat_won", "streamer_won", "voting", "active"),
}
CURSOR = r"^\d#\d{8}#\d#\d{10}$"
# As many as one transaction can take down, with room for the rest of a ban.
IDEAS_REMEMBERED = 15


class Idea(Record):
    partition = "idea#{id}"
    sparse = True

    id: str
    serial: int
    draft: Draft
    author_id: str
    author_login: str | None = None
    author_name: str
    parsed_by: Source
    created_at: datetime
    proposal_id: str | None = None
    # Where it was last put, and when. `Pool.status_of` says where it is now.
    placed: Status
    epoch: int
    round: int
    edits: int = 0
    taken_down: bool = False
    # Completed rounds that were named after it, though it was not played in them.
    named_rounds: list[int] = Field([])

    @property
    def title(self) -> str:
        return self.draft.title

    @property
    def listing(self) -> "Listing":
        place = _place(self.placed, self.epoch, self.round)
        return Listing(**place, serial=self.serial, idea=self)


class Listing(Record):
    """A copy of an idea, sorted so that any page of any status is one short query."""

    partition = "ideas"
    sort = "{shelf}#{period:08d}#{rank}#{serial:010d}"
    sparse = True

    shelf: int
    period: int
    rank: int
    serial: int
    idea: Idea


class Pool(Record):
    """Counts of the ideas in this round and the Inbox."""

    partition = "pool"

    # Ideas' ids are public, and without this a viewer's id could be guessed back from one.
    salt: str
    epoch: int = 0
    serial: int = 0
    new_this_round: int = 0
    counts: dict[Status, int] = Field(default_factory=dict)
    # The candidates that are ticked for the next vote.
    shortlist: list[str] = Field([])

    def count(self, *statuses: Status) -> int:
        return sum(self.counts.get(status, 0) for status in statuses)

    def status_of(self, idea: Idea) -> Status:
        return "inbox" if idea.placed in CANDIDATES and idea.epoch < self.epoch else idea.placed

    def send_candidates_to_inbox(self) -> None:
        self.counts["inbox"] = self.count("inbox", *CANDIDATES)
        self.counts |= dict.fromkeys(CANDIDATES, 0)
        self.shortlist = []
        self.epoch += 1


def _place(status: Status, epoch: int, round: int) -> dict[str, Any]:
    shelf = next(shelf for shelf, statuses in _SHELVES.items() if status in statuses)
    period = epoch if shelf == _POOL else round
    return {"shelf": shelf, "period": period, "rank": _SHELVES[shelf].index(status)}


def listed(
    state: State,
    pool: Pool,
    round: int,
    status: Status | None,
    *,
    page: int,
    after: str | None,
    searching: bool,
) -> Iterator[Idea]:
    """Ideas of this round and the Inbox, from the contest to the rejected, newest first.

    A search, or a list of the rejected, also reaches those that earlier rounds rejected.
    """
    rejected = Listing.within(shelf=_REJECTED)
    if status is None:
        spans = [
            Listing.within(shelf=_CONTEST, period=round),
            Listing.within(shelf=_POOL),
            rejected if searching else Listing.within(shelf=_REJECTED, period=round),
        ]
    elif status == "rejected":
        spans = [rejected]
    elif status == "inbox":
        spans = [Listing.within(shelf=_POOL)]
        after = min(after or _before_inbox(pool), _before_inbox(pool))
    else:
        spans = [Listing.within(**_place(status, pool.epoch, round))]
    pages = (state.query(span, reverse=True, after=after, page=page) for span in spans)
    return (listing.idea for listing in chain.from_iterable(pages))


def waiting(state: State, pool: Pool, candidates: int, inbox: int) -> list[Idea]:
    """The first candidates (queued, approved, awaiting review), then the newest of the Inbox."""

    def first(limit: int, after: str | None = None) -> list[Idea]:
        found = state.query(Listing.within(shelf=_POOL), reverse=True, after=after, limit=limit)
        return [each.idea for each in found]

    inbox = min(inbox, pool.count("inbox"))
    if pool.count(*CANDIDATES) <= candidates:
        # The Inbox follows the last candidate, so one query reads both.
        return first(pool.count(*CANDIDATES) + inbox)
    return first(candidates) + first(inbox, after=_before_inbox(pool))


def _before_inbox(pool: Pool) -> str:
    return Listing.within(**_place(CANDIDATES[0], pool.epoch, round=0)).start.sk


class Viewer(Record):
    partition = "viewer#{id}"
    sparse = True

    id: str
    name: str
    idea_ids: list[str] = Field(default_factory=list)
    # How many ideas they have sent through chat in this round.
    round_id: str | None = None
    suggested: int = 0


class Ban(Record):
    partition = "bans"
    sort = "{author_id}"

    author_id: str
    name: str
    at: datetime


def on_air(idea: Idea) -> Change:
    """What viewers will see of an idea beside its title."""
    draft = idea.draft
    terms = (
        draft.objective != draft.title and draft.objective,
        f"by {idea.author_name}",
        draft.game,
        draft.time_limit_seconds and f"time limit {draft.time_limit_seconds} s",
        draft.max_attempts and f"attempts {draft.max_attempts}",
    )
    return Change(f"Shown with “{idea.title}”", None, " · ".join(t for t in terms if t))
