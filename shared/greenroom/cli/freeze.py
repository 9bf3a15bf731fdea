"""`greenroom freeze` and `greenroom unfreeze`."""

from typing import Annotated

import typer

from greenroom.access import freeze as freezing
from greenroom.cli.output import report
from greenroom.cli.session import WorkspaceId, as_owner
from greenroom.gate.values.arguments import validate

commands = typer.Typer()


@commands.command()
def freeze(
    workspace: WorkspaceId,
    reads: Annotated[bool, typer.Option("--reads", help="Stop agents' reads too.")] = False,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Everyone sees this.")] = None,
) -> None:
    """Stop agents' writes, approvals and unsent jobs, until `unfreeze`."""
    app, owner = as_owner(workspace)
    request = validate(freezing.FreezeRequest, {"reads": reads, "reason": reason})
    switch = freezing.freeze(app.gate, owner, request).freeze
    stopped = "writes and reads" if switch and switch.reads else "writes"
    report(
        {"frozen": True, "freeze": switch},
        f"Frozen. Agents' {stopped} are denied, and approved jobs wait.",
        f"Lift it with: greenroom unfreeze {workspace}",
    )


@commands.command()
def unfreeze(workspace: WorkspaceId) -> None:
    """Lift the freeze. Jobs that waited are checked again, and run."""
    app, owner = as_owner(workspace)
    frozen = freezing.unfreeze(app.gate, owner).frozen
    still = f"The policy still denies everything. See: greenroom policy history {workspace}"
    lifted = "Unfrozen. Jobs that waited are checked again, and run."
    report({"frozen": frozen, "freeze": None}, still if frozen else lifted)
