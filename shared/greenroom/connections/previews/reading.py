"""Reading what the system holds now, which a write is shown beside and checked against."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from greenroom.base import exact_json
from greenroom.connections.binding import Binding, words
from greenroom.connections.failure_signs import reports_failure
from greenroom.connections.previews import surroundings
from greenroom.connections.previews.dry_runs import as_dry_run, has_diff
from greenroom.connections.previews.quirks import readable
from greenroom.connections.previews.values import MISSING, Path, copied_by, path_of, search
from greenroom.gate.values.sizes import shortened
from greenroom.upstream.messages import Call, Json, Reply

SECONDS = 8
# MCP has no code for it, so only the error's words can tell.
_NOT_FOUND = re.compile(
    r"not found|no such|not exist|doesn't exist|ENOENT|^\W*(error\W*)?(no|unknown) ", re.IGNORECASE
)


class Unreadable(Exception):
    def __init__(self, problem: str, said: str = "") -> None:
        """`said` is the system's own words. They are the read's result, and as private."""
        super().__init__(problem)
        self.said = shortened(said, 300)


class Unhelpful(Unreadable):
    """An inferred read that will never show this write's state. The write goes on without it."""

    def __init__(self, tool: Binding, why: str) -> None:
        super().__init__(f"Its inferred read, {tool.reader_name}, {why}.")


@dataclass(frozen=True)
class Read:
    """The call that previews one write."""

    call: Call
    # The write's arguments that it was given.
    given: list[Path]
    # Whether it takes other arguments too, which might pick another version of the thing.
    takes_more: bool

    @property
    def subject(self) -> tuple[str, Any] | None:
        """The argument that names the thing itself, and not its owner or folder: the last one."""
        operation, arguments = self.call.tool.operation, self.call.arguments
        if operation:
            names = [each.argument for each in operation.parameters if each.location == "path"]
        else:
            names = self.call.tool.input_schema.get("required") or list(arguments)
        if self.call.dry_run and not operation:
            # The later arguments of a write are its new value.
            names = names[:1]
        named = [name for name in names if not isinstance(arguments.get(name), bool | None)]
        return (named[-1], arguments[named[-1]]) if named else None


@dataclass(frozen=True)
class Reading:
    """What a read found."""

    # MISSING if there is no such thing, or if it is too large to pass on.
    value: Any
    result: Json
    # Of a state that is too large to pass on.
    digest: str | None = None
    # What a reviewer must know, if `value` is only a part of the answer.
    note: str | None = None

    @property
    def absent(self) -> bool:
        return self.value is MISSING and not self.digest


def read_for(tool: Binding, arguments: Json) -> Read | None:
    if (reader := tool.reader) is None:
        return None
    if switches := tool.entry.dry_run_with:
        options = {"write": False, "dry_run": True, "timeout": SECONDS, "digest": True}
        return Read(tool.call(reader, as_dry_run(arguments, switches), **options), [], False)
    rule = tool.entry.preview
    if reader.operation:
        takes = [each.argument for each in reader.operation.parameters]
    else:
        takes = list(reader.input_schema.get("properties") or arguments)
    if rule and rule.arguments:
        mapped, given = search(rule.arguments, arguments), copied_by(rule.arguments)
        if not isinstance(mapped, dict):
            raise Unreadable("The expression for the preview's arguments gave no object.")
    else:
        passed = tool.inferred.arguments if tool.inferred and not reader.operation else takes
        mapped = {name: value for name, value in arguments.items() if name in (passed or ())}
        given = [(name,) for name in mapped]
    is_embedded = reader.operation and not rule
    takes_more = reader.takes_more if is_embedded else any(name not in mapped for name in takes)
    # JMESPath makes a null of an argument that was left out.
    sent = {name: value for name, value in mapped.items() if value is not None}
    call = tool.call(reader, sent, write=False, timeout=SECONDS, digest=True)
    return Read(call, [*given, *map(path_of, tool.entry.unrelated or ())], takes_more)


def reading_of(tool: Binding, arguments: Json, read: Read, reply: Reply) -> Reading:
    result = reply.result or {}
    if reply.outcome in ("delivered", "upstream_error") and _is_absent(tool, read, reply):
        return Reading(MISSING, result)
    if tool.inferred and (why := surroundings.refusal(reply)):
        raise Unhelpful(tool, why)
    if reply.outcome != "delivered":
        raise Unreadable(str(reply.problem), words(reply.result))
    if reply.digest:
        return Reading(MISSING, {}, reply.digest)
    if reply.is_cut:
        raise Unreadable("It is too large to compare.")
    rule = tool.entry.preview
    as_text = bool(rule and rule.after and isinstance(search(rule.after, arguments), str))
    as_text |= read.call.dry_run and has_diff(words(result))
    value = readable(tool.entry, _value(result, as_text=as_text))
    # The record of a failed payment may say `"success": false` too, but that has an id.
    if isinstance(value, dict) and "id" not in value and reports_failure(result):
        raise Unreadable("Its answer says that it failed.", words(result))
    if entry := surroundings.narrowed(tool, arguments, value):
        return Reading(entry[0], result, note=entry[1])
    if tool.inferred and surroundings.is_long_list(tool, value):
        raise Unhelpful(tool, "gives too long a list to show")
    return Reading(value, result)


def _is_absent(tool: Binding, read: Read, reply: Reply) -> bool:
    result = reply.result or {}
    if expression := tool.entry.absent_when:
        views = result, _value(result, as_text=False)
        if any(search(expression, each) is True for each in views):
            return True
    if "status" in result:
        return result["status"] in (404, 410)
    if reply.outcome == "delivered" or read.subject is None:
        return False
    # "Access token not found" is about something else than what was asked for.
    asked = re.compile(rf"(?<![\w.-]){re.escape(str(read.subject[1]))}(?![\w/-]|\.\w)")
    lines = words(result)[:2000].splitlines()
    return any(_NOT_FOUND.search(asked.sub("", line)) and asked.search(line) for line in lines)


def _value(result: Json, *, as_text: bool) -> Any:
    """`as_text` says that it will be compared with a text, so it must not be parsed."""
    if "status" in result:
        return result["body"]
    text, structured = words(result), result.get("structuredContent")
    all_text = all(isinstance(each, dict) and "text" in each for each in result["content"])
    if as_text and all_text and result["content"]:
        return text
    if structured is not None:
        return structured
    if not all_text:
        return result["content"]
    with suppress(ValueError):
        return exact_json.loads(text)
    return text
