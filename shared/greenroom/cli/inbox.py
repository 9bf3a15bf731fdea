"""`greenroom inbox`."""

import sys
from typing import Annotated, Any

import typer

from greenroom.base.errors import Refusal
from greenroom.cli import approvals, outcomes, permit, times
from greenroom.cli.inbox_filter import Filter, filtered
from greenroom.cli.options import options
from greenroom.cli.output import as_json, fields, report, report_page, table
from greenroom.cli.previews import cut, preview, sections
from greenroom.cli.session import AsPerson, WorkspaceId, as_owner, as_person, confirm
from greenroom.gate.authorize import authorize, own
from greenroom.gate.context import Context
from greenroom.gate.model.proposal import Delay
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import groups, lists, secret_masks
from greenroom.gate.review import card_text, set_text

commands = typer.Typer(help="Review agents' proposals.", no_args_is_help=True)

_DRAWN_APART = {"summary", "proposal_data", "steps", "decisions", "difference", "group_warning"}
_AFTERWARDS = ("observed", "as_predicted", "present")
_ROUTINE_FACTS = (
    "agent_type",
    "token_id",
    "created_at",
    "decided_at",
    "decision",
    "editable",
    "group",
    "undoable",
    "cannot_permit",
)

ProposalId = Annotated[str, typer.Argument(metavar="ID", help="The proposal's id.")]
ProposalIds = Annotated[list[str], typer.Argument(metavar="ID...", help="The proposals' ids.")]
Note = Annotated[str | None, typer.Option(metavar="TEXT", help="For the audit log.")]
Digest = Annotated[
    str | None, typer.Option(help="Run only the preview with this digest, as `show` printed it.")
]


@commands.command("list")
def list_proposals(
    workspace: WorkspaceId,
    status: Annotated[
        str, typer.Option(help="A status, attention, unfinished or all.")
    ] = "pending",
    agent_type: Annotated[str | None, typer.Option(help="Only this agent type's.")] = None,
    token: Annotated[
        str | None, typer.Option(metavar="ID-or-NAME", help="Only this token's.")
    ] = None,
    tool: Annotated[
        str | None, typer.Option(metavar="PATTERN", help="Only those that call it, in any step.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help=f"Proposed since, as in {times.EXAMPLES}.")
    ] = None,
    limit: Annotated[int, typer.Option(help="At most 200.")] = 50,
    before: Annotated[str | None, typer.Option(help="Continue past this proposal.")] = None,
) -> None:
    """List proposals, newest first."""
    app, owner = as_owner(workspace)
    query = {"status": status, "agent_type": agent_type, "limit": limit, "before": before}
    wanted = Filter(token, tool, None if since is None else times.moment(since, app.clock.now()))
    found, more = filtered(app.gate, owner, query, wanted)
    last = found[-1]["id"] if more else None
    if status == "pending":
        expired = app.gate.expire_dead(owner, [each["id"] for each in found])
        found = [each for each in found if each["id"] not in expired]
    columns: tuple[str, ...] = ("id", "status", "token_name", "summary")
    if any(each["delay"] for each in found):
        columns += ("delay",)
    report_page(found, table(map(_row, found), *columns, empty="No such proposals."), before=last)


def _row(proposal: dict[str, Any]) -> dict[str, Any]:
    status, summary = proposal["status"], proposal["summary"]
    if proposal.get("possibly_done") and status != "executed":
        status += ", possibly done"
    if proposal.get("undone_by"):
        status += ", has an undo"
    if proposal["tool"] == "propose_changes":
        summary += f" ({set_text.tally(step['status'] for step in proposal['steps'])})"
    delay = proposal["delay"] and str(Delay(**proposal["delay"]))
    return proposal | {"status": status, "summary": summary, "delay": delay}


@commands.command()
def show(
    workspace: WorkspaceId,
    id: ProposalId,
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Show its secrets. The audit log records that.")
    ] = False,
    full: Annotated[bool, typer.Option("--full", help="Show all of a large record.")] = False,
) -> None:
    """Show a proposal: what it asks, what it would change now, and its history."""
    app, owner = as_owner(workspace)
    proposal = (app.gate.reveal if reveal else app.gate.look)(owner, id, keep=True)
    facts = proposal.model_dump(exclude=_DRAWN_APART)
    steps = set_text.steps_of(proposal)
    afterwards = card_text.afterwards({name: facts.pop(name) for name in _AFTERWARDS})
    if proposal.result and not full:
        facts["result"] = cut(as_json(proposal.result, indent=None), 1, 300)
    masked = proposal.secrets and not reveal
    facts["secrets"] = f"{proposal.secrets} masked. To see them, add --reveal." if masked else None
    if steps or ("sent" in proposal.proposal_data and proposal.snapshot):
        # The card has what will be sent, and the rest would push it off the screen.
        for name in ("arguments", "original", "edits", *_ROUTINE_FACTS) if not full else ():
            facts.pop(name, None)
        facts["edited"] = ", ".join(proposal.edits or ()) or None
    facts["delay"] = proposal.delay and str(proposal.delay)
    facts["approvals"] = [each.by for each in proposal.approvals]
    facts["comments"] = "\n".join(f"{each.by}: {each.text}" for each in proposal.comments) or None
    if proposal.unconfirmed:
        facts["status"] = "executed: accepted, and not yet confirmed"
    # It is worked out only while a proposal is pending, so a false one would mislead later.
    facts["destructive"] = facts.get("destructive") or None
    facts["attempt"] = proposal.attempt if proposal.in_doubt else None
    facts["agent's justification"] = facts.pop("justification")
    facts["routing"] = proposal.routing and proposal.routing.model_dump(exclude_none=True)
    notices = [
        proposal.group_warning,
        proposal.difference and f"This has changed since it was last shown. {proposal.difference}",
        proposal.decision not in (None, "rejected") and set_text.progress(steps),
    ]
    report(
        proposal,
        *(f"{each}\n" for each in notices if each),
        *preview(proposal.summary, proposal.proposal_data, steps, full=full),
        *sections(afterwards, full=full),
        "",
        fields({name: value for name, value in facts.items() if value != []}),
        "",
        table(proposal.decisions, "at", "transition", "actor", "reason"),
    )


