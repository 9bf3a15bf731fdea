"""Adding and removing connections, and replacing their credentials."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from typing import Annotated

from pydantic import Field

from greenroom.access.token_plans import check_present
from greenroom.access.token_records import RunnerKey
from greenroom.access.tokens import Tokens
from greenroom.base.errors import Refusal
from greenroom.connections import accounts, health
from greenroom.connections.admin import checks, refresh
from greenroom.connections.admin.logins import Login, Logins
from greenroom.connections.admin.personal import Personal, new_account
from greenroom.connections.admin.pins import withheld
from greenroom.connections.jobs import ForgetAccounts
from greenroom.connections.names import check_name
from greenroom.connections.profiles import choice
from greenroom.connections.records import Connection, LoginKind
from greenroom.connections.revisions import change, load, retarget, revised
from greenroom.connections.runner.keys import new_key
from greenroom.gate.authorize import authorize
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.jobs import Resume, StoredJob
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.values.arguments import Input, Verbatim
from greenroom.upstream.address_keys import bare, keys_in
from greenroom.upstream.messages import (
    NOT_STORED,
    Definition,
    Discover,
    Reply,
    Scheme,
    Target,
    Upstream,
)

MOST_CONNECTIONS = 25
Url = Annotated[str, Field(min_length=1, max_length=2000)]


class NewConnection(Input):
    name: str
    mcp: Url | None = None
    # An OpenAPI description's URL, or else the file itself as `packed` gives it.
    openapi: Url | None = None
    description: str | None = None
    base_url: Url | None = None
    runner: bool = False
    only: list[Annotated[str, Field(min_length=1, max_length=200)]] = Field([], max_length=200)
    # For a personal connection, this is the adder's own, and the others bring the same kind.
    login: Login | None = None
    personal: bool = False
    # The kind of credential that people bring to a personal connection, if there is no `login`.
    asks_for: LoginKind | None = None
    # Whether to stop with `CredentialNeeded` if the description asks for one, and none is given.
    ask: bool = False
    # `auto`, `none`, the name of a shipped profile, or YAML.
    profile: Verbatim = choice.AUTO
    # Some APIs answer 401 at their base URL, whatever the credential.
    force: bool = False

    def target(self) -> Target | None:
        is_api = bool(self.openapi or self.description)
        if [bool(self.mcp), is_api, self.runner].count(True) != 1:
            raise Refusal("invalid_input", "Choose one of --mcp, --openapi and --runner.")
        if self.base_url and not is_api:
            raise Refusal("invalid_input", "--base-url goes with --openapi.")
        if self.asks_for and not self.personal:
            raise Refusal("invalid_input", "asks_for goes with a personal connection.")
        if self.personal and keys_in(self.mcp or self.base_url or ""):
            why = "A key in the address would be everyone's. Have each person's sent with --query."
            raise Refusal("invalid_input", why)
        if self.runner and (self.login or self.asks_for):
            raise Refusal("invalid_input", "A runner's credentials stay with it. Give them there.")
        if is_api:
            return Target(kind="openapi", url=self.base_url or "", description_url=self.openapi)
        return Target(kind="mcp", url=self.mcp) if self.mcp else None


class CredentialNeeded(Refusal):
    def __init__(self, choices: Sequence[Sequence[Scheme]]) -> None:
        shown = [[it.model_dump() | {"label": it.label} for it in each] for each in choices]
        message = "Its description asks for a credential."
        super().__init__("invalid_input", message, details={"security": shown})
        self.choices = choices


class NewCredential(Input):
    login: Login | None = None
    # The connection's own address, or its description's, with another query or user part.
    address: Url | None = Field(None, repr=False)
    # Whose it is, for a personal connection. By default it is the caller's own.
    person: str | None = Field(None, max_length=254)
    force: bool = False


@dataclass(frozen=True)
class Setup:
    gate: Gate
    tokens: Tokens
    upstream: Upstream
    # Opens a sign-in page. Only the command line has one, and the console signs in beforehand.
    browse: Callable[[str], object] | None = None
    # Whether even the first tools of a connection that it adds wait to be accepted.
    withhold: bool = False

    @property
    def logins(self) -> Logins:
        return Logins(self.upstream, self.browse)

    def add(
        self,
        principal: Principal,
        wanted: NewConnection,
        file: str | None = None,
        *,
        imported: str | None = None,
    ) -> tuple[Connection, str | None]:
        """Also returns a runner's token. `file` is where the description was read from."""
        authorize(principal, "workspace.manage")
        state, target = self.gate.view(principal), wanted.target()
        check_room(state, wanted.name)
        connection = blank_connection(state, wanted, file, imported)
        if target and wanted.personal:
            return self._add_personal(state, connection, target, wanted), None
        if wanted.personal:
            return self._create(principal, connection, None, []), None
        if not target:
            key, token = new_key(principal, wanted.name)
            return self._create(principal, connection, None, [key]), token
        with self.logins.trying(state, wanted.name, target, wanted.login) as target:
            asked = Discover(target=target, only=tuple(wanted.only), description=wanted.description)
            ask = wanted.ask and not target.has_credential
            timeout = checks.seconds_to_list(state, connection)
            found = self.upstream.send(asked.model_copy(update={"ask": ask, "timeout": timeout}))
            _check(found)
            if found.security:
                raise CredentialNeeded(found.security)
            connection.server = found.server
            connection.target = target = target.model_copy(update={"url": found.url or target.url})
            definitions = refresh.stored(state, connection, found.tools)
            # Reading a description proves nothing about its API, nor a list about a credential.
            is_api, trial = target.kind == "openapi", checks.Trial(found)
            if is_api or target.has_credential:
                trial = checks.probe(state, connection, check=True)
            if is_api and trial.reply.problem and not wanted.force:
                raise Refusal(
                    "invalid_input",
                    f"The API's base URL failed a test. {trial.reply.problem} "
                    "If the address and the credential are right, use --force (Add it anyway).",
                )
            with self.logins.stowing(state, wanted.name, target) as connection.target:
                added = self._create(principal, connection, definitions, [])
        checks.note(state, added, trial)
        return added, None

    def _add_personal(
        self, state: Context, connection: Connection, target: Target, wanted: NewConnection
    ) -> Connection:
        if wanted.asks_for:
            Login.blank(wanted.asks_for).check(target)
        own = new_account(state, connection, state.caller.name)
        with self.logins.trying(state, own.name, target, wanted.login) as target:
            asked = Discover(target=target, only=tuple(wanted.only), description=wanted.description)
            timeout = checks.seconds_to_list(state, connection)
            ask = wanted.ask and not wanted.login
            found = self.upstream.send(asked.model_copy(update={"ask": ask, "timeout": timeout}))
            if found.security:
                raise CredentialNeeded(found.security)
            # A server may list its tools only to someone. Then the first person's are pinned.
            waits = target.kind == "mcp" and not wanted.login and health.is_refusal(found)
            if not waits:
                _check(found)
            connection.server = found.server
            definitions = None if waits else refresh.stored(state, connection, found.tools)
            # With a name under which nothing is stored, a call that is nobody's is never sent.
            shared = {"url": found.url or target.url, "credential": NOT_STORED}
            connection.target, trial = target.model_copy(update=shared), None
            if wanted.login:
                own.credential, own.login = target.credential, wanted.login.kind().model_dump()
                trial = checks.probe(state, accounts.through(connection, own), check=True)
                if trial.reply.problem and not wanted.force:
                    advice = "If the credential is right, use --force (Add it anyway)."
                    raise Refusal("invalid_input", f"{trial.reply.problem} {advice}")
            with self.logins.stowing(state, wanted.name, connection.target) as connection.target:
                added = self._create(state.caller, connection, definitions, [own] * bool(trial))
        if trial:
            checks.note(state, accounts.through(added, own), trial)
        return added

    def replace_credential(
        self, principal: Principal, name: str, wanted: NewCredential
    ) -> tuple[Connection, str | None]:
        """The old credential stays until the new one is checked. A runner gets a new token."""
        authorize(principal, "workspace.manage")
        state = self.gate.view(principal)
        old, login = load(state, name), wanted.login
        if old.personal or wanted.person:
            if wanted.address:
                raise Refusal("invalid_input", "A personal connection's address has no key in it.")
            personal = Personal(self.gate, self.upstream, self.browse)
            who = wanted.person
            token = personal.connect(principal, name, login, person=who, force=wanted.force)
            return load(self.gate.view(principal), name), token
        if not old.target:
            if login or wanted.address:
                raise Refusal("invalid_input", "A runner's credentials stay with it.")
            return self._replace_runner_token(principal, name)
        if not (login or wanted.address):
            raise Refusal("invalid_input", "Say which credential, such as --header or --oauth.")
        target = _readdressed(old.target, wanted.address) if wanted.address else old.target
        with self.logins.trying(state, name, target, login) as target:
            new = old.model_copy(
                update={"target": target, "login": login.kind() if login else old.login}
            )
            if target.description_url == old.target.description_url:
                trial = checks.with_reads(state, new, checks.probe(state, new, check=True))
                acceptable = trial.checked
            else:
                # The description's key is checked by reading it, which says nothing of the API's.
                trial = checks.Trial(self._describe(state, new))
                acceptable = not trial.reply.problem
            if not (acceptable or wanted.force):
                _keep_if_working(state, old, trial.reply)
            with self.logins.stowing(state, name, target) as new.target:
                summary = f"Replaced the credential of {name}."
                changed = retarget(self.gate, principal, old, new, summary)
        self.logins.forget(state, old.target, changed.target)
        checks.note(state, changed, trial)
        return changed, None

    def _describe(self, state: Context, api: Connection) -> Reply:
        only, timeout = tuple(api.only), checks.seconds_to_list(state, api)
        return self.upstream.send(
            Discover(target=api.target, only=only, must_match=False, timeout=timeout)
        )

    def _replace_runner_token(self, principal: Principal, name: str) -> tuple[Connection, str]:
        key, token = new_key(principal, name)
        plan = partial(plan_runner_key, key=key)
        return change(self.gate, principal, name, "connection.credential", plan), token

    def remove(self, principal: Principal, name: str) -> None:
        plan = partial(plan_removal, name=name)
        removed: Connection = self.gate.commit(principal, "connection.remove", plan)
        self.logins.forget(self.gate.view(principal), removed.target)

    def _create(
        self,
        principal: Principal,
        blank: Connection,
        found: dict[str, Definition] | None,
        keys: Sequence[Record],
    ) -> Connection:
        plan = partial(plan_addition, blank=blank, found=found, keys=keys, withhold=self.withhold)
        added: Connection = self.gate.commit(principal, "connection.add", plan)
        address = self.gate.view(principal).workspace.address(principal.workspace.scope)
        self.tokens.readdress(Principal.owner(address))
        return added


