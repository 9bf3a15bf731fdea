"""A runner's token, which serves one connection and opens nothing else."""

import hmac
import re
import secrets
from dataclasses import replace

from greenroom.access.accounts import Account
from greenroom.access.token_records import RunnerKey, hash_of
from greenroom.base.aws.table import Table
from greenroom.base.errors import Refusal
from greenroom.connections import accounts
from greenroom.connections.names import NAME
from greenroom.connections.records import Connection
from greenroom.connections.revisions import current
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.workspace import Workspace

_BEARER = re.compile(
    rf"\s*(?i:bearer)\s+(?P<text>grr_(?P<scope>[0-9a-f]{{16}})_"
    rf"(?P<name>{NAME}(_[0-9a-f]{{16}})?)_[0-9a-f]{{64}})\s*"
)


def new_key(admin: Principal, name: str) -> tuple[RunnerKey, str]:
    """The token says where its own hash is, so checking it takes one read."""
    text = f"grr_{admin.workspace.scope}_{name.replace('~', '_')}_{secrets.token_hex(32)}"
    return RunnerKey(name=name, hash=hash_of(text), shown_to=admin.name), text


def authenticate(gate: Gate, authorization: str | None) -> tuple[Context, Connection]:
    """The workspace as Greenroom itself sees it, and the one connection that the token is for."""
    if match := _BEARER.fullmatch(authorization or ""):
        name = match["name"].replace("_", "~")
        keys = [RunnerKey.key(name=name).key, Workspace.key().key]
        keys += [Account.key(name=name).key] if "~" in name else []
        found = Table(gate.aws, match["scope"]).get_many(keys)
        stored = RunnerKey.from_item(found[keys[0]]).hash if len(found) == len(keys) else ""
        if hmac.compare_digest(stored, hash_of(match["text"])):
            workspace = Workspace.from_item(found[keys[1]])
            itself = Principal.timer(workspace.address(match["scope"]))
            state = gate.view(replace(itself, via="runner"))
            state.seen |= found
            if connection := _served(state, name):
                return state, connection
    message = (
        "This needs the token that `connection add --runner` or `connection credential` printed, "
        "or that My connections showed."
    )
    raise Refusal("unauthenticated", message)


def _served(state: Context, name: str) -> Connection | None:
    """A person's runner serves their own copy of a personal connection, and no one else's."""
    connection = current(state, name.partition("~")[0])
    if not (connection and "~" in name):
        return connection
    account = state.get(Account.key(name=name))
    is_live = account and accounts.belongs(account, connection)
    return accounts.through(connection, account) if account and is_live else None
