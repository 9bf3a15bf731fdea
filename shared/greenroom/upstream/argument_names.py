"""Names that every model accepts, for arguments that an upstream calls `page[size]` or `Sent<`.

Agents, reviewers and rules know an argument by its safe name alone.
"""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from typing import Any

from greenroom.upstream.messages import Definition, Json, Operation, Unsent

LONGEST = 64
_SAFE = re.compile(rf"[A-Za-z0-9_.-]{{1,{LONGEST}}}")
# `Sent<` and `Sent>` must stay apart, and keep their meaning.
_SIGNS = {"<=": "lte", ">=": "gte", "!=": "ne", "<": "lt", ">": "gt"}


def with_safe_names(tool: Definition) -> Definition:
    properties = tool.input_schema.get("properties", {})
    required = tool.input_schema.get("required", [])
    if not (safe := _safe_names({*properties, *required})):
        return tool
    shown = {
        safe.get(name, name): _saying(name, each) if name in safe else each
        for name, each in properties.items()
    }
    schema = tool.input_schema | {"properties": shown}
    schema |= {"required": [safe.get(name, name) for name in required]} if required else {}
    preview = tool.preview and tool.preview.model_copy(
        update={"operation": _taking(tool.preview.operation, safe)}
    )
    return tool.model_copy(
        update={
            "input_schema": schema,
            "whole_schema": tool.validated_by,
            "renamed": {new: own for own, new in sorted(safe.items())},
            "operation": _taking(tool.operation, safe),
            "preview": preview,
        }
    )


def for_upstream(tool: Definition, arguments: Json) -> Json:
    """The upstream's own spelling is refused, since it would pass every rule about the argument."""
    for safe, own in tool.renamed.items():
        if own in arguments:
            raise Unsent("invalid_arguments", f"{own:.100}: this argument is called {safe} here.")
    return {tool.renamed.get(name, name): value for name, value in arguments.items()}


def _safe_names(names: Collection[str]) -> dict[str, str]:
    """A name that is too long or not distinct ends in a digest, so that order does not matter."""
    wanted = {name: _plain(name) for name in names if not _SAFE.fullmatch(name)}
    counts, safe = Counter([*names, *wanted.values()]), {}
    for name, plain in sorted(wanted.items()):
        new, salt = plain, name
        while not _SAFE.fullmatch(new) or counts[new] > (new == plain):
            salt = hashlib.sha256(salt.encode(errors="backslashreplace")).hexdigest()
            new = f"{plain[: LONGEST - 7] or 'argument'}_{salt[:6]}"
        counts[new] += 1
        safe[name] = new
    return safe


def _plain(name: str) -> str:
    spelt = re.sub(r"[<>!]=|[<>]", lambda sign: f" {_SIGNS[sign[0]]} ", name)
    letters = (it for it in unicodedata.normalize("NFKD", spelt) if not unicodedata.combining(it))
    return "_".join(re.findall(r"[A-Za-z0-9_.-]+", "".join(letters)))


def _saying(name: str, schema: Any) -> Any:
    """The upstream's own texts and errors go on using its name."""
    said = f"{schema.get('description', '')} Sent as `{name}`."
    return schema | {"description": said.lstrip()}


def _taking(operation: Operation | None, safe: dict[str, str]) -> Operation | None:
    if operation is None:
        return None
    parameters = tuple(
        each.model_copy(update={"argument": safe.get(each.argument, each.argument)})
        for each in operation.parameters
    )
    return operation.model_copy(update={"parameters": parameters})
