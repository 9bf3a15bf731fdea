"""Evaluating a rule's JMESPath, with three more functions and a bound on the work."""

import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Annotated, Any
from urllib.parse import unquote

import jmespath
from jmespath.functions import Functions, signature
from jmespath.visitor import Options, TreeInterpreter
from pydantic import Field

LONGEST = 500
Expression = Annotated[str, Field(min_length=1, max_length=LONGEST)]
Node = dict[str, Any]

# A step is one node of the expression, one value gone through, or so many characters of a text.
MOST_STEPS = 200_000
_CHARACTERS_A_STEP = 64
# These never look inside a list or an object.
_SHALLOW = ("length", "type", "keys", "not_null", "to_array")
# Each proxy on the way may decode once, and a URL's step also ends at `;`, `?` or `#`.
_DOT, _SLASH = r"(?:\.|%(?:25)*2e)", r"(?:[/\\]|%(?:25)*(?:2f|5c))"
_PARENT_STEP = re.compile(rf"(?:^|{_SLASH}){_DOT}{{2}}(?:{_SLASH}|[;?#]|$)", re.IGNORECASE)
_LONGEST_PATH = 4096


class TooCostly(Exception):
    pass


def has_parent_step(text: str) -> bool:
    """Whether it has `..` as a step, in any spelling that a file system or a server may follow."""
    may_have = ".." in text or ("%" in text and "2e" in text.lower())
    return may_have and bool(_PARENT_STEP.search(text))


def path_within(path: str, folder: str) -> bool:
    """Whether the path is the folder or lies beneath it, once its `.` and `..` are followed."""
    if "\\" in folder:  # Only on Windows does a backslash separate steps.
        path, folder = path.replace("\\", "/"), folder.replace("\\", "/")
    inner, outer = _steps(path), _steps(folder)
    if not outer:
        return inner[:1] not in ([""], [".."])
    return inner[: len(outer)] == outer and ".." not in inner[len(outer) :]


def may_be_within(path: str, folder: str) -> bool:
    """Whether a server could take the path to be in the folder, however the two are spelt.

    `secrets/key` is in `/data/secrets` for one that runs in `/data`, which no call says.
    """
    if max(len(path), len(folder)) > _LONGEST_PATH:
        return True
    (start, inner), (folder_start, outer) = _loosely(path), _loosely(folder)
    if start == folder_start:
        return inner[: len(outer)] == outer
    return bool(outer) and outer[-1] in inner


@lru_cache(maxsize=256)
def _loosely(path: str) -> tuple[str | None, list[str]]:
    """Where it starts, such as `~` or `c:`, or None for the working folder; and its steps."""
    steps = _steps(unquote(unquote(path)).replace("\\", "/").lower())
    first = steps[0] if steps else "."
    return first if first in ("", "..", "~") or first.endswith(":") else None, steps


def _steps(path: str) -> list[str]:
    """An absolute path begins with an empty step, so it is never within a relative folder."""
    plain = posixpath.normpath(path).replace("//", "/")
    return [] if plain == "." else plain.rstrip("/").split("/")


class PolicyFunctions(Functions):
    @signature({"types": ["string"]})
    def _func_lower(self, text: str) -> str:
        return text.lower()

    @signature({"types": ["string"]}, {"types": ["string"]})
    def _func_glob(self, text: str, pattern: str) -> bool:
        if len(pattern) > LONGEST:  # It came from the call, and compiling it takes time.
            raise TooCostly
        return fnmatchcase(text, pattern)

    @signature({"types": ["string"]}, {"types": ["string"]})
    def _func_path_within(self, path: str, folder: str) -> bool:
        return path_within(path, folder)


_FUNCTIONS = PolicyFunctions()
_OPTIONS = Options(custom_functions=_FUNCTIONS)


@lru_cache(maxsize=2048)
def parse(expression: str) -> Node:
    tree: Any = jmespath.compile(expression).parsed
    return dict(tree)


def children(node: Node) -> list[Node]:
    """A slice's children are numbers, and are left out."""
    return [child for child in node["children"] if isinstance(child, dict)]


def is_true(value: Any) -> bool:
    """JMESPath's own idea of truth, in which zero is true."""
    return value is not False and value not in (None, "", [], {})


