"""Arguments checked against a tool's whole schema, and schemas checked before they are pinned."""

import json
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Any

import jsonschema_rs

from greenroom.base.exact_json import dumps, loads
from greenroom.upstream.argument_names import for_upstream
from greenroom.upstream.messages import Definition, Json, Unsent, Unsupported
from greenroom.upstream.mistakes import Mistake, Parts, validator
from greenroom.upstream.schemas import DEFINITIONS, map_subschemas

# References can multiply: fifty lines of schema can ask for 2**50 checks.
MOST_CHECKS = 1_000_000
_SAME_VALUE = {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"}
_MISTAKES_SHOWN = 5


def check_arguments(
    tool: Definition, arguments: Json, unknown: Sequence[Sequence[str | int]] = ()
) -> None:
    schema = dumps(tool.validated_by)
    places = {(*(tool.renamed.get(str(it), it) for it in each[:1]), *each[1:]) for each in unknown}
    try:
        # The validator compares a Decimal exactly.
        exact = json.loads(dumps(for_upstream(tool, arguments)), parse_float=Decimal)
        if validator(schema).is_valid(exact):
            return
        found = list(islice(_parts(schema).mistakes(exact, places), _MISTAKES_SHOWN))
    except ValueError as error:
        raise Unsent("invalid_arguments", f"The arguments cannot be checked: {error}") from None
    if found or not unknown:
        sentences = "; ".join(_sentence(it, tool.renamed) for it in found)
        raise Unsent("invalid_arguments", f"{sentences or 'The arguments do not fit the schema'}.")


def check_schema(whole: Json) -> None:
    """Refuse a schema that is not valid, or whose checks would never end."""
    counts: dict[str, int] = {}

    def checks(node: Any) -> int:
        """How many schemas apply to the one value that `node` applies to."""
        if not isinstance(node, dict):
            return 1
        inner: list[Any] = []
        map_subschemas({word: node[word] for word in node.keys() & _SAME_VALUE}, inner.append)
        total = 1 + sum(map(checks, inner))
        if name := node.get("$ref", "").removeprefix(DEFINITIONS):
            if name not in counts:
                counts[name] = 1  # The validator stops at a reference that it is already inside.
                counts[name] = checks(whole["$defs"][name])
            total += counts[name]
        return total

    if max(map(checks, [whole, *whole.get("$defs", {}).values()])) > MOST_CHECKS:
        raise Unsupported("Its schema's references multiply past what can be checked.")
    try:
        validator(dumps(whole))
    except jsonschema_rs.ValidationError as error:
        mistake = Mistake(tuple(error.instance_path), error.message)
        raise Unsupported(f"Its schema is not valid: {_sentence(mistake, {})}.") from None


@lru_cache(maxsize=16)
def _parts(schema: bytes) -> Parts:
    return Parts(loads(schema))


def _sentence(mistake: Mistake, renamed: dict[str, str]) -> str:
    # A message begins with the value, which can be long, and ends with what is wrong.
    message = mistake.message
    if len(message) > 300:
        message = f"{message[:100]} … {message[-200:]}"
    path = list(map(str, mistake.place))
    for safe, own in renamed.items():
        message = message if path else message.replace(dumps(own).decode(), f'"{safe}"')
        path[:1] = [safe] if path[:1] == [own] else path[:1]
    where = ".".join(path)
    return f"{where}: {message}" if where else message
