"""Proposing an undo: the reverses of executed writes, newest first, as pending change sets."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from greenroom.base.errors import Refusal
from greenroom.connections.binding import ACTS_AS
from greenroom.connections.sets import plans
from greenroom.connections.sets.undo_steps import Found, UndoStep, steps_that_undo
from greenroom.gate.context import Context, Store
from greenroom.gate.model.calls import Card, Payload, StoredCall
from greenroom.gate.model.change_sets import DROP, MOST_STEPS, UNDO
from greenroom.gate.model.proposal import Ruling, id_at
from greenroom.gate.model.stored import Reversed, Review, StoredProposal, shelves_of
from greenroom.gate.proposals import lists, quorum
from greenroom.gate.proposals.idempotency import basis_of
from greenroom.gate.proposals.transaction import Transaction, transact
from greenroom.gate.review.previews import expire_dead
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.declarations import Tool
from greenroom.gate.values.arguments import SET_BYTES
from greenroom.gate.values.canonical import canonical
from greenroom.gate.values.sizes import shortened
from greenroom.upstream.messages import Json

MOST_WRITES = 1000
# A write that ran in the time asked for may have been proposed this long before it.
_WAITED = timedelta(days=7)
# How many of the writes that cannot be undone a card lists. The answer has them all.
_LISTED = 100


def undo(store: Store, caller: Principal, tool: Tool, proposal_id: str) -> Json:
    """Asking again while its undo is open gives that undo."""
    original = lists.find(state := store.view(caller), proposal_id)
    # One that has run out of time holds its writes until something notices that.
    if original.undos and expire_dead(store, caller, set(original.undos.values())):
        original = lists.find(state := store.view(caller), proposal_id)
    if existing := _open_undo(state, original):
        return existing
    found = steps_that_undo(state, [original])
    if not found.steps:
        raise _nothing_to_undo(original, found)
    title = f"Undo: {original.secrets().masked(original.payload.card.summary)}"
    try:
        return _propose(state, tool, title, found)
    except Refusal:
        # Someone else may have asked at the same moment.
        if existing := _open_undo(state := store.view(caller), lists.find(state, proposal_id)):
            return existing
        raise


def undo_token(
    store: Store, caller: Principal, tool: Tool, token_id: str, since: datetime, *, dry_run: bool
) -> Json:
    originals = _written_by(state := store.view(caller), token_id, since)
    found = steps_that_undo(state, originals)
    if dry_run or not found.steps:
        return {"proposal_id": None, "dry_run": dry_run, **_report(found)}
    title = f"Undo what {originals[0].token_name} did since {since:%Y-%m-%d %H:%M} UTC"
    return _propose(state, tool, title, found)


def _open_undo(state: Context, original: StoredProposal) -> Json | None:
    ids = dict.fromkeys((original.undos or {}).values())
    for each in state.get_many(StoredProposal.key(id=id) for id in ids):
        if not each.has_ended:
            left = each.as_of(state.now).proposal_data.get("cannot_undo", [])
            return {"proposal_id": each.id, "existing": True, "cannot_undo": left}
    return None


def _nothing_to_undo(original: StoredProposal, found: Found) -> Refusal:
    if found.cannot_undo:
        reasons = " ".join([*dict.fromkeys(each["reason"] for each in found.cannot_undo)][:3])
        message = f"This cannot be undone. {reasons}"
    elif original.undos:
        message = f"This has already been undone, by {original.undone_by}."
    else:
        message = f"There is nothing to undo: this is {original.status}, and none of it has run."
    details = {"status": original.status, "cannot_undo": found.cannot_undo}
    return Refusal("conflict", message, proposal_id=original.id, details=details)


def _written_by(state: Context, token_id: str, since: datetime) -> list[StoredProposal]:
    """The token's proposals that have done anything since then, the latest first."""
    ids, found, writes = sorted(_listed(state, token_id, since), reverse=True), [], 0
    for start in range(0, len(ids), 100):
        for each in state.get_many(StoredProposal.key(id=id) for id in ids[start : start + 100]):
            has_acted = each.status == "executed" or each.payload.outcomes or each.in_doubt
            if each.token_id == token_id and has_acted and _last_acted(each)[0] >= since:
                found.append(each)
                writes += max(1, len(each.payload.outcomes)) - len(each.undos or ())
        if writes > MOST_WRITES:
            advice = "Undo a shorter time first, and then a longer one."
            raise Refusal("too_large", f"That is over {MOST_WRITES:,} writes. {advice}")
    return sorted(found, key=_last_acted, reverse=True)


