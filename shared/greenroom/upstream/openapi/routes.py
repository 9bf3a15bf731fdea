"""What an API's paths say of one another: which lie above a write, and which are collections."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from greenroom.upstream.words import is_plural, spelt_words, words_of

Route = tuple[str, ...]
# In a route, the place of a value. Two paths may give one place different names.
VALUE = "{}"
PLACEHOLDER = r"\{([^{}]+)\}"
# Names that say nothing about the list that they hold.
_ENTRIES = {"data", "item", "result", "value", "record", "entry", "element", "content"}
_PAGING = {"page", "cursor", "offset", "max"}
_IDS = {"id", "sid", "uid", "uuid", "key", "name"}


def steps_of(path: str) -> list[str]:
    """`/calls/{sid}.json` is above `/calls/{sid}/notes.json`, and `/a/{id}` above `/a/{id}:run`."""
    plain = re.split(r"[?#]", path)[0].removesuffix(".json")
    return [step for step in re.split(r"/|(?<=\}):", plain) if step]


def route_of(path: str) -> Route:
    return tuple(re.sub(PLACEHOLDER, VALUE, step) for step in steps_of(path))


def entries_of(reply: Any, name: str) -> list[Any] | None:
    """The list that a reply, or its outline, is a page of. `name` is what the list is called."""
    if not isinstance(reply, dict):
        return reply if isinstance(reply, list) else None
    if any(field.lower() in _IDS for field in reply):
        return None
    lists = {key: it for key, it in reply.items() if isinstance(it, list)}
    fitting = [key for key in lists if {*_ENTRIES, *words_of(name)} & {*words_of(key)}]
    is_paged = any(_PAGING & {*words_of(key)} for key in reply)
    found = fitting or (list(lists) if is_paged else [])
    return max((lists[key] for key in found), key=len, default=None)


def plain_fields(reply: Any, noun: str) -> tuple[str, ...]:
    """The plain fields of a thing in a reply's outline, where it may be wrapped in another."""
    if not isinstance(reply, dict):
        return ()
    wrappers = [name for name in reply if {*words_of(name)} <= {*_ENTRIES, *noun.split()}]
    wrappers = [name for name in wrappers if isinstance(reply[name], dict)]
    if len(wrappers) == 1 and not any(name.lower() in _IDS for name in reply):
        [name] = wrappers
        return tuple(f"{name}.{field}" for field, it in reply[name].items() if isinstance(it, str))
    return tuple(name for name, each in reply.items() if isinstance(each, str) and "." not in name)


class Routes:
    def __init__(self, paths: Iterable[str]) -> None:
        routes = set(map(route_of, paths))
        self._collections = {
            route[:at] for route in routes for at, step in enumerate(route) if step == VALUE
        }

    def is_list(self, route: Route, reply: Any) -> bool:
        """Whether the path holds many things. `reply` is the outline of its GET, if known."""
        if not route or VALUE in route[-1]:
            return isinstance(reply, list)
        if route in self._collections or entries_of(reply, route[-1]) is not None:
            return True
        words = spelt_words(route[-1])
        # `/cancel-orders` ends in a plural too.
        return reply is None and len(words) == 1 and is_plural(words[0])

    def adds_to(self, route: Route, reply: Any, statuses: Collection[str]) -> str | None:
        """What one of its things is called, if a POST to this path makes another."""
        name = route[-1] if route else ""
        if not (words := spelt_words(name)) or not self.is_list(route, reply):
            return None
        if statuses and {*statuses} <= {"202", "204"}:
            return None  # It answers with no new thing.
        # `POST /search` answers with a list, and adds nothing to it.
        is_collection = is_plural(words[-1]) or route in self._collections or "201" in statuses
        return " ".join(words_of(name)) if is_collection else None


def at_or_above(route: Route) -> Iterator[Route]:
    """The nearest first, up to the collection that holds the outermost thing in the path."""
    first = next((at for at, step in enumerate(route) if VALUE in step), len(route))
    return (route[:length] for length in range(len(route), first - 1, -1))
