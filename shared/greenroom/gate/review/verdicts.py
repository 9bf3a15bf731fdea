"""A person's verdict on a proposal."""

from collections.abc import Callable
from typing import Any

from pydantic import Field

from greenroom.base.errors import Refusal
from greenroom.gate.context import ConnectedTool, Context, Store
from greenroom.gate.jobs.own_job import OwnJob
from greenroom.gate.model.calls import Card
from greenroom.gate.model.change_sets import listed
from greenroom.gate.model.plans import Repeat
from greenroom.gate.model.proposal import OVERDUE, Failure, Preview, Proposal
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import groups, lists, quorum, replans, rulings, secret_masks
from greenroom.gate.proposals.autonomy import Evidence
from greenroom.gate.proposals.idempotency import basis_of
from greenroom.gate.proposals.metrics import Tally
from greenroom.gate.proposals.model_calls import ModelCall
from greenroom.gate.proposals.replans import Replan, Revocation
from greenroom.gate.proposals.transaction import Transaction, Unfinished, execute, transact
from greenroom.gate.review import permits, step_edits
from greenroom.gate.review.differences import changed_since_shown
from greenroom.gate.review.permits import Terms
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.declarations import Tool
from greenroom.gate.values.arguments import Input, as_sent, validate
from greenroom.gate.values.canonical import digest

# A step returns a refusal, instead of raising it, when its changes (such as an expiry) must commit.
Outcome = Proposal | Unfinished | Refusal
_UNREAD = (
    "Nothing ran. The current state still cannot be read, so this could overwrite someone's work "
    "unseen. Try again later, or approve it by itself and send it without checking."
)
_STALE = "It is stale. What the system holds has changed since this was proposed."
_UNCHECKED = "Approved to be sent without checking: the current state could not be read."


class Rejection(Input):
    reason: str = Field(min_length=1, max_length=500)


def reject(store: Store, caller: Principal, proposal_id: str, reason: str) -> Proposal:
    reason = validate(Rejection, {"reason": reason}).reason

    def steps(tx: Transaction) -> Outcome:
        proposal = pending(tx.state, proposal_id)
        if proposal.overdue(tx.state.now):
            return expire(tx, proposal, OVERDUE)
        quorum.refresh(tx.state, proposal)
        quorum.check_decider(tx.state, proposal, approving=False)
        tx.advance(proposal, "rejected", reason)
        tx.file(proposal)
        return proposal.as_of(tx.state.now)

    return decide(store, caller, proposal_id, steps)


def approve(
    store: Store,
    caller: Principal,
    proposal_id: str,
    sent: dict[str, Any],
    shown: str | None,
    *,
    unchecked: bool,
    after: str | None,
    permit: Terms | None,
) -> Proposal:
    """`shown` is the digest of the preview that the reviewer read; by default, the stored one."""

    def steps(tx: Transaction) -> Outcome:
        state = tx.state
        proposal = pending(state, proposal_id)
        if isinstance(found := replans.versions(state, proposal), str):
            return expire(tx, proposal, found)
        proposed, current = found
        edits = secret_masks.unmasked_edits(state, proposal, sent)
        quorum.refresh(state, proposal)
        quorum.check_decider(state, proposal, approving=True)
        if after and (stale := _check_now(tx, proposal, current, after)):
            return stale
        edited = replans.differs(proposal, proposed.tool, edits)
        chosen = with_edits(state, proposal, proposed, current, edits, model_call)
        rulings.check_allowed(state, proposal, chosen.writes(state, proposal))
        if not _was_shown(proposal, current, chosen, shown):
            return _show_again(tx, proposal, current, chosen, shown)
        if shown is None and _edited_since_printed(proposal, edits):
            return _show_edit(tx, proposal)
        if shown is None and edited and proposal.is_set and (new := _offer(tx, proposal, chosen)):
            return new
        if proposal.reverses and not chosen.writes(state, proposal):
            message = "Every step of this undo is a conflict. Put one back in, or reject it."
            raise Refusal("conflict", f"Nothing ran. {message}", proposal_id=proposal.id)
        _adopt(proposal, proposed, chosen)
        if not after and (why := groups.why_blocked(state, proposal)):
            raise Refusal("conflict", f"Nothing ran. {why}", proposal_id=proposal.id)
        if proposal.shown.is_unread and not unchecked:
            raise Refusal("conflict", _UNREAD, proposal_id=proposal.id, details={"unread": True})
        if edited:
            payload, asked_anew = proposal.payload, chosen.arguments != proposed.arguments
            payload.overrides = (payload.overrides or {}) | edits
            payload.edit_answer = model_call.answer if asked_anew else payload.answer
        if quorum.sign(state, proposal, edited=edited):
            first = groups.needed_first(state, proposal)
            proposal.call.after = after or (first.id if first else None)
            tool = chosen.tool
            checked = after and isinstance(tool, ConnectedTool) and tool.is_fresh(state, proposal)
            proposal.call.checked_at = state.now if checked else None
            outcome = _run(tx, proposal, chosen)
        else:
            outcome = _wait_for_others(tx, proposal, edited=edited)
        # Last, since the log places a commit by its first row, which must follow the proposal's.
        if permit:
            permits.give(tx, proposal, permit)
        return job.claim(tx, chosen.tool, outcome) if isinstance(outcome, Unfinished) else outcome

    with edit_model_call(proposal_id, sent) as model_call, OwnJob(store, caller) as job:
        approved = decide(store, caller, proposal_id, steps, job)
        model_call.keep = False
        return approved


