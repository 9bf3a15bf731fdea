"""Proposals that failed under version 0.1.0, which kept neither their jobs nor what it undid."""

from greenroom.base.aws.items import Key
from greenroom.base.errors import Busy
from greenroom.gate.context import Context
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.plans import Plan
from greenroom.gate.model.proposal import StoredProposal
from greenroom.gate.proposals import replans
from greenroom.gate.proposals.idempotency import basis_of
from greenroom.gate.proposals.replans import Replan

_RECORDS_TRIED = 10


def rebuild(state: Context, proposal: StoredProposal) -> StoredJob | None:
    """Plan the call as of its approval, if need be with a record that it created hidden.

    That is taken for the plan that ran only if it shows what was approved, and all that it would
    save is stored already.
    """
    past = _as_approved(state, proposal)
    plan = _same_plan(state, past, proposal)
    for key in [key for key in past.used if past.seen.get(key)][-_RECORDS_TRIED:]:
        plan = plan or _same_plan(state, _as_approved(state, proposal, key), proposal)
    if not (plan and plan.finish):
        return None
    id = plan.finish.job_id or f"rebuilt.{proposal.id}"
    return StoredJob.of(plan.finish, id, state.now, proposal_id=proposal.id, basis=basis_of(plan))


def may_be_in_place(state: Context, proposal: StoredProposal, again: Replan) -> bool:
    """Whether the first plan's records may still stand, so that this one would repeat them."""
    plan = again.plan
    # A tool that follows its proposals has kept its records in step by itself.
    if not plan.changes_data or again.tool.follow:
        return False
    found = plan.finish and state.store.job_kind(state.caller.workspace, plan.finish.kind)
    was_unknown = sum(row.transition == "failed" for row in proposal.decisions) > 1
    return was_unknown or not (found and found[1].failed)


def _as_approved(state: Context, proposal: StoredProposal, *hidden: Key) -> Context:
    past = state.store.view(state.caller)
    past.now = proposal.decided_at or proposal.created_at
    past.staged |= dict.fromkeys(hidden)
    return past


def _same_plan(state: Context, past: Context, proposal: StoredProposal) -> Plan | None:
    try:
        again = replans.as_approved(past, proposal)
    except Busy:
        raise
    except Exception:  # No tool is written for a state with a record missing.
        return None
    if not isinstance(again, Replan) or again.plan.delete or again.plan.writes:
        return None
    # That version kept the agent's preview after an edit.
    shown = proposal.edits or again.preview.digest == proposal.shown.digest
    stored = all(state.get(record.ref) == record for record in again.plan.save)
    return again.plan if shown and stored else None
