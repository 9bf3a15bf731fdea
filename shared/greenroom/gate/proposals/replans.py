"""Planning a stored proposal again: as its agent asked, or with a reviewer's edits."""

from typing import Any, NamedTuple

from greenroom.base.errors import Busy, Refusal
from greenroom.gate.context import Context
from greenroom.gate.model.plans import Plan, Repeat
from greenroom.gate.model.proposal import OVERDUE, REVOKED, Edit, Preview
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy.facts import Facts
from greenroom.gate.proposals.idempotency import attempt, basis_of
from greenroom.gate.proposals.rulings import Writes, writes_in
from greenroom.gate.storage.records import Record
from greenroom.gate.tools.declarations import Tool
from greenroom.gate.values.arguments import Input, as_sent, validate
from greenroom.gate.values.canonical import canonical, plain
from greenroom.gate.values.schemas import input_schema

# These refusals are temporary failures, so they do not make a proposal stale.
_PASSING = ("busy", "credential_needed", "failed", "internal", "rate_limited", "upstream_error")


class Revocation(Record):
    """Says that a token's proposals must not run."""

    partition = "revocation#{token_id}"

    token_id: str


class Replan(NamedTuple):
    tool: Tool
    arguments: dict[str, Any]
    plan: Plan
    revision: str | None = None
    salt: str | None = None

    @property
    def preview(self) -> Preview:
        summary, data = self.plan.summary, self.plan.proposal_data
        bound = {"revision": self.revision, "salt": self.salt, "snapshot": self.plan.snapshot}
        shown = {"summary": summary, "proposal_data": data, "steps": self.plan.steps}
        return Preview.model_validate(shown | bound)

    def facts(self, proposal: StoredProposal) -> Facts:
        token = proposal.token_id, proposal.token_name
        return Facts(self.tool, *token, self.arguments, self.plan.proposal_data, proposal.read_ages)

    def writes(self, state: Context, proposal: StoredProposal) -> Writes:
        return writes_in(state, self.facts(proposal), self.plan.steps, proposal.payload.outcomes)

    def edits(self, asked: dict[str, Any]) -> dict[str, Edit]:
        chosen = {
            e.label: Edit(before=plain(e.before), after=plain(e.after)) for e in self.plan.edits
        }
        return changed_arguments(asked, self.arguments) | chosen


def why_dead(state: Context, proposal: StoredProposal) -> str | None:
    """Why a proposal can never run, as far as can be told without planning it."""
    if proposal.overdue(state.now):
        return OVERDUE
    if (tool := state.tool(proposal.call.tool)) is None or not tool.writes:
        return f"The workspace no longer has the tool {proposal.call.tool}."
    revocation = Revocation.key(token_id=proposal.token_id)
    state.load([revocation, *tool.pack.preload])
    if state.get(revocation):
        return REVOKED
    try:
        validate(tool.input, proposal.payload.arguments)
    except Refusal as refusal:
        return f"{tool.name} has changed and no longer takes these arguments. {refusal.message}"
    return None


def as_proposed(state: Context, proposal: StoredProposal) -> Replan | str:
    """The agent's call as it would run now, or why it no longer can."""
    if why := why_dead(state, proposal):
        return why
    return checked(replan(state, proposal, {}, proposal.payload.answer), proposal.call.bases[0])


def as_approved(state: Context, proposal: StoredProposal) -> Replan | Repeat | Refusal:
    """The call that was approved, with any edit, as it would run now."""
    payload = proposal.payload
    edits = payload.overrides or {name: e.after for name, e in (payload.edits or {}).items()}
    return replan(state, proposal, edits, payload.answer)


