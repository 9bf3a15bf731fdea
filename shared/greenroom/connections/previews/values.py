"""Finding and comparing the parts of JSON values."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any

import jmespath
from jmespath.functions import Functions, signature

from greenroom.gate.values.canonical import canonical

Path = tuple[str, ...]


class _Missing(Enum):
    MISSING = "missing"


# There is no such field, which is not the same as a field that is null.
MISSING = _Missing.MISSING


@dataclass(frozen=True)
class FieldChange:
    path: Path
    before: Any
    after: Any
    # If these are passages of a longer text, the line on which they begin.
    line: int | None = None

    @property
    def kind(self) -> str:
        if same(self.before, self.after):
            return "unchanged"
        if self.before is MISSING:
            return "added"
        return "removed" if self.after is MISSING else "changed"


def same(one: Any, other: Any) -> bool:
    """Python holds 1 and true to be equal, and JSON does not."""
    if one is MISSING or other is MISSING:
        return one is other
    return canonical(one) == canonical(other)


def at(value: Any, path: Iterable[str]) -> Any:
    for name in path:
        if isinstance(value, list) and name.isdecimal() and int(name) < len(value):
            value = value[int(name)]
        else:
            value = value.get(name, MISSING) if isinstance(value, dict) else MISSING
    return value


def replaced(value: Any, path: Path, new: Any) -> Any:
    """A copy with `new` at this path. `MISSING` removes the field."""
    if not path:
        return new
    inner = replaced(at(value, path[:1]), path[1:], new)
    if isinstance(value, list) and at(value, path[:1]) is not MISSING:
        return [inner if str(place) == path[0] else each for place, each in enumerate(value)]
    fields = (value if isinstance(value, dict) else {}) | {path[0]: inner}
    return {name: each for name, each in fields.items() if each is not MISSING}


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """A list is a leaf, and so is an empty object."""
    if isinstance(value, dict) and value:
        for name, each in value.items():
            yield from leaves(each, (*path, name))
    else:
        yield path, value


def differences(before: Any, after: Any, path: Path = ()) -> Iterator[FieldChange]:
    if isinstance(before, dict) and isinstance(after, dict):
        for name in before | after:
            yield from differences(at(before, [name]), at(after, [name]), (*path, name))
    elif not same(before, after):
        yield FieldChange(path, before, after)


def record_changes(was: Any, now: Any) -> list[FieldChange]:
    """A record that comes or goes is listed by its fields, as its prediction is."""
    if isinstance(was, dict) != isinstance(now, dict) and MISSING in (was, now):
        was, now = ({} if each is MISSING else each for each in (was, now))
    return list(differences(was, now))


def picked(value: Any, paths: Iterable[Path]) -> Any:
    """The value with only what lies at these paths."""
    below: dict[str, list[Path]] = {}
    for path in paths:
        if not path or not isinstance(value, dict):
            return value
        below.setdefault(path[0], []).append(path[1:])
    return {name: picked(value[name], rest) for name, rest in below.items() if name in value}


def without(value: Any, paths: Iterable[Path]) -> Any:
    """The value less what lies at these paths. `*` is any field, and a list is looked through."""
    if not (paths := list(paths)):
        return value
    if isinstance(value, list):
        return [without(each, paths) for each in value]
    if not isinstance(value, dict):
        return value
    below = {name: [path[1:] for path in paths if path[0] in (name, "*")] for name in value}
    return {name: without(value[name], rest) for name, rest in below.items() if () not in rest}


def label(path: Path) -> str:
    """A name that could be misread is quoted, so that no two paths have one label."""
    return ".".join(
        name if re.fullmatch(r"[\w$@-]+", name) else json.dumps(name, ensure_ascii=False)
        for name in path
    )


def path_of(text: str) -> Path:
    """The inverse of `label`. Raises `ValueError` for anything else."""
    step = r'"(?:[^"\\]|\\.)*"|[^."]+'
    if not re.fullmatch(rf"({step})(\.({step}))*", text):
        raise ValueError(text)
    return tuple(json.loads(it) if it[0] == '"' else it for it in re.findall(step, text))


class _Functions(Functions):
    @signature({"types": ["string"]}, {"types": ["string"]})
    def _func_matches(self, text: str, pattern: str) -> bool:
        return re.fullmatch(pattern, text) is not None


def search(expression: str, data: Any) -> Any:
    try:
        return jmespath.search(expression, data, jmespath.Options(custom_functions=_Functions()))
    except Exception:  # JMESPath lets Python's own errors through.
        return None


def built(expression: str, data: Any) -> Any:
    """As `search`, but a field that is copied from one that is missing is missing, and not null."""
    value, node = search(expression, data), jmespath.compile(expression).parsed
    if not (isinstance(value, dict) and node["type"] == "multi_select_dict"):
        return value
    sources = {each["value"]: plain_path(each["children"][0]) for each in node["children"]}
    lacking = [name for name, path in sources.items() if path and at(data, path) is MISSING]
    return {name: each for name, each in value.items() if name not in lacking}


def plain_path(node: Any) -> Path | None:
    """The path that a node of JMESPath names, if it is only names and dots."""
    steps = node["children"] if node["type"] == "subexpression" else [node]
    is_plain = all(each["type"] == "field" for each in steps)
    return tuple(each["value"] for each in steps) if is_plain else None


def copied_by(expression: str) -> list[Path]:
    """The fields that an expression passes on whole, and not those that it computes from."""

    def paths(node: Any) -> list[Path]:
        if whole := plain_path(node):
            return [whole]
        if node["type"] in ("multi_select_dict", "multi_select_list", "key_val_pair"):
            return [path for each in node["children"] for path in paths(each)]
        return []

    return paths(jmespath.compile(expression).parsed)
