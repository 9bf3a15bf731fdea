"""One workspace, with an agent, a reviewer and an owner for a test to play."""

from collections.abc import Mapping
from contextlib import ExitStack
from datetime import datetime
from typing import Any, NamedTuple, Self

from greenroom.app import BUILT_IN
from greenroom.base.aws.parameters import Parameters
from greenroom.base.errors import Refusal
from greenroom.client import Outcome
from greenroom.client.outcome import ENDINGS
from greenroom.gate.audit import log
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.secrets import secret_parameter
from greenroom.gate.values.canonical import plain
from greenroom.testing.stack import mocked_stack

Arguments = Mapping[str, Any] | None


class Preview(NamedTuple):
    """What a reviewer reads."""

    summary: str
    # Each is a label, the value before and the value after.
    changes: list[tuple[str, Any, Any]]
    # The rest of the plan's `preview`.
    data: dict[str, Any]


class Workspace:
    """Use it in a `with` block. `packs` are the modules that hold them, or built-in names.

    Wherever a proposal is named, pass its id or the `Outcome` that holds it.
    """

    def __init__(self, *packs: str, policy: str | dict[str, Any] = "supervised") -> None:
        self._packs, self._policy = packs, policy

    def __enter__(self) -> Self:
        built_in = [module.rpartition(".")[2] for module in BUILT_IN]
        names = [module.rpartition(".")[2] for module in self._packs]
        with ExitStack() as held:
            own = [module for module in self._packs if module not in built_in]
            self._stack = held.enter_context(mocked_stack(own))
            self._app = app = self._stack.app
            self._owner = app.workspaces.create("test", names, self._policy)
            _, token = app.tokens.issue(self._owner, name="agent")
            self._agent = app.tokens.authenticate(f"Bearer {token}")
            self._held = held.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def call(self, tool: str, arguments: Arguments = None, *, key: str | None = None) -> Outcome:
        """Call a tool as an agent. As with the client, a call that is turned down raises."""
        try:
            result = self.reply(tool, arguments, key=key)
        except Refusal as refusal:
            if refusal.code not in ENDINGS or not refusal.proposal_id:
                raise
            return self.outcome(refusal.proposal_id)
        outcome = Outcome.of_result(result)
        return self.outcome(outcome) if outcome.proposal_id else outcome

    def reply(self, tool: str, arguments: Arguments = None, *, key: str | None = None) -> Any:
        """Call a tool as an agent, and return the very JSON that MCP and REST would send."""
        return self._app.gate.call(self._agent, tool, plain(dict(arguments or {})), key)

    def call_as_owner(self, tool: str, arguments: Arguments = None) -> Outcome:
        """The owner's calls need no approval, so they are the short way to set a scene."""
        sent = plain(dict(arguments or {}))
        return Outcome.of_result(self._app.gate.call(self._owner, tool, sent))

    def preview(self, proposal: Outcome | str) -> Preview:
        """Open a proposal as a reviewer. While it is pending, this shows what it would do now."""
        opened = self._app.gate.look(self._owner, _id(proposal), keep=True)
        data = dict(opened.proposal_data)
        changes = [(c["label"], c["before"], c["after"]) for c in data.pop("changes", [])]
        return Preview(opened.summary, changes, data)

    def approve(self, proposal: Outcome | str, edits: Arguments = None) -> Outcome:
        """If the tool finishes in a job, the outcome is `approved` until `run_jobs`."""
        self._app.gate.approve(self._owner, _id(proposal), plain(dict(edits or {})))
        return self.outcome(proposal)

    def reject(self, proposal: Outcome | str, reason: str) -> Outcome:
        self._app.gate.reject(self._owner, _id(proposal), reason)
        return self.outcome(proposal)

    def cancel(self, proposal: Outcome | str) -> Outcome:
        """Stop an approved proposal whose job has not yet acted."""
        self._app.gate.cancel(self._owner, _id(proposal))
        return self.outcome(proposal)

    def resolve(self, proposal: Outcome | str, *, happened: bool) -> Outcome:
        """Settle a proposal that failed as `delivery_unknown`."""
        gate, id = self._app.gate, _id(proposal)
        gate.resolve(self._owner, id, happened=happened, attempt=gate.look(self._owner, id).attempt)
        return self.outcome(proposal)

    def retry(self, proposal: Outcome | str) -> Outcome:
        """Run again a failed proposal that certainly did not happen."""
        self._app.gate.retry(self._owner, _id(proposal))
        return self.outcome(proposal)

    def outcome(self, proposal: Outcome | str) -> Outcome:
        query = {"proposal_id": _id(proposal)}
        return Outcome.of_proposal(self._app.gate.call(self._owner, "get_proposal", query))

    def run_jobs(self) -> None:
        """Run every job that is due, as the worker would."""
        self._stack.run_jobs()

    def advance(
        self,
        *,
        days: float = 0,
        hours: float = 0,
        minutes: float = 0,
        seconds: float = 0,
        run_jobs: bool = True,
    ) -> None:
        """Move the clock, running each job as it falls due. Without that, the worker is late."""
        move = self._stack.run_jobs if run_jobs else self._stack.clock.advance
        move(days=days, hours=hours, minutes=minutes, seconds=seconds)

    @property
    def now(self) -> datetime:
        return self._stack.clock.now()

    def set_secret(self, name: str, value: str) -> None:
        Parameters(self._app.aws).put(secret_parameter(self._owner, name), value, secret=True)

    def configure(self, **settings: Any) -> None:
        """Change settings, as `greenroom workspace set` does."""
        self._app.workspaces.change(self._owner, settings)

    def set_policy(self, policy: str | dict[str, Any]) -> None:
        self._app.workspaces.set_policy(self._owner, policy)

    @property
    def gate(self) -> Gate:
        """With `owner`, for calling the code behind a pack's routes and commands."""
        return self._app.gate

    @property
    def owner(self) -> Principal:
        return self._owner

    def state(self) -> Context:
        """The stored records, as a tool would read them now."""
        return self._app.gate.view(self._owner)

    def audit(self) -> list[dict[str, Any]]:
        """The audit log's rows, oldest first."""
        return [plain(row) for row in log.rows(self.state())]


def _id(proposal: Outcome | str) -> str:
    if isinstance(proposal, str):
        return proposal
    if proposal.proposal_id is None:
        raise ValueError(f"That call made no proposal: its status is {proposal.status}.")
    return proposal.proposal_id
