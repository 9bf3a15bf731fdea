"""What `propose_changes` takes, checked before anything is read."""

from typing import Annotated, Any, NamedTuple

from pydantic import Field

from greenroom.base.errors import Busy, Refusal
from greenroom.connections.binding import ACTS_AS, Binding
from greenroom.connections.calls import plans
from greenroom.gate.authorize import authorize, unknown_tool
from greenroom.gate.context import Context
from greenroom.gate.model.change_sets import (
    DROP,
    EDIT,
    MOST_STEPS,
    UNDO,
    listed,
    resolved,
    written_in,
)
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy.expressions import parse
from greenroom.gate.values.arguments import BODY_BYTES, SET_BYTES, Input, validate
from greenroom.gate.values.canonical import canonical
from greenroom.gate.values.references import Reference, references_in, replaced
from greenroom.upstream.messages import Json

_PATH_CHARACTERS = 200


class NewStep(Input):
    tool: str = Field(min_length=1, max_length=200, description="A connected tool that writes.")
    arguments: dict[str, Any] = Field(default_factory=dict)


class NewSet(Input):
    title: str = Field(min_length=1, max_length=200, description="The task, in a line.")
    steps: list[NewStep] = Field(min_length=1, max_length=MOST_STEPS)


class Reviewed(Input):
    drop: list[Annotated[int, Field(ge=1, le=MOST_STEPS)]] = Field(default_factory=list)
    edit: dict[str, dict[str, Any]] = Field(default_factory=dict)


class Step(NamedTuple):
    number: int
    tool: Binding
    # With a value for each reference to a step that has happened.
    arguments: Json
    dropped_because: str | None

    @property
    def references(self) -> list[Reference]:
        return [reference for _, reference in references_in(self.arguments)]

    @property
    def shown(self) -> Json:
        """Its arguments, with words in the place of each value that is not known yet."""
        arguments: Json = replaced(self.arguments, str)
        return arguments


def steps_to_send(
    state: Context, arguments: Json, *, is_undo: bool = False
) -> tuple[str, list[Step]]:
    """The title, and every step that has not happened. A bad one refuses the whole."""
    is_new = state.proposal is None and state.caller.role == "agent"
    theirs = {name: arguments[name] for name in (DROP, EDIT) if name in arguments and not is_new}
    own = {*theirs, UNDO} if is_undo or (state.proposal and state.proposal.reverses) else theirs
    wanted = _validated({name: it for name, it in arguments.items() if name not in own})
    review = validate(Reviewed, theirs)
    numbers = range(1, len(wanted.steps) + 1)
    if strays := sorted({*map(str, review.drop), *review.edit} - {*map(str, numbers)}):
        raise Refusal("invalid_input", f"There is no step {strays[0][:20]}: it has {len(numbers)}.")
    outcomes = state.proposal.payload.outcomes if state.proposal else []
    dropped, steps = dict.fromkeys(review.drop, "It was left out."), []
    for number, step, written in zip(numbers, wanted.steps, written_in(arguments), strict=True):
        if any(each.number == number for each in outcomes):
            continue
        try:
            tool = for_step(state, _tool(state, step.tool, is_new=is_new), arguments, number)
            needs = {_checked(it, number) for _, it in references_in(written)}
            if len(canonical(written).encode()) > BODY_BYTES:
                raise Refusal("too_large", f"Its arguments are over {BODY_BYTES // 1024} KB.")
        except ValueError as error:
            raise Refusal("invalid_input", f"Step {number}: {error}") from None
        except Refusal as refusal:
            raise about_step(number, refusal) from None
        if gone := sorted(needs & dropped.keys()):
            dropped.setdefault(number, f"It uses the result of {listed(gone)}, which is left out.")
        steps.append(Step(number, tool, resolved(written, outcomes), dropped.get(number)))
    return wanted.title, steps


def for_step(
    state: Context,
    tool: Binding,
    arguments: Json,
    number: int,
    proposal: StoredProposal | None = None,
) -> Binding:
    """An undo's step is made as whoever made the write, and not as whoever asked for the undo."""
    if UNDO in arguments:
        return tool.as_person(state, arguments[UNDO].get(ACTS_AS, {}).get(str(number)))
    return tool.as_sponsor(state, proposal or state.proposal)


def about_step(number: int, refusal: Refusal) -> Refusal:
    if isinstance(refusal, Busy):
        return refusal  # It says nothing about the step, and its type tells callers to retry.
    # An `upstream_error`'s details are the system's own answer, which MCP gives in its place.
    own = refusal.details if refusal.code == "credential_needed" else {}
    details = None if refusal.code == "upstream_error" else {"step": number, **own}
    return Refusal(refusal.code, f"Step {number}: {refusal.message}", details=details)


def _validated(arguments: Json) -> NewSet:
    if len(canonical(arguments).encode()) > SET_BYTES:
        raise Refusal("too_large", "A change set is at most 1 MB. Split it up.")
    steps = arguments.get("steps")
    # One by one, since an error would count them from 0 and everything else counts from 1.
    for number, step in enumerate(steps[:MOST_STEPS] if isinstance(steps, list) else (), 1):
        try:
            if not isinstance(step, dict) or not isinstance(step.get("arguments") or {}, dict):
                raise Refusal("invalid_input", 'Write it as {"tool": "…", "arguments": {…}}.')
            validate(NewStep, step)
        except Refusal as refusal:
            raise about_step(number, refusal) from None
    return validate(NewSet, arguments)


def _tool(state: Context, name: str, *, is_new: bool) -> Binding:
    if (tool := state.tool(name)) is None or (is_new and tool.withheld):
        raise Refusal("invalid_input", unknown_tool(name).message)
    if is_new:
        authorize(state.caller, "tools.call", tool)
    if (binding := plans.binding_of(state, name)) is None:
        raise Refusal("invalid_input", f"{name} is not a connection's write, so call it by itself.")
    plans.check_may_plan(binding, state)
    return binding


def _checked(reference: Reference, number: int) -> int:
    if not 1 <= reference.step < number:
        raise ValueError(f"It refers to step {reference.step}, and can only use an earlier step.")
    if len(reference.path) > _PATH_CHARACTERS:
        raise ValueError(f"A reference's path is at most {_PATH_CHARACTERS} characters.")
    try:
        parse(reference.path)
    except (ValueError, RecursionError):
        raise ValueError(f"The path {reference.path!r} is not JMESPath.") from None
    return reference.step
