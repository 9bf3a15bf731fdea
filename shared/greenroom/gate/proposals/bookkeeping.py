"""What follows from a proposal's status: its lists, timers and evidence."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from greenroom.gate.audit import log as audit
from greenroom.gate.context import Context
from greenroom.gate.model.jobs import (
    Checkpoint,
    Clearing,
    Erasure,
    Escalation,
    Expiry,
    StoredJob,
    Turn,
)
from greenroom.gate.model.proposal import POLICY, SECRETS_KEPT
from greenroom.gate.model.stored import Listing, StoredProposal
from greenroom.gate.proposals import autonomy
from greenroom.gate.proposals.autonomy import Evidence
from greenroom.gate.proposals.idempotency import IdempotencyRecord
from greenroom.gate.storage.head import LANDING
from greenroom.gate.storage.unit_of_work import UnitOfWork
from greenroom.gate.storage.workspace import Workspace
from greenroom.gate.tools.catalogue import MissingPack
from greenroom.gate.tools.declarations import Tool
from greenroom.gate.values.masks import Secrets

# Only a proposal that expires this soon gets a timer. The five-minute sweep expires the others.
_TIMED_EXPIRY = timedelta(hours=1)
_CHECKPOINT_SECONDS = 300
_MOST_TOOLS = 15


def move_listings(state: Context, before: StoredProposal | None, proposal: StoredProposal) -> None:
    old = [each.ref for each in before.listings()] if before else []
    new = {each.ref: each for each in proposal.listings()}
    added = [each for ref, each in new.items() if ref not in old]
    state.stage(added, [ref for ref in old if ref not in new])


def time_checkpoint(unit: UnitOfWork[Context]) -> None:
    """On a lane's first commit in each period, schedule a checkpoint of its hash in lane 0."""
    state, head = unit.state, unit.head
    if state.lane and state.staged and state.now >= (head.checkpoint_due or state.now):
        period = int(state.now.timestamp()) // _CHECKPOINT_SECONDS + 1
        head.checkpoint_due = datetime.fromtimestamp(period * _CHECKPOINT_SECONDS, UTC)
        job = Checkpoint(due=head.checkpoint_due + LANDING)
        state.stage([StoredJob.of(job, f"{job.kind}.{period}", state.now, timer=False)])


def time_clearing(state: Context) -> None:
    """After a commit that revokes a token or changes the tools, look for proposals that it killed.

    Each of those rewrites the workspace, so noticing it here covers every way of making one.
    """
    key = Workspace.key().key
    if not ((staged := state.staged.get(key)) and (seen := state.seen.get(key))):
        return
    before, after = Workspace.from_item(seen), Workspace.from_item(staged)
    kept = before.connections.items() <= after.connections.items() and before.packs == after.packs
    if kept and (after.recently_revoked or {}).keys() <= (before.recently_revoked or {}).keys():
        return
    # Read apart from the commit, whose heads guard these lists already.
    lists = state.store.view(state.caller)
    types = state.catalogue.agent_types(state.catalogue.installed(after.packs))
    shelves = (
        Listing.within(agent_type=agent_type, shelf=shelf)
        for agent_type in (*after.connections, *types)
        for shelf in ("pending", "unfinished")
    )
    if any(any(lists.query(each, limit=1)) for each in shelves):
        state.stage([StoredJob.of(Clearing(), Clearing.kind, state.now)])


def time_expiry(state: Context, proposal: StoredProposal, *, new: bool) -> None:
    job_id = f"expiry.{proposal.id}"
    if proposal.status == "pending":
        expiry = Expiry(proposal_id=proposal.id, due=proposal.expires_at)
        timer = proposal.expires_at - state.now <= _TIMED_EXPIRY
        state.stage([StoredJob.of(expiry, job_id, state.now, timer=timer)])
    elif not new:
        state.stage(delete=[StoredJob.key(id=job_id)])


def wake_followers(state: Context, proposal: StoredProposal) -> None:
    for job in state.get_many(StoredJob.key(id=Turn.id_for(it)) for it in proposal.followers or ()):
        # The job must change, or a worker that has just decided to wait would not notice.
        woken = {"held": None, "due": state.now, "tries": job.tries + 1}
        state.stage([job.model_copy(update=woken)])


