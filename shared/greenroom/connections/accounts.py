"""Whose credential or runner a personal connection's call uses.

A personal connection has neither of its own. Each call uses a copy of it that has one person's,
and that person's own id. Whatever is kept by a connection's id is thus kept by person: its health,
its runner's reads, the readings of a request, and what an approval is bound to.
"""

from urllib.parse import quote

from greenroom.access.accounts import Account
from greenroom.access.token_records import Token
from greenroom.base.errors import Refusal
from greenroom.connections.names import account_name
from greenroom.connections.records import Connection, LoginKind
from greenroom.gate.context import Context
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record, Ref


class NoAccount(Refusal):
    def __init__(self, state: Context, connection: str, why: str) -> None:
        details = {"connection": connection, "url": link(state)}
        super().__init__("credential_needed", f"{why} {link(state)}", details=details)


def find(state: Context, connection: Connection, person: str) -> Account | None:
    account = state.get(Account.key(name=account_name(connection.name, person)))
    return account if account and belongs(account, connection) else None


def person_behind(caller: Principal) -> str | None:
    return caller.sponsor if caller.token_id else caller.actor


def needed_by(caller: Principal, connection: Connection) -> list[Ref[Record]]:
    """What `as_person` will read for this caller, to load with the call's first batch."""
    person = person_behind(caller) if connection.personal else None
    return [Account.key(name=account_name(connection.name, person))] if person else []


def every(state: Context, connection: Connection) -> list[Account]:
    found = state.query(Account.within(name=f"{connection.name}~"))
    return sorted((it for it in found if belongs(it, connection)), key=lambda it: it.person)


def belongs(account: Account, connection: Connection) -> bool:
    """A removed connection's accounts are deleted by a job, so they can outlast it by a moment."""
    return account.id.partition("~")[0] == connection.shared_id


def through(connection: Connection, account: Account) -> Connection:
    target = connection.target
    return connection.model_copy(
        update={
            "id": account.id,
            "person": account.person,
            "target": target and target.model_copy(update={"credential": account.credential}),
            "login": LoginKind.model_validate(account.login) if account.login else None,
        }
    )


def as_person(
    state: Context, connection: Connection, person: str | None, token_id: str | None = None
) -> Connection:
    """`token_id` is that of an earlier proposal, whose token this person must still sponsor."""
    if not connection.personal:
        return connection
    name = connection.name
    if person is None:
        why = f"{name} acts as whoever sponsors the token, and this token has no sponsor."
        raise NoAccount(state, name, f"{why} An admin has to give it one, who then connects at")
    # The caller's own token came with this request, so it need not be read again.
    if token_id and (token_id, person) != (state.caller.token_id, state.caller.sponsor):
        state.load([Token.key(id=token_id), Account.key(name=account_name(name, person))])
        token = state.get(Token.key(id=token_id))
        if token and token.sponsor != person:
            why = f"{person} no longer sponsors {token.name}, and it was to be made as them."
            raise Refusal("conflict", why)
    if (account := find(state, connection, person)) is None:
        what = "credential" if connection.target else "runner"
        raise NoAccount(state, name, f"{person} has no {what} for {name}. They can add theirs at")
    return through(connection, account)


def as_named(state: Context, connection: Connection, typed: str) -> Connection:
    """For an admin who has typed someone's address."""
    check_personal(connection)
    return as_person(state, connection, spelling(typed))


def check_personal(connection: Connection) -> Connection:
    if not connection.personal:
        why = f"{connection.name} is not personal: everyone shares its credential."
        raise Refusal("invalid_input", why)
    return connection


def spelling(typed: str) -> str:
    from greenroom.gate.storage.people import email_address  # No agent's call needs it.

    return typed if typed == "owner" else email_address(typed)


def link(state: Context) -> str:
    return f"{state.aws.config.url}/#/{quote(state.caller.workspace.id, safe='')}/my-connections"
