"""Finding what would keep an expression from meaning what it seems to, and how to correct it.

JMESPath forgives almost everything: a misspelt name is null, and 500 is not equal to '500'. Either
would switch a rule off in silence.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from jmespath.exceptions import JMESPathError

from greenroom.gate.policy import argument_paths
from greenroom.gate.policy.expressions import (
    CHAINS,
    Node,
    PolicyFunctions,
    children,
    is_path,
    leading_names,
    nodes,
    parse,
    paths_read,
)
from greenroom.gate.policy.facts import RuledTool
from greenroom.gate.values.canonical import canonical
from greenroom.gate.values.schemas import Schema

_ROOTS = ("arguments", "proposal_data")
# More than any list that fits in an expression, so only repeated copying reaches it.
_MOST_COPIES = 500
_TYPE_NAMES = {
    "number": "a number",
    "string": "text",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
}
_RETURNS = {
    **dict.fromkeys(("abs", "avg", "ceil", "floor", "length", "sum", "to_number"), "number"),
    **dict.fromkeys(("join", "lower", "to_string", "type"), "string"),
    **dict.fromkeys(("contains", "ends_with", "starts_with", "glob", "path_within"), "boolean"),
}

_QUOTED = r"'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`"
_NAME = r'(?:[A-Za-z_]\w*|"[^"]*")'
_TOKEN = re.compile(
    rf"(?P<kept>{_QUOTED}|\[[-\d\s:]*\]|[<>!=]=|\.{_NAME})"
    r"|(?P<number>-?\d+(?:\.\d+)?)"
    r"|(?P<constant>\b(?i:true|false|null)\b)"
    r"|(?P<word>\b(?i:and|or)\b|=)"
    r"|(?P<curly>[\u2018\u201c][^\u2019\u201d]*[\u2019\u201d])"
    rf"|(?P<path>{_NAME}(?:\.{_NAME})*)"
)
_NEGATED = re.compile(rf"{_QUOTED}|!\s*({_NAME}(?:\.{_NAME})+)(?![\w.[])")
_OPERATORS = {"and": "&&", "or": "||", "=": "=="}
_ADVICE = {
    "number": "numbers need backticks",
    "constant": "true, false and null need backticks",
    "word": "JMESPath has ==, && and ||",
    "curly": "text needs straight 'quotes'",
}


class Checker:
    """Checks expressions against the arguments and previews of a rule's tools."""

    def __init__(self, tools: Sequence[RuledTool]) -> None:
        previews = {id(tool.preview_schema): tool.preview_schema for tool in tools}
        self._schemas = {
            "arguments": [tool.arguments_schema for tool in tools],
            "proposal_data": list(previews.values()) or [{}],
        }
        self._paths: dict[str, list[str]] = {}

    def mistake(self, expression: str) -> tuple[str, str | None] | None:
        """The first mistake, and the whole expression corrected if there is no doubt about how."""
        respelt, advice = _respelt(expression)
        problem = next(self._problems(expression), None)
        if problem is None:
            return None
        if advice and _syntax_error(respelt) is None:
            problem, expression = advice, respelt
        # Twice, since a name must be real before what it is compared with can be corrected.
        fix = None if _syntax_error(expression) else self._corrected(self._corrected(expression))
        if fix and not next(self._problems(fix), None):
            return f"{problem}. Write: {fix}", fix
        if problem == advice:
            return f"{problem}, as in {respelt}. Also, {next(self._problems(respelt))}.", None
        return f"{problem}.", None

    def has(self, root: str, path: Sequence[str]) -> bool:
        return any(argument_paths.at(schema, path) for schema in self._schemas[root])

    def nearest(self, root: str, path: Sequence[str]) -> str:
        """The real paths that are most like this one, in a sentence."""
        near = [_spelt(root, it) for it in argument_paths.nearest(".".join(path), self._real(root))]
        return f"the nearest: {', '.join(near)}" if near else "there are none"

    def _real(self, root: str) -> list[str]:
        if root not in self._paths:
            every = (path for each in self._schemas[root] for path in argument_paths.every(each))
            self._paths[root] = list(dict.fromkeys(every))
        return self._paths[root]

    def _problems(self, expression: str) -> Iterator[str]:
        if error := _syntax_error(expression):
            yield error
            return
        tree = parse(expression)
        if _copies(tree) > _MOST_COPIES:
            yield (
                f"it makes over {_MOST_COPIES} copies of a value, which would take too long on "
                "every call. Read each value once"
            )
        for root, *path in filter(None, paths_read(tree)):
            if root not in _ROOTS:
                yield (
                    f"{root} is neither arguments nor proposal_data. An argument begins with "
                    "arguments, and text goes in 'single quotes'"
                )
            elif not self.has(root, path):
                name = ("the argument " if root == "arguments" else f"{root}.") + ".".join(path)
                yield f"no tool of this rule has {name} ({self.nearest(root, path)})"
        for node, on_call in nodes(tree):
            continues = node["type"] in (*CHAINS, "flatten") and node["type"] != "pipe"
            if continues and node["children"][0]["type"] == "not_expression":
                yield "! negates only the first name after it, so the rest needs brackets: !(a.b)"
            if node["type"] == "function_expression":
                yield from self._miscalls(node, on_call=on_call)
            if node["type"] == "comparator":
                yield from self._mismatches(node, on_call=on_call)

    def _miscalls(self, node: Node, *, on_call: bool) -> Iterator[str]:
        name, given = node["value"], node["children"]
        if name not in PolicyFunctions.FUNCTION_TABLE:
            near = argument_paths.nearest(name, PolicyFunctions.FUNCTION_TABLE)
            yield f"there is no function {name} (the nearest: {', '.join(near)})"
            return
        signature: Any = PolicyFunctions.FUNCTION_TABLE[name]["signature"]
        is_surplus = len(given) > len(signature) and not signature[-1].get("variadic")
        if len(given) < len(signature) or is_surplus:
            yield f"{name} takes {len(signature)} arguments, not {len(given)}"
        for each, wanted in zip(given, signature, strict=False):
            takes = {kind.partition("-")[0] for kind in wanted["types"]} - {"expref"}
            if takes and (has := self._types(each, on_call=on_call)) and not has & takes:
                yield f"{name} takes {_in_words(takes)}, and {_named(each)} is {_in_words(has)}"

    def _mismatches(self, node: Node, *, on_call: bool) -> Iterator[str]:
        left, right = sorted(node["children"], key=lambda each: each["type"] == "literal")
        if left["type"] == "literal":
            yield f"it compares {_named(left)} with {_named(right)}, and neither is from the call"
        kinds = [self._types(each, on_call=on_call) for each in (left, right)]
        if kinds[0] and kinds[1] and not kinds[0] & kinds[1]:
            yield (
                f"{_named(left)} is {_in_words(kinds[0])} and {_named(right)} is "
                f"{_in_words(kinds[1])}, so they cannot be compared"
            )
        if on_call and node["value"] in ("eq", "ne") and isinstance(right.get("value"), str):
            allowed = [each.get("enum") for each in self._described(left)]
            values = [str(value) for each in allowed for value in each or ()]
            is_fixed = right["type"] == "literal" and allowed and all(allowed)
            if is_fixed and right["value"] not in values:
                near = argument_paths.nearest(right["value"], dict.fromkeys(values))
                yield f"{_named(left)} is never {_named(right)} (the nearest: {', '.join(near)})"

    def _described(self, node: Node) -> list[Schema]:
        root, *path = leading_names(node) if is_path(node) else [""]
        schemas = self._schemas.get(root, ())
        return [each for schema in schemas for each in argument_paths.at(schema, path)]

    def _types(self, node: Node, *, on_call: bool) -> set[str] | None:
        """None if they are not known."""
        if node["type"] == "literal":
            kind = PolicyFunctions().call_function("type", [node["value"]])
            return {kind} - {"null"}
        if node["type"] == "function_expression" and node["value"] in _RETURNS:
            return {_RETURNS[node["value"]]}
        return argument_paths.types(self._described(node)) if on_call else None

    def _corrected(self, expression: str) -> str:
        """With each name made real and each number unquoted, where only one reading is possible."""
        tree, better = parse(expression), {}
        for path in filter(None, paths_read(tree)):
            inner = path[1:] if path[0] == "arguments" else path
            if path[0] == "proposal_data" or (inner != path and self.has("arguments", inner)):
                continue
            if len(real := argument_paths.ending_in(".".join(inner), self._real("arguments"))) == 1:
                better[".".join(path)] = _spelt("arguments", real[0])
        for node, on_call in nodes(tree):
            pair = node["children"] if node["type"] == "comparator" and on_call else []
            for value, other in zip(pair, reversed(pair), strict=True):
                better |= self._as_literal(value, self._types(other, on_call=True), better)
        named = _TOKEN.sub(lambda it: better.get(it[0].replace('"', ""), it[0]), expression)
        return _NEGATED.sub(lambda it: f"!({it[1]})" if it[1] else it[0], named)

    def _as_literal(self, node: Node, wanted: set[str] | None, taken: Any) -> dict[str, str]:
        text = node.get("value") if node["type"] in ("literal", "field") else None
        if not isinstance(text, str) or text in (*_ROOTS, *taken):
            return {}
        written = text if node["type"] == "field" else f"'{text}'"
        if wanted == {"number"} and re.fullmatch(r"-?\d+(\.\d+)?", text):
            return {written: f"`{text}`"}
        return {written: f"'{text}'"} if wanted == {"string"} else {}


