"""Showing a pending proposal as it would run now. Looking at one that cannot run expires it."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from greenroom.base.errors import Busy, Refusal
from greenroom.gate.context import ConnectedTool, Context, Store
from greenroom.gate.jobs.clearing import why_dead
from greenroom.gate.model.proposal import Proposal
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import (
    groups,
    lines,
    lists,
    quorum,
    replans,
    rulings,
    secret_masks,
    visibility,
)
from greenroom.gate.proposals.replans import Replan, Revocation
from greenroom.gate.proposals.transaction import Transaction, transact
from greenroom.gate.review import permits, verdicts
from greenroom.gate.review.differences import Difference
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.catalogue import MissingPack
from greenroom.gate.values.canonical import plain

# How long a list may spend on planning what it shows, and again on expiring what cannot run.
LIST_TIME = timedelta(seconds=1)
_ACTOR = "timer"


class OpenProposal(Proposal):
    """A proposal for a reviewer. Its summary and changes are what approving it would do now."""

    # Send it with the approval, which then runs this preview or nothing.
    digest: str
    # How the preview differs from the stored one, if it does.
    difference: Difference | None = None
    # For a connected write whose outcome is unknown: the state now, and which side it `matches`.
    present: dict[str, Any] | None = None
    editable: list[str]
    destructive: bool = False
    # Why it cannot be approved at the moment, though it is still pending.
    blocked: str | None = None
    # Set if an earlier proposal of its group has not happened.
    group_warning: str | None = None
    # Why the person who is looking cannot approve it, or cannot reject it.
    cannot_approve: str | None = None
    cannot_reject: str | None = None
    # Why they cannot allow more calls like it with their approval.
    cannot_permit: str | None = None
    # How many secrets it holds.
    secrets: int = 0


def look(
    store: Store, caller: Principal, proposal_id: str, *, keep: bool, reveal: bool = False
) -> OpenProposal:
    """With `keep`, store this preview, so that an approval without a digest is bound to it."""

    def steps(tx: Transaction) -> OpenProposal:
        opened = read(tx, proposal := lists.find(tx.state, proposal_id))
        if visibility.is_limited(tx.state, opened):
            # These two are made from the same reads as its card.
            opened = opened.model_copy(update={"difference": None, "present": None})
            opened = visibility.of_proposal(tx.state, opened)
        secrets = secret_masks.secrets_of(tx.state, proposal)
        masked = secrets.masked(opened)
        if reveal:
            quorum.check_decider(tx.state, proposal, approving=False)
        if reveal and secrets:
            tx.log_about(proposal, "revealed")
        facts = {"secrets": len(secrets), "true_digest": opened.digest}
        return (opened if reveal else masked).model_copy(update=facts)

    def read(tx: Transaction, proposal: StoredProposal) -> OpenProposal:
        state = tx.state
        if proposal.status != "pending":
            return _opened(state, proposal, present=_present_state(state, proposal))
        try:
            found = replans.versions(state, proposal)
        except MissingPack as missing:
            return _opened(state, proposal, blocked=f"This is the stored preview. {missing}")
        except Refusal as refusal:
            return _opened(state, proposal, blocked=f"Its preview cannot be read now. {refusal}")
        if isinstance(found, str):
            verdicts.expire(tx, proposal, found, _ACTOR)
            return _opened(state, proposal)
        if verdicts.expire_if_stale(tx, proposal, found[0].tool, _ACTOR):
            return _opened(state, proposal)
        stored, current = proposal.shown, found[1]
        proposal.show(current.preview)
        changed = stored.digest != proposal.shown.digest
        # Only a routed proposal stays pending after an edit, so only then can another reviewer's
        # edit replace what is shown here.
        routed = proposal.review.routing or state.workspace.policy.routes
        if keep and (changed or (routed and proposal.review.printed != proposal.shown.digest)):
            proposal.review.printed = proposal.shown.digest
            tx.file(proposal)
        return _opened(
            state,
            proposal,
            difference=Difference.between(stored, proposal.shown) if changed else None,
            editable=replans.editable(state, proposal, *found),
            destructive=lists.is_destructive(state, proposal),
            cannot_permit=permits.why_not(state, proposal),
            group_warning=groups.warning(state, proposal),
            blocked=_blocked(state, proposal, current),
        )

    return transact(store, caller, steps)


def preview_edit(
    store: Store, caller: Principal, proposal_id: str, sent: dict[str, Any]
) -> dict[str, Any]:
    """What approving with these edits would do, and the digest to approve it with."""

    def steps(tx: Transaction) -> dict[str, Any] | Refusal:
        proposal = verdicts.pending(tx.state, proposal_id)
        if lists.confined_to(tx.state):
            # An edit's preview is a read of the editor's choosing.
            quorum.refresh(tx.state, proposal)
            quorum.check_decider(tx.state, proposal, approving=True)
        if isinstance(found := replans.versions(tx.state, proposal), str):
            return verdicts.expire(tx, proposal, found, _ACTOR)
        edits = secret_masks.unmasked_edits(tx.state, proposal, sent)
        chosen = verdicts.with_edits(tx.state, proposal, *found, edits, model_call)
        rulings.check_allowed(tx.state, proposal, chosen.writes(tx.state, proposal))
        secrets = secret_masks.secrets_of(tx.state, proposal)
        proposal.show(chosen.preview)
        proposal.payload.edits = chosen.edits(proposal.payload.arguments)
        seen = quorum.present(tx.state, proposal)
        needs = seen.model_dump(include={"approvals_needed", "routing"})
        needs |= {"steps": seen.steps} if proposal.is_set else {}
        _, preview = secrets.masked([chosen.arguments, chosen.preview])
        return {**plain(preview), **plain(needs), "digest": chosen.preview.digest}

    with (
        store.aws.clock.deadline(),
        secret_masks.masked_refusals(store, caller, proposal_id),
        verdicts.edit_model_call(proposal_id, sent) as model_call,
    ):
        if isinstance(outcome := transact(store, caller, steps), Refusal):
            raise outcome
    return outcome


def expire_dead(store: Store, caller: Principal, ids: Iterable[str]) -> set[str]:
    """Expire those of these proposals that can no longer run, as time allows, and name them."""
    state, clock = store.view(caller), store.aws.clock
    found = state.get_many(StoredProposal.key(id=each) for each in ids)
    waiting = [each for each in found if each.status == "pending"]
    state.load({Revocation.key(token_id=each.token_id) for each in waiting})
    until = clock.now() + LIST_TIME
    dead = [each.id for each in waiting if why_dead(state, each, plan=clock.now() < until)]
    expired, until = set(), clock.now() + LIST_TIME
    for proposal_id in dead:
        with suppress(Busy):
            if look(store, caller, proposal_id, keep=False).status != "pending":
                expired.add(proposal_id)
        if clock.now() >= until:
            break
    return expired


def _present_state(state: Context, proposal: StoredProposal) -> dict[str, Any] | None:
    if not (proposal.in_doubt and proposal.payload.card.snapshot):
        return None
    tool = state.store.connections().tool(state, proposal.call.tool)
    return tool.present_state(state, proposal) if isinstance(tool, ConnectedTool) else None


def _blocked(state: Context, proposal: StoredProposal, proposed: Replan) -> str | None:
    if freeze := state.workspace.freeze:
        return str(freeze)
    rule = rulings.denying_rule(state, *proposed.writes(state, proposal).values())
    return f"The policy rule {rule} denies this." if rule else groups.why_blocked(state, proposal)


def _opened(state: Context, proposal: StoredProposal, **facts: Any) -> OpenProposal:
    """The result is not masked yet. `look` masks it, including any secrets in `facts`."""
    if proposal.status == "pending":
        quorum.refresh(state, proposal)
    seen = proposal.unmasked(state.now)
    seen.delay = lines.delay(state, proposal) or seen.delay
    fields = {**dict(seen), "editable": [], **facts}
    for name, approving in (("cannot_approve", True), ("cannot_reject", False)):
        barred = quorum.why_not(state, seen, approving=approving)
        fields[name] = barred.message if barred else None
    unready = None if "cannot_permit" in facts else "It cannot be approved now."
    fields["cannot_permit"] = fields["cannot_approve"] or facts.get("cannot_permit") or unready
    return OpenProposal(**fields, digest=proposal.shown.digest)
