"""Cutting a value down to what can be stored, and saying so."""

from typing import Any

from greenroom.base.exact_json import dumps
from greenroom.base.nesting import VALUE_DEPTH, is_deeper
from greenroom.gate.values.canonical import plain
from greenroom.gate.values.secrets import spans_in

# DynamoDB's limit is 400 KB. The rest is room for the rows that a proposal may yet gain.
ITEM_BYTES = 350_000
# The most that a proposal may hold before it has ended, which leaves room to record any ending.
OPEN_PROPOSAL_BYTES = 380_000
# A change set is stored in several items, and a transaction holds 4 MB. The rest is for results.
OPEN_SET_BYTES = 2_600_000
MESSAGE_LENGTH = 1000
# Levels that a value gains on its way into a result.
_WRAPPING = 10
# The longest secret that is looked for in a text, counting the name before it.
_LONGEST_SECRET = 4100
TRUNCATED = "result_truncated"


def shortened(text: str, length: int = MESSAGE_LENGTH) -> str:
    """It never cuts through a secret, since half of one cannot be recognised and masked."""
    if len(text) <= length:
        return text
    first = max(0, length - _LONGEST_SECRET)
    spans = spans_in(text[first : length + _LONGEST_SECRET])
    # A value is recognised by its closing quote too, which may be escaped.
    length = min((first + a for a, b in spans if a < length - first < b + 2), default=length)
    return f"{text[:length]}… ({len(text) - length} more cut)"


def fitted(result: Any, room: int) -> dict[str, Any]:
    """A result as an object of at most `room` bytes. It keeps its shape for as long as it can."""
    value = plain(result)
    whole: dict[str, Any] = value if isinstance(value, dict) else {"value": value}
    if len(dumps(whole)) <= room and not is_deeper(whole, VALUE_DEPTH + _WRAPPING):
        return whole
    most = room
    while (most := most * 2 // 3) > 0:
        cut: dict[str, Any] = _cut(whole, most) | {TRUNCATED: True}
        if len(dumps(cut)) <= room:
            return cut
    return {TRUNCATED: True}


def _cut(value: Any, most: int, depth: int = VALUE_DEPTH) -> Any:
    match value:
        case list() | dict() if not depth:
            return shortened(dumps(value).decode(), most)
        case str():
            return shortened(value, most)
        case list():
            return [_cut(each, most, depth - 1) for each in value[:most]]
        case dict():
            fields = list(value.items())[:most]
            return {name: _cut(each, most, depth - 1) for name, each in fields}
    return value