class Evaluation(TreeInterpreter):
    """One expression on one call. Errors are Python's own, such as for comparing 1 with 'a'.

    A short expression can double a value thirty times at no cost, since the copies are shared. The
    cost comes when something goes through them all, so each operand is measured before it is used.
    """

    def __init__(self, *, loose_paths: bool = False) -> None:
        """With `loose_paths`, a path that may be in a folder counts as being in it."""
        super().__init__(_OPTIONS)
        self._left, self._loose_paths = MOST_STEPS, loose_paths
        # Whether `path_within` met a path that is not in its folder as written, but may be.
        self.met_unclear_path = False
        # Whether a text that it read from the call has a `..` step.
        self.met_parent_step = False

    def result(self, expression: str, call: dict[str, Any]) -> Any:
        """The value, measured too, so that the caller can afford to go through it."""
        return self._operand(parse(expression), call)

    def visit(self, node: Any, *args: Any, **_: Any) -> Any:
        self._left -= 1
        if self._left < 0:
            raise TooCostly
        return _VISITS[node["type"]](self, node, *args)

    def visit_subexpression(self, node: Any, value: Any) -> Any:
        """Most of a condition is paths such as `a.b`, which need no visit for each name."""
        for child in node["children"]:
            if child["type"] != "field":
                value = self.visit(child, value)
            else:
                value = value.get(child["value"]) if isinstance(value, dict) else None
        return value

    def visit_comparator(self, node: Any, value: Any) -> Any:
        operands = [self._operand(child, value) for child in node["children"]]
        known = [{"type": "literal", "value": each} for each in operands]
        return super().visit_comparator(node | {"children": known}, value)

    def visit_flatten(self, node: Any, value: Any) -> Any:
        base = self.visit(node["children"][0], value)
        if isinstance(base, list):
            self._spend(sum(len(each) if isinstance(each, list) else 1 for each in base))
        return super().visit_flatten(node | {"children": [{"type": "current"}]}, base)

    def visit_function_expression(self, node: Any, value: Any) -> Any:
        name = node["value"]
        given = [self._operand(each, value, deep=name not in _SHALLOW) for each in node["children"]]
        if name in ("join", "glob"):
            self._spend(len(given[0]) * len(given[1]) // _CHARACTERS_A_STEP)
        found = _FUNCTIONS.call_function(name, given)
        if name == "path_within" and not found and may_be_within(*given):
            self.met_unclear_path = True
            return self._loose_paths
        return found

    def _operand(self, node: Node, value: Any, *, deep: bool = True) -> Any:
        if node["type"] == "literal":
            return node["value"]
        found = self.visit(node, value)
        if not isinstance(found, (str, list, dict)):
            return found
        waiting = [found]
        while waiting:
            each = waiting.pop()
            if isinstance(each, str):
                self._spend(len(each) // _CHARACTERS_A_STEP)
                self.met_parent_step |= has_parent_step(each)
            elif deep and isinstance(each, list | dict):
                self._spend(len(each))
                waiting += [*each, *each.values()] if isinstance(each, dict) else each
        return found

    def _spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise TooCostly


# The library looks these up anew for each interpreter, which takes longer than most conditions do.
_VISITS: dict[str, Callable[..., Any]] = {
    name.removeprefix("visit_"): getattr(Evaluation, name)
    for name in dir(Evaluation)
    if name.startswith("visit_")
}

# Nodes whose later children are evaluated against something other than the call itself.
CHAINS = (
    *("subexpression", "index_expression", "pipe"),
    *("projection", "filter_projection", "value_projection"),
)


def nodes(node: Node, *, on_call: bool = True) -> list[tuple[Node, bool]]:
    """Every node, outermost first, and whether it is evaluated against the call itself."""
    found = [(node, on_call)]
    for position, child in enumerate(children(node)):
        moved = node["type"] == "expref" or (position > 0 and node["type"] in CHAINS)
        found += nodes(child, on_call=on_call and not moved)
    return found


def leading_names(node: Node) -> list[str]:
    """The names with which `a.b[0].c` begins: `a` and `b`."""
    if node["type"] == "field":
        return [node["value"]]
    path: list[str] = []
    for child in node["children"] if node["type"] == "subexpression" else ():
        indexed = child["type"] == "index_expression"
        path += leading_names(child["children"][0] if indexed else child)
        if not is_path(child):
            break
    return path


def is_path(node: Node) -> bool:
    """Whether it is names alone, such as `a.b.c`."""
    return node["type"] == "field" or (
        node["type"] == "subexpression" and all(map(is_path, node["children"]))
    )


def paths_read(node: Node) -> list[tuple[str, ...]]:
    """The parts of the call that it reads. `@` and `*` read the whole, whose path is empty."""
    if (names := leading_names(node)) or node["type"] in ("current", "identity"):
        return [tuple(names)]
    if node["type"] == "expref":
        return []
    inner = children(node)[:1] if node["type"] in CHAINS else children(node)
    return list(dict.fromkeys(path for child in inner for path in paths_read(child)))


def overlap(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether one path is the other, or leads into it."""
    return all(a == b for a, b in zip(one, other, strict=False))


@lru_cache(maxsize=2048)
def may_read(expression: str, path: tuple[str, ...]) -> bool:
    return any(overlap(path, each) for each in paths_read(parse(expression)))