def decide(
    store: Store,
    caller: Principal,
    proposal_id: str,
    steps: Callable[[Transaction], Outcome],
    job: OwnJob | None = None,
) -> Proposal:
    """Commit a person's decision, and run any job that should end before they get an answer."""
    with store.aws.clock.deadline(), secret_masks.masked_refusals(store, caller, proposal_id):
        outcome = transact(store, caller, steps, [StoredProposal.key(id=proposal_id)])
        if isinstance(outcome, Refusal):
            raise outcome
        if not isinstance(outcome, Unfinished):
            return outcome
        # A reviewer has more to review, and does not wait for the worker.
        state = (job or OwnJob(store, caller)).finish(outcome)
        return quorum.present(state, lists.find(state, proposal_id))


def pending(state: Context, proposal_id: str) -> StoredProposal:
    proposal = lists.find(state, proposal_id)
    if proposal.status != "pending":
        raise proposal.already_decided()
    # Whatever the verdict, it needs these, and one batch is quicker than a read of each.
    tally = Tally.blank(state, proposal.created_at.date(), proposal.agent_type)
    evidence = Evidence.key(token_id=proposal.token_id, tool=proposal.call.tool)
    state.load([tally.ref, evidence, Revocation.key(token_id=proposal.token_id)])
    return proposal


def expire(tx: Transaction, proposal: StoredProposal, reason: str, actor: str = "") -> Refusal:
    tx.advance(proposal, "expired", reason, actor=actor)
    tx.file(proposal)
    message = f"The proposal has expired and did not run. {reason}"
    return Refusal("expired", message, proposal_id=proposal.id)


def expire_if_stale(
    tx: Transaction, proposal: StoredProposal, tool: Tool, actor: str = ""
) -> Refusal | None:
    """Read the system again. A stale write needs attention, as someone may review it again."""
    since = tool.recheck(tx.state, proposal) if isinstance(tool, ConnectedTool) else None
    if since is None:
        return None
    steps = since.get("stale_steps")
    why = f"{_STALE} That affects {listed(steps)}." if steps else _STALE
    tx.advance(proposal, "expired", why, actor=actor)
    proposal.call.error = Failure(code=Failure.STALE, error=why)
    proposal.attention = proposal.decisions[-1].place
    proposal.payload.card.proposal_data = proposal.payload.card.proposal_data | since
    tx.file(proposal)
    return Refusal("expired", f"The proposal did not run. {why}", proposal_id=proposal.id)


def _check_now(
    tx: Transaction, proposal: StoredProposal, current: Replan, after: str
) -> Refusal | None:
    """A write that is to follow another is checked now, before that one can change what it read."""
    first = lists.find(tx.state, after)
    connected = first.payload.card.snapshot and proposal.payload.card.snapshot
    if not (
        connected
        and first.token_id == proposal.token_id
        and first.place("all") < proposal.place("all")
    ):
        message = "after: name an earlier connected write of the same token."
        raise Refusal("invalid_input", message, proposal_id=proposal.id)
    return expire_if_stale(tx, proposal, current.tool)


def _offer(tx: Transaction, proposal: StoredProposal, chosen: Replan) -> Refusal | None:
    """A change to one step changes the others, so the new preview is shown before it can run."""
    if proposal.review.offered == chosen.preview.digest:
        return None
    proposal.review.offered = chosen.preview.digest
    tx.file(proposal)
    return changed_since_shown(proposal, proposal.shown, chosen.preview, chosen.arguments)


def edit_model_call(proposal_id: str, edits: dict[str, Any]) -> ModelCall:
    """The model's answer is kept, so that an edit runs with the answer that its preview showed."""
    return ModelCall(digest([proposal_id, edits]), keep=True)


