"""Checking a live stack from outside, as an agent would meet it, in a scratch workspace."""

import json
import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, TypeVar

from greenroom.app import App
from greenroom.base.aws.account import Account, TableSettings
from greenroom.base.aws.clients import AwsError
from greenroom.base.aws.stack import AWS_FAILURES
from greenroom.base.config import VERSION
from greenroom.base.errors import Refusal
from greenroom.cli.operations.checkup import Checkup, Concern, Fault, fetch, send
from greenroom.cli.operations.deletion import delete_workspace, unfinished
from greenroom.connections import health
from greenroom.connections.admin import checks as connection_checks
from greenroom.connections.admin.pins import WAITING
from greenroom.connections.admin.refresh import counted
from greenroom.connections.records import Connection
from greenroom.gate.audit.verification import verify
from greenroom.gate.context import Context
from greenroom.gate.storage.principal import Principal

T = TypeVar("T")

# Below this, a few dozen waiting agents can leave no function for anyone else.
ROOMY_CONCURRENCY = 100
# A model's agreement, authorization and entitlement.
_ENABLED = ("AVAILABLE", "AUTHORIZED", "AVAILABLE")


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "warning", "failed"]
    detail: str


@dataclass(frozen=True)
class Stack:
    app: App
    deployed: bool


def examine(app: App, *, deployed: bool) -> Iterator[Finding]:
    """Each finding as it is made. One failed check does not stop the others."""
    stack = Stack(app, deployed)
    yield (reached := _finding(api, stack))
    yield from (_finding(check, stack) for check in (table, dead_letters, leftovers))
    if deployed:
        yield _finding(concurrency, stack)
    if deployed and app.config.model:
        yield _finding(model_access, stack)
    yield from connections(app)
    if reached.status == "failed":
        return
    yield from (_finding(check, stack) for check in (console, authentication))
    own = dict(app.extensions.parts("checks", app.catalogue.installed()))
    with _scratch(app, list(own) or app.catalogue.installed()) as checkup:
        checks = [mcp, *(check for each in own.values() for check in each), audit]
        yield from (_finding(check, checkup) for check in checks)


def _finding(check: Callable[[T], str], subject: T) -> Finding:
    name = check.__name__.replace("_", " ")
    try:
        return Finding(name, "ok", check(subject))
    except Concern as concern:
        return Finding(name, "warning", str(concern))
    except (Fault, Refusal, *AWS_FAILURES) as error:
        return Finding(name, "failed", str(error))
    except (LookupError, TypeError, ValueError) as error:
        return Finding(name, "failed", f"The answer was not Greenroom's: {error!r}")


@contextmanager
def _scratch(app: App, packs: list[str]) -> Iterator[Checkup]:
    id = f"doctor-{secrets.token_hex(4)}"
    owner = app.workspaces.create(id, packs, name="Scratch, for doctor")
    try:
        yield Checkup(app, owner, app.tokens.issue(owner, name="doctor")[1])
    finally:
        delete_workspace(app.workspaces, id)


def api(stack: Stack) -> str:
    url = stack.app.config.url
    version = json.loads(fetch(stack.app, "/api/health"))["version"]
    if version != VERSION:
        cure = "Deploy this version, or install that one."
        raise Concern(f"The stack is version {version}, and this command line is {VERSION}. {cure}")
    return f"Version {version} answers at {url}."


def table(stack: Stack) -> str:
    table = TableSettings(stack.app.aws, stack.app.config.table)
    table.check_ours()
    if not table.stream():
        raise Fault("Its stream is off, so jobs wait for the sweeper.")
    if not table.expires_items():
        raise Concern("Time to live is off, so old idempotency keys pile up.")
    if stack.deployed and not table.is_recoverable():
        raise Concern("Point-in-time recovery is off.")
    return f"{table.name} is set up as the template asks."


def dead_letters(stack: Stack) -> str:
    if count := Account(stack.app.aws).dead_letters():
        raise Concern(f"The dead-letter queue holds {count}. The worker's log says why.")
    return "None."


