"""The arguments of tools, as a menu for a rule's conditions and budget."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from greenroom.gate.policy.builder.conditions import Kind, expression_for
from greenroom.gate.policy.facts import RuledTool
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.schemas import Schema

MOST_ARGUMENTS = 200
_TOOLS_READ = 100
_DEPTH = 4
_VARIANTS = 20
_CHOICES = 100

Path = tuple[str, ...]


class Argument(Model):
    path: list[str]
    # None for a list, or whatever else can only be given or left out.
    kind: Kind | None
    expression: str
    choices: list[str]


class Arguments(Model):
    arguments: list[Argument]
    # Whether some were left out.
    more: bool


def arguments_of(tools: Sequence[RuledTool]) -> Arguments:
    """Those that most of the tools have come first, and then the shallowest."""
    counts: Counter[tuple[Path, Kind | None]] = Counter()
    choices: dict[Path, dict[str, None]] = {}
    for tool in tools[:_TOOLS_READ]:
        for path, variants in islice(_leaves(tool.arguments_schema), MOST_ARGUMENTS + 1):
            counts[path, _kind(variants)] += 1
            listed = (value for each in variants for value in each.get("enum") or ())
            choices.setdefault(path, {}).update((v, None) for v in listed if isinstance(v, str))
    arguments = [
        Argument(
            path=[*path],
            kind=kind,
            expression=expression_for(path, kind),
            choices=[*choices[path]][:_CHOICES],
        )
        for (path, kind), _ in counts.most_common(MOST_ARGUMENTS)
    ]
    more = len(tools) > _TOOLS_READ or len(counts) > MOST_ARGUMENTS
    return Arguments(arguments=arguments, more=more)


def _leaves(root: Schema) -> Iterator[tuple[Path, list[Schema]]]:
    """Level by level, since a schema's deeper levels can be vast."""
    level: list[tuple[Path, list[Any]]] = [((), [root])]
    while level:
        deeper: dict[Path, list[Any]] = {}
        for path, schemas in level:
            variants = _variants(schemas, root)
            fields = [pair for each in variants for pair in each.get("properties", {}).items()]
            if path and not (fields and len(path) < _DEPTH):
                yield path, variants
                continue
            for name, schema in fields:
                deeper.setdefault((*path, name), []).append(schema)
        level = list(deeper.items())


def _variants(schemas: list[Any], root: Schema) -> list[Schema]:
    """The schemas, and those that they refer to or combine."""
    found = [each for each in schemas if isinstance(each, dict)]
    for each in islice(found, _VARIANTS):  # The list grows as it is gone through.
        referred = root.get("$defs", {}).get(str(each.get("$ref")).removeprefix("#/$defs/"))
        combined = [one for word in ("anyOf", "oneOf", "allOf") for one in each.get(word, ())]
        found += [one for one in [referred, *combined] if isinstance(one, dict)]
    return found


def _kind(variants: list[Schema]) -> Kind | None:
    declared = [each.get("type", []) for each in variants]
    types = {one for each in declared for one in ([each] if isinstance(each, str) else each)}
    if types & {"integer", "number"}:
        return "decimal" if "string" in types else "number"
    if "boolean" in types:
        return "boolean"
    return "text" if "string" in types or not types else None
