"""The gate's entrances. Every way in ends at one of these.

Writing and reviewing are imported where they are used, so that a read's cold start loads neither.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar

from greenroom.base.errors import Busy, Refusal
from greenroom.gate import reads
from greenroom.gate.authorize import Action, Subject, authorize, own
from greenroom.gate.context import Context, Outdated, Store
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.storage import Refs
from greenroom.gate.tools.declarations import RESERVED_ARGUMENTS, CallOptions, Tool
from greenroom.gate.values.arguments import parse_json, validate
from greenroom.gate.values.corrections import tidy
from greenroom.gate.values.schemas import input_schema

if TYPE_CHECKING:
    from greenroom.gate.calls.confirmation import Confirmation
    from greenroom.gate.model.plans import Plan
    from greenroom.gate.model.proposal import Proposal
    from greenroom.gate.review.permits import Terms
    from greenroom.gate.review.previews import OpenProposal

T = TypeVar("T")


class Gate(Store):
    def call(self, caller: Principal, name: str, sent: Any = None, key: str | None = None) -> Any:
        """Call a tool, and return its result as JSON values. `key` is the header's, if any."""
        return self.run(caller, name, sent, key)[1]

    def preview(
        self, caller: Principal, name: str, sent: Any, earlier: str | None = None
    ) -> dict[str, Any]:
        """What a person's own write would do now, and the digest to `act` with.

        Given the digest of an `earlier` preview, it returns the same one if nothing has changed.
        """
        from greenroom.gate.calls.confirmation import Confirmation

        if not self.admit(caller, name).writes:
            raise Refusal("invalid_input", f"{name} changes nothing, so it has no preview.")
        confirmation = Confirmation(earlier, runs=False)
        self.run(caller, name, sent, confirmation=confirmation)
        return confirmation.preview

    def act(self, caller: Principal, name: str, sent: Any, digest: str) -> Any:
        """Run a person's own write, if it would still do what the preview with this digest said."""
        from greenroom.gate.calls.confirmation import Confirmation

        return self.run(caller, name, sent, confirmation=Confirmation(digest, runs=True))[1]

    def run(
        self,
        caller: Principal,
        name: str,
        sent: Any,
        key: str | None = None,
        confirmation: Confirmation | None = None,
    ) -> tuple[Tool, Any]:
        """As `call`, with the tool that ran. A connected one may have changed since `admit`."""
        with self.aws.clock.deadline():
            for _ in self.aws.clock.attempts(pause=0):
                with suppress(Outdated):
                    tool = self.admit(caller, name)
                    return tool, self._run(caller, tool, sent, key, confirmation)
        raise Busy

    def _run(
        self,
        caller: Principal,
        tool: Tool,
        sent: Any,
        key: str | None,
        confirmation: Confirmation | None,
    ) -> Any:
        fields = _fields(sent)
        # Only an agent's arguments are corrected, since a person who empties a field means it.
        if fields and caller.role == "agent":
            fields = tool.corrected(fields)
        if not tool.writes:
            return reads.read(self, caller, tool, validate(tool.input, fields))
        from greenroom.gate.calls.writes import WriteCall

        options = _take_options(tool, fields, key)
        if confirmation and not confirmation.runs:
            options = options.model_copy(update={"dry_run": True})
        arguments = validate(tool.input, fields)
        return WriteCall(self, caller, tool, arguments, options, confirmation).run()

    def look(self, caller: Principal, proposal_id: str, *, keep: bool = False) -> OpenProposal:
        """A proposal as it would run now. With `keep`, that counts as the preview last shown."""
        from greenroom.gate.review import previews

        authorize(caller, "proposals.read", own(caller))
        return previews.look(self, caller, proposal_id, keep=keep)

    def reveal(self, caller: Principal, proposal_id: str, *, keep: bool = False) -> OpenProposal:
        """The same with its secrets, for someone who may decide it. The log records that."""
        from greenroom.gate.review import previews

        authorize(caller, "proposals.decide", own(caller))
        return previews.look(self, caller, proposal_id, keep=keep, reveal=True)

    def erase(self, caller: Principal, ids: Sequence[str]) -> list[str]:
        """Erase what these ended proposals hold, and name those that still held something."""
        from greenroom.gate.jobs import erasure

        authorize(caller, "workspace.manage")
        return erasure.erase(self, caller, ids)

    def expire_dead(self, caller: Principal, ids: Iterable[str]) -> set[str]:
        """For a list that a person is looking at: expire what can no longer run, and name it."""
        from greenroom.gate.proposals import lists
        from greenroom.gate.review import previews

        authorize(caller, "proposals.read", own(caller))
        return previews.expire_dead(self, caller, lists.visible(self.view(caller), ids))

    def preview_edit(self, caller: Principal, proposal_id: str, edits: Any) -> dict[str, Any]:
        from greenroom.gate.review import previews

        authorize(caller, "proposals.decide", own(caller))
        return previews.preview_edit(self, caller, proposal_id, _fields(edits))

    def approve(
        self,
        caller: Principal,
        proposal_id: str,
        edits: Any = None,
        digest: str | None = None,
        *,
        unchecked: bool = False,
        after: str | None = None,
        permit: Terms | None = None,
    ) -> Proposal:
        """Approve a proposal, if it would still do what was shown. The last approval runs it.

        `edits` holds the arguments or choices to change, and `digest` is that of the preview read.
        `unchecked` agrees to send a write whose present state cannot be read. With `after`, it
        is sent only once that earlier proposal has been executed. `permit` allows more like it.
        """
        from greenroom.gate.review import verdicts

        authorize(caller, "proposals.decide", own(caller))
        with self.aws.clock.deadline():
            return verdicts.approve(
                self,
                caller,
                proposal_id,
                _fields(edits),
                digest,
                unchecked=unchecked,
                after=after,
                permit=permit,
            )

    def reject(self, caller: Principal, proposal_id: str, reason: str) -> Proposal:
        from greenroom.gate.review import verdicts

        authorize(caller, "proposals.decide", own(caller))
        return verdicts.reject(self, caller, proposal_id, reason)

    def comment(self, caller: Principal, proposal_id: str, text: str) -> Proposal:
        from greenroom.gate.review import comments

        authorize(caller, "proposals.decide", own(caller))
        return comments.add(self, caller, proposal_id, text)

    def cancel(self, caller: Principal, proposal_id: str, note: str | None = None) -> Proposal:
        from greenroom.gate.review import recovery

        authorize(caller, "proposals.decide", own(caller))
        return recovery.cancel(self, caller, proposal_id, note)

    def retry(
        self,
        caller: Principal,
        proposal_id: str,
        note: str | None = None,
        digest: str | None = None,
    ) -> Proposal:
        from greenroom.gate.review import recovery

        authorize(caller, "proposals.decide", own(caller))
        return recovery.retry(self, caller, proposal_id, note, digest)

    def reopen(self, caller: Principal, proposal_id: str, note: str | None = None) -> Proposal:
        from greenroom.gate.review import recovery

        authorize(caller, "proposals.decide", own(caller))
        return recovery.reopen(self, caller, proposal_id, note)

    def resolve(
        self,
        caller: Principal,
        proposal_id: str,
        *,
        happened: bool,
        note: str | None = None,
        attempt: int | None = None,
    ) -> Proposal:
        from greenroom.gate.review import recovery

        authorize(caller, "proposals.decide", own(caller))
        return recovery.resolve(self, caller, proposal_id, happened, note, attempt)

    def dismiss(self, caller: Principal, proposal_id: str, note: str | None = None) -> Proposal:
        from greenroom.gate.review import recovery

        authorize(caller, "proposals.decide", own(caller))
        return recovery.dismiss(self, caller, proposal_id, note)

    def undo(self, caller: Principal, proposal_id: str) -> dict[str, Any]:
        """Propose to take back what a proposal did. It returns the new `proposal_id`."""
        authorize(caller, "proposals.decide", own(caller))
        with self.aws.clock.deadline():
            return self.connections().change_sets.undo(self, caller, proposal_id)

    def undo_token(
        self, caller: Principal, token_id: str, since: datetime, dry_run: bool = False
    ) -> dict[str, Any]:
        """The same for all that a token did. It may take longer than a request has."""
        authorize(caller, "proposals.decide", own(caller))
        tool = self.connections().change_sets
        return tool.undo_token(self, caller, token_id, since, dry_run=dry_run)

    def commit(
        self,
        caller: Principal,
        action: str,
        planner: Callable[[Context], Plan],
        preload: Refs = (),
        *,
        needs: Action = "workspace.manage",
        on: Subject = None,
        give_way: bool = False,
        sealed: bool = False,
    ) -> Any:
        """Commit a change that is not a tool call, and return the plan's result.

        It is audited as `action`, with the plan's summary as the reason. A plan with no summary
        and no effects commits nothing. A summary that quotes what someone typed must be `sealed`.
        """
        from greenroom.gate.audit.log import subjects
        from greenroom.gate.proposals.transaction import Transaction, transact

        authorize(caller, needs, on)
        call_id = self.new_id()

        def steps(tx: Transaction) -> Any:
            tx.state.begin(call_id)
            plan = planner(tx.state)
            about = subjects(tx.state, plan.save, plan.delete)
            tx.apply(plan)
            if plan.summary and sealed:
                tx.log_sealed(action, "executed", plan.summary)
            elif plan.summary:
                tx.log(action, reason=plan.summary, **about)
            return plan.result

        return transact(self, caller, steps, preload, give_way=give_way)


def _fields(sent: Any) -> dict[str, Any]:
    if isinstance(sent, str):
        sent = parse_json(sent.encode()) if sent.strip() else None
    if not isinstance(sent, dict | None):
        raise Refusal("invalid_input", "The arguments must be a JSON object.")
    return dict(sent or {})


def _take_options(tool: Tool, fields: dict[str, Any], header: str | None) -> CallOptions:
    given = {name: fields.pop(tool.option_name(name), None) for name in RESERVED_ARGUMENTS}
    if "justification" not in tool.arguments_schema["properties"]:
        given["justification"] = fields.pop("justification", None)
    elif isinstance(own := fields.get("justification"), str):
        given["justification"] = own[:500]
    # The gate's own options are corrected even for a connected tool, whose arguments never are.
    given = tidy(given, input_schema(CallOptions))
    options = validate(CallOptions, given)
    if not header:
        return options
    merged = validate(CallOptions, given | {"idempotency_key": header})
    if options.idempotency_key not in (None, merged.idempotency_key):
        message = "idempotency_key and the Idempotency-Key header differ. Send one of them."
        raise Refusal("invalid_input", message)
    return merged