def blank_connection(
    state: Context, wanted: NewConnection, file: str | None, imported: str | None = None
) -> Connection:
    """With no target and no tools yet."""
    target = wanted.target()
    return Connection(
        name=wanted.name,
        id=secrets.token_hex(8),
        revision="",
        kind=target.kind if target else "runner",
        only=wanted.only,
        file=file,
        imported=imported,
        wanted_profile=choice.checked(wanted.profile),
        login=wanted.login.kind() if wanted.login else wanted.asks_for,
        personal=wanted.personal,
        added_at=state.now,
    )


def plan_addition(
    state: Context,
    blank: Connection,
    found: dict[str, Definition] | None,
    keys: Sequence[Record],
    withhold: bool = False,
) -> Plan:
    check_present(state)
    check_room(state, blank.name)
    connection = blank.model_copy()
    if found is not None:
        refresh.pin(state, connection, found)
        choice.check_used(connection)
    if withhold:
        connection.tools, connection.listed = [*map(withheld, connection.tools)], True
    _, workspace = saved = revised(state, connection)
    address = workspace.address(state.caller.workspace.scope)
    return Plan(
        result=connection,
        summary=f"Added the {blank.kind} connection {blank.name}.",
        save=[*saved, address, *keys],
        jobs=[refresh.tomorrow(state, connection)],
    )


