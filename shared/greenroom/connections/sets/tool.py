"""`propose_changes`, as a tool of the gate. Listing it loads none of the code that runs it."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from greenroom.base.errors import Refusal
from greenroom.connections import under_way
from greenroom.connections.calls.tools import Untouched
from greenroom.connections.jobs import CheckSteps
from greenroom.gate.context import ChangeSetTool, Context, Store
from greenroom.gate.model.change_sets import DROP, EDIT, MOST_STEPS, NOT_YET_READ, SetStep
from greenroom.gate.model.plans import PROPOSE_CHANGES, Job, Plan
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.declarations import Pack
from greenroom.gate.values.arguments import SET_BYTES, parse_json
from greenroom.gate.values.schemas import Schema
from greenroom.upstream.messages import Json

_STEP = {
    "type": "object",
    "properties": {
        "tool": {"type": "string", "description": "A connection's tool that writes."},
        "arguments": {"type": "object", "additionalProperties": True},
    },
    "required": ["tool", "arguments"],
}
_SCHEMA = {
    "type": "object",
    "properties": {
        "title": {"type": "string", "maxLength": 200, "description": "The task, in a line."},
        "steps": {"type": "array", "items": _STEP, "minItems": 1, "maxItems": MOST_STEPS},
    },
    "required": ["title", "steps"],
}


@dataclass(frozen=True, eq=False)
class ProposeChanges(ChangeSetTool):
    @property
    def name(self) -> str:
        return PROPOSE_CHANGES

    @cached_property
    def description(self) -> str:
        return (
            "Propose related writes to connections as one change: a person reviews it once, and "
            "its steps run in order until one fails. Use it for any task of several writes. In a "
            'step\'s arguments, {"$step": 1, "path": "body.id"} stands for a value in the result '
            "of an earlier step, by JMESPath. Usually waits for approval."
        )

    @property
    def arguments_schema(self) -> Schema:
        return _SCHEMA

    @property
    def editable(self) -> list[str]:
        return [DROP, EDIT]

    def corrected(self, fields: Json) -> Json:
        """Some clients send a list or an object as JSON text. A step's own values stay as sent."""
        fields = fields | {"steps": _parsed(fields.get("steps"))}
        if not isinstance(steps := fields["steps"], list):
            return fields
        return fields | {"steps": [_with_parsed_arguments(each) for each in steps]}

    def agent_type_for(self, arguments: Json) -> str:
        """The connection of its first step."""
        match arguments.get("steps"):
            case [{"tool": str(tool)}, *_]:
                return tool.strip().partition("_")[0][:64]
        return ""

    def recheck(self, state: Context, proposal: StoredProposal) -> Json | None:
        from greenroom.connections.sets import plans

        return plans.recheck(state, proposal)

    def present_state(self, state: Context, proposal: StoredProposal) -> Json | None:
        from greenroom.connections.calls.plans import binding_of
        from greenroom.connections.previews import observations

        steps = proposal.set_steps()
        step = steps[proposal.call.at - 1] if steps and proposal.call.at else None
        if not (step and (tool := binding_of(state, step.card.tool))):
            return None
        # Such a card was read before the earlier steps, so their effects would seem to be its own.
        if NOT_YET_READ in step.card.proposal_data:
            return None
        return observations.present_state(tool, state, step.arguments, step.card)

    def may_wait(self, state: Context, held: ExitStack) -> bool:
        return under_way.may_wait(state, PROPOSE_CHANGES, held)

    def check(self) -> Job:
        return CheckSteps()

    def send(self, state: Context, proposal: StoredProposal, step: SetStep) -> Job:
        from greenroom.connections.sets import plans

        return plans.send(state, proposal, step)

    def undo(self, store: Store, caller: Principal, proposal_id: str) -> Json:
        from greenroom.connections.sets import undo

        return undo.undo(store, caller, self, proposal_id)

    def undo_token(
        self, store: Store, caller: Principal, token_id: str, since: datetime, *, dry_run: bool
    ) -> Json:
        from greenroom.connections.sets import undo

        return undo.undo_token(store, caller, self, token_id, since, dry_run=dry_run)


def _plan(state: Context, arguments: Untouched) -> Plan:
    from greenroom.connections.sets import plans

    return plans.plan(state, dict(arguments.model_extra or {}))


def _parsed(value: Any) -> Any:
    with suppress(Refusal):
        return parse_json(value.encode(), SET_BYTES) if isinstance(value, str) else value
    return value


def _with_parsed_arguments(step: Any) -> Any:
    has_text = isinstance(step, dict) and isinstance(step.get("arguments"), str)
    return step | {"arguments": _parsed(step["arguments"])} if has_text else step


PROPOSE = ProposeChanges(
    Pack(),
    _plan,
    Untouched,
    dict[str, Any],
    writes=True,
    title="Propose changes",
    consequential=True,
    external=True,
    overwrites=True,
)
