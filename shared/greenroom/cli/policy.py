"""`greenroom policy`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from greenroom.access import policies
from greenroom.app import App
from greenroom.base.config import Config
from greenroom.base.errors import Refusal
from greenroom.cli.options import options
from greenroom.cli.output import as_json, print_array, report, report_page, table
from greenroom.cli.packs import local_environment
from greenroom.cli.saved_tools import saved_tools
from greenroom.cli.session import WorkspaceId, as_owner
from greenroom.gate.context import Context
from greenroom.gate.limits.budget_use import budget_use
from greenroom.gate.policy.checks import Known
from greenroom.gate.policy.parser import parse, read_policy
from greenroom.gate.policy.rules import PRESETS
from greenroom.gate.reports.backtest import Replay, Totals, history
from greenroom.gate.reports.progress import autonomy_progress

commands = typer.Typer(help="Decide what needs a person's approval.", no_args_is_help=True)

PRESET_OR_FILE = f"A preset ({', '.join(PRESETS)}) or a YAML file."
_ADVICE = "The first match decides; none means review."


@commands.command()
def show(workspace: WorkspaceId) -> None:
    """Print the policy, as YAML that `set` reads."""
    app, owner = as_owner(workspace)
    _report(app.gate.view(owner))


@commands.command("set")
def set_policy(
    workspace: WorkspaceId,
    policy: Annotated[str, typer.Argument(metavar="PRESET-or-FILE", help=PRESET_OR_FILE)],
    based_on: Annotated[
        int | None, typer.Option(metavar="VERSION", help="Refuse if this is no longer in force.")
    ] = None,
) -> None:
    """Save a new version of the policy. After a mistake in it, the old one stays in force."""
    app, owner = as_owner(workspace)
    app.workspaces.set_policy(owner, policy_source(policy), based_on)
    _report(app.gate.view(owner))


@commands.command("history")
def list_versions(
    workspace: WorkspaceId,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="How many versions.")] = 50,
    before: Annotated[int | None, typer.Option(min=1, help="Continue below this one.")] = None,
) -> None:
    """List the policy's versions, newest first. With --json, each has its text."""
    app, owner = as_owner(workspace)
    found = list(policies.history(app.gate.view(owner), limit + 1, before))
    versions = found[:limit]
    report_page(
        versions,
        table(versions, "version", "at", "author", "preset"),
        before=versions[-1].version if found[limit:] else None,
    )


@commands.command()
def restore(
    workspace: WorkspaceId, version: Annotated[int, typer.Argument(help="From `policy history`.")]
) -> None:
    """Save an earlier version of the policy again, as the newest."""
    app, owner = as_owner(workspace)
    policies.restore(app.gate, owner, version)
    _report(app.gate.view(owner))


@commands.command("budgets")
def list_budgets(workspace: WorkspaceId) -> None:
    """Show how much of each budget is used in the present hour or day."""
    app, owner = as_owner(workspace)
    rows = list(budget_use(app.gate.view(owner)))
    report(rows, table(rows, "rule", "group", "used", "max", "per", empty="No rule has a budget."))


@commands.command()
def check(
    policy: Annotated[str, typer.Argument(metavar="FILE", help=PRESET_OR_FILE)],
    tools: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="TOOLS.json", help="What `connection show --json` printed. Repeatable."
        ),
    ] = None,
) -> None:
    """Check a policy and run its tests, with no stack. Tokens and reviewers are not checked."""
    catalogue = App(Config.from_env(local_environment() | {"GREENROOM_TABLE": ""})).catalogue
    connected = [tool for file in tools or () for tool in saved_tools(file)]
    known = [*catalogue.tools(catalogue.installed()), *connected]
    checked = read_policy(policy_source(policy), Known(known, connected or known))
    counts = {"rules": len(checked.rules), "tests": len(checked.tests or ())}
    report(counts, "No mistakes. Rules: {rules}. Tests passed: {tests}.".format(**counts))


@commands.command("test")
def backtest(
    workspace: WorkspaceId,
    policy: Annotated[str, typer.Argument(metavar="FILE", help=PRESET_OR_FILE)],
    days: Annotated[int | None, typer.Option(min=1, help="Only this many past days.")] = None,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict", help="Exit 1 if it would approve what a person rejected or edited."
        ),
    ] = False,
) -> None:
    """Replay past proposals under a draft policy, changing nothing."""
    app, owner = as_owner(workspace)
    draft = app.workspaces.read_policy(policy_source(policy), owner)
    replay = Replay.of(app.gate.view(owner), draft)
    # There may be any number of misses, so each is printed as it is found.
    misses, totals = replay.misses(history(app.gate.view(owner), days)), replay.totals
    if options.json:
        print('{"misses":', end=" ")
        print_array(misses)
        print(f",{as_json(totals).removeprefix('{')}")
    else:
        for miss in misses:
            why = f": {miss.reason}" if miss.reason else "."
            said = f"{miss.decided_by} {miss.decision} it{why}"
            line = f"{miss.rule} would approve {miss.id} ({miss.summary}), but {said}"
            report(None, " ".join(line.split()))
        _report_totals(totals)
    if strict and totals.missed:
        raise typer.Exit(1)


def _report_totals(totals: Totals) -> None:
    counts = [vars(count) | {"rule": count.rule or "(no match)"} for count in totals.rules]
    report(
        None,
        table(counts, "rule", "approved", "held", "denied", "over_budget"),
        f"Replayed {totals.proposals} proposals and skipped {totals.skipped}. This policy would "
        f"have saved {totals.reviews_saved} of {totals.reviews} reviews, added "
        f"{totals.reviews_added}, and approved {totals.missed} that a person edited or rejected.",
        *[f"It would have denied {totals.now_denied} that were approved."]
        * bool(totals.now_denied),
        *(f"Not replayed: {gap}" for gap in totals.not_replayed),
    )


@commands.command("standings")
def show_autonomy_progress(workspace: WorkspaceId) -> None:
    """Show how far each token is from earning autonomy for each tool."""
    app, owner = as_owner(workspace)
    rows = autonomy_progress(app.gate.view(owner))
    columns = "tool", "rule", "approved", "reviews", "lower_bound", "autonomous", "approvals_needed"
    report(rows, table(rows, "token_name", *columns, empty="Nothing has been reviewed yet."))


def still_named(rules: list[str]) -> list[str]:
    """What to say when tools are removed, if any rule names them."""
    advice = "They stay in force, but may have to change before the policy can be saved again."
    return [f"These policy rules name its tools: {', '.join(rules)}. {advice}"] if rules else []


def policy_source(given: str) -> str | bytes:
    if (preset := given.strip().lower()) in PRESETS:
        return preset
    try:
        return Path(given).expanduser().read_bytes()
    except FileNotFoundError:
        message = f"{given} is neither a file nor a preset ({', '.join(PRESETS)})."
        raise Refusal("invalid_input", message) from None


def _report(state: Context) -> None:
    kept = policies.current(state)
    rules = state.workspace.policy.model_dump(mode="json", exclude_none=True)
    if tests := parse(kept.source).get("tests"):
        rules["tests"] = tests
    report(
        {"version": kept.version, "preset": kept.preset, **rules},
        f"# Version {kept.version}: {kept.preset or 'custom'}. {_ADVICE}",
        # A file that began as this command's output already has such a line.
        re.sub(rf"\A# Version .*{_ADVICE}\n", "", kept.source.replace("\r\n", "\n"))
        .expandtabs(2)
        .rstrip(),
    )
