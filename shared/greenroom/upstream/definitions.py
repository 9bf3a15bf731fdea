"""What MCP servers and OpenAPI descriptions share on the way to a list of definitions."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase

from greenroom.base.nesting import is_deeper
from greenroom.base.secret_fields import declared_in
from greenroom.upstream.argument_names import with_safe_names
from greenroom.upstream.messages import (
    DEFINITION_BYTES,
    LIST_BYTES,
    LIST_VALUES,
    MESSAGE_BYTES,
    MOST_TOOLS,
    Definition,
    Json,
    Unsent,
    Unsupported,
    count_values,
    packed,
)
from greenroom.upstream.schemas import MARKS, PROSE, self_contained, without
from greenroom.upstream.strict import for_strict_clients
from greenroom.upstream.validation import check_schema

EDITION = 2
DESCRIPTION_CHARACTERS = 8000
# The names of a connection's tools are all stored in one item.
NAME_BYTES, ALL_NAMES_BYTES = 1000, 200_000
_TOO_DEEP = "Its schema is nested too deeply."


def selected(tags: Mapping[str, Sequence[str]], only: Sequence[str], must_match: bool) -> list[str]:
    """The names that `only` picks from `tags`, which has each tool's tags under its name."""
    picked: set[str] = set()
    wanted = [each for each in only if not each.startswith("!")]
    for pattern in wanted:
        if not (found := _picked_by(pattern, tags)) and must_match:
            some = f"Among its tools are {', '.join(list(tags)[:5])}.{_tags_of(tags)}"
            raise Unsent("misconfigured", f"No tool matches {pattern}. {some}")
        picked.update(found)
    left_out = {name for it in only if it.startswith("!") for name in _picked_by(it[1:], tags)}
    names = [name for name in tags if (name in picked or not wanted) and name not in left_out]
    if len(names) > MOST_TOOLS:
        raise Unsent("misconfigured", _too_many({name: tags[name] for name in names}))
    if long := next((name for name in names if len(json.dumps(name)) - 2 > NAME_BYTES), None):
        problem = f"The name of the tool {long[:40]!a} is longer than {NAME_BYTES:,} bytes."
        raise Unsent("misconfigured", f"{problem} Pick the others with --only.")
    if sum(len(json.dumps(name)) - 2 for name in names) > ALL_NAMES_BYTES:
        problem = f"The names of these tools take over {ALL_NAMES_BYTES // 1000} KB."
        raise Unsent("misconfigured", f"{problem} Pick fewer with --only.")
    return names


def _picked_by(pattern: str, tags: Mapping[str, Sequence[str]]) -> list[str]:
    """Names come first and a tag is never a wildcard, so `list*` brings no write tagged Lists."""
    if named := [name for name in tags if fnmatchcase(name, pattern)]:
        return named
    wanted = _folded(pattern.removeprefix("tag:"))
    return [name for name, own in tags.items() if wanted in map(_folded, own)]


def _folded(tag: str) -> str:
    """`issue-comments` will do for "Issue comments", where a space would part two patterns."""
    return re.sub(r"[\s-]+", "-", tag.strip().casefold())


def _too_many(tags: Mapping[str, Sequence[str]]) -> str:
    counts = Counter(tag for each in tags.values() for tag in each)
    families = Counter(f"{found[0]}*" for name in tags if (found := re.match(r"[a-z]+", name)))
    choices = [*counts.most_common(), *families.most_common()]
    example = next((it for it, count in choices if count <= MOST_TOOLS), next(iter(tags)))
    return (
        f"That is {len(tags):,} tools, and a connection offers up to {MOST_TOOLS:,}. "
        f"Pick some by name or tag with --only, as in '{example}'.{_tags_of(tags)}"
    )


def _tags_of(tags: Mapping[str, Sequence[str]]) -> str:
    counts = Counter(tag for each in tags.values() for tag in each)
    listed = ", ".join(f"{tag:.60} ({count:,})" for tag, count in counts.most_common(60))
    return f" Its tags are {listed}." if listed else ""


def with_schema(tool: Definition, schema: Json, document: Json) -> Definition:
    """An API's read-only fields are not offered. If one is sent anyway, the API judges it."""
    _check_depth(marked := self_contained(schema, document))
    check_schema(whole := without(marked, MARKS))
    offered = without(marked, MARKS, read_only=True) if tool.operation else whole
    _check_depth(shown := for_strict_clients(offered))
    found: Json = {"input_schema": shown, "whole_schema": None if whole == shown else whole}
    found["secrets"] = tuple(sorted(declared_in(marked).union(tool.secrets)))
    return with_safe_names(tool.model_copy(update=found | {"edition": EDITION}))


def _check_depth(schema: Json) -> None:
    if is_deeper(schema):
        raise Unsupported(_TOO_DEEP)


def completed(outline: Definition, complete: Callable[[Definition], Definition]) -> Definition:
    """The whole definition, or else its outline with the reason that it is unsupported."""
    try:
        tool = complete(outline)
        if _size(tool) > DEFINITION_BYTES and tool.whole_schema:
            # Most of a large schema is prose, which validation does not need.
            tool = tool.model_copy(update={"whole_schema": without(tool.whole_schema, PROSE)})
        if _size(tool) <= DEFINITION_BYTES:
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
    text = json.dumps([tool.model_dump(mode="json") for tool in tools]).encode()
    excess = None
    if len(text) > LIST_BYTES or count_values(text) > LIST_VALUES:
        excess = f"{LIST_BYTES // 10**6} MB or {LIST_VALUES:,} values"
    elif len(text) > MESSAGE_BYTES and len(packed(text)) > MESSAGE_BYTES:
        excess = f"{MESSAGE_BYTES // 10**6} MB even when compressed"
    if excess:
        raise Unsent("misconfigured", f"These tools take over {excess}. Pick fewer with --only.")
    return tuple(tools)


def _size(tool: Definition) -> int:
    return len(tool.model_dump_json().encode())


def prose(*parts: object) -> str:
    texts = [part.strip() for part in parts if isinstance(part, str) and part.strip()]
    return "\n\n".join(dict.fromkeys(texts))[:DESCRIPTION_CHARACTERS]
