"""Putting masks in the place of secrets, and secrets back in the place of their masks."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import islice
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

from pydantic import BaseModel

from greenroom.base.errors import Refusal
from greenroom.gate.values.canonical import canonical
from greenroom.gate.values.secrets import is_secret_name, spans_in

T = TypeVar("T")
Span = tuple[int, int, str]

_MASK = re.compile(r"\[(?:erased )?secret(?: \d+)?, \d+ characters?\]")
_PART_OF_MASK = re.compile(r"\[(?:erased )?secret\b|\d characters?\]")
# A model's fields that Greenroom fills in itself. No secret is looked for in these.
_OWN_FIELDS = {
    *("id", "proposal_id", "tool", "agent_type", "token_id", "token_name", "sponsor", "policy"),
    *("status", "decision", "decided_by", "by", "actor", "via", "code", "transition", "hash"),
    *("routing", "approvals", "signatures", "ways_forward", "editable", "job_id", "spent"),
    *("digest", "true_digest", "printed", "bases", "salt", "secret_paths"),
    *("snapshot", "apart", "pinned", "offered", "group", "earlier", "followers", "number"),
    *("reverses", "undos", "undoes", "undone_by"),
}
# In `{"name": "API_KEY", "value": "…"}`, one field names the other.
_NAMING = ("name", "key", "label")
_LINE_VALUES = ("before", "after", "value")
# The fields that hold a preview's lines, in a proposal and in a difference between two previews.
_PREVIEWS = ("proposal_data", "was", "now", "observed", "present")
# A line's keys for the argument whose value it draws, and for holding a part of a secret.
ARGUMENT, CUTS_SECRET = "argument", "cuts_secret"
# Fields that tell one secret from another, or tell a card how to draw a line.
_LABELS = (*_NAMING, "id", "type", "kind", "preview_kind", "path", ARGUMENT)
# The shortest secret that is masked wherever it is quoted: as a word, inside one, and in a label.
_AS_WORD, _IN_WORD, _IN_LABEL = 4, 8, 12
# Every secret is masked in its own field. Only this many are also searched for in other text.
_MOST_QUOTED = 200
# What stands where a long text was cut, which may be in the middle of a secret.
_CUT, _MOST_CUTS = re.compile(r"…|\[[\d,]+ unchanged characters\]"), 30


class _Place(NamedTuple):
    keys: tuple[str, ...] = ()
    # Whether a schema or a path says that all here is secret, and the name that suggests so.
    declared: bool = False
    name: str | None = None
    # Whether an object with a label is a line of a preview here.
    has_lines: bool = False


class Secrets:
    """The secrets in some values. One that is found in one place is masked in every other.

    A path is keys joined by dots, of which `*` stands for any. It passes through lists, and matches
    wherever the keys end that way, so it covers a field in the arguments, a preview and a result.
    """

    def __init__(self, *values: Any, paths: Iterable[str] = ()) -> None:
        # An OpenAPI tool's fields are under `body` in its arguments, but not in its preview.
        self._paths = [tuple(re.sub(r"^body\.(?!\*)", "", path).split(".")) for path in paths]
        self._names = {path[-1] for path in self._paths}
        self._masks: dict[str, str] = {}
        self._lengths: Counter[int] = Counter()
        self._spellings: dict[str, str] = {}
        # A proposal holds a text several times, in its arguments and its preview. It is read once.
        self._found: dict[str, tuple[Span, ...]] = {}
        self._learn(values)

    def __len__(self) -> int:
        return len(self._masks)

    def masked(self, value: T) -> T:
        """A copy of a JSON value or a model, with a mask such as `[secret, 40 characters]`."""
        return self._replaced(value, "secret")

    def erased(self, value: T) -> T:
        """The same, with masks which say that nothing is behind them."""
        return self._replaced(value, "erased secret")

    def restored(self, name: str, edited: Any, was: Any) -> Any:
        """An edit of the argument `name`, with each mask that it kept turned back into its secret.

        Any other mask is refused. It would be sent as it is, or move a secret to another field.
        """
        [seen] = self.masked({name: was}).values()
        shown, own = canonical(seen), canonical(was)
        behind = {f"[secret{mask}": secret for secret, mask in self._masks.items()}
        behind = {mask: secret for mask, secret in behind.items() if mask in shown}

        def unmask(text: str) -> str:
            return _MASK.sub(lambda mask: behind.get(mask[0], mask[0]), text)

        def restore(value: Any, before: Any, masked: Any) -> Any:
            if canonical(value) == canonical(masked):
                return before
            if isinstance(value, dict | list):
                olds, masks = (_entries(each) for each in (before, masked))
                keys = dict(zip(masks, olds, strict=False))
                new = {
                    keys.get(key, key): restore(each, olds.get(keys.get(key)), masks.get(key))
                    for key, each in _entries(value).items()
                }
                return new if isinstance(value, dict) else [*new.values()]
            if not isinstance(value, str):
                return value
            if isinstance(before, str) and _MASK.search(value) and unmask(masked) != before:
                # A secret that is quoted in another spelling would come back in the wrong one.
                advice = "Reveal its secrets first, and edit what it really says."
                raise Refusal("invalid_input", f"{name[:60]}: its masks cannot be kept. {advice}")
            rest = _MASK.sub(lambda mask: "" if mask[0] in behind else mask[0], value)
            if _PART_OF_MASK.search(rest) and not _PART_OF_MASK.search(own):
                advice = "Leave a mask exactly as it was to keep its secret, or type a new value."
                raise Refusal("invalid_input", f"{name[:60]}: this holds a changed mask. {advice}")
            return unmask(value)

        return restore(edited, was, seen)

    def _learn(self, value: Any) -> None:
        self._word: str | None = None
        self._walk(value, _Place())

    def _replaced(self, value: T, word: str) -> T:
        self._learn(value)
        if not self._masks:
            return value
        self._word = word
        replaced: T = self._walk(value, _Place())
        return replaced

    def _walk(self, value: Any, place: _Place) -> Any:
        match value:
            case None | bool() | "":
                return value
            case str() | int() | float():
                return self._leaf(value, place)
            case list() | tuple():
                return [self._walk(each, place) for each in value]
            case {"label": str()} if place.has_lines and len(place.keys) < 2:
                return self._line(value)
            case dict():
                return self._fields(value, place)
            case BaseModel():
                walked = {
                    name: self._walk(each, _Place(has_lines=True) if name in _PREVIEWS else place)
                    for name, each in value
                    if each and name not in _OWN_FIELDS
                }
                return value.model_copy(update=walked) if self._word else value
        return value

    def _fields(self, fields: dict[str, Any], place: _Place) -> dict[str, Any]:
        names = [fields[key][:200] for key in _NAMING if isinstance(fields.get(key), str)]
        walked = {}
        for key, each in fields.items():
            inner = self._inside(place, key)
            if key == "value":
                inner = inner._replace(name=next(filter(is_secret_name, names), inner.name))
            if key == "before" and place.has_lines and not place.keys:
                drawn = (fields.get(name) for name in ("changes", "unchanged"))
                lines = [line for each in drawn if isinstance(each, list) for line in each]
                secret = inner.declared or any(map(self._draws_secret, lines))
                inner = inner._replace(declared=secret)
            walked[self._text(key, quoted_from=None)] = self._walk(each, inner)
        return walked

    def _line(self, line: dict[str, Any]) -> dict[str, Any]:
        """Mask a preview's line. The field that it describes decides if its values are secret."""
        path = line.get("path")
        place = self._place(path if path and isinstance(path, list) else [line["label"]])
        # What a secret replaces is a secret too, whatever the system calls it when it is read.
        replaced = isinstance(after := line.get("after"), str) and after in self._masks
        if replaced or self._draws_secret(line) or line.get(CUTS_SECRET) is True:
            place = place._replace(declared=True)
        # In a change set's net change, a thing has lines of its own.
        others = {key: _Place((key,), has_lines=key == "changes") for key in line}
        return {
            key: self._walk(each, place if key in _LINE_VALUES else others[key])
            for key, each in line.items()
        }

    def _draws_secret(self, line: Any) -> bool:
        path = line.get(ARGUMENT) if isinstance(line, dict) else None
        place = self._place(path if isinstance(path, list) else [])
        return place.declared or place.name is not None

    def _place(self, path: list[Any]) -> _Place:
        return reduce(self._inside, (key for key in path if isinstance(key, str)), _Place())

    def _inside(self, place: _Place, key: str) -> _Place:
        keys = (*place.keys, *key.split("."))
        declared = place.declared or any(_ends_with(keys, path) for path in self._paths)
        inherited = None if key in _LABELS else place.name
        name = key if len(key) <= 200 and is_secret_name(key) else inherited
        if key in _PREVIEWS and place.keys in ((), ("steps",)):
            return _Place((), declared, name, has_lines=True)
        return _Place(keys, declared, name, place.has_lines and key != "before")

    def _leaf(self, value: str | float, place: _Place) -> Any:
        number = not isinstance(value, str)
        if place.declared or (place.name and is_secret_name(place.name, number=number)):
            return value if _MASK.fullmatch(str(value)) else self._mask(str(value))
        if not isinstance(value, str):
            return value
        is_label = place.keys and place.keys[-1] in _LABELS
        return self._text(value, quoted_from=_IN_LABEL if is_label else _AS_WORD)

    def _text(self, text: str, *, quoted_from: int | None) -> str:
        if len(text) < _AS_WORD:
            return text
        if text not in self._found:
            found = spans_in(text, self._names)
            self._found[text] = tuple((start, end, text[start:end]) for start, end in found)
        spans = [*self._found[text]]
        if self._word and quoted_from:
            spans += self._quotations(text, quoted_from)
        if not spans:
            return text
        spans += [(*mask.span(), "") for mask in _MASK.finditer(text)]
        parts, done = [], 0
        for start, end, secret in sorted(spans, key=lambda span: (span[0], -span[1], span[2])):
            if end > done:
                if start < done:  # It overlaps the last one, whose mask covers its start.
                    start, secret = done, text[done:end]
                parts += [text[done:start], self._mask(secret) if secret else text[start:end]]
                done = end
        return "".join([*parts, text[done:]])

    def _quotations(self, text: str, shortest: int) -> Iterator[Span]:
        cuts = [cut.span() for cut in islice(_CUT.finditer(text), _MOST_CUTS)]
        for spelling, secret in self._spellings.items():
            if len(secret) >= shortest and (cuts or spelling in text):
                found = *_quoted(spelling, text), *_cut_through(spelling, text, cuts)
                yield from ((start, end, secret) for start, end in found)

    def _mask(self, secret: str) -> str:
        """Secrets of one length are numbered, so that a change from one to another shows."""
        if secret not in self._masks:
            self._lengths[size := len(secret)] += 1
            number = f" {self._lengths[size]}" if self._lengths[size] > 1 else ""
            self._masks[secret] = f"{number}, {size} character{'s' * (size != 1)}]"
            if len(self._masks) <= _MOST_QUOTED:
                # As an error may quote it: in JSON, in Python's own words, or in an address.
                escaped = [json.dumps(secret, ensure_ascii=each)[1:-1] for each in (True, False)]
                others = repr(secret)[1:-1], quote(secret, safe="", errors="replace")
                self._spellings |= dict.fromkeys((secret, *escaped, *others), secret)
        return f"[{self._word}{self._masks[secret]}"