@commands.command()
def approve(
    workspace: WorkspaceId,
    ids: ProposalIds,
    edit: Annotated[
        str | None, typer.Option(metavar="JSON", help="The arguments or choices to change.")
    ] = None,
    step: Annotated[
        int | None, typer.Option(metavar="N", help="The step of a change set that --edit changes.")
    ] = None,
    drop: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Leave this step out. Repeat for more.")
    ] = None,
    put_back: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Run this step, which was left out.")
    ] = None,
    digest: Digest = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would run.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask at a terminal.")] = False,
    unchecked: Annotated[
        bool, typer.Option("--unchecked", help="Send it although its state cannot be read.")
    ] = False,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="Of several, send the rest even if one fails.")
    ] = False,
    allow_minutes: permit.AllowMinutes = None,
    allow_calls: permit.AllowCalls = None,
    same: permit.Same = None,
    within: permit.Within = None,
    at_most: permit.AtMost = None,
    person: AsPerson = None,
) -> None:
    """Approve proposals. Each runs if it would still do what was shown.

    An agent's writes to connections are sent oldest first, and stop at the first that fails.
    """
    app, reviewer = as_person(workspace, person)
    authorize(reviewer, "proposals.decide", own(reviewer))
    state, by_step = app.gate.view(reviewer), bool(drop or put_back or step is not None)
    terms = permit.terms_of(allow_minutes, allow_calls, same, within, at_most)
    if len(set(ids)) > 1 and (edit or by_step or digest or dry_run or unchecked or terms):
        raise Refusal("invalid_input", "Several ids take only --keep-going, --yes and --as.")
    found, at_terminal = outcomes.find(state, ids), not (yes or options.json) and sys.stdin.isatty()
    if not options.json:
        _warn_of_left_out(state, ids, asks=at_terminal and not dry_run)
    if len(found) > 1:
        order = dict(approvals.in_order(found, related=not keep_going))
        return outcomes.act_on_each(
            app, reviewer, order, lambda id: app.gate.approve(reviewer, id, after=order[id])
        )
    stored = lists.find(state, id := ids[0])
    edits: Any = edit
    if by_step:
        edits = approvals.step_edits(found[0], drop or (), put_back or (), step, edit)
    earlier = _earlier_edit(state, stored)
    asks = (edits or earlier) and at_terminal and not digest
    if dry_run or asks:
        plan = app.gate.preview_edit(reviewer, id, edits)
        digest = plan["digest"]
        report(
            plan,
            *earlier,
            *outcomes.planned(plan),
            *permit.offered(state, id, None if edits else terms),
        )
        if dry_run:
            return None
        if not typer.confirm("Approve this?"):
            raise Refusal("conflict", "Nothing ran, and the proposal is still pending.")
    with outcomes.showing_new_steps(), outcomes.naming_unchecked():
        proposal = app.gate.approve(reviewer, id, edits, digest, unchecked=unchecked, permit=terms)
    made = {name: each.after for name, each in (proposal.edits or {}).items()}
    # An edit can route a proposal away from its editor, whose approval then does not count.
    verdict = "Approved" if proposal.approvals else "Sent to other reviewers"
    edited = f" with the edit {as_json(made, indent=None)}" if made else ""
    outcomes.report_outcome(f"{verdict}{edited}", proposal)
    return permit.report_given(app.gate.view(reviewer), proposal.id) if terms else None


@commands.command()
def reject(
    workspace: WorkspaceId,
    id: ProposalId,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="The agent reads this.")],
    person: AsPerson = None,
) -> None:
    """Reject a proposal."""
    app, reviewer = as_person(workspace, person)
    proposal = app.gate.reject(reviewer, id, reason)
    report(proposal, f"Rejected: {proposal.summary}")


