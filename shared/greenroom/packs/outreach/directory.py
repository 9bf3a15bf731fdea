"""The searchable list, which a container keeps in memory.

It is stored as ordered segments. Each commit appends one with what it changed, and compaction
merges old ones into a snapshot in place. A reader asks only for the segments after its version.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from heapq import nsmallest
from typing import Annotated, NamedTuple

from pydantic import Field

from greenroom import Conflict, Job, Record, State
from greenroom.packs.outreach.profile import Grade, address_key, search_form
from greenroom.packs.outreach.records import Enrollment, Influencer

# Handle, name, followers, grade, category, address. Version 0.1 stored no address.
_Listing = tuple[str, str | None, int | None, Grade | None, str | None, str]
# The few who need a check have a seventh part, which says so.
Listing = _Listing | tuple[str, str | None, int | None, Grade | None, str | None, str, bool]
_OldListing = tuple[str, str | None, int | None, Grade | None, str | None]
# An influencer's id gives a listing, "campaign/influencer" a progress. None removes either.
Entries = dict[
    str, Annotated[Listing | _OldListing | str, Field(union_mode="left_to_right")] | None
]
LEFT = "left"

CACHED_WORKSPACES = 3
# Few categories are shared by many rows, which then share one string.
_category = lru_cache(maxsize=1024)(search_form)


def listing(person: Influencer) -> Listing:
    address = address_key(person.email) if person.email else ""
    listed = person.handle, person.name, person.followers, person.grade, person.category, address
    return (*listed, True) if person.needs_check else listed


def progress(enrollment: Enrollment) -> str | None:
    """The draft's status and any outcomes, as words. Mail that went still counts after `LEFT`."""
    words = [enrollment.draft_status, *enrollment.outcomes]
    if enrollment.enrolled:
        return " ".join(words)
    return " ".join([*words, LEFT]) if "sent" in words or enrollment.outcomes else None


def enrollment_key(enrollment: Enrollment) -> str:
    return f"{enrollment.campaign_id}/{enrollment.influencer_id}"


class Segment(Record):
    """What changed after the version `since`, up to `version`."""

    partition = "directory"
    sort = "{version:012d}"

    since: int
    version: int
    entries: Entries


def segments_after(state: State, version: int) -> Iterable[Segment]:
    for segment in state.query(Segment.within(), after=Segment.key(version=version).key.sk):
        if segment.since > version:
            raise Conflict  # The query crossed a compaction half-way through its commit.
        version = segment.version
        yield segment


class Row(NamedTuple):
    """Rows sort in the list's order. Texts are in the form in which they are searched."""

    rank: int
    handle: str
    id: str
    name: str
    followers: int | None
    grade: Grade | None
    category: str
    # None until a listing stored by version 0.1 is indexed again.
    address: str | None = None
    needs_check: bool = False


@dataclass(frozen=True)
class Directory:
    """Never changed once made, so threads can share it."""

    version: int = 0
    # In the order in which they lie in memory, which scans several times faster than a sorted one.
    rows: dict[str, Row] = field(default_factory=dict)
    drafts: dict[str, str] = field(default_factory=dict)

    @cached_property
    def held_addresses(self) -> set[str | None]:
        return {row.address for row in self.rows.values() if row.needs_check}

    def with_segments(self, segments: Iterable[Segment]) -> "Directory":
        version, rows, drafts = self.version, self.rows, self.drafts
        for segment in segments:
            if version == self.version:
                rows, drafts = rows.copy(), drafts.copy()
            version = segment.version
            for key, entry in segment.entries.items():
                if entry is None:
                    rows.pop(key, None)
                    drafts.pop(key, None)
                elif isinstance(entry, str):
                    drafts[key] = entry
                else:
                    rows[key] = _row(key, entry)
        return self if version == self.version else Directory(version, rows, drafts)


def _row(id: str, entry: Listing | _OldListing) -> Row:
    handle, name, followers, grade, category = entry[:5]
    name, category = search_form(name or ""), _category(category or "")
    return Row(-(followers or 0), handle.lower(), id, name, followers, grade, category, *entry[5:])


def page_of(rows: Collection[Row], start: int, size: int) -> list[Row]:
    """`sorted(rows)[start : start + size]`, sorting only the counts and the rows near the page."""
    ranks = sorted([row.rank for row in rows])
    if not (shown := ranks[start : start + size]):
        return []
    first, last = shown[0], shown[-1]
    skip = start - bisect_left(ranks, first)
    return nsmallest(skip + size, [row for row in rows if first <= row.rank <= last])[skip:]


def current(state: State) -> Directory:
    """The directory as of the last commit. Warm, that takes one query."""
    cached: dict[str, Directory] = state.cache.get("directories", {})
    scope = state.caller.workspace.scope
    known = cached.get(scope, Directory())
    latest = known.with_segments(segments_after(state, known.version))
    # Inside a commit, the last segment may be one that is never written.
    if not state.is_staged(Segment.key(version=latest.version)):
        others = [pair for pair in cached.items() if pair[0] != scope]
        state.cache["directories"] = dict([(scope, latest), *others][:CACHED_WORKSPACES])
    return latest


class Compact(Job):
    kind = "compact_directory"

    job_id: str | None = "compact_directory"
    after: int = 0


class Reindex(Job):
    """Goes through the whole list, a step at a time. A new one starts again from the top."""

    kind = "reindex_influencers"

    job_id: str | None = "reindex_influencers"
    after: str | None = None