def masked(value: T) -> T:
    """A value without the secrets that its own names and forms give away."""
    return Secrets().masked(value)


def clear_parts(text: str) -> list[str]:
    """What a text shows between its masks and the places where it was cut."""
    return re.split(rf"{_MASK.pattern}|… \(\d+ more cut\)|{_CUT.pattern}", text)


def holds_erased(value: Any) -> bool:
    return any(mask.startswith("[erased") for mask in _MASK.findall(canonical(value)))


def _quoted(spelling: str, text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (start := text.find(spelling, end)) >= 0:
        end = start + len(spelling)
        inside_word = text[max(0, start - 1) : start].isalnum() or text[end : end + 1].isalnum()
        if len(spelling) >= _IN_WORD or not inside_word:
            yield start, end


def _cut_through(
    spelling: str, text: str, cuts: list[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """What is left of it beside a cut: its start, its end, or a piece between two cuts."""
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)] if cuts else []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        piece = text[start:end]
        if len(piece) < _IN_WORD:
            continue
        if piece in spelling:
            yield start, end
        first, last = piece.find(spelling[-_IN_WORD:]) + _IN_WORD, piece.rfind(spelling[:_IN_WORD])
        if start and first >= _IN_WORD and spelling.endswith(piece[:first]):
            yield start, start + first
        if end < len(text) and last >= 0 and spelling.startswith(piece[last:]):
            yield start + last, end


def _ends_with(keys: tuple[str, ...], path: tuple[str, ...]) -> bool:
    last = keys[-len(path) :]
    return len(last) == len(path) and all(b in ("*", a) for a, b in zip(last, path, strict=True))


def _entries(value: Any) -> dict[Any, Any]:
    if isinstance(value, list):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else {}
