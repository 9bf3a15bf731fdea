"""`greenroom inbox`."""

import sys
from typing import Annotated

import typer

from greenroom.base.errors import Refusal
from greenroom.cli.options import options
from greenroom.cli.output import as_json, fields, report, table
from greenroom.cli.previews import cut, preview, sections
from greenroom.cli.session import AsPerson, WorkspaceId, as_owner, as_person, confirm
from greenroom.gate.authorize import authorize
from greenroom.gate.context import Context
from greenroom.gate.model.proposal import APPROVALS, Proposal
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import lists, secret_masks
from greenroom.gate.review import card_text

commands = typer.Typer(help="Review agents' proposals.", no_args_is_help=True)

_AFTERWARDS = ("observed", "as_predicted", "present")
_ROUTINE_FACTS = ("agent_type", "token_id", "created_at", "decided_at", "decision", "editable")

ProposalId = Annotated[str, typer.Argument(metavar="ID", help="The proposal's id.")]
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
    limit: Annotated[int, typer.Option(help="At most 200.")] = 50,
    before: Annotated[str | None, typer.Option(help="Continue past this proposal.")] = None,
) -> None:
    """List proposals, newest first."""
    app, owner = as_owner(workspace)
    query = {"status": status, "agent_type": agent_type, "limit": limit, "before": before}
    found = app.gate.call(owner, "list_inbox", query)
    if status == "pending":
        expired = app.gate.expire_dead(owner, [each["id"] for each in found])
        found = [each for each in found if each["id"] not in expired]
    columns = ("id", "status", "token_name", "summary")
    rows = [
        each | {"status": f"{each['status']}, possibly done"}
        if each.get("possibly_done") and each["status"] != "executed"
        else each
        for each in found
    ]
    report(found, table(rows, *columns, empty="No such proposals."))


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
    facts = proposal.model_dump(exclude={"summary", "proposal_data", "decisions", "difference"})
    afterwards = card_text.afterwards({name: facts.pop(name) for name in _AFTERWARDS})
    if proposal.result and not full:
        facts["result"] = cut(as_json(proposal.result, indent=None), 1, 300)
    masked = proposal.secrets and not reveal
    facts["secrets"] = f"{proposal.secrets} masked. To see them, add --reveal." if masked else None
    if "sent" in proposal.proposal_data and proposal.snapshot:
        # The card has what will be sent, and the rest would push it off the screen.
        for name in ("arguments", "original", "edits", *_ROUTINE_FACTS) if not full else ():
            del facts[name]
        facts["edited"] = ", ".join(proposal.edits or ()) or None
    facts["approvals"] = [each.by for each in proposal.approvals]
    facts["comments"] = "\n".join(f"{each.by}: {each.text}" for each in proposal.comments) or None
    if proposal.unconfirmed:
        facts["status"] = "executed: accepted, and not yet confirmed"
    # It is worked out only while a proposal is pending, so a false one would mislead later.
    facts["destructive"] = facts.get("destructive") or None
    facts["attempt"] = proposal.attempt if proposal.in_doubt else None
    facts["agent's justification"] = facts.pop("justification")
    facts["routing"] = proposal.routing and proposal.routing.model_dump(exclude_none=True)
    changed = [f"This has changed since it was last shown. {proposal.difference}\n"]
    report(
        proposal,
        *(changed if proposal.difference else []),
        *preview(proposal.summary, proposal.proposal_data, full=full),
        *sections(afterwards, full=full),
        "",
        fields({name: value for name, value in facts.items() if value != []}),
        "",
        table(proposal.decisions, "at", "transition", "actor", "reason"),
    )


@commands.command()
def approve(
    workspace: WorkspaceId,
    id: ProposalId,
    edit: Annotated[
        str | None, typer.Option(metavar="JSON", help="The arguments or choices to change.")
    ] = None,
    digest: Digest = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would run.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Approve an edit without asking.")] = False,
    unchecked: Annotated[
        bool, typer.Option("--unchecked", help="Send it although its state cannot be read.")
    ] = False,
    person: AsPerson = None,
) -> None:
    """Approve a proposal, which runs it if it would still do what was shown."""
    app, reviewer = as_person(workspace, person)
    authorize(reviewer, "proposals.decide")
    state = app.gate.view(reviewer)
    earlier = _earlier_edit(state, lists.find(state, id))
    asks = (edit or earlier) and not (yes or digest or options.json) and sys.stdin.isatty()
    if dry_run or asks:
        plan = app.gate.preview_edit(reviewer, id, edit)
        digest = plan["digest"]
        report(
            plan, *earlier, *preview(plan["summary"], plan["proposal_data"]), f"Digest: {digest}"
        )
        if dry_run:
            return
        if not typer.confirm("Approve this?"):
            raise Refusal("conflict", "Nothing ran, and the proposal is still pending.")
    proposal = app.gate.approve(reviewer, id, edit, digest, unchecked=unchecked)
    edits = {name: edit.after for name, edit in (proposal.edits or {}).items()}
    # An edit can route a proposal away from its editor, whose approval then does not count.
    verdict = "Approved" if proposal.approvals else "Sent to other reviewers"
    edited = f" with the edit {as_json(edits, indent=None)}" if edits else ""
    _outcome(f"{verdict}{edited}", proposal)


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
    _outcome("Cancelled", app.gate.cancel(reviewer, id, note))


@commands.command()
def retry(
    workspace: WorkspaceId,
    id: ProposalId,
    note: Note = None,
    digest: Digest = None,
    person: AsPerson = None,
) -> None:
    """Plan, check and run again a proposal that certainly did not happen."""
    app, reviewer = as_person(workspace, person)
    _outcome("Retried", app.gate.retry(reviewer, id, note, digest))


@commands.command()
def reopen(
    workspace: WorkspaceId, id: ProposalId, note: Note = None, person: AsPerson = None
) -> None:
    """Review a stale write again, against what the system holds now."""
    app, reviewer = as_person(workspace, person)
    proposal = app.gate.reopen(reviewer, id, note)
    report(
        proposal,
        *preview(proposal.summary, proposal.proposal_data),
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
    _outcome("Resolved", resolved)


@commands.command()
def dismiss(
    workspace: WorkspaceId, id: ProposalId, note: Note = None, person: AsPerson = None
) -> None:
    """Leave a failed proposal as it is, so that it no longer needs attention."""
    app, reviewer = as_person(workspace, person)
    _outcome("Dismissed", app.gate.dismiss(reviewer, id, note))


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


def _outcome(verdict: str, proposal: Proposal) -> None:
    outcome = proposal.error.error if proposal.error else f"It is now {proposal.status}."
    outcome = proposal.unconfirmed or outcome
    if proposal.status in APPROVALS:
        outcome = "It is approved, and has not finished yet."
    if proposal.status == "pending":
        named = proposal.routing and proposal.routing.reviewers
        count = f"{len(proposal.approvals)} of {proposal.approvals_needed} approvals"
        outcome = (
            f"Nothing has run. It has {count}{' from ' + ' or '.join(named) if named else ''}."
        )
    report(proposal, f"{verdict}: {proposal.summary}", outcome)
