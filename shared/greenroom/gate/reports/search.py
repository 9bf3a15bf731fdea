"""Going through many proposals a bounded step at a time, and following changes to them."""

import heapq
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Annotated, Any, Literal, get_args

from pydantic import AwareDatetime, Field

from greenroom.gate.audit.log import Entry
from greenroom.gate.context import Context
from greenroom.gate.model.proposal import (
    POLICY,
    WITHDRAWN,
    Approval,
    Decision,
    Delay,
    Failure,
    Proposal,
    Shelf,
    Status,
)
from greenroom.gate.model.stored import Listing, StoredProposal, shelves_of
from greenroom.gate.proposals import lines, lists, quorum
from greenroom.gate.proposals.autonomy import Evidence, ListedVerdict
from greenroom.gate.values.arguments import Input, Model

# The most that one step reads, however many proposals there are and however few of them match.
STEP = 500
STEP_TIME = timedelta(seconds=3)
SEARCHED_CHARACTERS = 1000
_BATCH = 100
# After one of these, any pending proposal may wait for other people, or no longer be listed.
_RELISTING = (
    "policy.set",
    "person.add",
    "person.remove",
    "moderator.remove",
    "workspace.set",
    "connection.add",
    "connection.remove",
)
# A commit's items become readable one by one, so rows this recent are reported again next time.
_SETTLING = timedelta(seconds=1)
# The lists that are no single shelf. Each figure of Insights is the length of a list.
_SHELVES = {
    "denied": ["rejected"],
    # A proposal that is past its time is expired, even if the timer has not moved it yet.
    "expired": ["expired", "pending"],
    "reviewed": ["approved", "edited", "rejected"],
    "unchanged": ["approved", *shelves_of("auto_approved")],
    "decided": ["approved", "edited", "rejected", *shelves_of("auto_approved")],
}

# The proposals behind one token's record on one tool, and those of them approved unchanged.
EvidenceList = Literal["evidence", "evidence_approved"]
Name = Annotated[str, Field(max_length=200)]
Position = Annotated[int, Field(ge=0, lt=2**53)]


class Headline(Model):
    """What a list shows of a proposal, and what it is searched and filtered by."""

    id: str
    # Its place in the order of proposing.
    seq: int
    tool: str
    # Those that it would call, which for a change set are its steps'.
    tools: list[str]
    # How many writes to connections it would send. A pack's tool has none.
    step_count: int
    group: str | None
    agent_type: str
    token_id: str
    token_name: str
    summary: str
    status: Status
    decision: Decision | None
    decided_by: str | None
    error: Failure | None
    delay: Delay | None
    unconfirmed: str | None
    withdrawn: bool
    created_at: datetime
    expires_at: datetime
    digest: str
    destructive: bool
    # What its card warns of, for whoever approves many proposals without opening each.
    warning: str | None
    possibly_done: str | None
    text: str
    approvals: list[Approval]
    approvals_needed: int
    # Whether the person who is looking can approve it, and has not yet.
    mine: bool

    @classmethod
    def of(cls, state: Context, proposal: Proposal, *, destructive: bool) -> "Headline":
        steps = [each for each in proposal.steps if each.status != "dropped"]
        tools = list(dict.fromkeys(each.tool for each in steps)) or [proposal.tool]
        given = _values([proposal.arguments, *(each.arguments for each in steps)])
        sent = " ".join(given)[:SEARCHED_CHARACTERS]
        named = proposal.summary, proposal.token_name, *tools, proposal.id, sent
        cards = [proposal.proposal_data, *(each.proposal_data or {} for each in steps)]
        warnings = [proposal.possibly_done, *(text for card in cards for text in _warnings(card))]
        return cls(
            **dict(proposal),
            tools=tools,
            step_count=len(steps),
            warning=" ".join(dict.fromkeys(filter(None, warnings))) or None,
            unconfirmed=proposal.unconfirmed,
            withdrawn=proposal.decisions[-1].reason == WITHDRAWN,
            seq=proposal.opening.place,
            digest=proposal.shown.digest,
            destructive=destructive,
            mine=quorum.why_not(state, proposal, approving=True) is None,
            text=" ".join(named).lower(),
        )


class Search(Input):
    """Pending proposals come oldest first, as they are reviewed. Other lists are newest first."""

    # `denied` is rejected by the policy, and `rejected` by a person.
    status: Literal[Shelf, "denied", "reviewed", "unchanged", "decided", EvidenceList] = "pending"
    pack: Name | None = None
    agent_type: Name | None = None
    token_id: Name | None = None
    tool: Name | None = None
    words: Name = ""
    since: AwareDatetime | None = None
    until: AwareDatetime | None = None
    cursor: Position | None = None
    limit: int = Field(50, ge=1, le=STEP)

    def matches(self, found: Headline) -> bool:
        by_policy = found.decided_by == POLICY
        right_status = {
            "pending": found.status == "pending",
            "expired": found.status == "expired",
            "denied": by_policy,
            "rejected": not by_policy,
            "reviewed": not by_policy,
        }
        return (
            right_status.get(self.status, True)
            and self.token_id in (None, found.token_id)
            and self.tool in (None, found.tool, *found.tools)
            and (self.since is None or found.created_at >= self.since)
            and (self.until is None or found.created_at < self.until)
            and all(word in found.text for word in self.words.lower().split())
        )