def _syntax_error(expression: str) -> str | None:
    try:
        parse(expression)
    except (JMESPathError, RecursionError) as error:
        return f"not valid JMESPath: {str(error).splitlines()[0].rstrip(':')}"
    return None


def _respelt(expression: str) -> tuple[str, str | None]:
    """In JMESPath's spelling, for someone who wrote it as most languages do, and what changed."""
    advice: dict[str, None] = {}

    def respell(token: re.Match[str]) -> str:
        if token.lastgroup not in _ADVICE:
            return token[0]
        advice[_ADVICE[token.lastgroup]] = None
        if token.lastgroup == "curly":
            return f"'{token[0][1:-1]}'"
        return _OPERATORS.get(token[0].lower(), f"`{token[0].lower()}`")

    return _TOKEN.sub(respell, expression), ", and ".join(advice) or None


def _copies(node: Node) -> int:
    """At most how many times it can repeat what it is given."""
    inner = children(node)
    if node["type"] == "literal":
        return canonical(node["value"]).count(",") + 1 if isinstance(node["value"], list) else 1
    if node["type"] in CHAINS:
        return math.prod(map(_copies, inner))
    if node["type"] in ("multi_select_list", "multi_select_dict"):
        return sum(map(_copies, inner))
    if node["type"] == "function_expression":
        applied = math.prod(_copies(each) for each in inner if each["type"] == "expref")
        given = sum(_copies(each) for each in inner if each["type"] != "expref")
        # Writing JSON as JSON again doubles each of its backslashes.
        return applied * given * (2 if node["value"] == "to_string" else 1)
    return max(map(_copies, inner), default=1)


def _spelt(root: str, path: str) -> str:
    names = (it if it.isidentifier() and it.isascii() else f'"{it}"' for it in path.split("."))
    return ".".join([root, *names])


def _named(node: Node) -> str:
    if node["type"] == "literal":
        value = node["value"]
        return f"'{value}'" if isinstance(value, str) else f"`{canonical(value)}`"
    return ".".join(leading_names(node)) if is_path(node) else f"{node['value']}(…)"


def _in_words(kinds: set[str]) -> str:
    return " or ".join(_TYPE_NAMES.get(each, each) for each in sorted(kinds))