def plan_removal(state: Context, name: str) -> Plan:
    connection = load(state, name)
    # The name stays, so that History still lists its proposals.
    names = state.workspace.connections | {name: ""}
    daily = StoredJob.key(id=refresh.tomorrow(state, connection).job_id)
    checked = health.Health.key(connection=connection.id)
    everyones = ForgetAccounts(name=name, connection_id=connection.id)
    return Plan(
        result=connection,
        summary=f"Removed the connection {name}.",
        save=[state.workspace.model_copy(update={"connections": names})],
        delete=[connection.ref, RunnerKey.key(name=name), checked, daily],
        # Wakes the writes that wait for its runner, so that they end.
        jobs=[Resume(), *[everyones] * connection.personal],
    )


def plan_runner_key(state: Context, _: Connection, key: RunnerKey) -> Plan:
    check_present(state)
    return Plan(summary=f"Replaced the runner token of {key.name}.", save=[key])


def check_room(state: Context, name: str) -> None:
    check_name(name, state.catalogue.agent_types(state.catalogue.names))
    if state.workspace.connections.get(name):
        raise Refusal("conflict", f"There is already a connection {name}.")
    if sum(map(bool, state.workspace.connections.values())) >= MOST_CONNECTIONS:
        raise Refusal("conflict", f"A workspace has up to {MOST_CONNECTIONS} connections.")


def _readdressed(target: Target, address: str) -> Target:
    """Only the key can change, so that no credential can be pointed at another place."""
    if bare(address).rstrip("/") == bare(target.url).rstrip("/"):
        return target.model_copy(update={"url": address, "url_key": None, "keyed": False})
    if bare(address) == bare(target.description_url or ""):
        return target.model_copy(update={"description_url": address, "description_key": None})
    message = f"The address must be {bare(target.url)}, with the new key as its query or user part."
    raise Refusal("invalid_input", message)


def _keep_if_working(state: Context, old: Connection, tried: Reply) -> None:
    """Refuse an unchecked credential, unless it may work and the old one is missing or refused."""
    known = health.of(state, old)
    assert old.target
    is_missing = NOT_STORED in (old.target.credential, old.target.url_key)
    has_none = not old.target.has_credential
    is_refused = tried.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) and tried.problem
    if (is_missing or has_none or known.refused) and not is_refused:
        return
    why = tried.problem or "No request that needs it could be made without an agent's arguments."
    raise Refusal(
        "invalid_input",
        f"The new credential is not checked, so the old one stays. {why} "
        "To replace it anyway, use --force (Replace it anyway).",
    )


def _check(reply: Reply) -> None:
    if reply.problem:
        raise Refusal("invalid_input", reply.problem)
