"""Changes to influencers and enrollments, with the indexes that must change in the same commit."""

from datetime import datetime, timedelta
from typing import Any

from greenroom import Change, Effects, Job, Move, Plan, Record, Ref, Refusal, State
from greenroom.packs.outreach.declaration import Done
from greenroom.packs.outreach.directory import (
    Compact,
    Entries,
    Reindex,
    Segment,
    enrollment_key,
    listing,
    progress,
)
from greenroom.packs.outreach.profile import DO_NOT_CONTACT, MAX_INFLUENCERS
from greenroom.packs.outreach.records import Enrollment, HandleRecord, Influencer, Roster
from greenroom.packs.outreach.suppression import SuppressionChanges

COMPACT_EVERY = 48
# Each new compaction replaces the waiting one, so a long import is compacted once, at its end.
COMPACT_AFTER = timedelta(seconds=30)


class ChangeSet:
    """Collects one commit's changes. A tool returns its `plan`, and a job its `effects`."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.roster = Roster.of(state)
        self.suppressions = SuppressionChanges(state, self.roster)
        self.save: list[Record] = []
        self.delete: list[Ref[Record]] = []
        self.jobs: list[Job] = []
        self.reschedule: dict[str, datetime] = {}
        self.cancel: list[str] = []
        self.moves: list[Move] = []
        self.erase: list[str] = []
        self._entries: Entries = {}

    def put_influencer(self, influencer: Influencer) -> None:
        before = self.state.get(influencer.ref)
        self.roster.influencers += before is None
        self.roster.needing_check += influencer.needs_check - bool(before and before.needs_check)
        if self.roster.influencers > MAX_INFLUENCERS:
            message = f"A workspace holds up to {MAX_INFLUENCERS:,} influencers. Delete some first."
            raise Refusal("conflict", message)
        self.save.append(influencer)
        if before is None or listing(before) != listing(influencer):
            self._entries[str(influencer.id)] = listing(influencer)
        if influencer.grade == DO_NOT_CONTACT:
            # An address that they once had stays on the list too.
            self.suppressions.add_graded(influencer, before or influencer)
        elif before and before.grade == DO_NOT_CONTACT:
            self.suppressions.lift(before)

    def index(self, influencer: Influencer) -> None:
        """Bring the indexes into line with a stored influencer."""
        self._entries[str(influencer.id)] = listing(influencer)
        if influencer.grade == DO_NOT_CONTACT:
            self.suppressions.add_graded(influencer)

    def drop_influencer(self, influencer: Influencer) -> None:
        self.roster.influencers -= 1
        self.roster.needing_check -= influencer.needs_check
        self.delete.append(influencer.ref)
        self._entries[str(influencer.id)] = None
        # Earlier segments still hold their name and handle, until compaction removes them.
        self.jobs.append(Compact())
        [handle] = self.roster.handles(self.state, [influencer.handle])
        if handle.do_not_contact != (influencer.grade == DO_NOT_CONTACT):
            self.put_handles(
                handle.model_copy(update={"do_not_contact": not handle.do_not_contact})
            )
        if influencer.grade == DO_NOT_CONTACT:
            self.suppressions.add_graded(influencer)
            # A spreadsheet may still have their first handle, so that one is blocked too.
            first = self.state.get(HandleRecord.key(hash=influencer.id))
            if first and first.hash != handle.hash:
                self.put_handles(first.model_copy(update={"do_not_contact": True}))

    def put_handles(self, *handles: HandleRecord) -> None:
        self.roster.has_handle_records = True
        self.save += [*handles, self.roster]

    def put_enrollment(self, enrollment: Enrollment) -> None:
        self.drop_enrollment(enrollment)
        self.save += [enrollment, *enrollment.indexes()]
        self._entries[key := enrollment_key(enrollment)] = progress(enrollment)
        if (stored := self.state.get(enrollment.ref)) and progress(stored) == progress(enrollment):
            del self._entries[key]

    def drop_enrollment(self, enrollment: Enrollment) -> None:
        if stored := self.state.get(enrollment.ref):
            self.delete += [stored.ref, *(each.ref for each in stored.indexes())]
        self._entries[enrollment_key(enrollment)] = None

    def effects(self) -> Effects:
        if self._entries:
            since = self.roster.directory_version
            self.roster.directory_version = version = since + 1
            self.save += [self.roster, Segment(since=since, version=version, entries=self._entries)]
            if version % COMPACT_EVERY == 0:
                self.jobs.insert(0, Compact(due=self.state.now + COMPACT_AFTER))
            if self.roster.index == "incomplete":
                self.roster.index = "building"
                self.jobs.append(Reindex())
        save, delete = self.suppressions.changes()
        return Effects(
            save=self.save + save,
            delete=self.delete + delete,
            jobs=self.jobs,
            reschedule=self.reschedule,
            cancel=self.cancel,
            moves=self.moves,
            erase=self.erase,
        )

    def plan(self, summary: str, result: Any = None, **more: Any) -> Plan:
        return Plan(summary=summary, result=result or Done(), **more, **vars(self.effects()))


def changes_between(before: Record | None, after: Record) -> list[Change]:
    old = dict(before or {"needs_check": False})
    new = ((field, value) for field, value in after if field != "id")
    return [Change(field, old.get(field), value) for field, value in new if value != old.get(field)]
