"""What MCP servers and OpenAPI descriptions share on the way to a list of definitions."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase

from greenroom.base.nesting import is_deeper
from greenroom.base.secret_fields import declared_in
from greenroom.upstream.messages import (
    DEFINITION_BYTES,
    MOST_TOOLS,
    Definition,
    Json,
    Unsent,
    Unsupported,
)
from greenroom.upstream.schemas import self_contained
from greenroom.upstream.strict import for_strict_clients
from greenroom.upstream.validation import check_schema

DESCRIPTION_CHARACTERS = 8000
# With the rest of its reply, a list must fit in a function's 6 MB.
LIST_BYTES = 4_000_000
# The names of a connection's tools are all stored in one item.
NAME_BYTES = 1000
_TOO_DEEP = "Its schema is nested too deeply."


def selected(tags: Mapping[str, Sequence[str]], only: Sequence[str], must_match: bool) -> list[str]:
    """The names that `only` picks from `tags`, which has each tool's tags under its name."""
    for pattern in only if must_match else ():
        if not any(fnmatchcase(name, pattern) for name in tags):
            some = ", ".join(list(tags)[:5])
            raise Unsent("misconfigured", f"No tool matches {pattern}. Among its tools are {some}.")
    names = [name for name in tags if any(fnmatchcase(name, each) for each in only or ["*"])]
    if len(names) > MOST_TOOLS:
        raise Unsent("misconfigured", _too_many({name: tags[name] for name in names}))
    if long := next((name for name in names if len(json.dumps(name)) - 2 > NAME_BYTES), None):
        problem = f"The name of the tool {long[:40]!a} is longer than {NAME_BYTES:,} bytes."
        raise Unsent("misconfigured", f"{problem} Pick the others with --only.")
    return names


def _too_many(tags: Mapping[str, Sequence[str]]) -> str:
    counts = Counter(tag for each in tags.values() for tag in each)
    families = Counter(found[0] for name in tags if (found := re.match(r"[a-z]+", name)))
    fitting = (f"{start}*" for start, count in families.most_common() if count <= MOST_TOOLS)
    example = next(fitting, next(iter(tags)))
    listed = ", ".join(f"{tag} ({count})" for tag, count in counts.most_common(60))
    return (
        f"That is {len(tags):,} tools, and a connection offers up to {MOST_TOOLS}. "
        f"Pick some by name, as in --only '{example}'."
    ) + (f" Its tags are {listed}." if listed else "")


def with_schema(tool: Definition, schema: Json, document: Json) -> Definition:
    whole = self_contained(schema, document)
    _check_depth(whole)
    check_schema(whole)
    _check_depth(shown := for_strict_clients(whole))
    schemas = {"input_schema": shown, "whole_schema": None if whole == shown else whole}
    secrets = declared_in(self_contained(schema, document, write_only=True))
    return tool.model_copy(update=schemas | {"secrets": tuple(sorted(secrets))})


def _check_depth(schema: Json) -> None:
    if is_deeper(schema):
        raise Unsupported(_TOO_DEEP)


def completed(outline: Definition, complete: Callable[[Definition], Definition]) -> Definition:
    """The whole definition, or else its outline with the reason that it is unsupported."""
    try:
        tool = complete(outline)
        if len(tool.model_dump_json().encode()) <= DEFINITION_BYTES:
            return tool
        reason = f"Its definition is larger than {DEFINITION_BYTES // 1000} KB."
    except Unsupported as error:
        reason = str(error)
    except RecursionError:
        reason = _TOO_DEEP
    except (AttributeError, LookupError, TypeError, ValueError):
        # One tool with, say, a list where an object belongs must not hide the others.
        reason = "Its description is malformed."
    return outline.model_copy(update={"unsupported": reason})


def within_limit(tools: Sequence[Definition]) -> tuple[Definition, ...]:
    if sum(len(tool.model_dump_json().encode()) for tool in tools) > LIST_BYTES:
        size = f"{LIST_BYTES // 10**6} MB"
        raise Unsent("misconfigured", f"These tools take over {size}. Pick fewer with --only.")
    return tuple(tools)


def prose(*parts: object) -> str:
    texts = [part.strip() for part in parts if isinstance(part, str) and part.strip()]
    return "\n\n".join(dict.fromkeys(texts))[:DESCRIPTION_CHARACTERS]
