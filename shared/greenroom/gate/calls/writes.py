"""A call of a write tool, from validated arguments to the commit."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Busy, Refusal
from greenroom.gate import reads
from greenroom.gate.authorize import allows
from greenroom.gate.calls import results
from greenroom.gate.calls.confirmation import Confirmation
from greenroom.gate.calls.results import Result
from greenroom.gate.calls.set_verdicts import Judged, together
from greenroom.gate.context import ConnectedTool, Context, Store
from greenroom.gate.jobs.own_job import OwnJob
from greenroom.gate.limits import budget_use, daily_limits, permits
from greenroom.gate.limits.permits import Permits
from greenroom.gate.model.calls import Card, Payload, StoredCall
from greenroom.gate.model.change_sets import steps_of
from greenroom.gate.model.jobs import Attribution
from greenroom.gate.model.plans import PROPOSE_CHANGES, Plan, Repeat
from greenroom.gate.model.proposal import POLICY, PermitRef, Proposal, Ruling
from greenroom.gate.model.stored import EarlierRead, Review, StoredProposal
from greenroom.gate.policy.facts import Facts
from greenroom.gate.policy.rules import Verdict
from greenroom.gate.proposals import bookkeeping, groups, quorum, rulings, visibility
from greenroom.gate.proposals.autonomy import Evidence, draw
from greenroom.gate.proposals.idempotency import (
    COOLING_OFF,
    KEY_LIFETIME,
    IdempotencyRecord,
    attempt,
    basis_of,
    stands_for,
)
from greenroom.gate.proposals.metrics import Tally
from greenroom.gate.proposals.model_calls import ModelCall
from greenroom.gate.proposals.room import check_items
from greenroom.gate.proposals.transaction import Transaction, Unfinished, execute, transact
from greenroom.gate.storage.guards import check_now
from greenroom.gate.storage.head import lane_for
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.tools.declarations import CallOptions, Tool
from greenroom.gate.values.arguments import Input, as_sent
from greenroom.gate.values.canonical import digest, plain
from greenroom.gate.values.masks import Secrets
from greenroom.gate.values.sizes import ITEM_BYTES, fitted


class WriteCall:
    """One call. It may be planned many times, so its ids and its model answer are kept here."""

    def __init__(
        self,
        store: Store,
        caller: Principal,
        tool: Tool,
        arguments: Input,
        options: CallOptions,
        confirmation: Confirmation | None = None,
    ) -> None:
        self.store, self.caller, self.tool, self.arguments = store, caller, tool, arguments
        self.dry_run, self.justification = options.dry_run, options.justification or None
        self.proposer = caller.token_id or f"person:{caller.actor}"
        self.sent = as_sent(arguments)
        self.agent_type, self.is_set = tool.agent_type_for(self.sent), tool.name == PROPOSE_CHANGES
        # Only a proposal can hold a change set's steps, so even a person's own is one.
        self.gated = self.is_set or (caller.role == "agent" and self.agent_type is not None)
        self.id = store.new_id()
        self.draw = 1 if self.dry_run else draw(self.id)
        self.basis: str | None = None
        self.call = digest([tool.name, self.sent])
        who, key = caller.token_id or caller.actor, options.idempotency_key
        self.keyed = key is not None
        self.call_id = digest([who, "call", self.call])
        self.key_id = digest([who, "key", key or self.id])
        self._policy_key = f"policy#{caller.workspace.scope}"
        self._committed: Result = {}
        self._tried = False
        # Taken once, so that this call's own preview never counts as an earlier read.
        self._reads: dict[str, int] | None = None
        self._memo: dict[Any, Any] = {}
        self.lane = lane_for(str(tool.lane(arguments))) if self.gated and tool.lane else 0
        lease = digest([self.call_id, key])
        self.model_call = ModelCall(None if self.dry_run else lease)
        self.confirmation, self._job = confirmation, OwnJob(store, caller)
        if confirmation:
            self.model_call = ModelCall(digest([lease, confirmation.ticket]), keep=True)

    def run(self) -> Result:
        store, caller = self.store, self.caller
        with self._job:
            with self.model_call:
                outcome = transact(store, caller, self._steps, self._preload, lane=self.lane)
                self.model_call.keep &= self.dry_run
            if isinstance(outcome, Refusal):
                raise outcome
            return self._finish(outcome) if isinstance(outcome, Unfinished) else outcome

    def _steps(self, tx: Transaction) -> Result | Unfinished | Refusal:
        state = tx.state
        state.confirm(self.tool)
        if replay := self._replay(state):
            return replay
        if self.caller.token_id in (state.workspace.recently_revoked or ()):
            raise Refusal("unauthenticated", "This token has just been revoked.")
        try:
            return self._decide(tx)
        except Refusal as refusal:
            # A concurrent retry with the same key may have just committed and caused this refusal,
            # so check for its record before refusing.
            if self.keyed and not (self.dry_run or isinstance(refusal, Busy)):
                check_now(state, IdempotencyRecord.key(id=self.key_id).key)
            raise

    def _decide(self, tx: Transaction) -> Result | Unfinished | Refusal:
        if self._reads is None:
            self._reads = reads.recent(tx.state)
        plan = self._plan(state := tx.state)
        if isinstance(plan, Repeat):
            return self._repeat(tx, plan)
        if earlier := self._earlier(state, plan):
            return earlier
        if isinstance(plan, Refusal):
            frozen = self.gated and state.workspace.freeze
            raise Verdict("deny").refusal(state.workspace.freeze) if frozen else plan
        if not self.gated and self._needs_others(state, plan):
            self.gated = True
            return self._steps(tx)
        self._hold_basis(plan)
        self._spend_if_allowed(tx, plan)
        if self.confirmation and not self.dry_run:
            self.confirmation.check()
        judged = self._judge(state, plan)
        if judged.verdict.effect == "review" and plan.if_held and (other := plan.if_held()):
            again = self._judge(state, plan := other)
            judged = judged if again.verdict.effect == "auto_approve" else again
        if self.dry_run:
            return self._preview(state, plan, judged.verdict)
        done = self._propose(tx, plan, judged) if self.gated else self._act(tx, plan)
        return self._job.claim(tx, self.tool, done) if isinstance(done, Unfinished) else done

    def _preview(self, state: Context, plan: Plan, verdict: Verdict) -> Result:
        data, steps = plan.proposal_data, [it.seen() for it in steps_of(self.sent, plan.steps)]
        if not visibility.is_private(state, str(self.agent_type)):
            return results.previewed(self.tool, data, verdict, steps)
        if self.is_set:
            data, steps = visibility.of_set(state, data, steps)
        else:
            data = visibility.of_preview(state, data, self.sent)
        tells = data.get("withheld") and visibility.verdict_tells(state, self._writes(state, plan))
        return results.previewed(self.tool, data, None if tells else verdict, steps)

    def _preload(self, state: Context) -> list[Ref[Record]]:
        refs = self.tool._first_batch(self.arguments, self.caller)
        if self.keyed or self.gated:
            refs.append(IdempotencyRecord.key(id=self.key_id if self.keyed else self.call_id))
        if not self.gated:
            return refs
        own = StoredProposal.key(id=self.id)
        if not self._tried:
            self._tried, state.seen[own.key] = True, None
        refs += [own, Evidence.key(token_id=self.proposer, tool=self.tool.name)]
        # The policy is read in this same batch, so guess what else to read from the cached one.
        policy, facts = self.store.cache.get(self._policy_key), self._facts(Plan())
        if policy:
            refs += rulings.likely_budgets(policy, facts, state.now)
        if not policy or policy.decide(facts).effect != "auto_approve":
            refs.append(Tally.blank(state, state.now.date(), str(self.agent_type)).ref)
            refs.append(Permits.key(token_id=self.proposer, tool=self.tool.name))
        return refs + daily_limits.preload(state)

    def _replay(self, state: Context) -> Result | None:
        if self.gated and state.peek(StoredProposal.key(id=self.id)):
            # An earlier attempt at this call did commit, although DynamoDB reported a failure.
            return self._recall(state, Repeat(proposal_id=self.id)) | {"replayed": False}
        receipt = state.get(IdempotencyRecord.key(id=self.key_id)) if self.keyed else None
        # DynamoDB keeps an item readable for days after its time to live.
        if receipt is None or receipt.until <= state.now:
            return None
        if receipt.call != self.call:
            message = "This idempotency key belongs to a different call. Use a new key."
            raise Refusal("idempotency_conflict", message, proposal_id=receipt.proposal_id)
        if self.dry_run:
            return None
        return self._recall(state, receipt.repeat())

    def _plan(self, state: Context) -> Plan | Repeat | Refusal:
        proposal_id = self.id if self.gated and not self.dry_run else None
        answer = self.model_call.answer
        if self.confirmation:
            self.confirmation.look(state, self.tool, self.arguments, answer)
        state.begin(self.id, proposal_id=proposal_id, answer=answer, dry_run=self.dry_run)
        return attempt(state, self.tool, self.arguments)

    def _repeat(self, tx: Transaction, repeat: Repeat) -> Result:
        result = self._recall(tx.state, repeat)
        if self.dry_run:
            plan = Plan(preview=result.get("proposal_data") or plain(repeat.result) or {})
            verdict = self._judge(tx.state, plan).verdict
            preview = results.previewed(self.tool, plan.proposal_data, verdict)
            return result | preview | {"replayed": True}
        # A copy of a proposal's result would go out of date, and outlive its erasure.
        kept = None if repeat.proposal_id else plain(repeat.result)
        self._keep(tx, proposal_id=repeat.proposal_id, result=kept)
        return result

    def _recall(self, state: Context, repeat: Repeat) -> Result:
        if repeat.proposal_id is None:
            return results.direct(repeat.result, replayed=True)
        if (stored := state.get(StoredProposal.key(id=repeat.proposal_id))) is None:
            raise Conflict  # The commit that stored the proposal is not fully readable yet.
        proposal = self._seen(state, stored)
        if repeat.result is not None:
            proposal.result = plain(repeat.result)
        return results.reported(self.tool, proposal, replayed=True)

    def _earlier(self, state: Context, plan: Plan | Refusal) -> Result | None:
        if self.keyed or self.dry_run or not self.gated:
            return None
        receipt = state.peek(IdempotencyRecord.key(id=self.call_id))
        proposal = receipt and state.peek(StoredProposal.key(id=receipt.proposal_id))
        if proposal and stands_for(proposal, self.tool, basis_of(plan), state.now):
            return results.reported(self.tool, self._seen(state, proposal), replayed=True)
        return None

    def _seen(self, state: Context, proposal: StoredProposal) -> Proposal:
        return visibility.of_proposal(state, proposal.as_of(state.now, self.caller))

    def _needs_others(self, state: Context, plan: Plan) -> bool:
        """A person's own call is a proposal too, if its rule asks for several approvals."""
        if self.tool.agent_type is None or allows(self.caller, "quorum.skip"):
            return False
        rules = state.workspace.policy.routing_rules(self._facts(plan))
        return any((rule.approvals or 1) > 1 for rule in rules)

    def _hold_basis(self, plan: Plan) -> None:
        """Refuse a destructive call if what it acts on has changed since its first attempt.

        Of two racing cancellations, the loser must not cancel the round that the winner started.
        Any other call is simply planned again, as if it had arrived a moment later.
        """
        if self.tool.idempotent or not self.tool.destructive:
            return
        self.basis = self.basis or basis_of(plan)
        if self.basis != basis_of(plan):
            message = "Someone else changed this during the call. Read it again before retrying."
            raise Refusal("conflict", message)

    def _spend_if_allowed(self, tx: Transaction, plan: Plan) -> None:
        """A call that will be denied uses neither the daily cap nor the model."""
        if self.gated:
            workspace = tx.state.workspace
            self.store.cache[self._policy_key] = workspace.policy
            check_items(tx.state, plan, self._sponsor)
            writes = self._writes(tx.state, plan).values()
            if workspace.freeze or any(map(workspace.policy.denies_outright, writes)):
                return
            if not rulings.denying_rule(tx.state, *writes) or tx.state.question:
                daily_limits.check_cap(tx.unit, len(writes))
        self.model_call.settle(tx.state)

    def _facts(self, plan: Plan) -> Facts:
        token = self.proposer, self.caller.name
        return Facts(self.tool, *token, self.sent, plan.proposal_data, self._reads, memo=self._memo)

    def _writes(self, state: Context, plan: Plan) -> rulings.Writes:
        return rulings.writes_in(state, self._facts(plan), plan.steps)

    def _judge(self, state: Context, plan: Plan) -> Judged:
        if not self.gated:
            return Judged(Verdict("auto_approve"), {})
        writes = self._writes(state, plan)
        verdicts = {number: rulings.judge(state, it, self.draw) for number, it in writes.items()}
        if self.caller.role == "agent" and not self.dry_run:
            for number, each in verdicts.items():
                rulings.check_justified(state, writes[number], each, self.justification)
        if self.caller.role == "agent" and not plan.held_because:
            verdicts = permits.applied(state, writes, verdicts)
        judged = together(state, verdicts) if self.is_set else Judged.alone(verdicts[1])
        verdict = judged.verdict
        if self.caller.role != "agent" and verdict.effect != "deny":
            return Judged(Verdict("review", verdict.rule), {})
        if plan.held_because and verdict.effect == "auto_approve":
            return Judged(Verdict("review", verdict.rule, held_because=plan.held_because), {})
        return judged._replace(permits=tuple(it.permit for it in verdicts.values() if it.permit))

    def _propose(
        self, tx: Transaction, plan: Plan, judged: Judged
    ) -> Result | Unfinished | Refusal:
        if (verdict := judged.verdict).effect == "deny":
            return self._deny(tx, plan, judged)
        proposal, unfinished = self._draft(tx.state, plan, verdict), None
        daily_limits.count(tx.unit, "proposals", len(self._writes(tx.state, plan)))
        tx.propose(proposal)
        if verdict.effect == "auto_approve":
            budget_use.take(tx.unit, proposal, judged.charges)
            allowed = permits.spend(tx.state, self.proposer, judged.permits)
            if judged.permits:
                proposal.policy.permit = PermitRef(id=judged.permits[0].id, by=judged.permits[0].by)
            tx.advance(proposal, "auto_approved", allowed, actor=POLICY)
            unfinished = execute(tx, proposal, plan, POLICY)
            if proposal.status != "executed":
                proposal.payload.answer = self.model_call.answer
        else:
            quorum.refresh(tx.state, proposal)
            if plan.snapshot and self.caller.token_id:
                groups.join(tx.state, proposal, plan.snapshot)
            proposal.call.bases, proposal.payload.answer = [basis_of(plan)], self.model_call.answer
            until = proposal.expires_at + COOLING_OFF
            tx.save(
                IdempotencyRecord(id=self.call_id, call=self.call, until=until, proposal_id=self.id)
            )
        tx.file(proposal)
        self._keep(tx, proposal_id=self.id)
        self._committed = results.reported(self.tool, self._seen(tx.state, proposal))
        return unfinished or self._committed

    def _deny(self, tx: Transaction, plan: Plan, judged: Judged) -> Refusal:
        freeze, verdict = tx.state.workspace.freeze, judged.verdict
        where = f"Step {judged.denied}: " if judged.denied else ""
        refusal = Refusal("denied", where + verdict.refusal(freeze).message)
        if not daily_limits.has_room(tx.unit, "denials"):
            return refusal
        daily_limits.count(tx.unit, "denials")
        proposal = self._draft(tx.state, plan, verdict)
        tx.propose(proposal)
        tx.advance(proposal, "rejected", where + verdict.why_denied(freeze), actor=POLICY)
        tx.file(proposal)
        self._keep(tx, proposal_id=self.id)
        return Refusal("denied", refusal.message, proposal_id=self.id)

    @property
    def _sponsor(self) -> str | None:
        return self.caller.sponsor if self.caller.token_id else self.caller.actor

    def _draft(self, state: Context, plan: Plan, verdict: Verdict) -> StoredProposal:
        rule = verdict.rule
        seconds = rule and rule.expires_after_seconds
        payload = Payload(
            arguments=self.sent,
            card=Card(
                summary=plan.summary,
                proposal_data=plan.proposal_data,
                snapshot=plan.snapshot,
                steps=list(plan.steps),
            ),
            held_because=verdict.held_because,
            justification=self.justification,
        )
        traceparent = self.caller.traceparent if isinstance(self.tool, ConnectedTool) else None
        return StoredProposal(
            id=self.id,
            agent_type=str(self.agent_type),
            token_id=self.proposer,
            token_name=self.caller.name,
            review=Review(sponsor=self._sponsor),
            call=StoredCall(tool=self.tool.name, payload=payload, traceparent=traceparent),
            policy=Ruling(
                version=state.workspace.policy_version,
                rule=rule.name if rule else None,
                spot_check=verdict.spot_check,
            ),
            reads=[EarlierRead(tool=k, seconds_before=v) for k, v in (self._reads or {}).items()],
            created_at=state.now,
            expires_at=state.now + (timedelta(seconds=seconds) if seconds else self.tool.expiry),
        )

    def _act(self, tx: Transaction, plan: Plan) -> Result | Unfinished:
        """Run a call that needs no proposal, such as a person's own, and log it."""
        tx.apply(plan)
        connection = self.agent_type if isinstance(self.tool, ConnectedTool) else None
        if self.caller.role != "agent":
            tx.log(self.tool.name, connection=connection)
        waits = plan.finish is not None and (plan.finish.inline or plan.finish.awaited)
        kept = None if plan.result is None else fitted(plan.result, ITEM_BYTES)
        self._keep(tx, result=kept, always=waits)
        self._committed = results.direct(plan.result)
        if plan.finish:
            job = tx.schedule(
                plan.finish,
                receipt_id=self.key_id if waits else None,
                logged_as=Attribution(actor=self.caller.actor, connection=connection),
                basis=basis_of(plan),
                secret_paths=sorted(self.tool.secret_paths) or None,
            )
            if waits:
                return Unfinished(job, plan.finish.inline)
        return self._committed

    def _keep(self, tx: Transaction, *, always: bool = False, **outcome: Any) -> None:
        if self.keyed or always:
            until = tx.state.now + KEY_LIFETIME
            receipt = IdempotencyRecord(id=self.key_id, call=self.call, until=until, **outcome)
            bookkeeping.keep_receipt(tx.state, receipt, Secrets(paths=self.tool.secret_paths))

    def _finish(self, unfinished: Unfinished) -> Result:
        # The worker may run the job before this request does, so read the outcome from storage.
        state = self._job.finish(unfinished, wait_for=self.tool)
        with suppress(Busy, Conflict):
            kept = None if self.gated else state.get(IdempotencyRecord.key(id=self.key_id))
            repeat = kept.repeat() if kept else Repeat(proposal_id=self.id)
            return self._recall(state, repeat) | {"replayed": False}
        return self._committed
