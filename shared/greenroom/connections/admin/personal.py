"""Giving a personal connection a person's own credential or runner, and taking it away."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus

from greenroom.access.accounts import Account, ForgetAccount, plan_ending
from greenroom.access.token_plans import check_present
from greenroom.access.token_records import RunnerKey
from greenroom.base.errors import Refusal
from greenroom.connections import accounts, health
from greenroom.connections.admin import checks, refresh
from greenroom.connections.admin.logins import Login, Logins
from greenroom.connections.jobs import ForgetAccounts
from greenroom.connections.names import account_name
from greenroom.connections.records import Connection, LoginKind
from greenroom.connections.revisions import load
from greenroom.connections.runner.keys import new_key
from greenroom.gate.authorize import Action, allows, authorize
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.plans import Effects, Plan
from greenroom.gate.storage.people import find_person
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.canonical import digest
from greenroom.upstream.messages import Upstream
from greenroom.upstream.remote import RemoteUpstream

_FORGOTTEN_AT_ONCE = 20


@dataclass(frozen=True)
class Personal:
    """`person` is the principal themself, unless an admin names someone else."""

    gate: Gate
    upstream: Upstream
    browse: Callable[[str], object] | None = None

    def connect(
        self,
        principal: Principal,
        name: str,
        login: Login | None,
        *,
        person: str | None = None,
        force: bool = False,
    ) -> str | None:
        """Add or replace a credential. For a runner, it returns a new token."""
        person, needs = _whose(principal, person)
        state = self.gate.view(principal)
        connection = load_personal(state, name)
        account = new_account(state, connection, person)
        commit = partial(self.gate.commit, principal, "connection.credential", needs=needs)
        if not connection.target:
            if login:
                raise Refusal("invalid_input", "A runner's credentials stay with it.")
            key, token = new_key(principal, account.name)
            commit(partial(plan_account, account=account, key=key))
            return token
        if not login:
            raise Refusal("invalid_input", "Say which credential, such as --header or --oauth.")
        check_kind(principal, connection, login)
        logins = Logins(self.upstream, self.browse)
        with logins.trying(state, account.name, connection.target, login) as target:
            account.credential, account.login = target.credential, login.kind().model_dump()
            own = accounts.through(connection, account)
            trial = checks.with_reads(state, own, checks.probe(state, own, check=True))
            if not (trial.checked or force):
                _check_may_stand(state, connection, person, trial)
            commit(partial(plan_account, account=account))
        checks.note(state, own, trial)
        if not connection.tools:
            # The server would not list its tools to nobody. If this fails too, `refresh` says why.
            with suppress(Refusal):
                refresh.refresh(self.gate, Principal.timer(principal.workspace), name, None, person)
        return None

    def disconnect(self, principal: Principal, name: str, person: str | None = None) -> None:
        person, needs = _whose(principal, person)

        def plan(state: Context) -> Plan:
            account = accounts.find(state, load_personal(state, name), person)
            return plan_ending(account) if account else Plan()

        self.gate.commit(principal, "connection.credential", plan, needs=needs)

    def test(self, principal: Principal, name: str) -> str | None:
        """What is wrong with the principal's own, if anything is."""
        person, state = _whose(principal, None)[0], self.gate.view(principal)
        own = accounts.as_person(state, load_personal(state, name), person)
        return checks.test(state, own, reads=True)

    def start_sign_in(
        self, principal: Principal, name: str, redirect_uri: str, client_secret: str | None = None
    ) -> dict[str, str]:
        person, needs = _whose(principal, None)
        connection = load_personal(state := self.gate.view(principal), name)
        if not (connection.target and LoginKind(browser=True) in map(_shape, kinds(connection))):
            raise Refusal("invalid_input", f"{name} has no sign-in through the browser.")
        kind = connection.login or LoginKind()
        app = Login(client_id=kind.client_id, client_secret=client_secret, scopes=kind.scopes)
        holder = account_name(name, person)
        return Logins(self.upstream).start(
            state, holder, connection.target, redirect_uri, app, needs=needs
        )


def load_personal(state: Context, name: str) -> Connection:
    return accounts.check_personal(load(state, name))


