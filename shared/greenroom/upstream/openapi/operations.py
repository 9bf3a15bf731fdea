"""Each operation of an OpenAPI document as a tool."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from greenroom.upstream.definitions import completed, prose, selected, with_schema
from greenroom.upstream.messages import (
    Definition,
    Json,
    Nearby,
    Operation,
    Parameter,
    Unsent,
    Unsupported,
)
from greenroom.upstream.openapi.bodies import body_of
from greenroom.upstream.openapi.document import first_server
from greenroom.upstream.openapi.inputs import Input, parameters_of
from greenroom.upstream.openapi.paths import BROKEN, METHODS, path_items
from greenroom.upstream.openapi.routes import (
    PLACEHOLDER,
    VALUE,
    Route,
    Routes,
    at_or_above,
    plain_fields,
    route_of,
)
from greenroom.upstream.outlines import Known, outline_of, secrets_in
from greenroom.upstream.references import resolved

_PREVIEWED = ("put", "patch", "delete")
# An admin may make a write of one GET, and then the next is used.
_MOST_NEARBY = 2
_KEY_NAME = re.compile(r"(access[_-]?)?token|api[_-]?key", re.IGNORECASE)


@dataclass(frozen=True)
class _Entry:
    method: str
    path: str
    item: Json

    @property
    def described(self) -> Json:
        described: Json = self.item[self.method]
        return described

    @property
    def name(self) -> str:
        given = self.described.get("operationId")
        if isinstance(given, str) and given.strip():
            return given
        return "_".join([self.method, *re.findall(r"\w+", self.path)])

    @property
    def successes(self) -> set[str]:
        return {status for status in self.described.get("responses") or () if status[:1] == "2"}

    @property
    def tags(self) -> tuple[str, ...]:
        tags = self.described.get("tags")
        return tuple(map(str, tags)) if isinstance(tags, list) else ()


class Operations:
    def __init__(self, document: Json, base_url: str, supplied: Collection[str] = ()) -> None:
        """`supplied` names the headers that the credential fills in, and `?key` a query's key."""
        self._document = document
        self._base_url = base_url.rstrip("/")
        self._supplied = {name.lower() for name in supplied}
        self._unreadable: dict[str, Definition] = {}
        self._entries = _named(list(self._find()))
        self._routes = Routes(entry.path for entry in self._entries.values())
        gets = [name for name, entry in self._entries.items() if entry.method == "get"]
        self._gets = {route_of(self._entries[name].path): name for name in reversed(gets)}
        # Many writes lie under one GET, whose reply is then worked out once.
        self._replies: dict[str, Any] = {}
        self._secrets: dict[tuple[str, str], tuple[str, ...]] = {}
        self._known: Known = {}

    @property
    def names(self) -> list[str]:
        return [*self._entries, *self._unreadable]

    def tools(self, only: Sequence[str], must_match: bool) -> list[Definition]:
        if not self.names:
            raise Unsent("misconfigured", "The description has no operations under `paths`.")
        tags = {name: entry.tags for name, entry in self._entries.items()}
        tags |= dict.fromkeys(self._unreadable, ())
        return list(map(self.tool, selected(tags, only, must_match)))

    def tool(self, name: str) -> Definition:
        if name in self._unreadable:
            return self._unreadable[name]
        entry = self._entries[name]
        summary = entry.described.get("summary")
        route = f"{entry.method.upper()} {entry.path}"
        outline = Definition(
            name=name,
            title=prose(summary)[:200] or None,
            description=prose(summary, entry.described.get("description")) or route,
            access="read" if entry.method in ("get", "head") else "write",
            tags=entry.tags,
        )
        return self.with_surroundings(completed(outline, lambda it: self._complete(it, entry)))

    def with_surroundings(self, tool: Definition) -> Definition:
        """A write, with what the paths around its own say of it."""
        if tool.access == "read" or not tool.operation:
            return tool
        route, posts = route_of(tool.operation.path), tool.operation.method == "POST"
        successes = self._entries[tool.name].successes
        adds_to = self._routes.adds_to(route, self._reply_at(route), successes) if posts else None
        found: Json = {"nearby": self._nearby(tool, route), "adds_to": adds_to}
        found["declares_201"] = "201" in successes
        if adds_to:
            answer = self._reply(self._entries[tool.name], "201" if "201" in successes else "200")
            found["answers_with"] = plain_fields(answer, adds_to)
        return tool.model_copy(update=found)

    def _find(self) -> Iterator[_Entry]:
        for path, item in path_items(self._document):
            methods = [method for method in METHODS if method in item]
            if BROKEN in item and not methods:
                self._unreadable[path] = Definition(name=path, unsupported=item[BROKEN])
            yield from (_Entry(method, path, item) for method in methods)

    @cached_property
    def _keys(self) -> set[str]:
        """The parameters that the connection's credential makes needless.

        Slack's description has nearly every operation require a `token`, which an agent has not.
        """
        counts: Counter[str] = Counter()
        for entry in self._entries.values() if "authorization" in self._supplied else ():
            with suppress(Unsupported, AttributeError, LookupError, TypeError):
                names = {it.name for it in self._described(entry) if it.location != "path"}
                counts.update(filter(_KEY_NAME.fullmatch, names))
        common = {name for name, count in counts.items() if count > max(5, len(self._entries) / 2)}
        return common | {name[1:] for name in self._supplied if name.startswith("?")}

    def _complete(self, tool: Definition, entry: _Entry) -> Definition:
        inputs = self._parameters(entry)
        body = body_of(self._document, entry.method, entry.described, self._keys)
        parameters = _as_arguments(inputs, taken={"body"} if body else set())
        arguments = {each.argument: given for each, given in zip(parameters, inputs, strict=True)}
        arguments |= {"body": body.argument} if body else {}
        schema: Json = {
            "type": "object",
            "properties": {name: each.schema for name, each in arguments.items()},
            "additionalProperties": False,
        }
        if required := [name for name, each in arguments.items() if each.required]:
            schema["required"] = required
        declares_412 = tool.access == "write" and "412" in (entry.described.get("responses") or {})
        sending = body.sending if body else {}
        operation = self._operation(entry, parameters, declares_412=declares_412, **sending)
        calling: Json = {
            "operation": operation,
            "preview": self._preview(entry, parameters, required),
            "secrets": body.secrets if body else (),
        }
        calling["reply_secrets"] = self._reply_secrets(entry)
        if tool.access == "read":
            calling["reply"] = self._reply(entry)
        return with_schema(tool.model_copy(update=calling), schema, self._document)

    def _parameters(self, entry: _Entry) -> list[Input]:
        if broken := entry.item.get(BROKEN) or entry.described.get(BROKEN):
            raise Unsupported(broken)
        if entry.method == "trace":
            raise Unsupported("TRACE would echo the connection's credential.")
        if not entry.path.startswith("/"):
            raise Unsupported("Its path does not begin with a slash.")
        own = first_server(entry.described) or first_server(entry.item)
        # A base URL of the owner's choosing outranks every server that the file names.
        if own and own != self._base_url == first_server(self._document):
            raise Unsupported(f"It is served from {own:.100}, which needs a connection of its own.")
        return [
            replace(it, required=False) if it.name in self._keys and it.location != "path" else it
            for it in self._described(entry)
        ]

    def _described(self, entry: _Entry) -> list[Input]:
        given = [*entry.item.get("parameters", ()), *entry.described.get("parameters", ())]
        return parameters_of(self._document, entry.path, given, self._supplied)

    def _operation(self, entry: _Entry, parameters: Sequence[Parameter], **more: Any) -> Operation:
        return Operation(
            method=entry.method.upper(),
            # Some descriptions tell two operations of one path apart by a fragment.
            path=entry.path.partition("#")[0],
            parameters=tuple(parameters),
            accept=self._accept(entry),
            **more,
        )

    def _accept(self, entry: _Entry) -> str:
        offered: list[str] = []
        for status, response in (entry.described.get("responses") or {}).items():
            if status.startswith("2"):
                with suppress(Unsupported):
                    offered += resolved(self._document, response).get("content") or ()
        preferred = sorted(offered, key=lambda it: (it != "application/json", "json" not in it))
        return f"{preferred[0]}, */*;q=0.1" if preferred else "*/*"

    def _reply(self, entry: _Entry, status: str = "200") -> Any:
        with suppress(Unsupported, AttributeError):
            response = resolved(self._document, entry.described.get("responses", {}).get(status))
            for media_type, media in response.get("content", {}).items():
                if "json" in media_type or media_type == "*/*":
                    return outline_of(media.get("schema"), self._document)
        return None

    def _reply_secrets(self, entry: _Entry) -> tuple[str, ...]:
        if (key := (entry.method, entry.path)) not in self._secrets:
            responses = (entry.described.get("responses") or {}).items()
            successes = [each for status, each in responses if status[0] == "2"]
            self._secrets[key] = secrets_in(successes, self._document, self._known)
        return self._secrets[key]

    def _preview(
        self, entry: _Entry, parameters: Sequence[Parameter], required: Collection[str]
    ) -> Definition | None:
        """The path's GET, if the write's arguments are enough to call it."""
        if entry.method not in _PREVIEWED or not isinstance(entry.item.get("get"), dict):
            return None
        read = _Entry("get", entry.path, entry.item)
        given = {(each.location, each.name): each.argument for each in parameters}
        return self._as_preview(read, given, required, self._reply(read))

    def _as_preview(
        self, read: _Entry, given: dict[tuple[Any, str], str], required: Collection[str], reply: Any
    ) -> Definition | None:
        """`given` has the write's argument for each of the read's parameters, by place and name."""
        try:
            inputs = self._parameters(read)
        except Unsupported:
            return None
        shared, takes_more = [], False
        for each in inputs:
            argument = given.get((each.location, each.name))
            if each.required and argument not in required:
                return None
            if not (each.location == "header" and each.name.lower()[:3] == "if-"):
                shared += [each.parameter(argument)] if argument else []
                takes_more |= not argument
        return Definition(
            name=read.name,
            access="read",
            operation=self._operation(read, shared),
            takes_more=takes_more,
            reply=reply,
            reply_secrets=self._reply_secrets(read),
        )

    def _reply_at(self, route: Route) -> Any:
        if (name := self._gets.get(route)) and name not in self._replies:
            self._replies[name] = self._reply(self._entries[name])
        return self._replies.get(name or "")

    def _nearby(self, write: Definition, route: Route) -> tuple[Nearby, ...]:
        """The nearest come first, but a read that shows little comes after all that show more."""
        found: list[tuple[bool, Nearby]] = []
        for above in at_or_above(route):
            if above not in self._gets or (write.preview and above == route):
                continue
            # A GET that is malformed must not cost the write its place.
            with suppress(AttributeError, LookupError, TypeError, ValueError):
                found += self._as_nearby(write, route, above)
        return tuple(each for _, each in sorted(found, key=lambda it: it[0]))[:_MOST_NEARBY]

    def _as_nearby(
        self, write: Definition, route: Route, above: Route
    ) -> list[tuple[bool, Nearby]]:
        assert write.operation
        name, reply = self._gets[above], self._reply_at(above)
        read, is_list = self._entries[name], self._routes.is_list(above, reply)
        given = {(it.location, it.name): it.argument for it in write.operation.parameters}
        # A value's place in the path says what it is, whatever each operation calls it.
        ours = [given["path", it] for it in re.findall(PLACEHOLDER, write.operation.path)]
        theirs = re.findall(PLACEHOLDER, read.path)
        given |= {("path", its): argument for its, argument in zip(theirs, ours, strict=False)}
        entry = ours[len(theirs)] if is_list and route[len(above) :][:1] == (VALUE,) else None
        if entry:
            # A list that can be filtered by id has the entry on its first page.
            given |= dict.fromkeys([("query", "id"), ("query", entry)], entry)
        elif is_list and write.operation.method == "POST" and above == route:
            return []  # What else a collection holds says nothing of a new thing.
        elif above != route and not theirs:
            return []  # Nothing says that `/user` is what `/user/starred/{repo}` is about.
        creates = write.operation.method == "POST" and "201" in self._entries[write.name].successes
        is_target = above == route and not (is_list or creates)
        required = write.input_schema.get("required", ())
        if not (found := self._as_preview(read, given, required, reply if is_target else None)):
            return []
        shows_little = read.successes == {"204"} or (is_list and not entry)
        found = found.model_copy(update={"name": name})
        return [(shows_little, Nearby(read=found, is_target=is_target, entry=entry))]


def _named(entries: Sequence[_Entry]) -> dict[str, _Entry]:
    """Operations that share a name each get a suffix that depends on nothing but their route."""
    counts = Counter(entry.name for entry in entries)

    def distinct(entry: _Entry) -> str:
        suffix = hashlib.sha256(f"{entry.method} {entry.path}".encode()).hexdigest()[:6]
        return entry.name if counts[entry.name] == 1 else f"{entry.name}_{suffix}"

    return {distinct(entry): entry for entry in entries}


def _as_arguments(inputs: Sequence[Input], taken: set[str]) -> list[Parameter]:
    """Each goes by its own name, or if that is taken, by one such as `query_id`."""
    parameters = []
    for each in inputs:
        argument = each.name
        while argument in taken:
            argument = f"{each.location}_{argument}"
        taken.add(argument)
        parameters.append(each.parameter(argument))
    return parameters
