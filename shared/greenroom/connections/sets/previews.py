"""Each step of a change set, previewed on top of those before it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from greenroom.connections.binding import ask_together
from greenroom.connections.calls.last_check import ON_TOP_OF_STEPS, done_beneath
from greenroom.connections.calls.undo_parts import EarlierParts
from greenroom.connections.previews import stacking
from greenroom.connections.previews.present import (
    Present,
    card_of,
    check_steady,
    may_be_restless,
    present,
    read_or_none,
    unreadable_card,
)
from greenroom.connections.previews.reading import Read, Unhelpful, Unreadable
from greenroom.connections.previews.values import leaves
from greenroom.connections.sets.steps import Step
from greenroom.gate.context import Context
from greenroom.gate.model.change_sets import NOT_YET_READ, listed
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.values.canonical import canonical
from greenroom.upstream.messages import Json


@dataclass
class Previewed:
    step: Step
    # What was read, as the exact steps before it would leave it. None if nothing was.
    now: Present | None = None
    error: Unreadable | None = None
    # Whether that error is the tool's own answer to a dry run.
    is_refused: bool = False
    # Those exact steps.
    beneath: list["Previewed"] = field(default_factory=list)
    # The earlier steps whose effect on what it reads is not known.
    follows: list[int] = field(default_factory=list)
    # The earlier steps that will not run at all.
    left_out: list[int] = field(default_factory=list)

    @property
    def basis(self) -> str | None:
        return self.now.prediction.basis if self.now else None

    @property
    def is_exact(self) -> bool:
        return self.now is not None and self.now.is_exact

    def card(self) -> Json:
        tool, shown = self.step.tool, self.step.shown
        if self.error:
            return unreadable_card(tool, shown, self.error)
        data = card_of(tool, shown, self.now)
        if self.beneath:
            data[ON_TOP_OF_STEPS] = [each.step.number for each in self.beneath]
        if self.follows:
            first = listed(self.follows)
            data[NOT_YET_READ] = f"It runs after {first}, so what it acts on cannot be read yet."
            if self.left_out:
                data[NOT_YET_READ] += f" It runs without {listed(self.left_out)}."
        return data


def previewed(
    state: Context, steps: list[Step], arguments: Json, progress: StoredProposal | None = None
) -> list[Previewed]:
    """With `progress`, as they were previewed on top of that proposal's steps that have run."""
    reads = {step.number: read for step in steps if (read := _read(step))}
    ask_together(state, [(it.tool, reads[it.number].call) for it in steps if it.number in reads])
    ask_together(
        state, [(it.tool, reads[it.number].call) for it in _restless(state, steps)], turn=2
    )
    found: list[Previewed] = []
    parts = EarlierParts(state, arguments)
    for step in steps:
        # A step that is left out is shown as it would be if it were put back.
        earlier = [each for each in found if not each.step.dropped_because]
        if read := reads.get(step.number):
            found.append(_after(state, step, read, earlier, progress, parts))
        else:
            targets = {each.step for each in step.references} if step.tool.reader else ()
            found.append(Previewed(step, follows=sorted(targets)))
        found[-1].left_out = [it.step.number for it in found[:-1] if it.step.dropped_because]
    return found


def _read(step: Step) -> Read | None:
    """None too if the read needs a value that is not known yet."""
    read = read_or_none(step.tool, step.shown)
    asked = canonical(read.call.arguments) if read and step.references else ""
    return None if any(canonical(str(it))[1:-1] in asked for it in step.references) else read


def _restless(state: Context, steps: list[Step]) -> Iterator[Step]:
    for step in (each for each in steps if each.tool.inferred and _read(each)):
        with suppress(Unreadable):
            if (now := present(step.tool, state, step.shown)) and may_be_restless(step.tool, now):
                yield step


def _after(
    state: Context,
    step: Step,
    read: Read,
    earlier: list[Previewed],
    progress: StoredProposal | None,
    parts: EarlierParts,
) -> Previewed:
    tool, shown, thing = step.tool, step.shown, stacking.thing_of(step.tool, read)
    beneath = [it for it in earlier if it.is_exact and _thing(it) == thing]
    # Earlier steps that name the same thing, and whose effect on this read is not predicted.
    unclear = [it for it in earlier if _thing(it) != thing or not it.is_exact]
    unclear = [it for it in unclear if _names(it.step, step, read)]
    try:
        now = present(tool, state, shown)
        assert now
        check_steady(tool, state, shown, now)
    except Unreadable as error:
        # A dry run may well fail on a text that an earlier step has yet to write.
        refused = tool.ask(state, read.call).outcome == "upstream_error"
        if unclear and refused and not isinstance(error, Unhelpful):
            return Previewed(step, follows=[it.step.number for it in unclear])
        return Previewed(step, error=error, is_refused=refused and read.call.dry_run)
    if any(each.step.references for each in beneath):
        # Their effect holds a value that is not known yet, so nothing can be checked against it.
        return Previewed(step, _undrawn(now), follows=[it.step.number for it in beneath])
    if beneath and (last := beneath[-1]).now:
        reading = stacking.applied(last.step.tool, last.step.shown, *last.now[1:])
        now = now.on(tool, shown, reading)
    else:
        done = done_beneath(progress, step.number) if progress else []
        reading = parts.after(tool, read, stacking.without_side_effects(now.reading, done))
        now = now if reading is now.reading else now.on(tool, shown, reading)
    prediction = now.prediction
    # What is drawn is checked again before the send, so an earlier step cannot make it untrue.
    # But a check of the whole thing would fail if one had touched it at all.
    is_drawn = prediction.changes is not None or bool(prediction.at_least)
    if not earlier or (is_drawn and not (unclear and prediction.watched == [()])):
        return Previewed(step, now, beneath=beneath)
    follows = [it.step.number for it in (unclear if is_drawn else earlier)]
    return Previewed(step, _undrawn(now), beneath=beneath, follows=follows)


def _undrawn(now: Present) -> Present:
    return now._replace(prediction=replace(now.prediction, changes=None, drawn=[], at_least=[]))


def _thing(found: Previewed) -> str | None:
    return stacking.thing_of(found.step.tool, found.now.read) if found.now else None


def _names(other: Step, step: Step, read: Read) -> bool:
    """Whether the other step's arguments name what this one reads."""
    if other.tool.connection.id != step.tool.connection.id or read.subject is None:
        return False
    values = [value for _, value in leaves(other.arguments)]
    return read.subject[1] in [
        *values,
        *(it for each in values if isinstance(each, list) for it in each),
    ]
