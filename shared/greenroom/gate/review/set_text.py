"""A change set as plain text: the net change to each thing, and then the steps."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent

from greenroom.gate.model.change_sets import listed
from greenroom.gate.model.proposal import Failure, Proposal
from greenroom.gate.review import card_text
from greenroom.gate.review.card_text import Json, Section, one_line, visible

_OUTCOMES = {
    "executed": "Happened",
    "unknown": "May or may not have happened",
    "failed": "Failed",
    "waiting": "Not sent",
    "dropped": "Dropped",
}


def steps_of(proposal: Proposal) -> list[Json]:
    """A single write has none to show."""
    return [step.model_dump() for step in proposal.steps] if proposal.is_set else []


def sections(card: Json, steps: Sequence[Json], *, full: bool = False) -> Iterator[Section]:
    """Each thing and each step is a section, so several in a row have the same title.

    Without `full`, a step leaves out the read that previewed it and what the net change repeats.
    """
    yield from card_text.made_as(card)
    if notes := card_text.notes(card):
        yield Section("Take note", visible(notes))
    things = card.get("things", ())
    for thing in things:
        yield Section("Net change", visible(_thing(thing)))
    whole = (it for it in things if it["changes"] and "not_shown" not in it)
    alone = {it["steps"][0] for it in whole if len(it["steps"]) == 1}
    for step in steps:
        skipped = () if full else ("Read with", *["Changes"] * (step["number"] in alone))
        yield Section("Steps", visible(_step(step, skipped)))
    for left in card.get("cannot_undo", ()):
        yield Section("Not undone by this", visible(one_line("{summary}: {reason}".format(**left))))
    some = any(step["undoable"] for step in steps if step["status"] != "dropped")
    for verdict in card_text.undoable(card):
        partly = some and not card["undoable"]
        yield verdict._replace(title="It can be partly undone") if partly else verdict


def progress(steps: Sequence[Json]) -> str:
    """Exactly which steps happened, such as `Happened: steps 1 to 3. Failed: step 4.`"""
    among = {name: [it["number"] for it in steps if _outcome(it) == name] for name in _OUTCOMES}
    return " ".join(f"{_OUTCOMES[name]}: {listed(it)}." for name, it in among.items() if it)


def tally(statuses: Iterable[str]) -> str:
    """For a list: `3 steps`, or `1 of 3 steps done` if it has begun and not finished."""
    kept = [status for status in statuses if status != "dropped"]
    size, done = f"{len(kept)} step{'s' * (len(kept) != 1)}", kept.count("executed")
    return f"{done} of {size} done" if 0 < done < len(kept) else size


def _outcome(step: Json) -> str:
    in_doubt = (step.get("error") or {}).get("code") == Failure.UNKNOWN
    return "unknown" if in_doubt else step["status"]


def _thing(thing: Json) -> str:
    rows = card_text.changes(thing["changes"])
    if thing["preview_kind"] != "exact":
        rows += "\nIt may make other changes too." if rows else "Not predicted. See the step."
    if "not_shown" in thing:
        rows += "\nNot all of this is shown. See the steps."
    title = f"{one_line(thing['label'])} ({listed(thing['steps'])})"
    return f"{title}\n{indent(rows or 'Nothing changes in the end.', '  ')}"


def _step(step: Json, skipped: Iterable[str]) -> str:
    card, outcome = step["proposal_data"], _outcome(step)
    mark = "" if outcome == "waiting" else f"[{_OUTCOMES[outcome]}] "
    said = [step.get("dropped_because"), (step.get("error") or {}).get("error")]
    parts = [Section(one_line(each)) for each in said if each and each != card.get("conflict")]
    # A conflict is shown whole, since the reviewer may put it back.
    if "sent" in card and (outcome != "dropped" or card.get("conflict")):
        parts += card_text.sections(card)
    parts += card_text.afterwards(step)
    usual = {card_text.KINDS["exact"], card_text.UNDOABLE[True], *skipped}
    lines = [_part(each) for each in parts if each.title not in usual]
    heading = f"{step['number']}. {mark}{one_line(step['summary'])}"
    return "\n".join([heading, *(indent(each, "   ") for each in lines)])


def _part(part: Section) -> str:
    if "\n" in part.text:
        return f"{part.title}:\n{indent(part.text, '  ')}"
    return f"{part.title}: {part.text}" if part.text else part.title