def leftovers(stack: Stack) -> str:
    if ids := sorted({remains.id for remains in unfinished(stack.app.gate)}):
        cure = "`workspace delete` clears it, with any workspace that now has that id."
        raise Concern(f"An import or deletion of {', '.join(ids)} is unfinished. {cure}")
    return "None."


def concurrency(stack: Stack) -> str:
    try:
        quota = Account(stack.app.aws).concurrency_quota()
    except AwsError as error:
        cure = "Allow lambda:GetAccountSettings."
        raise Concern(f"The account's quota cannot be read ({error.code}). {cure}") from None
    detail = f"The account can run {quota} functions at once."
    if quota < ROOMY_CONCURRENCY:
        cure = 'In Service Quotas, raise Lambda\'s "Concurrent executions", which is free.'
        raise Concern(f"{detail} Each agent that waits for a verdict holds one. {cure}")
    return detail


def model_access(stack: Stack) -> str:
    """A model that is not enabled can answer for 15 minutes, so an answer proves too little."""
    model = stack.app.config.model
    try:
        found = Account(stack.app.aws).model_availability(model)
    except AwsError as error:
        cure = "Check BedrockModel, and allow bedrock:GetFoundationModelAvailability."
        raise Concern(f"Access to {model} cannot be read ({error.code}). {cure}") from None
    agreement = found["agreementAvailability"]["status"]
    if found["regionAvailability"] != "AVAILABLE":
        raise Concern(f"{model} is not offered in this region. If calls fail, change BedrockModel.")
    if agreement == "PENDING":
        raise Concern(f"The subscription to {model} is pending. Look again in a few minutes.")
    if (agreement, found["authorizationStatus"], found["entitlementAvailability"]) != _ENABLED:
        raise Fault(
            f"{model} is not enabled in this account, so Bedrock refuses it, at the latest 15 "
            "minutes after the first call. Someone with aws-marketplace:Subscribe must open it in "
            "Bedrock's playground, send the use case form if it asks, and send one message. Or "
            "deploy with an empty BedrockModel."
        )
    return f"{model} is enabled in this account."


def connections(app: App) -> Iterator[Finding]:
    """Tried side by side, so that a dead one costs its timeout only once."""

    def tried(state: Context, connection: Connection) -> Finding:
        name = f"connection {state.caller.workspace.id}/{connection.name}"
        shared = not connection.personal  # Each person tests their own.
        if shared and (problem := connection_checks.test(state, connection, reads=False)):
            return Finding(name, "failed", problem)
        if any(entry.state in WAITING for entry in connection.tools):
            return Finding(name, "warning", "Its tools have changed. `connection show` says how.")
        if not shared:
            return Finding(name, "ok", f"It is personal, and has {counted(connection.tools)}.")
        if health.is_unchecked(connection, health.of(state, connection)):
            advice = "`connection test` tries to check it."
            return Finding(
                name, "warning", f"It answers, but its credential is not checked. {advice}"
            )
        return Finding(name, "ok", f"It answers, and has {counted(connection.tools)}.")

    owners = [Principal.owner(each) for each in app.workspaces.addresses() if each.connections]
    with ThreadPoolExecutor(8) as pool:
        trials = [
            pool.submit(tried, app.gate.view(owner), connection)
            for owner in owners
            for connection in app.gate.view(owner).query(Connection.within())
        ]
        yield from (trial.result() for trial in trials)


def console(stack: Stack) -> str:
    if b"<html" not in fetch(stack.app, "/").lower():
        raise Fault("/ is not a web page.")
    return "The page is served."


def authentication(stack: Stack) -> str:
    reply = send(stack.app, "/mcp", b"{}")
    if reply.status < 300:
        raise Fault("A call with no token was let in.")
    if reply.status != 401:
        raise Fault(f"A call with no token got {reply.status}, not 401.")
    if "www-authenticate" not in reply.headers:
        raise Concern("The gateway renames or drops WWW-Authenticate.")
    return "A call with no token gets 401 and WWW-Authenticate."


def mcp(checkup: Checkup) -> str:
    return f"A new token sees {len(checkup.rpc('tools/list')['tools'])} tools."


def audit(checkup: Checkup) -> str:
    log = verify(checkup.app.gate.view(checkup.owner))
    if not log.ok:
        raise Fault(log.message)
    return log.message
