"""`greenroom doctor`, `adopt` and `purge`."""

import sys
from typing import Annotated

import typer

from greenroom.app import App
from greenroom.base.aws.account import Account
from greenroom.base.aws.stack import account_config
from greenroom.base.errors import Refusal
from greenroom.cli.operations import stacks
from greenroom.cli.operations.doctor import examine
from greenroom.cli.options import options
from greenroom.cli.output import fields, report, table
from greenroom.cli.session import confirm, connect

commands = typer.Typer()


@commands.command()
def doctor() -> None:
    """Check a live stack end to end, in a scratch workspace. It takes about 15 seconds."""
    findings = list(examine(connect(), deployed=bool(options.deployed_stack())))
    failed = [finding.check for finding in findings if finding.status == "failed"]
    report({"ok": not failed, "checks": findings}, table(findings, "check", "status", "detail"))
    if failed:
        raise Refusal("failed", f"These checks failed: {', '.join(failed)}.")


@commands.command()
def adopt(name: Annotated[str, typer.Argument(metavar="TABLE")]) -> None:
    """Make a retained or restored table ready for the stack named by --stack."""
    if not (stack := options.deployed_stack()):
        raise Refusal("invalid_input", "Name the stack that will use the table with --stack.")
    adoption = stacks.adopt(App(account_config(stack, name)))
    facts = {
        "workspaces": adoption.workspaces,
        "unsent jobs failed": adoption.failed_jobs,
        "sessions and links ended": adoption.ended_sessions,
        "OAuth grants ended": adoption.ended_grants,
        "runner tokens ended": "\n".join(adoption.ended_runner_tokens) or None,
        "possibly done since": "\n".join(adoption.possibly_done) or None,
    }
    report(
        adoption,
        fields(facts),
        f"Now run:\nsam deploy --stack-name {stack} --parameter-overrides "
        f"ExistingTable={name} ExistingTableStreamArn={adoption.stream_arn}",
    )


@commands.command()
def purge(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list it.")] = False,
    adopted: Annotated[
        list[str] | None, typer.Option("--table", help="An adopted table to remove as well.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Remove what `sam delete` leaves: parameters, schedules and the table."""
    if stack := options.deployed_stack():
        aws = App(account_config(stack)).aws
        if not dry_run and stack in Account(aws).stacks():
            message = f"The stack {stack} still exists. First run: sam delete --stack-name {stack}"
            raise Refusal("conflict", message)
        left = stacks.leftovers(aws, stack, adopted or [])
    else:
        aws = connect().aws
        left = stacks.local_leftovers(aws)
    listing = [
        *(f"parameter {aws.config.parameter_path}/{name}" for name in left.parameters),
        *(f"schedule group {name}" for name in left.schedule_groups),
        *(f"table {name}" for name in left.tables),
    ]
    if left and not dry_run:
        if not yes:
            print(*listing, sep="\n", file=sys.stderr)
            confirm("Remove all of this for good?")
        left.remove(aws)
    heading = "Would remove:" if dry_run else "Removed:"
    view = "\n  ".join([heading, *listing]) if left else "Nothing is left."
    report({"dry_run": dry_run, **vars(left)}, view)
    if left and not (dry_run or stack):
        print("Restart `greenroom dev` to begin afresh.", file=sys.stderr)