def _as_it_stands(state: Context, proposal: StoredProposal, proposed: Replan) -> Replan | str:
    """The call with any edit that is waiting for more approvals, or why it can no longer run."""
    if not proposal.payload.overrides:
        return proposed
    try:
        outcome = replan(state, proposal, proposal.payload.overrides, proposal.payload.edit_answer)
    except Busy:
        raise
    except Refusal as refusal:
        return f"{proposal.call.tool} has changed and no longer takes this edit. {refusal.message}"
    current = checked(outcome, None)
    return current if isinstance(current, str) else current._replace(revision=proposal.revision)


def versions(state: Context, proposal: StoredProposal) -> tuple[Replan, Replan] | str:
    """A pending proposal as its agent asked and as it stands, or why it can no longer run."""
    if isinstance(proposed := as_proposed(state, proposal), str):
        return proposed
    current = _as_it_stands(state, proposal, proposed)
    return current if isinstance(current, str) else (proposed, current)


def differs(proposal: StoredProposal, tool: Tool, edits: dict[str, Any]) -> bool:
    """Whether these edits change the call, compared with the agent's and any earlier edit."""

    def call(changes: dict[str, Any]) -> str:
        arguments, choices = edited(proposal, tool, changes)
        return canonical([as_sent(arguments), choices and choices.model_dump(exclude_none=True)])

    earlier = proposal.payload.overrides or {}
    return bool(edits) and call(earlier | edits) != call(earlier)


def checked(outcome: Replan | Repeat | Refusal, basis: str | None) -> Replan | str:
    if isinstance(outcome, Refusal):
        if outcome.code in _PASSING:
            raise outcome
        # A pack may give a second wording, with no tool or field names in it.
        worded = outcome.details.get("plain") if isinstance(outcome.details, dict) else None
        return f"It is stale: {worded or outcome.message}"
    if isinstance(outcome, Repeat):
        return "It is stale: this has already been done."
    if basis and basis_of(outcome.plan) != basis:
        return "It is stale: what it would act on has changed since it was proposed."
    return outcome


def replan(
    state: Context, proposal: StoredProposal, edits: dict[str, Any], answer: dict[str, Any] | None
) -> Replan | Repeat | Refusal:
    if (tool := state.tool(proposal.call.tool)) is None:
        return Refusal(
            "unknown_tool", f"The workspace no longer has the tool {proposal.call.tool}."
        )
    arguments, choices = edited(proposal, tool, edits)
    state.begin(
        proposal.id, proposal_id=proposal.id, answer=answer, choices=choices, proposal=proposal
    )
    outcome = attempt(state, tool, arguments)
    if not isinstance(outcome, Plan):
        return outcome
    return Replan(tool, as_sent(arguments), outcome, salt=proposal.payload.salt)


def edited(
    proposal: StoredProposal, tool: Tool, edits: dict[str, Any]
) -> tuple[Input, Input | None]:
    """Each edit replaces the argument of its name, unless it is one of the reviewer's choices."""
    names = input_schema(tool.review)["properties"] if tool.review else {}
    chosen = {name: value for name, value in edits.items() if name in names}
    others = {name: value for name, value in edits.items() if name not in names}
    arguments = validate(tool.input, proposal.payload.arguments | others)
    return arguments, validate(tool.review, chosen) if tool.review else None


def changed_arguments(asked: dict[str, Any], sent: dict[str, Any]) -> dict[str, Edit]:
    """Compared as text, because 1.1 and 1.10, or 1 and true, are equal only to Python."""
    return {
        name: Edit(before=asked.get(name), after=sent.get(name))
        for name in {**asked, **sent}
        if (name in asked) != (name in sent)
        or canonical(asked.get(name)) != canonical(sent.get(name))
    }


def editable(state: Context, proposal: StoredProposal, *plans: Replan) -> list[str]:
    """What a reviewer may change. The rules for the original and the edited call both apply."""
    if proposal.is_set:
        return plans[0].tool.editable  # Each step's own rule is asked when that step is edited.
    found = [state.workspace.policy.editable(each.facts(proposal)) for each in plans]
    limits = [each for each in found if each is not None]
    return [name for name in plans[0].tool.editable if all(name in each for each in limits)]
