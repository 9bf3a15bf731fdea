"""Who may decide a proposal, how many must approve it, and who joins them after a delay."""

from collections.abc import Sequence
from datetime import datetime
from itertools import chain
from typing import Annotated, Self

from pydantic import Field, StringConstraints

from greenroom.gate.values.arguments import Input, Model

# Groups and email addresses.
Reviewers = Annotated[
    list[Annotated[str, StringConstraints(min_length=1, max_length=254, to_lower=True)]],
    Field(min_length=1, max_length=50),
]


class Escalate(Input):
    after_seconds: int = Field(ge=1, le=30 * 86_400)
    to: Reviewers


class Requirement(Model):
    """What a rule asks of a write's reviewers."""

    # None means anyone who can review.
    reviewers: list[str] | None = None
    approvals: int = 1
    escalates_at: datetime | None = None
    escalates_to: list[str] | None = None
    # The sponsor, if they may not approve.
    excluded: str | None = None

    def deciders(self, now: datetime) -> list[str] | None:
        """The groups and addresses that may decide now. None means anyone who can review."""
        escalated = self.escalates_at is not None and now >= self.escalates_at
        joined = self.escalates_to or [] if escalated else []
        return self.reviewers and list(dict.fromkeys([*self.reviewers, *joined]))

    def tightened(self, newer: Self) -> Self:
        """After an edit or a new policy: more or other reviewers, and never fewer."""
        names_others = newer.reviewers or (newer.escalates_to and not self.reviewers)
        same = (newer.reviewers, newer.escalates_to) == (self.reviewers, self.escalates_to)
        return (newer if names_others and not same else self).model_copy(
            update={
                "approvals": max(self.approvals, newer.approvals),
                "excluded": self.excluded or newer.excluded,
            }
        )


class StepRequirement(Requirement):
    """What some steps of a change set ask, and how many of the approvals so far count for it."""

    steps: list[int]
    given: int = 0


class Routing(Requirement):
    """What the policy asks of one proposal's reviewers."""

    # A change set must meet each of these. The other fields then only sum them up.
    each: list[StepRequirement] = Field(default_factory=list, exclude_if=lambda each: not each)

    @classmethod
    def of_all(cls, each: list[StepRequirement], signed: int) -> Self:
        """`approvals` is what it takes if nobody is in two of the groups that are named."""
        missing: dict[tuple[str, ...], int] = {}
        for it in each:
            names = tuple(it.reviewers or ())
            missing[names] = max(missing.get(names, 0), it.approvals - it.given)
        anyone = missing.pop((), None)
        times = [it.escalates_at for it in each if it.escalates_at]
        return cls(
            reviewers=[*dict.fromkeys(chain(*missing))] if anyone is None else None,
            approvals=signed + max(anyone or 0, sum(missing.values())),
            escalates_at=min(times, default=None),
            escalates_to=[*dict.fromkeys(chain(*(it.escalates_to or () for it in each)))] or None,
            excluded=each[0].excluded if all(it.excluded for it in each) else None,
            each=each,
        )

    @property
    def requirements(self) -> Sequence[Requirement]:
        return self.each or [self]
