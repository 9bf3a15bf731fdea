"""A connected write's `proposal_data`: what every surface draws, and what a rule can see."""

import shlex
from collections.abc import Iterable, Iterator
from typing import Any

from greenroom.base import exact_json
from greenroom.connections.binding import Binding
from greenroom.connections.previews.passages import passages, trimmed
from greenroom.connections.previews.prediction import Prediction
from greenroom.connections.previews.reading import Read, Reading, Unreadable
from greenroom.connections.previews.values import (
    MISSING,
    FieldChange,
    Path,
    at,
    copied_by,
    label,
    without,
)
from greenroom.gate.values.canonical import canonical
from greenroom.gate.values.masks import ARGUMENT, CUTS_SECRET, Secrets, clear_parts
from greenroom.gate.values.sizes import TRUNCATED, fitted, shortened
from greenroom.upstream.messages import Json

UNREAD = "The current state could not be read."
TOO_LARGE = "The current state is too large to keep whole, so no rule can judge it."
# Of two values longer than this together, only the passages that differ are shown.
LONG_VALUES = 20_000
_VALUES = ("before", "after", "value")
_LISTS = ("changes", "unchanged", "sent", "changed_since")


def without_preview(arguments: Json) -> Json:
    return {"preview_kind": "none", "changes": [], "sent": argument_rows(arguments)}


def unread(tool: Binding, arguments: Json, read: Read | None, error: Unreadable) -> Json:
    said = f" It said: {error.said}" if error.said else ""
    card = without_preview(arguments) | {"preview_kind": "unread"}
    return card | _the_read(tool, read) | {"warning": f"{UNREAD} {error}{said}"}


def previewed(
    tool: Binding, arguments: Json, read: Read, reading: Reading, prediction: Prediction
) -> Json:
    rows = change_rows(tool, prediction.changes or prediction.at_least, read, prediction)
    card: Json = {
        "preview_kind": "context" if prediction.changes is None else "exact",
        "changes": [row for row in rows if row["kind"] != "unchanged"],
        "unchanged": [row for row in rows if row["kind"] == "unchanged"],
        "sent": argument_rows(arguments, prediction.drawn),
        "notes": prediction.notes,
        "absent": reading.absent,
        **_the_read(tool, read),
    }
    if not reading.digest:
        card["before"] = None if reading.absent else reading.value
        card["record_path"] = list(prediction.record_path)
    if prediction.changes is None and (rule := tool.entry.preview) and rule.basis:
        # These hold no values. Each is looked up in `before`, where secrets are masked.
        found = [it for it in copied_by(rule.basis) if at(reading.value, it) not in (MISSING, None)]
        card["checked"] = [{"label": label(path), "path": list(path)} for path in found]
    return card


def ignore_advice(tool: Binding, workspace: str, fields: list[str]) -> str:
    named = [name[:300] for name in fields[:3]]
    flags = shlex.join(word for name in named for word in ("--ignore", name))
    return (
        f"Every read finds a change in {', '.join(named)}, which makes this go stale. If that "
        "does not matter, an admin can list it under the tool's “Fields that may change meanwhile” "
        f"in Settings → Connections, or run: greenroom connection tool {workspace} "
        f"{tool.connection.name} {tool.entry.name} {flags}"
    )


def argument_rows(arguments: Json, drawn: Iterable[Path] = ()) -> list[Json]:
    """A row for each argument and each field of a body, except those that the changes show."""
    rest = without(arguments, drawn)
    rows: dict[Path, Any] = {(name,): value for name, value in rest.items()}
    if isinstance(body := arguments.get("body"), dict) and body:
        rows |= {("body", name): value for name, value in rows.pop(("body",), {}).items()}
    return [{"label": label(path), "path": list(path), "value": it} for path, it in rows.items()]


def change_rows(
    tool: Binding, changes: Iterable[FieldChange], read: Read, prediction: Prediction
) -> list[Json]:
    rows = []
    for change in changes:
        before, after = (None if it is MISSING else it for it in (change.before, change.after))
        row = row_about(change.path, read, prediction)
        row |= {"before": before, "after": after, "kind": change.kind}
        row |= {"line": change.line} if change.line else {}
        rows += _marked(tool, row, list(_pieces(row)))
    return rows


