"""`greenroom person`."""

import sys
from typing import Annotated

import typer

from greenroom.access.departures import Departure, Secret
from greenroom.cli.output import printable, report, table
from greenroom.cli.session import WorkspaceId, as_owner, confirm
from greenroom.cli.workspace import split
from greenroom.gate.storage.people import Person, Role

commands = typer.Typer(help="Add, list and remove a workspace's people.", no_args_is_help=True)

EmailAddress = Annotated[str, typer.Argument(metavar="ADDRESS", help="Their email address.")]
_KEEPING = (
    "To keep a token, first run `greenroom token rotate {workspace} ID`, or for a runner "
    "`greenroom connection credential {workspace} NAME`."
)


@commands.command()
def add(
    workspace: WorkspaceId,
    address: EmailAddress,
    role: Annotated[Role, typer.Option(case_sensitive=False, help="What they can do there.")],
    group: Annotated[
        list[str] | None, typer.Option(help="A group that rules can route to. Repeatable.")
    ] = None,
) -> None:
    """Add a person. For someone who is already there, replace their role and groups."""
    app, owner = as_owner(workspace)
    person = app.members.add(owner, address, role, split(*group or []))
    groups = f", in {', '.join(person.groups)}" if person.groups else ""
    _report(
        person,
        app.members.warnings(owner),
        f"{person.address} has the role {person.role} in {workspace}{groups}.",
        f"For a sign-in link: greenroom login --as {person.address}",
    )


@commands.command("list")
def list_people(workspace: WorkspaceId) -> None:
    """List a workspace's people."""
    app, owner = as_owner(workspace)
    people = [person.public() for person in app.members.list(owner)]
    report(people, table(people, "address", "role", "groups", "added_at", empty="Nobody yet."))


@commands.command()
def remove(
    workspace: WorkspaceId,
    address: EmailAddress,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list their tokens.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask at a terminal.")] = False,
) -> None:
    """Remove a person, and revoke the tokens whose secret they were shown."""
    app, owner = as_owner(workspace)
    leaving = app.members.departure(owner, address)
    name = leaving.person.address
    coming = _listed(f"Removing {name} revokes:", leaving.revokes)
    keeping = [_KEEPING.format(workspace=workspace)] if coming else []
    if dry_run:
        view = [*coming, *keeping, *_unknown(leaving)] or [f"{name} was shown no token."]
        report(leaving.model_dump(exclude={"person"}), *view)
        return
    if coming and not yes and sys.stdin.isatty():
        print(printable("\n".join([*coming, *keeping])), file=sys.stderr)
        confirm(f"Remove {name}?")
    left = app.members.remove(owner, address)
    _report(
        left.person,
        app.members.warnings(owner),
        *_listed("Revoked:", left.revokes),
        f"Removed {name} from {workspace}.",
        *_unknown(left),
        revoked=left.revokes,
        unknown=left.unknown,
    )


def _unknown(leaving: Departure) -> list[str]:
    heading = (
        "It is not known who was shown these, and they keep working. Rotate any that they saw:"
    )
    return _listed(heading, leaving.unknown)


def _listed(heading: str, secrets: list[Secret]) -> list[str]:
    lines = [
        f"  {each.kind}: {each.name}" + f" ({each.id})" * (each.id.partition("~")[0] != each.name)
        for each in secrets
    ]
    return [heading, *lines] if lines else []


def _report(person: Person, warnings: list[str], *lines: str, **more: list[Secret]) -> None:
    data = person.public() | more | {"warnings": warnings}
    report(data, *lines, *(f"Warning: {each}" for each in warnings))
