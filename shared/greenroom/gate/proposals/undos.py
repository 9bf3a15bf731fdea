"""Keeping an undo and the proposals that it undoes in step, so that no write is undone twice.

An undo holds each write that it has reversed, and while it is open each that it yet may.
"""

from greenroom.base.errors import Refusal
from greenroom.gate.audit import log as audit
from greenroom.gate.context import ConnectedTool, Context
from greenroom.gate.model.change_sets import DROP, listed
from greenroom.gate.model.proposal import APPROVALS, POLICY, Edit
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import bookkeeping


def follow(
    state: Context, log: audit.Writer, before: StoredProposal | None, undo: StoredProposal
) -> None:
    links = dict(enumerate(undo.reverses or (), 1))
    was, now = _held(before) if before else set(), _held(undo)
    ids = {links[number].proposal_id for number in was ^ now}
    originals = {it.id: it for it in state.get_many(StoredProposal.key(id=id) for id in ids)}
    for number in sorted(was ^ now):
        if original := originals.get(links[number].proposal_id):
            _mark(original, links[number].step, undo.id if number in now else None)
    state.stage(originals.values())
    earlier = _done(before) if before else set()
    for number in sorted(_done(undo) - earlier):
        id = links[number].proposal_id
        passed = [links[each].step for each in earlier if links[each].proposal_id == id]
        if original := state.get(StoredProposal.key(id=id)):
            _count_against(state, log, original, links[number].step, passed)


def stale_steps(state: Context, undo: StoredProposal) -> list[int]:
    tool = state.tool(undo.call.tool)
    since = tool.recheck(state, undo) if undo.reverses and isinstance(tool, ConnectedTool) else None
    return list(since["stale_steps"]) if since else []


def leave_out(undo: StoredProposal, numbers: list[int]) -> None:
    """What has changed since an undo was proposed is a conflict too, when it is reviewed again."""
    payload = undo.payload
    for number in numbers:
        (undo.reverses or [])[number - 1].went_stale = True
    drop = sorted({*payload.approved_arguments.get(DROP, ()), *numbers})
    payload.overrides = (payload.overrides or {}) | {DROP: drop}
    left_out = Edit(before=payload.arguments.get(DROP), after=drop)
    payload.edits = (payload.edits or {}) | {DROP: left_out}
    payload.original = payload.original or payload.card.model_copy(deep=True)


def check_retry(state: Context, undo: StoredProposal) -> None:
    """A retry would offer the new preview with someone's change in it, and not leave that out."""
    if undo.payload.outcomes and (stale := stale_steps(state, undo)):
        why = f"What the system holds for {listed(stale)} has changed. Have it reviewed again."
        raise Refusal("conflict", f"This cannot be retried. {why}", proposal_id=undo.id)


def _done(undo: StoredProposal) -> set[int]:
    return {each.number for each in undo.payload.outcomes}


def _held(undo: StoredProposal) -> set[int]:
    """After an unknown outcome it goes on by itself, once a person says that the step happened."""
    is_open = undo.status == "pending" or undo.status in APPROVALS or undo.in_doubt
    return set(range(1, len(undo.reverses or ()) + 1)) if is_open else _done(undo)


def _mark(original: StoredProposal, step: int, undo_id: str | None) -> None:
    holders = dict(original.undos or {})
    other = holders.pop(str(step), None)
    if undo_id and other:
        message = f"A write of {original.id} has another undo by now, {other}."
        raise Refusal("conflict", message, proposal_id=other)
    if undo_id and not original.has_ended:
        message = f"{original.id} is under way again. Undo it once it has ended."
        raise Refusal("conflict", message, proposal_id=original.id)
    original.undos = holders | ({str(step): undo_id} if undo_id else {}) or None


def _count_against(
    state: Context, log: audit.Writer, original: StoredProposal, step: int, passed: list[int]
) -> None:
    """An automatic approval that is undone counts as a rejection, once for each of its tools."""
    if original.review.decided_by != POLICY:
        return
    tools = dict(enumerate((each.tool for each in original.payload.card.steps), 1))
    name = tools.get(step, original.call.tool)
    if name not in map(tools.get, passed):
        bookkeeping.add_evidence(state, log, original, name, state.tool(name), "rejected")
