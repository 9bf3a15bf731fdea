"""An undo of more than 50 writes comes in parts, each previewed on top of those before it."""

from collections import defaultdict
from collections.abc import Iterable

from greenroom.connections.binding import ACTS_AS, Binding
from greenroom.connections.calls import plans
from greenroom.connections.previews import stacking
from greenroom.connections.previews.prediction import predict
from greenroom.connections.previews.reading import Read, Reading
from greenroom.gate.context import Context
from greenroom.gate.model.change_sets import UNDO, SetStep
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import groups
from greenroom.gate.values.canonical import digest
from greenroom.upstream.messages import Json


class EarlierParts:
    """Given the arguments of any other change set, it has none and changes no reading."""

    def __init__(self, state: Context, arguments: Json) -> None:
        self._state = state
        self._steps: dict[str, list[SetStep]] = defaultdict(list)
        for part in _stored(state, arguments.get(UNDO, {}).get("on_top_of", ())):
            is_open = groups.is_open(part, state.now)
            for step in part.set_steps():
                if step.outcome or (is_open and step.is_waiting):
                    data = step.card.proposal_data
                    key = _key(step.card.tool, data.get(ACTS_AS), data.get("read"))
                    self._steps[key].append(step)

    def done(self, tool: Binding, read: Read) -> list[stacking.Done]:
        steps = self._on(tool, read)
        return [(it.card.proposal_data, it.outcome.observed) for it in steps if it.outcome]

    def after(self, tool: Binding, read: Read, reading: Reading) -> Reading:
        """The reading as they are predicted to leave it, whether or not they have run."""
        reading = stacking.without_side_effects(reading, self.done(tool, read))
        for step in self._on(tool, read):
            other = plans.binding_of(self._state, step.card.tool)
            if other and not step.outcome and step.card.snapshot.kind == "exact":
                prediction = predict(other, step.arguments, read, reading)
                reading = stacking.applied(other, step.arguments, reading, prediction)
        return reading

    def _on(self, tool: Binding, read: Read) -> list[SetStep]:
        if not self._steps:
            return []
        as_on_a_card = {"tool": tool.reader_name, "arguments": read.call.arguments}
        return self._steps.get(_key(tool.entry.name, tool.connection.person, as_on_a_card), [])


def _stored(state: Context, ids: Iterable[str]) -> list[StoredProposal]:
    refs = [StoredProposal.key(id=each) for each in ids]
    state.load(refs)
    return [found for ref in refs if (found := state.peek(ref))]


def _key(tool: str, person: str | None, read: Json | None) -> str:
    return digest([tool.partition("_")[0], person, read])