def _listed(state: Context, token_id: str, since: datetime) -> Iterator[str]:
    """Only a connected write's listing names its token."""
    for agent_type in state.catalogue.agent_types_of(state.caller.workspace):
        is_connection = agent_type in state.workspace.connections
        first = id_at(since - _WAITED if is_connection else since)
        for shelf in shelves_of("all"):
            span = lists.shelved(state, agent_type, shelf)
            for listing in state.query(span, reverse=True, page=500):
                if listing.id < first:
                    break
                if listing.token_id in (None, token_id):
                    yield listing.id


def _last_acted(proposal: StoredProposal) -> tuple[datetime, int]:
    row = proposal.ending if proposal.ended_at else proposal.decisions[-1]
    return row.at, row.place


def _propose(analysed: Context, tool: Tool, title: str, found: Found) -> Json:
    parts, ids = list(_parts(found.steps)), list[str]()
    for number, steps in enumerate(parts, 1):
        things = {each.thing for each in steps}
        shared = (id for id, part in zip(ids, parts, strict=False) if things & _things(part))
        about: Json = {
            "conflicts": {str(n): it.conflict for n, it in enumerate(steps, 1) if it.conflict},
            "notes": {str(n): it.note for n, it in enumerate(steps, 1) if it.note},
            "cannot_undo": [] if ids else found.cannot_undo[:_LISTED],
            "follows": ids[-1] if ids else None,
            "on_top_of": list(shared),
        }
        if people := {str(n): it.person for n, it in enumerate(steps, 1) if it.person}:
            about[ACTS_AS] = people
        arguments = {
            "title": shortened(title, 150) + f" (part {number} of {len(parts)})" * (len(parts) > 1),
            "steps": [{"tool": each.tool, "arguments": each.arguments} for each in steps],
            DROP: [int(each) for each in about["conflicts"]],
            UNDO: about,
        }
        ids.append(_commit(analysed, tool, arguments, steps))
    return ({"proposal_ids": ids} if ids[1:] else {"proposal_id": ids[0]}) | _report(found)


def _things(steps: list[UndoStep]) -> set[str]:
    return {each.thing for each in steps if each.thing}


def _parts(steps: list[UndoStep]) -> Iterator[list[UndoStep]]:
    part, size = list[UndoStep](), 0
    for step in steps:
        own = len(canonical(step.arguments).encode())
        if part and (len(part) == MOST_STEPS or size + own > SET_BYTES * 0.8):
            yield part
            part, size = [], 0
        part.append(step)
        size += own
    yield part


def _commit(analysed: Context, tool: Tool, arguments: Json, steps: list[UndoStep]) -> str:
    """Neither a freeze nor the daily cap stops this, since those are when an undo is wanted."""
    store, caller = analysed.store, analysed.caller
    id = store.new_id()

    def propose(tx: Transaction) -> None:
        state = tx.state
        if state.get(StoredProposal.key(id=id)):
            return  # An earlier attempt did commit, although DynamoDB reported a failure.
        # The cards are made from the very readings in which conflicts were looked for.
        state.memo.update(analysed.memo)
        state.begin(id, proposal_id=id)
        plan = plans.plan(state, arguments, is_undo=True)
        shown = {"summary": plan.summary, "proposal_data": plan.proposal_data}
        card = Card(**shown, snapshot=plan.snapshot, steps=list(plan.steps))
        payload = Payload(arguments=arguments, card=card, held_because=plan.held_because)
        proposal = StoredProposal(
            id=id,
            agent_type=tool.agent_type_for(arguments),
            token_id=f"person:{caller.actor}",
            token_name=caller.name,
            call=StoredCall(tool=tool.name, payload=payload, bases=[basis_of(plan)]),
            review=Review(sponsor=caller.actor),
            undone_for=_sponsor_of(analysed, steps),
            reverses=[Reversed(proposal_id=each.proposal_id, step=each.step) for each in steps],
            policy=Ruling(version=state.workspace.policy_version),
            created_at=state.now,
            expires_at=state.now + tool.expiry,
        )
        tx.propose(proposal)
        quorum.refresh(state, proposal)
        tx.file(proposal)

    transact(store, caller, propose)
    return id


def _sponsor_of(state: Context, steps: list[UndoStep]) -> str | None:
    originals = state.get_many({StoredProposal.key(id=each.proposal_id) for each in steps})
    sponsors = {each.belongs_to for each in originals}
    return sponsors.pop() if len(sponsors) == 1 else None


def _report(found: Found) -> dict[str, Any]:
    shown = ("proposal_id", "step", "tool", "summary", "conflict")
    steps = [{name: getattr(each, name) for name in shown} for each in found.steps]
    return {"steps": steps, "cannot_undo": found.cannot_undo}
