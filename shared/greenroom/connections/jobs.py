"""The jobs that connections store. `job_handlers` says what runs each."""

from typing import Any

from pydantic import Field

from greenroom.connections.names import account_name
from greenroom.gate.model.plans import Job


class Send(Job):
    kind = "connection.send"
    external = True
    marks_start = False
    awaited = True

    # The connection, tool and definition that were approved. If any changes, nothing is sent.
    connection_id: str
    tool: str
    pinned: str
    # Set only for a person's own call. An agent's arguments are read from its proposal.
    arguments: dict[str, Any]
    # The digest of what its preview found, if that was read.
    basis: str | None
    # Whether it is a step of a change set. Its proposal says which.
    is_step: bool = False
    # As whom a personal connection's write is made, and the token that they must still sponsor.
    person: str | None = Field(default=None, exclude_if=lambda person: person is None)
    token_id: str | None = Field(default=None, exclude_if=lambda token_id: token_id is None)

    @property
    def connection(self) -> str:
        return self.tool.partition("_")[0]

    @property
    def line(self) -> str:
        return account_name(self.connection, self.person)


class CheckSteps(Job):
    """Reads again what a change set's steps act on, so that a stale set sends nothing."""

    kind = "connection.check-steps"
    external = True
    marks_start = False
    awaited = True


class Refresh(Job):
    kind = "connection.refresh"

    name: str


class ForgetSignIn(Job):
    """Deletes what a sign-in from the console stored, unless the connection has taken it."""

    kind = "connection.forget-sign-in"

    name: str
    attempt: str


class ForgetAccounts(Job):
    """Deletes everyone's credential or runner token for a connection that has been removed."""

    kind = "connection.forget-accounts"

    name: str
    connection_id: str


class TellOwner(Job):
    kind = "connection.tell"
    external = True
    marks_start = False

    name: str
