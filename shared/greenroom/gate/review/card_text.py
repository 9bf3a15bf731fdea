"""A connected write's card as plain text, for the terminal and for Slack."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from difflib import unified_diff
from functools import reduce
from itertools import islice
from operator import getitem
from typing import Any, NamedTuple

from greenroom.base import exact_json

Json = dict[str, Any]

KINDS = {
    "exact": "Exact preview: this is what changes.",
    "context": "The effect is not predicted. These are the arguments and the present state.",
    "none": "Nothing was read, so nothing is checked.",
    "unread": "The read failed, so the effect is unknown and nothing can be checked.",
}
_OBSERVED = {
    True: "Read back afterwards, and as predicted",
    False: "Read back afterwards, and NOT as predicted",
    None: "Read back afterwards",
}
_NEW = "This adds something new to a collection. Nothing was read, so nothing is checked."
_PARTLY = "Partly predicted: it makes these changes, and may make others."
UNDOABLE = {True: "It can be undone", False: "It cannot be undone"}
_MARKS = {"added": "+", "removed": "-", "changed": "~", "unchanged": "="}
# Letters and marks that draw nothing, although Unicode does not class them as formatting.
_BLANK = re.compile("[\u034f\u115f\u1160\u2800\u3164\uffa0\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Emoji and some scripts need these after a character of their own.
_JOINERS = "\u200c\u200d\ufe0f"


class Section(NamedTuple):
    """The title is always ours. The text can be anyone's."""

    title: str
    text: str = ""


def sections(card: Json) -> Iterator[Section]:
    kind = card["preview_kind"]
    is_new = "creates" in card
    partly = kind == "context" and card["changes"]
    yield from made_as(card)
    if later := card.get("not_yet_read"):
        yield Section("Not read yet", visible(later))
    else:
        yield Section(_PARTLY if partly else _NEW if is_new and kind == "none" else KINDS[kind])
    state = "What it is added to" if is_new else "Present state"
    given = "Arguments for the new thing" if is_new else "Arguments"
    parts = {
        "Take note": notes(card),
        "Changed since it was last shown": changes(card.get("changed_since", ())),
        "Changes": changes(card["changes"]) or ("Nothing." if kind == "exact" else ""),
        "Set to what it is already": _values(card.get("unchanged", ()), "after"),
        "Also sent" if kind == "exact" else given: _values(card.get("sent", ()), "value"),
        "Sent only if these stay as they are": _values(_checked(card), "value"),
        state: _state(card) if kind == "context" and not (partly or later) else "",
        "Read with": _read(card["read"]) if "read" in card else "",
    }
    yield from (Section(title, visible(text)) for title, text in parts.items() if text)
    yield from undoable(card)


def made_as(card: Json) -> Iterator[Section]:
    if person := card.get("acts_as"):
        yield Section("Made as", visible(person))


def notes(card: Json) -> str:
    found = [card.get(name) for name in ("conflict", "warning", "advice", "not_shown")]
    if twin := card.get("possible_duplicate_of"):
        found.append(f"Possible duplicate: the same call was sent within the hour, as {twin}.")
    if earlier := card.get("on_top_of"):
        found.append(f"Previewed on top of the earlier proposal {earlier}, which goes first.")
    return "\n".join(filter(None, [*found, *card.get("notes", ())]))


def undoable(card: Json) -> Iterator[Section]:
    if (verdict := card.get("undoable")) is not None:
        yield Section(UNDOABLE[verdict], visible(card.get("undo_reason") or ""))


def afterwards(proposal: Json) -> Iterator[Section]:
    """What was read of the system after the write was sent."""
    if (observed := proposal.get("observed")) is not None:
        title = _OBSERVED[proposal["as_predicted"]]
        yield Section(title, visible(changes(observed)) or "The read showed no change.")
    if present := proposal.get("present"):
        yield Section(present["verdict"], visible("\n".join(map(_sides, present["rows"]))))