@commands.command()
def comment(
    workspace: WorkspaceId,
    id: ProposalId,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="At most 500 characters.")],
    person: AsPerson = None,
) -> None:
    """Leave a comment that the other reviewers and the agent can read."""
    app, reviewer = as_person(workspace, person)
    proposal = app.gate.comment(reviewer, id, text)
    report(proposal, f"Commented on: {proposal.summary}")


@commands.command()
def cancel(
    workspace: WorkspaceId, id: ProposalId, note: Note = None, person: AsPerson = None
) -> None:
    """Stop an approved proposal that has not been sent yet."""
    app, reviewer = as_person(workspace, person)
    outcomes.report_outcome("Cancelled", app.gate.cancel(reviewer, id, note))


@commands.command()
def retry(
    workspace: WorkspaceId,
    ids: ProposalIds,
    note: Note = None,
    digest: Digest = None,
    person: AsPerson = None,
) -> None:
    """Plan, check and run again what certainly did not happen.

    A change set continues from the step that failed. Several proposals go oldest first.
    """
    app, reviewer = as_person(workspace, person)
    if len(set(ids)) == 1:
        with outcomes.showing_new_steps():
            return outcomes.report_outcome(
                "Retried", app.gate.retry(reviewer, ids[0], note, digest)
            )
    if digest:
        raise Refusal("invalid_input", "--digest names the preview of one proposal.")
    authorize(reviewer, "proposals.decide", own(reviewer))
    ids = [each.id for each in outcomes.find(app.gate.view(reviewer), ids)]
    return outcomes.act_on_each(app, reviewer, ids, lambda id: app.gate.retry(reviewer, id, note))


@commands.command()
def reopen(
    workspace: WorkspaceId, id: ProposalId, note: Note = None, person: AsPerson = None
) -> None:
    """Review a stale write again, against what the system holds now."""
    app, reviewer = as_person(workspace, person)
    proposal = app.gate.reopen(reviewer, id, note)
    report(
        proposal,
        *preview(proposal.summary, proposal.proposal_data, set_text.steps_of(proposal)),
        "\nIt is pending again, and needs its approvals anew.",
    )


@commands.command()
def resolve(
    workspace: WorkspaceId,
    id: ProposalId,
    happened: Annotated[bool, typer.Option("--happened", help="It is executed.")] = False,
    did_not_happen: Annotated[
        bool, typer.Option("--did-not-happen", help="It fails, and can be retried.")
    ] = False,
    attempt: Annotated[
        int | None, typer.Option(help="The number that `show` printed. Needed after a retry.")
    ] = None,
    note: Note = None,
    person: AsPerson = None,
) -> None:
    """Say what became of a proposal whose outcome is unknown. Look in the other system first."""
    app, reviewer = as_person(workspace, person)
    if happened == did_not_happen:
        raise Refusal("invalid_input", "Pass either --happened or --did-not-happen.")
    resolved = app.gate.resolve(reviewer, id, happened=happened, note=note, attempt=attempt)
    outcomes.report_outcome("Resolved", resolved)


@commands.command()
def dismiss(
    workspace: WorkspaceId, ids: ProposalIds, note: Note = None, person: AsPerson = None
) -> None:
    """Leave failed proposals as they are, so that they no longer need attention."""
    app, reviewer = as_person(workspace, person)
    if len(set(ids)) == 1:
        return outcomes.report_outcome("Dismissed", app.gate.dismiss(reviewer, ids[0], note))
    authorize(reviewer, "proposals.decide", own(reviewer))
    ids = [each.id for each in outcomes.find(app.gate.view(reviewer), ids)]
    return outcomes.act_on_each(app, reviewer, ids, lambda id: app.gate.dismiss(reviewer, id, note))


@commands.command()
def erase(
    workspace: WorkspaceId,
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="Proposals that have ended.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask at a terminal.")] = False,
    person: AsPerson = None,
) -> None:
    """Erase proposals' arguments, previews, results, reasons and comments. Their rows stay."""
    app, admin = as_person(workspace, person)
    if not yes and sys.stdin.isatty():
        confirm(f"Erase {'this proposal' if len(ids) == 1 else 'these proposals'} for good?")
    erased = app.gate.erase(admin, ids)
    lines = [f"Erased {id}." if id in erased else f"{id} was erased already." for id in ids]
    report({"erased": erased}, *lines)


def _earlier_edit(state: Context, proposal: StoredProposal) -> list[str]:
    """A line on the edit that waits for more approvals, if there is one."""
    editors = [row.actor for row in proposal.decisions if row.transition == "revised"]
    if not (editors and proposal.status == "pending"):
        return []
    edit = secret_masks.secrets_of(state, proposal).masked(proposal.payload.overrides)
    return [f"{editors[-1]} has edited this: {as_json(edit, indent=None)}\n"]


def _warn_of_left_out(state: Context, ids: list[str], *, asks: bool) -> None:
    if missing := [each.as_of(state.now) for each in groups.left_out(state, ids)]:
        warning = "The agent proposed these just before, and this does not send them:"
        report(missing, warning, table(missing, "id", "status", "summary"), "")
        if asks and not typer.confirm("Go on without them?"):
            raise Refusal("conflict", "Nothing was approved.")