def kinds(connection: Connection) -> list[LoginKind]:
    """The kinds of credential that a person may bring."""
    if connection.login or not connection.target:
        return [connection.login] if connection.login else []
    browser = [LoginKind(browser=True)] * (connection.kind == "mcp")
    return [*browser, LoginKind(headers=["Authorization"])]


def check_kind(principal: Principal, connection: Connection, login: Login) -> None:
    """A header of one's own choosing, such as X-Forwarded-User, could claim to be someone else."""
    if allows(principal, "workspace.manage"):
        return
    if _shape(login.kind()) not in map(_shape, kinds(connection)) or (
        login.token_url and login.token_url != kinds(connection)[0].token_url
    ):
        message = f"{connection.name} does not take that kind of credential. Ask an admin."
        raise Refusal("forbidden", message)


def new_account(state: Context, connection: Connection, person: str) -> Account:
    found, seat = find_person(state, person)
    if found is None:
        raise Refusal("not_found", f"{person} is not in this workspace. Add them first.")
    if not allows(found, "connections.own"):
        raise Refusal("conflict", f"{person} is a {found.access}, so has no connections.")
    return Account(
        name=account_name(connection.name, person),
        id=f"{connection.id}~{digest([person, seat])[:16]}",
        person=person,
        set_by=state.caller.name,
        set_at=state.now,
    )


def plan_account(state: Context, account: Account, key: RunnerKey | None = None) -> Plan:
    check_present(state)
    connection = load_personal(state, account.connection)
    if new_account(state, connection, account.person).id != account.id:
        raise Refusal("conflict", "The connection or the person was replaced meanwhile. Try again.")
    old = state.get(account.ref)
    unused = old.credential if old and old.credential != account.credential else None
    verb = "Replaced" if old and old.id == account.id else "Added"
    what = "runner token" if key else "credential"
    return Plan(
        summary=f"{verb} the {what} of {account.person} for {connection.name}.",
        save=[account, *filter(None, [key])],
        jobs=[ForgetAccount(credential=unused)] if unused else [],
    )


def forget_one(work: JobRun, job: ForgetAccount) -> None:
    state = work.state()
    Logins(RemoteUpstream(state.aws)).forget_named(state, job.credential)


def forget_all(work: JobRun, job: ForgetAccounts) -> None:
    """A commit holds too few items for a large team, so this goes on in batches."""

    def effects(state: Context) -> Effects:
        found = state.query(Account.within(name=f"{job.name}~"))
        left = [each for each in found if each.id.partition("~")[0] == job.connection_id]
        batch = left[:_FORGOTTEN_AT_ONCE]
        endings = [plan_ending(each) for each in batch]
        return Effects(
            delete=[ref for each in endings for ref in each.delete]
            + [health.Health.key(connection=each.id) for each in batch],
            jobs=[it for each in endings for it in each.jobs if isinstance(it, ForgetAccount)]
            + [job.model_copy(update={"due": None})] * (len(left) > len(batch)),
        )

    work.finish(effects)


def _whose(principal: Principal, person: str | None) -> tuple[str, Action]:
    """The person's name, and what the principal needs in order to act for them."""
    name = principal.name if person is None else accounts.spelling(person)
    needs: Action = "connections.own" if name == principal.name else "workspace.manage"
    authorize(principal, needs)
    return name, needs


def _shape(kind: LoginKind) -> LoginKind:
    """Without what differs from one person to the next."""
    if kind.uses_browser:
        return LoginKind(browser=True)
    headers, client = sorted(map(str.lower, kind.headers)), kind.client_id and "any"
    return LoginKind(headers=headers, query=sorted(kind.query), basic=kind.basic, client_id=client)


def _check_may_stand(
    state: Context, connection: Connection, person: str, trial: checks.Trial
) -> None:
    """An unchecked credential is taken only if it may work, and replaces none that does."""
    reply, old = trial.reply, accounts.find(state, connection, person)
    if reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) and reply.problem:
        why = f"{connection.name} refused that credential, so nothing was changed. {reply.problem}"
    elif old and health.of(state, accounts.through(connection, old)).checked:
        why = f"The new credential is not checked, so the old one stays. {reply.problem or ''}"
    else:
        return
    raise Refusal("invalid_input", f"{why.strip()} To keep it, use --force (Save it anyway).")
