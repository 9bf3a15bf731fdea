"""Daily counters of proposals, kept in the commits that they count."""

from collections import Counter, defaultdict
from datetime import date

from greenroom.base.clock import millis
from greenroom.gate.context import Context
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.storage.head import Head
from greenroom.gate.storage.records import Record
from greenroom.gate.storage.unit_of_work import UnitOfWork
from greenroom.gate.values.arguments import Model


class Counts(Model):
    agent_type: str
    day: date
    proposed: int = 0
    approved: int = 0
    auto_approved: int = 0
    edited: int = 0
    rejected: int = 0
    expired: int = 0


class MetricsRow(Counts):
    agent_first_ratio: float | None
    human_approval_ratio: float | None
    avg_review_latency_ms: float | None


class Tally(Counts, Record):
    """One lane's counts for a day. Automatic approvals are on its head, then in `Automatic`."""

    partition = "metrics"
    sort = "{day}#{agent_type}{suffix}"
    laned = True

    suffix: str = ""
    reviews: int = 0
    review_ms: int = 0

    @classmethod
    def blank(cls, state: Context, day: date, agent_type: str) -> "Tally":
        return cls(day=day, agent_type=agent_type, suffix=f"#{state.lane}" if state.lane else "")

    def count_outcome(self, proposal: StoredProposal, step: int = 1) -> None:
        outcome = proposal.review.decision or "expired"
        setattr(self, outcome, getattr(self, outcome) + step)
        if proposal.review.by_person and (decided_at := proposal.review.decided_at):
            self.reviews += step
            self.review_ms += step * (millis(decided_at) - millis(proposal.created_at))

    def row(self) -> MetricsRow:
        unchanged = self.approved + self.auto_approved
        return MetricsRow(
            **self.model_dump(),
            agent_first_ratio=_share(unchanged, unchanged + self.edited + self.rejected),
            human_approval_ratio=_share(self.approved, self.reviews),
            avg_review_latency_ms=_share(self.review_ms, self.reviews),
        )


class Automatic(Record):
    """A finished day's automatic approvals, moved here from a lane's head."""

    partition = "metrics-automatic"
    sort = "{day}#{lane}"
    laned = True

    day: date
    lane: int
    counts: dict[str, int]

    @classmethod
    def on(cls, head: Head) -> "list[Automatic]":
        day = head.automatic_on
        return [cls(day=day, lane=head.lane or 0, counts=head.automatic)] if day else []


def count(unit: UnitOfWork[Context], proposal: StoredProposal, *, new: bool) -> None:
    state, head, day, kind = unit.state, unit.head, proposal.created_at.date(), proposal.agent_type
    if new and proposal.review.decision == "auto_approved":
        if head.automatic_on != day:
            state.stage(Automatic.on(head))
            head.automatic, head.automatic_on = {}, day
        head.automatic = head.automatic | {kind: head.automatic.get(kind, 0) + 1}
        return
    blank = Tally.blank(state, day, kind)
    tally = state.get(blank.ref) or blank
    tally.proposed += new
    if proposal.status != "pending":
        tally.count_outcome(proposal)
    state.stage([tally])


def uncount(unit: UnitOfWork[Context], proposal: StoredProposal) -> None:
    """Take back the outcome of a proposal that is pending again, so that it is counted once."""
    blank = Tally.blank(unit.state, proposal.created_at.date(), proposal.agent_type)
    tally = unit.state.get(blank.ref) or blank
    tally.count_outcome(proposal, -1)
    unit.state.stage([tally])


def tallies(state: Context, first: date = date.min) -> list[Tally]:
    """Whole counts for each day and agent type from `first` on, oldest first."""
    # Read the heads first. If a day's counts move off a head meanwhile, the query finds them.
    days = [each for head in state.heads() for each in Automatic.on(head) if each.day >= first]
    days += state.query(Automatic.within(), after=first.isoformat())
    sums: defaultdict[tuple[date, str], Counter[str]] = defaultdict(Counter)
    for each in {(each.day, each.lane): each for each in days}.values():
        for kind, number in each.counts.items():
            sums[each.day, kind].update(proposed=number, auto_approved=number)
    for tally in state.query(Tally.within(), after=first.isoformat()):
        counts = tally.model_dump(exclude={"day", "agent_type", "suffix"})
        sums[tally.day, tally.agent_type].update(counts)
    return [
        Tally.model_validate({"day": day, "agent_type": kind, **sums[day, kind]})
        for day, kind in sorted(sums)
    ]


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