class Found(Model):
    proposals: list[Headline]
    # Where to go on from, unless this is the end.
    cursor: int | None


def agent_types(state: Context, pack: str | None = None) -> list[str]:
    """Those whose proposals the workspace lists, or those of one of its packs."""
    workspace = state.caller.workspace
    if pack is None:
        return state.catalogue.agent_types_of(workspace)
    return state.catalogue.agent_types([pack] if pack in workspace.packs else [])


def search(state: Context, wanted: Search) -> Found:
    """One step. It can find fewer than the limit, even none, and still have a cursor."""
    found: list[Headline] = []
    stop_at = state.clock.now() + STEP_TIME
    for read, (listing, headline) in enumerate(_walk(state, wanted), 1):
        # Other lists are in order of time, newest first, so that older means the end.
        by_time = isinstance(listing, Listing) and listing.shelf not in ("pending", "attention")
        if by_time and wanted.since and headline.created_at < wanted.since:
            break
        place = listing.seq
        if wanted.matches(headline):
            if len(found) == wanted.limit:
                return Found(proposals=found, cursor=place - (1 if _rising(wanted) else -1))
            found.append(headline)
        if read == STEP or state.clock.now() >= stop_at:
            return Found(proposals=found, cursor=place)
    return Found(proposals=found, cursor=None)


def changed_since(state: Context, row: int) -> Found:
    """The proposals named in lane 0's log past this place, as they are now.

    Other lanes can add a pending proposal, but only lane 0 changes one.
    The cursor is the place to ask from next. It is None if so much has happened that it is cheaper
    to read the list again.
    """
    if row > state.head.place:
        return Found(proposals=[], cursor=None)
    ids: dict[str, None] = {}
    sponsor = lists.confined_to(state)
    for entry in state.query(Entry.within(), after=Entry.key(seq=row).key.sk, limit=_BATCH):
        behind = state.head.rows - entry.rows[0].seq
        if behind >= STEP * 4 or any(each.tool in _RELISTING for each in entry.rows):
            return Found(proposals=[], cursor=None)
        # An undo's rows name no sponsor, so only the proposal can tell whose it is.
        rows = (each for each in entry.rows if sponsor is None or each.sponsor in (None, sponsor))
        ids |= {each.proposal_id: None for each in rows if each.proposal_id}
        if entry.rows[-1].at <= state.now - _SETTLING:
            row = entry.rows[-1].place
    listed = set(agent_types(state))
    found = [each for each in _headlines(state, ids) if each.agent_type in listed]
    return Found(proposals=found, cursor=row)


def _rising(wanted: Search) -> bool:
    return wanted.status == "pending"


def _walk(state: Context, wanted: Search) -> Iterator[tuple[Listing | ListedVerdict, Headline]]:
    is_evidence = wanted.status in get_args(EvidenceList)
    listings = _verdicts(state, wanted) if is_evidence else _listings(state, wanted)
    size = min(wanted.limit + 1, _BATCH)
    while batch := list[Listing | ListedVerdict](islice(listings, size)):
        found = {each.id: each for each in _headlines(state, {each.id for each in batch})}
        yield from ((each, found[each.id]) for each in batch if each.id in found)
        size = _BATCH


def _listings(state: Context, wanted: Search) -> Iterator[Listing]:
    rising = _rising(wanted)
    after = None if wanted.cursor is None else Listing.sort.format(seq=wanted.cursor)
    sources = [
        state.query(
            lists.shelved(state, agent_type, shelf),
            reverse=not rising,
            after=after,
            page=_BATCH,
        )
        for agent_type in agent_types(state, wanted.pack)
        if wanted.agent_type in (None, agent_type)
        for shelf in _SHELVES.get(wanted.status, shelves_of(wanted.status))
    ]
    return iter(heapq.merge(*sources, key=lambda each: each.seq, reverse=not rising))


def _verdicts(state: Context, wanted: Search) -> Iterator[ListedVerdict]:
    """Latest first. A proposal that was reopened and reviewed again is there twice."""
    whose = {"token_id": wanted.token_id, "tool": wanted.tool}
    evidence = state.get(Evidence.key(**whose))
    if not (evidence and evidence.verdicts):
        return
    span = ListedVerdict.within(**whose)
    for each in state.query(span, reverse=True, limit=len(evidence.verdicts)):
        on_page = wanted.cursor is None or each.seq < wanted.cursor
        if on_page and (each.approved or wanted.status == "evidence"):
            yield each


def _headlines(state: Context, ids: Iterable[str]) -> list[Headline]:
    # Use a fresh view, so that the proposals are freed once their headlines are made.
    proposals = state.store.view(state.caller).get_many(StoredProposal.key(id=id) for id in ids)
    proposals = [each for each in proposals if lists.may_see(state, each)]
    lines.load_jobs(state, proposals)
    tools = map(state.tool, {name for each in proposals for name in each.tools})
    destructive = {tool.name for tool in tools if tool and tool.destructive}
    return [
        Headline.of(
            state, lists.present(state, each), destructive=bool(destructive & {*each.tools})
        )
        for each in proposals
    ]


def _warnings(card: dict[str, Any]) -> Iterator[str]:
    if card.get("possible_duplicate_of"):
        yield "The same call was sent within the hour."
    yield from (it for it in (card.get("warning"), card.get("conflict")) if isinstance(it, str))


def _values(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _values(each)
    elif value is not None:
        yield str(value)
