"""How a system departs from its description, as a profile or an admin has told us."""

import base64
from collections.abc import Callable
from typing import Any

from greenroom.connections.previews.values import MISSING, FieldChange, Path, path_of, search
from greenroom.connections.records import Settings
from greenroom.gate.values.canonical import canonical
from greenroom.upstream.messages import Json

# As `exact_when`, for a tool whose effect is never predicted.
NEVER = "`false`"


def readable(settings: Settings, value: Any) -> Any:
    """Arguments or a reply, as they are shown and compared. What is sent stays as it came."""
    for paths, convert in (settings.decode, _decoded), (settings.unordered, _in_order):
        value = _converted(value, [path_of(it) for it in paths], convert, ()) if paths else value
    return value


def encoded(settings: Settings, arguments: Json) -> Json:
    """Readable arguments, as they must be sent."""
    sent: Json = _converted(arguments, [path_of(it) for it in settings.decode or ()], _encoded, ())
    return sent


def with_resets(settings: Settings, fields: Any) -> Any:
    """The fields that a write sets, and those that it resets by leaving them out."""
    if not (settings.resets and isinstance(fields, dict)):
        return fields
    return fields | {name: it for name, it in settings.resets.items() if fields.get(name) is None}


def doubt(
    settings: Settings, arguments: Json, record: Any, changes: list[FieldChange]
) -> str | None:
    """Why these changes may not be what happens."""
    known = {"arguments": arguments, "before": None if record is MISSING else record}
    if settings.exact_when and search(settings.exact_when, known) is not True:
        return "This system may not store this as it is sent."
    if settings.may_keep and any(each.kind == "removed" for each in changes):
        return "It leaves out some fields, which this system may keep or may reset."
    return None


def notes(settings: Settings, arguments: Json) -> list[str]:
    found = [settings.note] if settings.note else []
    if settings.decode and readable(Settings(decode=settings.decode), arguments) != arguments:
        found.append("What is sent in base64 is shown as its text.")
    return found


def _converted(value: Any, paths: list[Path], convert: Callable[[Any], Any], here: Path) -> Any:
    """A path matches wherever the keys end that way, so one serves a body and a reply."""
    if isinstance(value, list):
        return [_converted(each, paths, convert, here) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        name: convert(each)
        if any((*here, name)[-len(path) :] == path for path in paths)
        else _converted(each, paths, convert, (*here, name))
        for name, each in value.items()
    }


def _decoded(value: Any) -> Any:
    """What is not text gets another shape, so that it cannot be taken for a text."""
    if not isinstance(value, str):
        return value
    try:
        return base64.b64decode(value.replace("\n", ""), validate=True).decode()
    except ValueError:
        return {"not_text": value}


def _encoded(value: Any) -> Any:
    if isinstance(value, dict):
        return value.get("not_text", value)
    return base64.b64encode(value.encode()).decode() if isinstance(value, str) else value


def _in_order(value: Any) -> Any:
    return sorted(value, key=canonical) if isinstance(value, list) else value