def row_about(path: Path, read: Read, prediction: Prediction) -> Json:
    """A change of the thing itself, such as a file's text, is labelled with the thing's name."""
    whole = str(read.subject[1]) if read.subject else "Content"
    row = {"label": shortened(label(path) or whole, 200), "path": list(path)}
    # This row has no field name, so it names its argument, which decides if it is masked.
    return row | {ARGUMENT: list(prediction.drawn[0])} if prediction.drawn and not path else row


def _pieces(row: Json) -> Iterator[Json]:
    name, before, after = row["label"], row["before"], row["after"]
    if "line" in row:
        old, new = trimmed(before, after)
        yield row | {"label": f"{name}, from line {row['line']}", "before": old, "after": new}
    elif len(canonical([before, after])) <= LONG_VALUES or row["kind"] in ("added", "removed"):
        yield row
    elif row["kind"] == "unchanged":
        yield row | dict.fromkeys(("before", "after"), shortened(_as_text(before), 200))
    else:
        both_texts = isinstance(before, str) and isinstance(after, str)
        texts = [before, after] if both_texts else [_as_json(before), _as_json(after)]
        for line, old, new in passages(*map(str, texts)):
            old, new = trimmed(old, new)
            place = {"label": f"{name}, from line {line}", "line": line}
            yield row | place | {"before": old, "after": new}


def _marked(tool: Binding, whole: Json, pieces: list[Json]) -> list[Json]:
    """Mark each cut piece of a row that holds part of a secret, which masking alone would miss."""

    def masked(row: Json) -> list[Any]:
        seen = Secrets(paths=tool.secret_paths).masked({"proposal_data": row})["proposal_data"]
        return [seen[name] for name in _VALUES if name in seen]

    if pieces == [whole] or (hidden := masked(whole)) == [whole[n] for n in _VALUES if n in whole]:
        return pieces
    shown = "\n".join(spelt(value) for value in hidden for spelt in (_as_text, _as_json))

    def shows_more(piece: Json) -> bool:
        return any(part not in shown for it in masked(piece) for part in clear_parts(_as_text(it)))

    return [piece | {CUTS_SECRET: True} if shows_more(piece) else piece for piece in pieces]


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else _as_json(value)


def _as_json(value: Any) -> str:
    return exact_json.formatted(value, indent=1, ensure_ascii=False, sort_keys=True)


def _the_read(tool: Binding, read: Read | None) -> Json:
    return {"read": {"tool": tool.reader_name, "arguments": read.call.arguments}} if read else {}


def within_size(tool: Binding, card: Json, free: int) -> Json:
    """Cut to `free` bytes, saying how much is left out. The changes are cut last."""
    room = max(6000, free)
    if _size(card) <= room:
        return card
    lists = {name: card[name] for name in _LISTS if name in card}
    rest = {name: value for name, value in card.items() if name not in (*lists, "before")}
    if _size(rest.get("read")) > room // 10:
        rest["read"] = {"tool": rest["read"]["tool"]}
    shown, most = lists, room
    while _size(shown) > room * 2 // 3 and most > 1:
        most = most * 2 // 3
        shown = {name: [_cut(row, most) for row in rows[:most]] for name, rows in lists.items()}
    if shown is not lists:
        for name, rows in shown.items():
            pairs = zip(lists[name], rows, strict=False)
            shown[name] = [row for whole, cut in pairs for row in _marked(tool, whole, [cut])]
        rest["not_shown"] = (
            f"About {max(1, (_size(lists) - _size(shown)) // 1000):,} KB of this is not shown. All "
            "of it is under “What the agent sent” in the console, and in `inbox show --json`."
        )
    if "before" in card:
        rest |= fitted({"before": card["before"]}, room - _size(shown) - _size(rest))
        if rest.pop(TRUNCATED, False):
            rest["warning"] = TOO_LARGE
    return rest | shown


def _cut(row: Json, most: int) -> Json:
    """`most` is also the number of rows that are kept, so a value gets ten times as much."""
    values = {name: row[name] for name in _VALUES if name in row}
    long = {name: it for name, it in values.items() if len(canonical(it)) > 10 * most}
    return row | {name: shortened(_as_text(it), 10 * most) for name, it in long.items()}


def _size(value: Any) -> int:
    return len(canonical(value).encode())
