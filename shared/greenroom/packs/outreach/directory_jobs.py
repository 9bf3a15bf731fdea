"""The jobs that compact the stored directory, and that complete it from the stored influencers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from greenroom import Effects, State, Work
from greenroom.packs.outreach.changes import ChangeSet
from greenroom.packs.outreach.declaration import pack
from greenroom.packs.outreach.directory import Compact, Entries, Reindex, Segment, segments_after
from greenroom.packs.outreach.records import Influencer

# The longest listing is about 1,020 bytes, so a segment stays under DynamoDB's 400 KB, and a step
# under a transaction's 4 MB and 100 items.
SEGMENT_ENTRIES = 360
STEP_MERGES = 9
STEP_SEGMENTS = 90
# Each is an item of the step's commit.
_STEP_SUPPRESSIONS = 80


@dataclass
class _Run:
    """Neighbouring segments, and those of their entries that nothing later replaces."""

    segments: list[Segment] = field(default_factory=list)
    live: Entries = field(default_factory=dict)
    holds_erased: bool = False

    def merged(self) -> Segment:
        # It keeps the last segment's key, so a reader that has seen that one skips it.
        first, last = self.segments[0], self.segments[-1]
        return Segment(since=first.since, version=last.version, entries=self.live)


@pack.job(Compact)
def compact(work: Work, job: Compact) -> None:
    # Planned outside the commit, which other writes would keep interrupting. That is safe: they
    # only append, and this is the only job that rewrites a segment.
    segments = list(segments_after(work.state(), job.after))
    runs = [run for run in _runs(segments) if len(run.segments) > 1 or run.holds_erased]
    step: list[_Run] = []
    for run in runs[:STEP_MERGES]:
        if sum(len(each.segments) for each in (*step, run)) > STEP_SEGMENTS:
            break
        step.append(run)
    effects = Effects(
        save=[run.merged() for run in step],
        delete=[segment.ref for run in step for segment in run.segments],
        jobs=[Compact(after=step[-1].segments[-1].version)] if step != runs else [],
    )
    work.finish(lambda _: effects)


def _runs(segments: list[Segment]) -> Iterator[_Run]:
    home = {key: segment for segment in segments for key in segment.entries}
    run = _Run()
    for segment in segments:
        live = {key: entry for key, entry in segment.entries.items() if home[key] is segment}
        if len(run.live) + len(live) > SEGMENT_ENTRIES or len(run.segments) == STEP_SEGMENTS:
            yield run
            run = _Run()
        run.segments.append(segment)
        run.live |= live
        run.holds_erased |= any(
            entry and home[key].entries[key] is None for key, entry in segment.entries.items()
        )
    yield run


@pack.job(Reindex)
def reindex(work: Work, job: Reindex) -> None:
    def step(state: State) -> Effects:
        change_set = ChangeSet(state)
        people = state.query(Influencer.within(), after=job.after, limit=SEGMENT_ENTRIES)
        for count, person in enumerate(people, 1):
            change_set.index(person)
            if count == SEGMENT_ENTRIES or len(change_set.suppressions) == _STEP_SUPPRESSIONS:
                change_set.jobs.append(Reindex(after=str(person.id)))
                break
        else:
            change_set.roster.index = "complete"
            change_set.save.append(change_set.roster)
        return change_set.effects()

    work.finish(step)
