"""A person's ways forward once a proposal is approved: cancel, retry, reopen, resolve, dismiss."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field

from greenroom.base.errors import Refusal
from greenroom.gate.context import Context, Store
from greenroom.gate.model.calls import Card
from greenroom.gate.model.change_sets import MOST_STEPS
from greenroom.gate.model.jobs import FailedJob, StoredJob
from greenroom.gate.model.plans import Move, Repeat
from greenroom.gate.model.proposal import Failure, History, Proposal, Way
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import lists, quorum, replans, rulings, undos
from greenroom.gate.proposals.idempotency import basis_of
from greenroom.gate.proposals.replans import Replan
from greenroom.gate.proposals.transaction import Transaction, execute
from greenroom.gate.review.differences import changed_since_shown
from greenroom.gate.review.verdicts import Outcome, decide
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import Input, validate

Action = Callable[[Transaction, StoredProposal, str], Outcome | None]

_ONLY: dict[Way, str] = {
    "cancel": "Only an approved proposal that has not finished can be cancelled",
    "retry": "Only a proposal that certainly did not happen can be retried",
    "reopen": "Only a stale connected write, or a change set that stopped, can be reviewed again",
    "resolve": "Only a proposal whose outcome is unknown can be resolved",
    "dismiss": "Only a failure that needs attention, and whose outcome is known, can be dismissed",
}


class Note(Input):
    note: Annotated[str, Field(max_length=500)] | None = None


def cancel(store: Store, caller: Principal, proposal_id: str, note: str | None) -> Proposal:
    def step(tx: Transaction, proposal: StoredProposal, said: str) -> None:
        reason = f"Cancelled by {caller.actor}.{said}"
        tx.move(Move(proposal.id, "failed", reason, Failure.CANCELLED))

    return _take("cancel", store, caller, proposal_id, note, step)


def resolve(
    store: Store,
    caller: Principal,
    proposal_id: str,
    happened: bool,
    note: str | None,
    attempt: int | None,
) -> Proposal:
    def step(tx: Transaction, proposal: StoredProposal, said: str) -> None:
        # An answer that names no attempt is unambiguous only while there has been one.
        if (1 if attempt is None else attempt) != (latest := proposal.attempts()):
            last = proposal.approval
            named = "names no attempt" if attempt is None else f"is about attempt {attempt}"
            message = (
                f"Your answer {named}, and the one in doubt is attempt {latest}, which "
                f"{last.actor} began at {last.at:%Y-%m-%d %H:%M:%S} UTC. Look in the other system "
                f"again, then answer for attempt {latest}."
            )
            details = {"status": proposal.status, "attempt": latest}
            raise Refusal("conflict", message, proposal_id=proposal.id, details=details)
        quorum.check_decides_steps(tx.state, proposal, _stopped_steps(proposal), approving=False)
        reason = f"{caller.actor} found that it {'happened' if happened else 'did not happen'}."
        to: Literal["executed", "failed"] = "executed" if happened else "failed"
        tx.move(Move(proposal.id, to, f"{reason}{said}", Failure.NOT_DELIVERED))

    return _take("resolve", store, caller, proposal_id, note, step)


def dismiss(store: Store, caller: Principal, proposal_id: str, note: str | None) -> Proposal:
    def step(tx: Transaction, proposal: StoredProposal, said: str) -> None:
        tx.record(proposal, "dismissed", reason=f"Left as it is.{said}")
        payload = proposal.payload
        payload.card, payload.approved = payload.approved or payload.card, None
        proposal.attention = None
        tx.file(proposal)

    return _take("dismiss", store, caller, proposal_id, note, step)


def retry(
    store: Store, caller: Principal, proposal_id: str, note: str | None, shown: str | None
) -> Proposal:
    def step(tx: Transaction, proposal: StoredProposal, said: str) -> Outcome | None:
        if why := replans.why_dead(tx.state, proposal):
            raise _cannot("retried", proposal, why)
        undos.check_retry(tx.state, proposal)
        quorum.check_decides_steps(tx.state, proposal, _stopped_steps(proposal), approving=False)
        failed = tx.state.get(FailedJob.key(proposal_id=proposal.id))
        job = failed.job if failed else None
        if proposal.call.undone is False:
            _run_job_again(tx, proposal, job, said)
            return None
        return _plan_again(tx, proposal, _approved_basis(proposal, job), said, shown)

    return _take("retry", store, caller, proposal_id, note, step)


def reopen(store: Store, caller: Principal, proposal_id: str, note: str | None) -> Proposal:
    def step(tx: Transaction, proposal: StoredProposal, said: str) -> None:
        state, lifetime = tx.state, proposal.expires_at - proposal.opening.at
        tx.advance(proposal, "pending", f"It is to be reviewed again.{said}")
        proposal.expires_at, payload = state.now + lifetime, proposal.payload
        if why := replans.why_dead(state, proposal):
            raise _cannot("reviewed again", proposal, why)
        if stale := undos.stale_steps(state, proposal):
            undos.leave_out(proposal, stale)
        for card in (payload.card, payload.original):
            if card and card.snapshot:
                card.snapshot.outdated = True
        # An admin may have accepted a change to the tool since, so the old basis need not match.
        proposed = _to_review(proposal, replans.replan(state, proposal, {}, None))
        current = _to_review(proposal, replans.as_approved(state, proposal))
        proposal.call.bases = [basis_of(proposed.plan)]
        payload.held_because = current.plan.held_because
        payload.original = payload.original and Card.of(proposed.preview)
        proposal.show(current.preview)
        quorum.refresh(state, proposal, state.now)
        tx.file(proposal)

    return _take("reopen", store, caller, proposal_id, note, step)


def _take(
    way: Way, store: Store, caller: Principal, proposal_id: str, note: str | None, step: Action
) -> Proposal:
    note = validate(Note, {"note": note}).note

    def steps(tx: Transaction) -> Outcome:
        state = tx.state
        proposal = lists.find(state, proposal_id)
        if way not in (ways := proposal.as_of(state.now).ways_forward):
            status = proposal.call.error.code if proposal.call.error else proposal.status
            instead = f" You can {' or '.join(ways)} it." if ways else ""
            if proposal.undos and way in ("retry", "reopen"):
                message = f"This cannot go on, since it has an undo, {proposal.undone_by}."
                raise Refusal("conflict", message + instead, proposal_id=proposal.id)
            message = f"{_ONLY[way]}, and this one is {status.replace('_', ' ')}.{instead}"
            details = {"status": proposal.status}
            raise Refusal("conflict", message, proposal_id=proposal.id, details=details)
        quorum.check_decider(state, proposal, approving=False)
        state.begin(f"{proposal.id}.{len(proposal.decisions)}", proposal_id=proposal.id)
        outcome = step(tx, proposal, f" {note}" if note else "")
        return outcome or lists.find(state, proposal_id).as_of(state.now)

    return decide(store, caller, proposal_id, steps)


def _stopped_steps(proposal: StoredProposal) -> list[int]:
    """The step of a change set that failed or, if the whole was stopped, all that are left."""
    call = proposal.call
    if call.at and call.error and call.error.code not in (Failure.CANCELLED, "denied"):
        return [call.at]
    return [each.number for each in proposal.set_steps() if each.is_waiting]


def _to_review(proposal: History, outcome: Replan | Repeat | Refusal) -> Replan:
    if isinstance(planned := replans.checked(outcome, None), str):
        raise _cannot("reviewed again", proposal, planned)
    return planned


def _approved_basis(proposal: StoredProposal, job: StoredJob | None) -> str | None:
    """The basis that was approved: the job's if it kept one, or else the unedited proposal's."""
    if job and job.basis:
        return job.basis
    return proposal.call.bases[0] if proposal.call.bases and not proposal.payload.edits else None


def _plan_again(
    tx: Transaction, proposal: StoredProposal, basis: str | None, said: str, shown: str | None
) -> Outcome | None:
    """Retry by planning again, which restores whatever the pack's `failed` function undid."""
    state = tx.state
    again = replans.checked(replans.as_approved(state, proposal), basis)
    if isinstance(again, str):
        raise _cannot("retried", proposal, again)
    if proposal.call.undone is None and _may_still_stand(state, proposal, again):
        raise _cannot(
            "retried", proposal, "It is not known to be undone, so its records may still stand."
        )
    rulings.check_allowed(state, proposal, again.writes(state, proposal))
    old, payload = proposal.shown, proposal.payload
    approved = payload.approved or payload.card
    proposal.show(again.preview)
    if changed := approved.preview(payload.salt).digest != again.preview.digest:
        _check_may_approve_alone(state, proposal)
    if (shown or old.digest) != again.preview.digest:
        payload.approved = approved
        tx.file(proposal)
        return changed_since_shown(proposal, old, again.preview, again.arguments)
    tx.advance(proposal, "approved", f"Retried{' with a new preview' if changed else ''}.{said}")
    unfinished = execute(tx, proposal, again.plan, state.caller.actor)
    tx.file(proposal)
    return unfinished


