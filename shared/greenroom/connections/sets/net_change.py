"""A change set's own card: what all of its steps together do to each thing."""

from greenroom.connections.previews import card, stacking
from greenroom.connections.previews.summaries import describe
from greenroom.connections.previews.values import at, record_changes
from greenroom.connections.sets.previews import Previewed
from greenroom.gate.model.change_sets import listed
from greenroom.gate.model.plans import StepCard
from greenroom.gate.values.masks import Secrets
from greenroom.upstream.messages import Json

# What the rows of all the things may take. The steps' own cards have the rest.
_ROOM = 100_000


def net_change(kept: list[Previewed], cards: list[StepCard]) -> Json:
    """`kept` are the steps that will be sent, and `cards` are all the steps', in order."""
    stacks: dict[int, list[Previewed]] = {}
    for found in kept:
        stack = [*found.beneath, found] if found.is_exact else [found]
        stacks[stack[0].step.number] = stack
    things = [_thing(stack, cards, _ROOM // len(stacks)) for stack in stacks.values()]
    kinds = {cards[each.step.number - 1].snapshot.kind for each in kept}
    kind = "unread" if "unread" in kinds else kinds.pop() if len(kinds) == 1 else "context"
    return {
        "preview_kind": kind,
        "things": things,
        "changes": [row | {"thing": it["label"]} for it in things for row in it["changes"]],
        **_undoable(cards),
    }


def _undoable(cards: list[StepCard]) -> Json:
    """The steps that have happened count too, when the rest are reviewed again."""
    numbers = [number for number, each in enumerate(cards, 1) if not each.dropped_because]
    lasting = [each for each in numbers if not cards[each - 1].proposal_data.get("undoable")]
    if not lasting:
        return {"undoable": True, "undo_reason": "Each of its steps can be undone."}
    why = f"Only a part of it can be undone, and not {listed(lasting)}."
    return {
        "undoable": False,
        "undo_reason": "None of its steps can be undone." if lasting == numbers else why,
    }


def _thing(stack: list[Previewed], cards: list[StepCard], room: int) -> Json:
    last = stack[-1]
    tool, own = last.step.tool, cards[last.step.number - 1]
    rows = _net_rows(stack[0], last) if stack[1:] else own.proposal_data["changes"]
    summaries = {cards[each.step.number - 1].summary for each in stack}
    return {
        "label": own.summary if len(summaries) == 1 else _name(last),
        "connection": tool.connection.name,
        "steps": [each.step.number for each in stack],
        "preview_kind": own.snapshot.kind,
        **card.within_size(tool, {"changes": rows}, room),
    }


def _name(found: Previewed) -> str:
    """Several steps' summaries say different things, so this names only what they act on."""
    assert found.now
    call, secrets = found.now.read.call, Secrets(paths=found.step.tool.secret_paths)
    # "Get order 7" becomes "Order 7".
    verb, _, rest = describe(call.tool, secrets.masked(call.arguments)).partition(" ")
    return f"{rest[:1].upper()}{rest[1:]}" or verb


def _net_rows(first: Previewed, last: Previewed) -> list[Json]:
    assert first.now
    assert last.now
    end = stacking.applied(last.step.tool, last.step.shown, *last.now[1:])
    before = at(first.now.reading.value, first.now.prediction.record_path)
    after = at(end.value, last.now.prediction.record_path)
    changes = record_changes(before, after)
    return card.change_rows(last.step.tool, changes, last.now.read, last.now.prediction)
