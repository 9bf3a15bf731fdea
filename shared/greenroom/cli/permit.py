"""`greenroom permit`, and the options of `inbox approve` that give one."""

from typing import Annotated, Any

import typer

from greenroom.base.errors import Refusal
from greenroom.cli.options import options
from greenroom.cli.output import report, table
from greenroom.cli.session import AsPerson, WorkspaceId, as_person
from greenroom.gate.context import Context
from greenroom.gate.review import permits
from greenroom.gate.review.permits import Terms
from greenroom.gate.values.arguments import parse_json, validate

commands = typer.Typer(
    help="See and end what `inbox approve --allow-calls` has allowed.", no_args_is_help=True
)

AllowMinutes = Annotated[
    int | None,
    typer.Option(min=1, max=480, help="Allow more such calls for so long. With a count, 30."),
]
AllowCalls = Annotated[
    int | None,
    typer.Option(min=1, max=1000, help="Allow so many more such calls. With minutes, 20."),
]
Same = Annotated[
    list[str] | None, typer.Option(metavar="ARGUMENT", help="Those calls must keep its value.")
]
Within = Annotated[
    list[str] | None, typer.Option(metavar="ARGUMENT=FOLDER", help="It must be a path in there.")
]
AtMost = Annotated[
    list[str] | None, typer.Option(metavar="ARGUMENT=NUMBER", help="It must be no larger.")
]


@commands.command("list")
def list_permits(workspace: WorkspaceId, person: AsPerson = None) -> None:
    """List the permits that are in force."""
    app, caller = as_person(workspace, person)
    rows = list(permits.live(app.gate.view(caller)))
    columns = "id", "given_by", "expires_at", "used", "sentence"
    report(rows, table(rows, *columns, empty="No permit is in force."))


@commands.command()
def revoke(
    workspace: WorkspaceId,
    id: Annotated[str, typer.Argument(metavar="ID", help="From `permit list`.")],
    person: AsPerson = None,
) -> None:
    """End a permit. The token's next such call waits for a person."""
    app, caller = as_person(workspace, person)
    permits.revoke(app.gate, caller, id.strip())
    report({"id": id.strip(), "revoked": True}, "Revoked.")


def terms_of(
    minutes: int | None, calls: int | None, same: Same, within: Within, at_most: AtMost
) -> Terms | None:
    if not (minutes or calls):
        if same or within or at_most:
            message = "--same, --within and --at-most need --allow-minutes or --allow-calls."
            raise Refusal("invalid_input", message)
        return None
    limits = {name: _number(text) for name, text in _pairs("--at-most", at_most).items()}
    given = {"minutes": minutes, "calls": calls, "within": _pairs("--within", within)}
    names = [name for each in same or () for name in each.split(",")]
    return validate(Terms, given | {"same": names, "at_most": limits})


def offered(state: Context, proposal_id: str, terms: Terms | None) -> list[str]:
    """For a dry run: what the permit would allow."""
    if terms is None:
        return []
    found = permits.preview(state, proposal_id, terms)
    fitting = (f"It also fits {each.id}, which is pending: {each.summary}" for each in found.covers)
    return [f"With the permit, {found.sentence}", *fitting]


def report_given(state: Context, permit_id: str) -> None:
    end = f"To end that sooner: greenroom permit revoke {state.workspace.id} {permit_id}"
    for given in () if options.json else permits.live(state):
        if given.id == permit_id:
            report(None, given.sentence, end)


def _pairs(option: str, given: list[str] | None) -> dict[str, str]:
    pairs = {name: value for name, _, value in (each.partition("=") for each in given or ())}
    if not all(pairs.values()):
        raise Refusal("invalid_input", f"{option} takes an argument's name, =, and a value.")
    return pairs


def _number(text: str) -> Any:
    try:
        return parse_json(text.encode())
    except Refusal:
        raise Refusal("invalid_input", f"--at-most: {text!r} is not a number.") from None