def _may_still_stand(state: Context, proposal: StoredProposal, again: Replan) -> bool:
    """Whether the first plan's records may be in place, so that this one would repeat them."""
    plan = again.plan
    # A tool with a `follow` function has already brought its records into line with the failure.
    if not plan.changes_data or again.tool.follow:
        return False
    found = plan.finish and state.store.job_kind(state.caller.workspace, plan.finish.kind)
    was_unknown = sum(row.transition == "failed" for row in proposal.decisions) > 1
    return was_unknown or not (found and found[1].failed)


def _check_may_approve_alone(state: Context, proposal: StoredProposal) -> None:
    """Retrying a plan that has changed approves the new one, so the policy routes it again."""
    again = proposal.model_copy(deep=True)
    quorum.refresh(state, again)
    if (routing := again.review.routing) and routing.approvals > 1:
        why = f"Its preview has changed, and a new one needs {routing.approvals} approvals."
        if proposal.is_set:
            message = f"This cannot be retried. {why} Have it reviewed again."
            raise Refusal("conflict", message, proposal_id=proposal.id)
        raise _cannot("retried", proposal, why)
    quorum.check_decider(state, again, approving=True)
    quorum.check_decides_steps(state, again, range(1, MOST_STEPS + 1), approving=True)


def _run_job_again(
    tx: Transaction, proposal: StoredProposal, job: StoredJob | None, said: str
) -> None:
    """Retry only the job. The plan's records are still in place, and must not change twice."""
    if writes := rulings.as_approved(tx.state, proposal):
        rulings.check_allowed(tx.state, proposal, writes)
    if job is None and proposal.call.job_id:
        raise _cannot("retried", proposal, "What it was to send has been erased.")
    if job:
        if tx.state.get(job.ref):
            raise _cannot("retried", proposal, "A later job has taken its place.")
        # A job that was cancelled before it was due still waits until then.
        began = job.tries or job.failures or job.running
        due = tx.state.now if began else max(job.due, tx.state.now)
        # Under the same id, by which its pack may reschedule or cancel it.
        kept = job.model_dump(include={"id", "kind", "payload", "basis", "proposal_id"})
        proposal.call.job_id = job.id
        tx.save(StoredJob(due=due, **kept))
    tx.advance(proposal, "approved", f"Retried.{said}")
    tx.file(proposal)


def _cannot(done: str, proposal: History, why: str) -> Refusal:
    message = f"This cannot be {done}. {why} Dismiss it, and have it proposed anew if need be."
    return Refusal("conflict", message, proposal_id=proposal.id)
