"""Who may decide a proposal, how many must approve it, and who joins them after a delay."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain
from typing import Annotated, Self

from pydantic import Field, StringConstraints

from greenroom.gate.values.arguments import Input, Model

SPONSOR, ADMINS, OWNER = "$sponsor", "$admins", "$owner"
# What a rule can name besides groups and addresses. The owner counts as one of the admins.
ROLES_IN_WORDS = {SPONSOR: "the agent's sponsor", ADMINS: "the admins", OWNER: "the owner"}

# Groups, email addresses and the names above.
Reviewers = Annotated[
    list[Annotated[str, StringConstraints(min_length=1, max_length=254, to_lower=True)]],
    Field(min_length=1, max_length=50),
]


def in_words(reviewers: Iterable[str]) -> list[str]:
    return [ROLES_IN_WORDS.get(each, each) for each in reviewers]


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

    def names(self, name: str) -> bool:
        return name in (*(self.reviewers or ()), *(self.escalates_to or ()))

    def naming(self, sponsor: str) -> Self:
        """With this name in place of `$sponsor`."""
        changes = {
            field: [*dict.fromkeys(sponsor if each == SPONSOR else each for each in names)]
            for field in ("reviewers", "escalates_to")
            if (names := getattr(self, field))
        }
        return self.model_copy(update=changes)

    def limited(self, name: str, rules: Sequence["Requirement"]) -> Self:
        """Without this name, unless there are rules and every one of them admits it as early."""
        at_once = bool(rules) and all(name in (each.reviewers or ()) for each in rules)
        later = bool(rules) and all(each.names(name) for each in rules)
        reviewers = [each for each in self.reviewers or () if at_once or each != name]
        joining = [each for each in self.escalates_to or () if later or each != name]
        return self.model_copy(
            update={
                "reviewers": reviewers or None,
                "escalates_to": joining or None,
                "escalates_at": self.escalates_at if joining else None,
            }
        )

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
