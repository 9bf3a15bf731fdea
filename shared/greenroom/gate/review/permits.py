"""Giving, listing and revoking permits. `limits/permits.py` applies them to calls."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from greenroom.base.errors import Refusal
from greenroom.gate.authorize import authorize, own
from greenroom.gate.context import Context, Store
from greenroom.gate.limits.permits import Bound, Permit, Permits, obstacle, values_at
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy import argument_paths
from greenroom.gate.policy.facts import Facts
from greenroom.gate.proposals import lists, quorum, rulings
from greenroom.gate.proposals.replans import Revocation
from greenroom.gate.proposals.transaction import Transaction, transact
from greenroom.gate.storage.people import find_person
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import Input, Model
from greenroom.gate.values.canonical import canonical, digest

# For one token and one tool.
MOST_PERMITS = 10
# How many pending proposals a preview looks through, and how many of them it lists.
_MOST_READ, _MOST_LISTED = 500, 50

_Path = Annotated[str, Field(min_length=1, max_length=200)]


class Terms(Input):
    """Arguments are named by their paths, such as `body.cents`."""

    model_config = ConfigDict(str_strip_whitespace=False)

    minutes: int = Field(30, ge=1, le=8 * 60)
    calls: int = Field(20, ge=1, le=1000)
    same: list[_Path] = Field(default_factory=list, max_length=20)
    within: dict[_Path, Annotated[str, Field(min_length=1, max_length=500)]] = Field(
        default_factory=dict, max_length=20
    )
    at_most: dict[_Path, int | float] = Field(default_factory=dict, max_length=20)


class ShownPermit(Model):
    id: str
    token_id: str
    token_name: str
    tool: str
    given_by: str
    given_at: datetime
    expires_at: datetime
    calls: int
    used: int
    same: dict[str, Any]
    within: dict[str, str]
    at_most: dict[str, int | float]
    sentence: str


class Covered(Model):
    id: str
    summary: str
    digest: str


class PermitPreview(Model):
    sentence: str
    # The token's other pending proposals that fit the terms. A permit approves only new calls.
    covers: list[Covered]
    # Whether there may be more than are listed.
    more: bool


def why_not(state: Context, proposal: StoredProposal) -> str | None:
    """Why the caller cannot give a permit with their approval of this proposal."""
    if proposal.is_set or proposal.token_id.startswith("person:"):
        return "A permit can be given only with a single call by an agent."
    quorum.refresh(state, proposal)
    if proposal.review.routing and proposal.review.routing.approvals > 1:
        return "This needs several people's approval, so one of them cannot allow more like it."
    facts = rulings.as_approved(state, proposal).get(1)
    if facts is None:
        return f"The workspace no longer has the tool {proposal.call.tool}."
    return obstacle(state, facts, state.caller, proposal.review.sponsor)


def give(tx: Transaction, proposal: StoredProposal, terms: Terms) -> None:
    """In the commit that approves the proposal, so that both happen or neither does."""
    state, tool = tx.state, proposal.call.tool
    permit = _drafted(state, proposal, terms)
    earlier = state.get(Permits.key(token_id=proposal.token_id, tool=tool))
    others = (each for each in (earlier.permits if earlier else ()) if each.id != permit.id)
    if len(live := [each for each in others if each.giver(state)]) >= MOST_PERMITS:
        message = f"This token already has {MOST_PERMITS} permits for {tool}. Revoke one first."
        raise Refusal("conflict", message, proposal_id=proposal.id)
    token = {"token_id": proposal.token_id, "token_name": proposal.token_name}
    tx.save(Permits(**token, tool=tool, permits=[*live, permit]))
    # The values held equal are left out, so that erasing the proposal leaves none of them behind.
    sentence = _sentence(permit, proposal, {})
    tx.log_sealed("permit.give", "executed", f"Permit {permit.id}: {sentence}")


def preview(state: Context, proposal_id: str, terms: Terms) -> PermitPreview:
    authorize(state.caller, "proposals.decide", own(state.caller))
    if (proposal := lists.find(state, proposal_id)).status != "pending":
        raise proposal.already_decided()
    permit = _drafted(state, proposal, terms)
    shelf = lists.shelved(state, proposal.agent_type, "pending")
    theirs = (it.id for it in state.query(shelf) if it.token_id in (None, proposal.token_id))
    ids = list(islice(theirs, _MOST_READ + 1))
    covers = [
        Covered(id=seen.id, summary=seen.summary, digest=other.shown.digest)
        for other in state.get_many(StoredProposal.key(id=each) for each in ids[:_MOST_READ])
        if other.id != proposal.id
        and (other.token_id, other.call.tool) == (proposal.token_id, proposal.call.tool)
        and permit.admits(other.payload.approved_arguments)
        and (seen := quorum.present(state, other)).status == "pending"
        and not ("warning" in seen.proposal_data or why_not(state, other))
    ]
    return PermitPreview(
        sentence=_shown(state, permit, proposal).sentence,
        covers=covers[:_MOST_LISTED],
        more=len(covers) > _MOST_LISTED or len(ids) > _MOST_READ,
    )


def live(state: Context) -> Iterator[ShownPermit]:
    authorize(state.caller, "proposals.read", own(state.caller))
    for kept in state.query(Permits.within()):
        for permit in kept.permits:
            if permit.giver(state) and not state.get(Revocation.key(token_id=kept.token_id)):
                for id in lists.visible(state, [permit.id]):
                    yield _shown(state, permit, lists.find(state, id))


def revoke(store: Store, caller: Principal, permit_id: str) -> None:
    """Anyone who can decide may, since it only sends more calls to people."""
    authorize(caller, "proposals.decide", own(caller))
    transact(store, caller, partial(_revoke, permit_id=permit_id))


def _revoke(tx: Transaction, permit_id: str) -> None:
    state = tx.state
    proposal = state.get(StoredProposal.key(id=permit_id))
    proposal = proposal if proposal and lists.may_see(state, proposal) else None
    kept = proposal and state.get(Permits.key(token_id=proposal.token_id, tool=proposal.call.tool))
    permit = next((it for it in kept.permits if it.id == permit_id), None) if kept else None
    if not (kept and permit):
        raise Refusal("not_found", f"There is no permit {permit_id[:60]!r}. It may have ended.")
    kept.permits.remove(permit)
    state.stage(save=[kept] if kept.permits else [], delete=[] if kept.permits else [kept.ref])
    used = f"after {permit.used} of its {permit.calls} calls"
    tx.log("permit.revoke", reason=f"Revoked permit {permit.id} of {permit.given_by}, {used}.")


def _drafted(state: Context, proposal: StoredProposal, terms: Terms) -> Permit:
    def refusal(code: Any, why: str) -> Refusal:
        return Refusal(code, f"{why} Nothing was approved.", proposal_id=proposal.id)

    if why := why_not(state, proposal):
        raise refusal("denied", why)
    quorum.check_decider(state, proposal, approving=True)
    facts, salt = rulings.as_approved(state, proposal)[1], proposal.id
    same = (_path(facts, name) for name in dict.fromkeys(terms.same))
    bounds = [
        *(Bound(path=it, same=digest([salt, values_at(facts.arguments, it)])) for it in same),
        *(Bound(path=_path(facts, name), within=it) for name, it in terms.within.items()),
        *(Bound(path=_path(facts, name), at_most=it) for name, it in terms.at_most.items()),
    ]
    # Terms that the call itself does not fit are almost surely a slip.
    if unmet := next((it for it in bounds if not it.admits(facts.arguments, salt)), None):
        wanted = (
            f"a path beneath {unmet.within}" if unmet.within else f"a number up to {unmet.at_most}"
        )
        raise refusal("invalid_input", f"In this call, {'.'.join(unmet.path)} is not {wanted}.")
    return Permit(
        id=proposal.id,
        given_by=state.caller.actor,
        seat=find_person(state, state.caller.actor)[1],
        given_at=state.now,
        expires_at=state.now + timedelta(minutes=terms.minutes),
        policy_version=state.workspace.policy_version,
        calls=terms.calls,
        bounds=bounds,
    )


def _path(facts: Facts, name: str) -> list[str]:
    """A misspelt argument is missing from every call alike, and so would hold nothing equal."""
    name, real = name.strip(), argument_paths.every(facts.tool.arguments_schema)
    for written in (name, name.removeprefix("arguments.")):
        path = (
            [written]
            if written in facts.tool.arguments_schema["properties"]
            else written.split(".")
        )
        if written in real or values_at(facts.arguments, path):
            return path
    near = ", ".join(argument_paths.nearest(name, real)) or "none"
    message = f"{facts.tool.name} has no argument {name} (the nearest: {near})."
    raise Refusal("invalid_input", f"{message} Nothing was approved.")


def _shown(state: Context, permit: Permit, proposal: StoredProposal) -> ShownPermit:
    seen = quorum.present(state, proposal)
    same = {
        ".".join(bound.path): values_at(seen.approved_arguments, bound.path)
        for bound in permit.bounds
        if bound.same
    }
    return ShownPermit(
        **permit.model_dump(include=set(ShownPermit.model_fields)),
        token_id=seen.token_id,
        token_name=seen.token_name,
        tool=seen.tool,
        same={name: next(iter(found), None) for name, found in same.items()},
        within={".".join(it.path): it.within for it in permit.bounds if it.within is not None},
        at_most={".".join(it.path): it.at_most for it in permit.bounds if it.at_most is not None},
        sentence=_sentence(permit, proposal, {} if seen.is_erased else same),
    )


def _sentence(permit: Permit, proposal: StoredProposal, same: dict[str, list[Any]]) -> str:
    def held(bound: Bound) -> str:
        name = ".".join(bound.path)
        if bound.same is None:
            limit = f"beneath {bound.within}" if bound.within else f"at most {bound.at_most}"
            return f"{name} is {limit}"
        if name not in same:
            return f"{name} is the same"
        value = canonical(same[name][0]) if same[name] else "left out"
        return f"{name} is {value if len(value) <= 80 else 'the same'}"

    minutes = (permit.expires_at - permit.given_at) // timedelta(minutes=1)
    terms = " and ".join(map(held, permit.bounds))
    return (
        f"{proposal.token_name} may make {permit.calls} more call{'s' * (permit.calls != 1)} of "
        f"{proposal.call.tool} in {minutes} min, "
        f"{f'if {terms}. Any other argument may be anything' if terms else 'with any arguments'}."
    )
