"""Whether settings fit the schemas of a connection's tools."""

from collections.abc import Iterator, Mapping
from typing import Any

import jmespath

from greenroom.connections.binding import undeclared
from greenroom.connections.previews.values import Path, label, plain_path
from greenroom.connections.profiles.keys import fields_in, placeholders
from greenroom.connections.records import PreviewRule, Settings
from greenroom.upstream.messages import Definition


def misfits(settings: Settings, tool: Definition, reads: Mapping[str, Definition]) -> Iterator[str]:
    """Why they cannot be used for `tool`. `reads` has the tools that may be previews."""
    rule = settings.preview
    over_arguments = [rule.arguments, rule.after] if rule else []
    over_arguments += placeholders(settings.summary or "")
    for path in (path for each in filter(None, over_arguments) for path in fields_in(each)):
        if _schema_at(tool, path) is None:
            yield f"{tool.name} has no argument {label(path)}."
    if lacking := undeclared(settings.dry_run_with or {}, tool.input_schema):
        yield f"{tool.name} does not declare {lacking}, so that may not make it a dry run."
    if rule and rule.tool not in reads:
        yield f"{rule.tool} is not one of this connection's reads."
    elif rule:
        yield from _read_misfits(rule, tool, reads[rule.tool])


def _read_misfits(rule: PreviewRule, tool: Definition, read: Definition) -> Iterator[str]:
    takes = read.input_schema.get("properties", {})
    offered = tool.input_schema.get("properties", {})
    sources: dict[str, Path | None]
    if not rule.arguments:
        sources = {name: (name,) for name in takes if name in offered}
    elif (node := jmespath.compile(rule.arguments).parsed)["type"] == "multi_select_dict":
        sources = {each["value"]: plain_path(each["children"][0]) for each in node["children"]}
    else:
        return  # Its keys are known only once it has been evaluated.
    for name in read.input_schema.get("required", ()):
        if name not in sources:
            yield f"{read.name} needs {name}, which it would not be given."
    for name, path in sources.items():
        if _schema_at(read, (name,)) is None:
            yield f"{read.name} has no argument {name}."
        elif path and _differ(_schema_at(tool, path), takes.get(name)):
            yield f"{read.name} takes {name} as another type than {tool.name} gives."


def _schema_at(tool: Definition, path: Path) -> Any:
    """None if the schema lists other fields there. One that lists none allows any."""
    schema = tool.input_schema
    for name in path:
        if not (isinstance(schema, dict) and schema.get("properties")):
            return {}
        if (schema := schema["properties"].get(name)) is None:
            return None
    return schema


def _differ(given: Any, taken: Any) -> bool:
    one, other = (it.get("type") if isinstance(it, dict) else None for it in (given, taken))
    both_known = isinstance(one, str) and isinstance(other, str)
    return both_known and one != other and {one, other} != {"integer", "number"}
