"""Finding one proposal, and listing them."""

import heapq
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from itertools import islice

from greenroom.base.errors import Refusal
from greenroom.gate.authorize import Sponsored, allows
from greenroom.gate.context import Context
from greenroom.gate.model.proposal import ID_LENGTH, Proposal
from greenroom.gate.model.stored import Listing, SponsorListing, StoredProposal, shelves_of
from greenroom.gate.proposals import lines, quorum, visibility
from greenroom.gate.storage.records import Span


def find(state: Context, proposal_id: str) -> StoredProposal:
    plausible = len(proposal_id) == ID_LENGTH
    proposal = state.get(StoredProposal.key(id=proposal_id)) if plausible else None
    if proposal is None or not may_see(state, proposal):
        raise Refusal("not_found", f"There is no proposal {proposal_id[:60]!r} here.")
    return proposal


def confined_to(state: Context) -> str | None:
    """The sponsor whose proposals are the only ones that the caller can be shown, if any."""
    caller = state.caller
    if caller.role == "person":
        return None if allows(caller, "proposals.read") else caller.name
    return caller.sponsor if caller.self_issued else None


def shelved(state: Context, agent_type: str, shelf: str) -> Span[Listing]:
    """The caller's copy of a shelf."""
    if sponsor := confined_to(state):
        return SponsorListing.within(sponsor=sponsor, agent_type=agent_type, shelf=shelf)
    return Listing.within(agent_type=agent_type, shelf=shelf)


def visible(state: Context, ids: Iterable[str]) -> list[str]:
    """These ids, less those of proposals that the caller may not know of."""
    if not confined_to(state):
        return list(ids)
    found = state.get_many(StoredProposal.key(id=each) for each in ids)
    return [each.id for each in found if may_see(state, each)]


def newest(
    state: Context, shelf: str, agent_types: Iterable[str], limit: int, before: str | None = None
) -> list[str]:
    """The ids of proposals with a status or decision (or `all`), newest first."""
    seq = find(state, before).place(shelf) if before else None
    start = Listing.key(agent_type="", shelf=shelf, seq=seq).key.sk if seq else None

    def listed(agent_type: str, shelf: str, overdue: bool | None = None) -> Iterator[Listing]:
        span = shelved(state, agent_type, shelf)
        private = visibility.is_private(state, agent_type)
        if overdue is None and not private:
            return state.query(span, reverse=True, after=start, limit=limit)
        found = state.query(span, reverse=True, after=start, page=None if private else limit)
        found = (each for each in found if overdue in (None, state.now >= each.expires_at))
        return filter(partial(_is_own, state), found) if private else found

    sources = []
    for agent_type in agent_types:
        for each in shelves_of(shelf):
            sources.append(listed(agent_type, each, False if shelf == "pending" else None))
        if shelf == "expired":
            sources.append(listed(agent_type, "pending", True))
    return [each.id for each in islice(heapq.merge(*sources, key=lambda each: -each.seq), limit)]


def presented(state: Context, ids: list[str]) -> Iterator[Proposal]:
    """Loaded as they are used, since a page may be full after the first few."""
    for at in range(0, len(ids), 50):
        batch = [StoredProposal.key(id=each) for each in ids[at : at + 50]]
        lines.load_jobs(state, proposals := state.get_many(batch))
        yield from (present(state, proposal) for proposal in proposals)


def present(state: Context, proposal: StoredProposal, now: datetime | None = None) -> Proposal:
    """As this caller may see it."""
    return visibility.of_proposal(state, quorum.present(state, proposal, now))


def is_destructive(state: Context, proposal: StoredProposal) -> bool:
    return any(tool and tool.destructive for tool in map(state.tool, proposal.tools))


def shares_inbox(state: Context, agent_type: str) -> bool:
    """A token that is narrowed to some tools shares a pack's inbox only if it can add to it."""
    caller = state.caller
    if caller.tools is None or agent_type in caller.workspace.connections:
        return caller.has(agent_type)
    tools = state.catalogue.tools(caller.workspace.packs)
    return any(it.agent_type == agent_type and allows(caller, "tools.call", it) for it in tools)


def may_see(state: Context, proposal: StoredProposal) -> bool:
    if state.caller.role == "person":
        return allows(state.caller, "proposals.read", Sponsored(proposal.belongs_to))
    if proposal.token_id == state.caller.token_id:
        return state.caller.has(proposal.agent_type)
    shared = shares_inbox(state, proposal.agent_type)
    return shared and not visibility.is_own_business(state, proposal)


def _is_own(state: Context, listed: Listing) -> bool:
    """A listing stored in format 2 has no token id, so its proposal is read instead."""
    known = listed if listed.token_id else state.peek(StoredProposal.key(id=listed.id))
    return known is not None and known.token_id == state.caller.token_id