def _sides(row: Json) -> str:
    names = {"before": "before", "after": "predicted", "value": "now"}
    sides = (f"{name} {_literal(row[key])}" for key, name in names.items() if key in row)
    return f"{one_line(row['label'])}: {', '.join(sides)}{'' if 'value' in row else ', now gone'}"


def visible(text: str) -> str:
    """Spells out what cannot be seen, in the form that JSON also reads."""

    def spelt(found: re.Match[str]) -> str:
        character, before = found[0], text[found.start() - 1 : found.start()]
        joins = (
            character in _JOINERS
            and not before.isascii()
            and (before in _JOINERS or not _is_unseen(before))
        )
        if joins or not _is_unseen(character):
            return character
        return exact_json.formatted(character)[1:-1]

    return re.sub(r"[^\n\t -~]", spelt, text)


def _is_unseen(character: str) -> bool:
    category = unicodedata.category(character)
    return category in ("Cc", "Cf", "Zs", "Zl", "Zp") or bool(_BLANK.match(character))


def changes(rows: Any) -> str:
    return "\n".join(map(_change, rows))


def _change(row: Json) -> str:
    kind, before, after = row["kind"], row["before"], row["after"]
    sides = {"added": [after], "removed": [before]}.get(kind, [before, after])
    start = f"{_MARKS[kind]} {one_line(row['label'])}:"
    if not (all(isinstance(it, str) for it in sides) and any("\n" in it for it in sides)):
        return f"{start} {' → '.join(map(_literal, sides))}"
    return "\n".join([start, *(f"    {it}" for it in _diff(before, after, row.get("line", 1)))])


def _diff(before: str | None, after: str | None, first: int) -> Iterator[str]:
    """`first` is the number that the texts' first line has in the whole."""
    old, new = (text.split("\n") if text else [] for text in (before, after))
    if all(lines[-1] == "" for lines in (old, new) if lines):
        old, new = old[:-1], new[:-1]  # A last line break starts no line.
    # Its first two lines would name files.
    for line in islice(unified_diff(old, new, lineterm=""), 2, None):
        if not (hunk := re.match(r"@@ -(\d+)", line)):
            yield line
        elif int(hunk[1]) > 1:
            yield f"@@ line {first + int(hunk[1]) - 1} @@"


def _values(rows: Any, side: str) -> str:
    return "\n".join(f"{one_line(row['label'])}: {_block(row[side])}" for row in rows)


def _checked(card: Json) -> Iterator[Json]:
    for row in card.get("checked", ()):
        # A state that was cut or masked may lack it.
        with suppress(KeyError, TypeError):
            yield row | {"value": reduce(getitem, row["path"], card["before"])}


def _state(card: Json) -> str:
    if card.get("absent") or "before" not in card:
        return ""
    state = card["before"]
    for step in card.get("record_path", ()):
        state = state[int(step)] if isinstance(state, list) else state.get(step, {})
    if isinstance(state, dict) and state:
        # A name or a title says more than a nested record, which would push it off the screen.
        fields = sorted(state.items(), key=lambda it: isinstance(it[1], dict | list | None))
        return _values([{"label": name, "value": each} for name, each in fields], "value")
    return _block(state).lstrip("\n")


def _read(read: Json) -> str:
    given = (f"{name}: {_literal(value)}" for name, value in read.get("arguments", {}).items())
    return f"{read['tool']} ({', '.join(given)})"


def _block(value: Any) -> str:
    """A text of several lines is set in, so that none of its lines passes for one of the card's."""
    if isinstance(value, str) and "\n" in value:
        return "".join(f"\n    | {line}" for line in value.split("\n"))
    return _literal(value)


def _literal(value: Any) -> str:
    """As JSON, so that 1 and "1" look different."""
    return exact_json.formatted(value, ensure_ascii=False)


def one_line(label: str) -> str:
    return label.replace("\n", "\\n")
