"""The names of connections, and of their tools as agents see them."""

import re
from collections.abc import Collection, Iterable

from greenroom.base.errors import Refusal
from greenroom.gate.values.canonical import digest
from greenroom.upstream.words import words_of

# With no `_`, so that a tool's name says which connection it belongs to.
NAME = r"[a-z][a-z0-9-]{0,23}"
# Clients add a prefix of their own, and model APIs allow 64 characters in all.
LONGEST_TOOL = 48
_DELETING = {"delete", "remove", "destroy", "drop", "erase", "purge"}


def check_name(name: str, agent_types: Collection[str]) -> None:
    if not re.fullmatch(NAME, name):
        message = "A connection's name is a lower-case letter, then up to 23 letters, digits and -."
        raise Refusal("invalid_input", message)
    if name in agent_types:
        raise Refusal("conflict", f"{name} is the agent type of a pack. Choose another name.")


def account_name(connection: str, person: str | None) -> str:
    """What a credential, a runner and a queue of writes go by. With no person, it is shared."""
    return f"{connection}~{digest(person)[:16]}" if person else connection


def tool_names(connection: str, upstream: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """A name that is too long, or is taken, ends in a digest of the upstream's own."""

    def plain(name: str) -> str:
        return re.sub(r"[^A-Za-z0-9_-]", "_", name)

    names: dict[str, str] = {}
    used = set(taken)
    # Of `a.b` and `a_b`, the one that needs no change keeps its name.
    for each in sorted(upstream, key=lambda name: (plain(name) != name, name)):
        name, tries = f"{connection}_{plain(each)}", 0
        while len(name) > LONGEST_TOOL or name in used:
            name = (
                f"{f'{connection}_{plain(each)}'[: LONGEST_TOOL - 7]}_{digest([each, tries])[:6]}"
            )
            tries += 1
        used.add(names.setdefault(each, name))
    return names


def deleted_noun(name: str) -> set[str] | None:
    """If a tool's name says that it deletes, the other words of that name."""
    words = set(words_of(name))
    return words - _DELETING if words & _DELETING else None
