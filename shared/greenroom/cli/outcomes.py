"""What the `inbox` commands print once they have acted on a proposal, or on several."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.table import Table

from greenroom.app import App
from greenroom.base.errors import Refusal
from greenroom.cli import approvals
from greenroom.cli.options import options
from greenroom.cli.output import report, table
from greenroom.cli.previews import preview
from greenroom.gate.context import Context
from greenroom.gate.model.proposal import APPROVALS, Proposal
from greenroom.gate.proposals import lists
from greenroom.gate.review import set_text
from greenroom.gate.storage.principal import Principal


def planned(plan: dict[str, Any]) -> list[str | Table]:
    shown = preview(plan["summary"], plan["proposal_data"], plan.get("steps", ()))
    return [*shown, f"Digest: {plan['digest']}"]


@contextmanager
def showing_new_steps() -> Iterator[None]:
    """Asking again accepts a set's new preview, which is too long for an error's one line."""
    try:
        yield
    except Refusal as refusal:
        plan = refusal.details
        if options.json or not (
            isinstance(plan, dict) and "things" in plan.get("proposal_data", ())
        ):
            raise
        report(plan, *planned(plan))
        message = "Nothing ran. If the new preview above is right, run the same command again."
        raise Refusal("conflict", message) from None


@contextmanager
def naming_unchecked() -> Iterator[None]:
    """The console and Slack show the same refusal, so only here does it name the flag."""
    try:
        yield
    except Refusal as refusal:
        if (details := refusal.details) != {"unread": True}:
            raise
        message, id = f"{refusal.message} To do that, add --unchecked.", refusal.proposal_id
        raise Refusal(refusal.code, message, details=details, proposal_id=id) from None


def find(state: Context, ids: Iterable[str]) -> list[Proposal]:
    """Oldest first. A mistyped id refuses them all, before any is acted on."""
    return approvals.oldest_first(lists.find(state, id).as_of(state.now) for id in set(ids))


def act_on_each(
    app: App, person: Principal, ids: Collection[str], act: Callable[[str], object]
) -> None:
    """Act on several proposals, and then say how each stands."""
    refused: dict[str, str] = {}
    for id in ids:
        try:
            act(id)
        except Refusal as refusal:
            refused[id] = refusal.message
    found = find(app.gate.view(person), ids)
    rows = [
        {"id": it.id, "summary": it.summary, "outcome": refused.get(it.id) or _standing(it)}
        for it in found
    ]
    report({"proposals": found, "refused": refused}, table(rows, "id", "summary", "outcome"))
    if refused:
        raise Refusal("conflict", f"{len(refused)} of {len(found)} did not go through.")


def report_outcome(verdict: str, proposal: Proposal) -> None:
    report(proposal, f"{verdict}: {proposal.summary}", _standing(proposal))


def _standing(proposal: Proposal) -> str:
    if proposal.status == "pending":
        named = proposal.routing and proposal.routing.reviewers
        count = f"{len(proposal.approvals)} of {proposal.approvals_needed} approvals"
        steps = set_text.steps_of(proposal)
        began = any(step["status"] == "executed" for step in steps)
        done = set_text.progress(steps) if began else "Nothing has run."
        return f"{done} It has {count}{' from ' + ' or '.join(named) if named else ''}."
    if proposal.status in APPROVALS:
        why = f" {proposal.delay}" if proposal.delay else ""
        return f"It is approved, and has not finished yet.{why}"
    if not proposal.error:
        return proposal.unconfirmed or f"It is now {proposal.status}."
    progress = set_text.progress(set_text.steps_of(proposal))
    said = proposal.error.error, progress, proposal.delay.reason if proposal.delay else None
    return " ".join(filter(None, said))
