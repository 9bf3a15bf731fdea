"""A tool that an MCP server lists, as a definition."""

from greenroom.upstream.definitions import completed, prose, with_schema
from greenroom.upstream.failures import Unsupported
from greenroom.upstream.messages import Definition, Json
from greenroom.upstream.outlines import outline_of, secrets_in


def definition(listed: Json) -> Definition:
    annotations = _object(listed, "annotations")
    outline = Definition(
        name=listed["name"],
        title=prose(listed.get("title") or annotations.get("title"))[:200] or None,
        description=prose(listed.get("description")),
        access="read" if annotations.get("readOnlyHint") is True else "write",
        destructive=annotations.get("destructiveHint") is True,
    )
    return completed(outline, lambda tool: _complete(tool, listed))


def _complete(tool: Definition, listed: Json) -> Definition:
    if _object(listed, "execution").get("taskSupport") == "required":
        raise Unsupported("It can run only as a task, and tasks are not passed on.")
    schema, output = _object(listed, "inputSchema"), _object(listed, "outputSchema")
    tool = tool.model_copy(update={"reply_secrets": secrets_in([output], output)})
    if tool.access == "read":
        tool = tool.model_copy(update={"reply": outline_of(output, output)})
    return with_schema(tool, schema, schema)


def _object(holder: Json, name: str) -> Json:
    value = holder.get(name)
    return value if isinstance(value, dict) else {}
