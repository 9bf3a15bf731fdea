"""`greenroom undo` and `greenroom inbox undo`."""

from typing import Annotated, Any

import typer

from greenroom.cli.output import report, table
from greenroom.cli.session import AsPerson, WorkspaceId, as_person
from greenroom.cli.times import moment
from greenroom.gate.authorize import authorize, own

commands, inbox_commands = typer.Typer(), typer.Typer()


@inbox_commands.command("undo")
def undo_proposal(
    workspace: WorkspaceId,
    id: Annotated[str, typer.Argument(metavar="ID", help="The proposal's id.")],
    person: AsPerson = None,
) -> None:
    """Propose to take back what a proposal did. Nothing is sent until that is approved."""
    app, reviewer = as_person(workspace, person)
    _report(workspace, app.gate.undo(reviewer, id))


@commands.command("undo")
def undo_token(
    workspace: WorkspaceId,
    token: Annotated[str, typer.Option(metavar="ID", help="The agent's token.")],
    since: Annotated[
        str, typer.Option(metavar="TIME", help="As in 30m, 2h, 3d or 2026-05-01T09:00Z.")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what it would.")] = False,
    person: AsPerson = None,
) -> None:
    """Propose to take back all that an agent did. Nothing is sent until that is approved."""
    app, reviewer = as_person(workspace, person)
    authorize(reviewer, "proposals.decide", own(reviewer))
    # A time that was meant as local would undo hours more, or hours less.
    start = moment(since, now := app.gate.aws.clock.now(), needs_zone=True)
    if start > now:
        raise typer.BadParameter("That time is in the future.", param_hint="--since")
    found = app.gate.undo_token(reviewer, token, start, dry_run)
    if not (found["steps"] or found["cannot_undo"]):
        # A mistyped id must not look like an agent that did nothing.
        app.tokens.find(app.workspaces.owner(workspace), token)
    _report(workspace, found)


def _report(workspace: str, found: dict[str, Any]) -> None:
    ids = found.get("proposal_ids") or [*filter(None, [found["proposal_id"]])]
    steps, left = found.get("steps", []), found["cannot_undo"]
    undone = [each for each in steps if not each["conflict"]]
    conflicts = [each for each in steps if each["conflict"]]
    view: list[Any] = []
    for heading, rows, more in (
        ("To be undone, newest first:", undone, ()),
        ("Left out, unless a reviewer puts them back in:", conflicts, ("conflict",)),
        ("Cannot be undone:", left, ("reason",)),
    ):
        view += [heading, table(rows, "proposal_id", "summary", *more), ""] if rows else []
    if found.get("existing"):
        view.append("This already has an undo that is open.")
    elif ids:
        parts = f" in {len(ids)} parts, which run in this order" if ids[1:] else ""
        view.append(f"The undo is proposed{parts}. Nothing has been sent.")
    else:
        view.append("This was a dry run. Nothing is proposed." if steps else "Nothing to undo.")
    view += [f"Read it with: greenroom inbox show {workspace} {each}" for each in ids]
    if ids and undone:
        view.append(f"Approve it with: greenroom inbox approve {workspace} {' '.join(ids)}")
    report(found, *view)