def with_edits(
    state: Context,
    proposal: StoredProposal,
    proposed: Replan,
    current: Replan,
    edits: dict[str, Any],
    model_call: ModelCall,
) -> Replan:
    if not replans.differs(proposal, proposed.tool, edits):
        return current
    edits = (proposal.payload.overrides or {}) | edits
    arguments, _ = replans.edited(proposal, proposed.tool, edits)
    asks_anew = as_sent(arguments) != proposed.arguments
    _check_editable(state, proposal, proposed, proposed._replace(arguments=as_sent(arguments)))
    # The answer that the reviewer saw holds unless they changed what was asked.
    answer = model_call.answer if asks_anew else proposal.payload.answer
    chosen = replans.replan(state, proposal, edits, answer)
    if isinstance(chosen, Refusal):
        raise chosen
    if isinstance(chosen, Repeat):
        raise Refusal("conflict", "With that edit, the call repeats something already done.")
    _check_editable(state, proposal, proposed, chosen)
    if proposal.is_set:
        step_edits.check(state, proposal, proposed, current, chosen)
    if asks_anew:
        model_call.settle(state)
    # This edit builds on any earlier one, so its digest must depend on that one too.
    return chosen._replace(revision=current.revision)


def _check_editable(
    state: Context, proposal: StoredProposal, proposed: Replan, chosen: Replan
) -> None:
    allowed = replans.editable(state, proposal, proposed, chosen)
    edited = _edits(proposed, chosen)
    names = {*proposed.tool.editable, *chosen.arguments}
    if barred := [name for name in edited if name in names and name not in allowed]:
        may = f"only {', '.join(allowed)}" if allowed else "nothing"
        message = f"The policy lets a reviewer change {may} here, not {barred[0]}."
        raise Refusal(
            "denied", f"{message} The proposal is still pending.", proposal_id=proposal.id
        )


def _edits(proposed: Replan, chosen: Replan) -> dict[str, Any]:
    # A default that a deployment has added since is no edit of the reviewer's.
    return chosen.edits(proposed.arguments)


def _was_shown(
    proposal: StoredProposal, proposed: Replan, chosen: Replan, shown: str | None
) -> bool:
    if shown is None:
        return proposal.shown.digest == proposed.preview.digest
    return shown == chosen.preview.digest


def _show_again(
    tx: Transaction, proposal: StoredProposal, proposed: Replan, chosen: Replan, shown: str | None
) -> Refusal:
    old: Preview | None = proposal.shown if shown in (None, proposal.shown.digest) else None
    new = chosen if shown else proposed
    refusal = changed_since_shown(proposal, old, new.preview, new.arguments)
    if proposal.shown.digest != proposed.preview.digest:
        proposal.show(proposed.preview)
        proposal.review.printed = proposal.review.printed and proposal.shown.digest
        tx.file(proposal)
    return refusal


def _edited_since_printed(proposal: StoredProposal, edits: dict[str, Any]) -> bool:
    """Whether approving would run part of someone's edit that the command line has not shown."""
    kept = (proposal.payload.overrides or {}).keys() - edits.keys()
    return bool(kept) and proposal.review.printed not in (None, proposal.shown.digest)


def _show_edit(tx: Transaction, proposal: StoredProposal) -> Refusal:
    original = proposal.original
    old = original if original and original.digest == proposal.review.printed else None
    proposal.review.printed = proposal.shown.digest
    tx.file(proposal)
    return changed_since_shown(proposal, old, proposal.shown, proposal.payload.approved_arguments)


def _adopt(proposal: StoredProposal, proposed: Replan, chosen: Replan) -> None:
    proposal.payload.edits = _edits(proposed, chosen) or None
    drawn = chosen._replace(revision=None).preview
    changed = proposal.payload.edits or drawn.digest != proposed.preview.digest
    proposal.payload.original = Card.of(proposed.preview) if changed else None
    proposal.show(chosen.preview)


def _wait_for_others(tx: Transaction, proposal: StoredProposal, *, edited: bool) -> Proposal:
    waiting = proposal.as_of(tx.state.now)
    count = f"It has {len(waiting.approvals)} of the {waiting.approvals_needed} approvals it needs."
    count += f" {_UNCHECKED}" * proposal.shown.is_unread
    if edited:
        tx.record(proposal, "revised", reason=count, digest=proposal.payload.edits)
    else:
        tx.record(proposal, "approval_added", reason=count, digest=proposal.shown.digest)
    tx.file(proposal)
    return proposal.as_of(tx.state.now)


def _run(tx: Transaction, proposal: StoredProposal, chosen: Replan) -> Outcome:
    state, answer = tx.state, proposal.payload.answer
    reason = _UNCHECKED if proposal.shown.is_unread else None
    tx.advance(proposal, "edited" if proposal.payload.edits else "approved", reason)
    unfinished = execute(tx, proposal, chosen.plan, state.caller.actor)
    # Only a retry needs the edit and its answer from here on.
    if proposal.status == "executed":
        proposal.payload.overrides = None
    elif proposal.payload.overrides:
        proposal.payload.answer = proposal.payload.edit_answer
    proposal.payload.edit_answer = None
    if proposal.payload.edits and not chosen.tool.redraft:
        after = replans.replan(state, proposal, {}, answer)
        proposal.call.bases.append(basis_of(after.plan if isinstance(after, Replan) else after))
    tx.file(proposal)
    return unfinished or proposal.as_of(state.now)
