"""A person's own credential or runner for a personal connection, as it is stored."""

from datetime import datetime
from typing import Any

from greenroom.access.token_records import RunnerKey
from greenroom.gate.model.plans import Job, Plan
from greenroom.gate.storage.records import Record


class Account(Record):
    partition = "connection-accounts"
    sort = "{name}"
    sparse = True
    _logged_as = (("connection", "connection"), ("sponsor", "person"))

    # The connection's name, `~`, and a digest of the person's address.
    name: str
    # The connection's id, `~`, and a digest of the person's address and seat. An approval is bound
    # to it. So it outlasts a renewed credential, but not the removal of the person.
    id: str
    # An address, or `owner`.
    person: str
    # The credential's name in the vault, and all of it that is no secret. A runner has neither.
    credential: str | None = None
    login: dict[str, Any] | None = None
    set_by: str
    set_at: datetime

    @property
    def connection(self) -> str:
        return self.name.partition("~")[0]


class ForgetAccount(Job):
    """Deletes a credential from the vault, once no account names it."""

    kind = "connection.forget-account"

    credential: str


def plan_ending(account: Account) -> Plan:
    from greenroom.gate.model.jobs import Resume  # A connected read needs no proposals or jobs.

    what = "credential" if account.credential else "runner"
    return Plan(
        summary=f"Removed the {what} of {account.person} for {account.connection}.",
        delete=[account.ref, *([] if account.credential else [RunnerKey.key(name=account.name)])],
        # `Resume` wakes the writes that wait for the runner, so that they end.
        jobs=[ForgetAccount(credential=account.credential) if account.credential else Resume()],
    )
