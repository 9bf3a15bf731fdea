"""Adding and removing connections, and replacing their credentials."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from greenroom.access.tokens import RunnerKey, Tokens, check_present
from greenroom.connections import health, refreshing
from greenroom.connections.logins import Login, Logins
from greenroom.connections.naming import check_name
from greenroom.connections.records import Connection
from greenroom.connections.runner_keys import new_key
from greenroom.connections.saving import change, load, revised
from greenroom.errors import Refusal
from greenroom.gate.authorize import authorize
from greenroom.gate.gate import Gate
from greenroom.gate.proposals.jobs import Resume, StoredJob
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.state import State
from greenroom.gate.tools.plans import Plan
from greenroom.gate.values.arguments import Input
from greenroom.upstream.messages import Definition, Discover, Probe, Reply, Target, Upstream

MOST_CONNECTIONS = 25
PROBE_SECONDS = 8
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
    login: Login | None = None
    # Some APIs answer 401 at their base URL, whatever the credential.
    force: bool = False

    def target(self) -> Target | None:
        is_api = bool(self.openapi or self.description)
        if [bool(self.mcp), is_api, self.runner].count(True) != 1:
            raise Refusal("invalid_input", "Choose one of --mcp, --openapi and --runner.")
        if self.base_url and not is_api:
            raise Refusal("invalid_input", "--base-url goes with --openapi.")
        if self.runner and self.login:
            raise Refusal("invalid_input", "A runner's credentials stay with it. Give them there.")
        if is_api:
            return Target(kind="openapi", url=self.base_url or "", description_url=self.openapi)
        return Target(kind="mcp", url=self.mcp) if self.mcp else None


@dataclass(frozen=True)
class Setup:
    gate: Gate
    tokens: Tokens
    upstream: Upstream
    # Opens a sign-in page. Only the command line has one, and the console signs in beforehand.
    browse: Callable[[str], object] | None = None

    @property
    def logins(self) -> Logins:
        return Logins(self.upstream, self.browse)

    def add(
        self, principal: Principal, wanted: NewConnection, file: str | None = None
    ) -> tuple[Connection, str | None]:
        """Also returns a runner's token. `file` is where the description was read from."""
        authorize(principal, "workspace.manage")
        state, target = self.gate.view(principal), wanted.target()
        check_room(state, wanted.name)
        connection = Connection(
            name=wanted.name,
            id=secrets.token_hex(8),
            revision="",
            kind=target.kind if target else "runner",
            only=wanted.only,
            file=file,
            login=wanted.login and wanted.login.kind(),
            added_at=state.now,
        )
        if not target:
            key, token = new_key(principal, wanted.name)
            return self._create(principal, connection, None, [key]), token
        with self.logins.trying(state, wanted.name, target, wanted.login) as target:
            asked = Discover(target=target, only=tuple(wanted.only), description=wanted.description)
            found = self.upstream.send(
                asked.model_copy(update={"timeout": health.seconds_left(state)})
            )
            _check(found)
            connection.target = target.model_copy(update={"url": found.url or target.url})
            definitions = refreshing.stored(state, connection, found.tools)
            if target.kind == "openapi":
                found = self._probe(state, connection.target, force=wanted.force)
            added = self._create(principal, connection, definitions, [])
        health.note(state, added, found)
        return added, None

    def _probe(self, state: State, api: Target, *, force: bool) -> Reply:
        """Reading a description proves nothing about the API that it describes."""
        timeout = min(PROBE_SECONDS, health.seconds_left(state))
        reply = self.upstream.send(Probe(target=api, timeout=timeout))
        if reply.problem and not force:
            raise Refusal(
                "invalid_input",
                f"The API's base URL failed a test. {reply.problem} "
                "If the address and the credential are right, use --force (Add it anyway).",
            )
        return reply

    def replace_credential(
        self, principal: Principal, name: str, login: Login | None
    ) -> tuple[Connection, str | None]:
        """The old credential stays until the new one has worked. A runner gets a new token."""
        authorize(principal, "workspace.manage")
        state = self.gate.view(principal)
        old = load(state, name)
        if not old.target:
            if login:
                raise Refusal("invalid_input", "A runner's credentials stay with it.")
            return self._replace_runner_token(principal, name)
        if not login:
            raise Refusal("invalid_input", "Say which credential: --header NAME or --oauth.")
        with self.logins.trying(state, name, old.target, login) as target:
            tried = self.upstream.send(Probe(target=target))
            # An outage must not keep a leaked key in use, and some APIs answer 401 at their root.
            if tried.cause == "credential" and target.kind == "mcp":
                _check(tried)

            def edit(_: State, connection: Connection) -> Plan:
                if connection.target != old.target:
                    raise Refusal("conflict", f"{name} was changed meanwhile. Try again.")
                connection.target, connection.login = target, login.kind()
                return Plan(summary=f"Replaced the credential of {name}.")

            changed = change(self.gate, principal, name, "connection.credential", edit)
        health.note(state, changed, tried)
        self.logins.forget(state, old.target)
        return changed, None

    def _replace_runner_token(self, principal: Principal, name: str) -> tuple[Connection, str]:
        key, token = new_key(principal, name)

        def edit(state: State, _: Connection) -> Plan:
            check_present(state)
            return Plan(summary=f"Replaced the runner token of {name}.", save=[key])

        return change(self.gate, principal, name, "connection.credential", edit), token

    def remove(self, principal: Principal, name: str) -> None:
        def plan(state: State) -> Plan:
            connection = load(state, name)
            # The name stays, so that History still lists its proposals.
            names = state.workspace.connections | {name: ""}
            daily = StoredJob.key(id=refreshing.tomorrow(state, connection).job_id)
            checked = health.Health.key(connection=connection.id)
            return Plan(
                result=connection,
                summary=f"Removed the connection {name}.",
                save=[state.workspace.model_copy(update={"connections": names})],
                delete=[connection.ref, RunnerKey.key(name=name), checked, daily],
                # Wakes the writes that wait for its runner, so that they end.
                jobs=[Resume()],
            )

        removed: Connection = self.gate.commit(principal, "connection.remove", plan)
        self.logins.forget(self.gate.view(principal), removed.target)

    def _create(
        self,
        principal: Principal,
        blank: Connection,
        found: dict[str, Definition] | None,
        keys: list[RunnerKey],
    ) -> Connection:
        def plan(state: State) -> Plan:
            check_present(state)
            check_room(state, blank.name)
            connection = blank.model_copy()
            if found is not None:
                refreshing.pin(state, connection, found)
            _, workspace = saved = revised(state, connection)
            address = workspace.address(principal.workspace.scope)
            return Plan(
                result=connection,
                summary=f"Added the {blank.kind} connection {blank.name}.",
                save=[*saved, address, *keys],
                jobs=[refreshing.tomorrow(state, connection)],
            )

        added: Connection = self.gate.commit(principal, "connection.add", plan)
        address = self.gate.view(principal).workspace.address(principal.workspace.scope)
        self.tokens.readdress(Principal.owner(address))
        return added


def check_room(state: State, name: str) -> None:
    check_name(name, state.catalogue.agent_types(state.catalogue.names))
    if state.workspace.connections.get(name):
        raise Refusal("conflict", f"There is already a connection {name}.")
    if sum(map(bool, state.workspace.connections.values())) >= MOST_CONNECTIONS:
        raise Refusal("conflict", f"A workspace has up to {MOST_CONNECTIONS} connections.")


def _check(reply: Reply) -> None:
    if reply.problem:
        raise Refusal("invalid_input", reply.problem)
