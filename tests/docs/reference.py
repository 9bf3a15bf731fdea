"""Writes docs/tools.md from the catalogue: `python -m tests.docs.reference`."""

import json
from pathlib import Path

from greenroom.app import App
from greenroom.base.config import Config
from greenroom.gate.values.schemas import admits_null, input_schema, output_schema, without_null

PAGE = Path(__file__).parents[2] / "docs" / "tools.md"

INTRODUCTION = """\
# Tool reference

Generated from the catalogue by `python -m tests.docs.reference`. Every write tool also takes
`dry_run` and `idempotency_key`, and adds
[the gate's fields](agents/proposals.md#calling-a-write-tool) to its result. The
[OpenAPI document](agents/rest.md#routes) has the full schemas. The owner's tools are for the
console and `greenroom call`; no token has them.
"""


def shape(schema):
    if admits_null(schema):
        return f"{shape(without_null(schema))}, or null to clear"
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    words = schema.get("type", "any")
    for low, high, unit in (
        ("minimum", "maximum", ""),
        ("minLength", "maxLength", " characters"),
        ("minItems", "maxItems", " items"),
    ):
        if high in schema:
            words += f", {schema.get(low, 0):,} to {schema[high]:,}{unit}"
        elif low in schema:
            words += f", from {schema[low]:,}{unit}"
    item = schema.get("items", {})
    return f"{words}; each {shape(item)}" if item and "properties" not in item else words


def rows(schema, prefix=""):
    for name, field in schema.get("properties", {}).items():
        needed = "yes" if name in schema.get("required", ()) else "no"
        default = f"Default `{json.dumps(field['default'])}`." if "default" in field else ""
        note = f"{field.get('description', '')} {default}".strip()
        yield f"| `{prefix}{name}` | {needed} | {shape(field)} | {note} |"
        inner = without_null(field)
        yield from rows(inner, f"{prefix}{name}.")
        yield from rows(inner.get("items", {}), f"{prefix}{name}[].")


def section(tool):
    traits = {
        "Writes" if tool.writes else "Reads": True,
        f"agent type `{tool.agent_type}`": tool.agent_type,
        "consequential": tool.consequential,
        "acts outside Greenroom": tool.external,
        "owner only": tool.people_only,
    }
    yield f"### `{tool.name}`\n"
    yield f"{'; '.join(trait for trait, holds in traits.items() if holds)}. {tool.description}\n"
    if arguments := list(rows(input_schema(tool.input))):
        yield "| Argument | Required | Value | |\n| --- | --- | --- | --- |"
        yield "\n".join(arguments) + "\n"
    result = output_schema(tool.output)
    fields = ", ".join(f"`{name}`" for name in result.get("items", result).get("properties", ()))
    yield f"Result: {'an array of ' if 'items' in result else ''}{fields}.\n"


def page():
    catalogue = App(Config(table="unused")).catalogue
    lines = [INTRODUCTION]
    for name, pack in zip(
        [*catalogue.names, "inbox"], catalogue.packs(catalogue.names), strict=True
    ):
        lines.append(f"## {name.capitalize()}\n")
        lines += [line for tool in pack.tools.values() for line in section(tool)]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
