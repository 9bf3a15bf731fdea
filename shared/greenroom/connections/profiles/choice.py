"""Picking a connection's profile, and giving each tool what the profile says of it."""

from collections.abc import Collection, Mapping
from fnmatch import filter as matching
from fnmatch import fnmatchcase
from typing import Any

from greenroom.base.errors import Refusal
from greenroom.connections.profiles import files
from greenroom.connections.profiles.files import Profile, Section
from greenroom.connections.profiles.fit import misfits
from greenroom.connections.records import Connection, Entry, Settings
from greenroom.upstream.messages import Definition

AUTO, NONE, OWN = "auto", "none", "own"
_STRICTNESS = ["read", "write", "hidden"]


def checked(wanted: str) -> str | None:
    """What to store for `auto`, `none`, a shipped profile's name or YAML. Refuses all else."""
    _named(wanted)
    return None if wanted == AUTO else wanted


def _named(wanted: str) -> Profile | None:
    if wanted in (AUTO, NONE):
        return None
    return files.shipped(wanted) if wanted in files.shipped_names() else files.read(wanted, OWN)


def apply(
    connection: Connection, definitions: Mapping[str, Definition], starting: Collection[str] = ()
) -> None:
    """`definitions` is by id. The tools named in `starting` also get the profile's access."""
    ids = {each.upstream: each.pinned or each.found or "" for each in connection.tools}
    tools = {name: definitions[id] for name, id in ids.items() if id in definitions}
    wanted = connection.wanted_profile or AUTO
    profile = _recognised(connection, tools) if wanted == AUTO else _named(wanted)
    connection.profile = profile.name if profile else None
    sections = profile.sections if profile else ()
    covering = {name: [each for each in sections if each.covers(name)] for name in ids}
    entries = [
        _started(each, covering[each.upstream] if each.upstream in starting else [])
        for each in connection.tools
    ]
    reads = _reads(entries, tools)
    writes = {each.upstream for each in entries if each.access != "read"}
    connection.tools = [
        _with(each, covering[each.upstream], tools.get(each.upstream), reads, writes)
        for each in entries
    ]


def check_used(connection: Connection) -> None:
    """Refuse a profile that was asked for and says nothing, such as another server's."""
    asked_for = connection.profile and connection.wanted_profile
    if asked_for and connection.listed and not any(it.profile for it in connection.tools):
        why = next((it.misfit for it in connection.tools if it.misfit), "It names none of them.")
        raise Refusal("invalid_input", f"The profile fits no tool of {connection.name}. {why}")


def unmatched(connection: Connection) -> list[str]:
    """The names in an admin's own profile that no tool has, which may be slips."""
    profile = _named(connection.wanted_profile or NONE) if connection.profile == OWN else None
    tools = [each.upstream for each in connection.tools]
    return [
        f"Line {section.line}: there is no tool {pattern}."
        for section in (profile.sections if profile else ())
        for pattern in section.patterns
        if not matching(tools, pattern)
    ]


def _recognised(connection: Connection, tools: Mapping[str, Definition]) -> Profile | None:
    def knows(profile: Profile) -> bool:
        is_named = any(fnmatchcase(connection.server or "", each) for each in profile.server)
        has_tools = all(matching(tools, each) for each in profile.requires)
        covers = any(each.covers(name) for each in profile.sections for name in tools)
        return (is_named or not profile.server) and has_tools and covers

    found = filter(knows, map(files.shipped, files.shipped_names()))
    # A profile of this very server comes before one of the framework that it is made with.
    return min(found, key=lambda profile: not profile.server, default=None)


def _started(entry: Entry, sections: list[Section]) -> Entry:
    access = max(
        [entry.access, *(it.access for it in sections if it.access)], key=_STRICTNESS.index
    )
    if access == entry.access:
        return entry
    hidden_as = entry.access if access == "hidden" else None
    return entry.model_copy(update={"access": access, "hidden_as": hidden_as})


def _reads(entries: list[Entry], tools: Mapping[str, Definition]) -> dict[str, Definition]:
    accepted = [each for each in entries if each.pinned and each.upstream in tools]
    return {it.upstream: tools[it.upstream] for it in accepted if it.reads(tools[it.upstream])}


def _with(
    entry: Entry,
    sections: list[Section],
    tool: Definition | None,
    reads: Mapping[str, Definition],
    writes: Collection[str],
) -> Entry:
    """A later section outranks an earlier one, and lists add up."""
    said: dict[str, Any] = {}
    misfit, is_used = None, False
    for section in sections:
        given = {key: it for key, it in section.settings if it is not None}
        if why := next(misfits(section.settings, tool, reads), None) if tool else None:
            misfit = misfit or f"Line {section.line}: {why}"
            # A mask is kept whatever else has changed, since one too many does no harm.
            given = {key: it for key, it in given.items() if key == "secrets"}
        elif (undo := section.settings.undo) and undo not in writes:
            misfit = (
                misfit or f"Line {section.line}: {undo} is not one of this connection's writes."
            )
            given = {key: it for key, it in given.items() if key not in ("undo", "undo_with")}
        is_used |= bool(given) or not why
        said |= {
            key: [*said.get(key, ()), *it] if isinstance(it, list) else it
            for key, it in given.items()
        }
    profile = Settings(**said) if is_used else None
    return entry.model_copy(update={"profile": profile, "misfit": misfit})