def time_erasure(state: Context, proposal: StoredProposal) -> bool:
    """Schedule the erasure of an ended proposal's secrets, and return whether it has any."""
    if not (proposal.payload.salt is not None and proposal.ended_at and proposal.secrets()):
        return False
    kept = min(SECRETS_KEPT, timedelta(days=state.workspace.retention_days or SECRETS_KEPT.days))
    due = proposal.ended_at + (SECRETS_KEPT if proposal.in_doubt else kept)
    state.stage([Erasure(proposal_id=proposal.id, due=due).stored(state)])
    return True


def keep_receipt(state: Context, receipt: IdempotencyRecord, secrets: Secrets) -> None:
    """Store a call's idempotency record, and schedule its erasure if it holds a secret."""
    state.stage([receipt])
    outcome = [receipt.result, receipt.error]
    if secrets.masked(outcome) != outcome:
        due = receipt.until + timedelta(minutes=1)
        state.stage([Erasure(partition=receipt.ref.key.pk, due=due).stored(state)])


def update_evidence(state: Context, log: audit.Writer, proposal: StoredProposal) -> None:
    """A verdict on a change set counts once for each of its tools, as far as a commit has room."""
    tools: dict[str, Tool | None] = dict.fromkeys(proposal.tools)
    with suppress(MissingPack):
        tools = {name: state.tool(name) for name in tools}

    def has_no_stake(name: str) -> bool:
        rules = state.workspace.policy.rules_for(tool) if (tool := tools[name]) else []
        return not any(rule.earned for rule in rules)

    names = sorted(tools, key=has_no_stake)[:_MOST_TOOLS]
    state.load(Evidence.key(token_id=proposal.token_id, tool=name) for name in names)
    decision = None
    if proposal.review.decided_by != POLICY:
        decision = autonomy.counts_as(proposal.unmasked(), proposal.policy.spot_check)
    for name in names:
        add_evidence(state, log, proposal, name, tools[name], decision)


def add_evidence(
    state: Context,
    log: audit.Writer,
    proposal: StoredProposal,
    name: str,
    tool: Tool | None,
    decision: str | None,
) -> None:
    """Add a verdict to the token's evidence, and log any autonomy that it gains or loses.

    `tool` is None if its pack is not installed. Only a rejection is possible then, and that can
    only take autonomy away.
    """
    blank = Evidence(token_id=proposal.token_id, token_name=proposal.token_name, tool=name)
    before = state.peek(blank.ref) or blank
    evidence, spot_check = before.model_copy(), proposal.policy.spot_check
    if decision:
        state.stage([evidence.add(proposal.id, decision, spot_check)])
    policy, verdicts = state.workspace.policy, evidence.verdicts
    if tool:
        evidence.earned = evidence.rules_met(policy, tool)
    else:
        met = [rule.name for rule in policy.rules if rule.earned and rule.earned.met_by(verdicts)]
        evidence.earned = [name for name in before.earned if name in met]
    for rule in sorted({*before.earned} ^ {*evidence.earned}):
        change = "gained" if rule in evidence.earned else "lost"
        reason = f"{blank.token_name} {change} autonomy for {blank.tool} under rule {rule}."
        log.append(
            f"autonomy.{change}", actor=POLICY, agent_type=proposal.agent_type, reason=reason
        )
    if evidence != before:
        state.stage([evidence])


def time_escalation(
    state: Context, before: StoredProposal | None, proposal: StoredProposal
) -> None:
    """The job only notifies the extra reviewers, who may decide from its due time on."""
    if (due := _escalates_at(proposal)) == _escalates_at(before):
        return
    job_id, proposal.review.escalated = f"escalation.{proposal.id}", None
    if due is None:
        state.stage(delete=[StoredJob.key(id=job_id)])
    else:
        state.stage([StoredJob.of(Escalation(proposal_id=proposal.id, due=due), job_id, state.now)])


def _escalates_at(proposal: StoredProposal | None) -> datetime | None:
    if proposal and proposal.status == "pending" and proposal.review.routing:
        return proposal.review.routing.escalates_at
    return None
