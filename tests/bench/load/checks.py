"""What callers were told, against what is stored and what the upstream did."""

from collections import Counter

from greenroom.gate.model.stored import StoredProposal
from tests.bench.load.accounts import Account
from tests.bench.load.callers import PERMITTED_CALLS, PERMITTED_CENTS, SMALL_CENTS

APPROVED = ("approved", "edited", "auto_approved")
SET = "propose_changes"


def stored_proposals(state):
    return [each.unmasked() for each in state.query(StoredProposal.within())]


def discrepancies(state, record, paid, forge):
    """A sentence for each write that was lost or doubled, or ran unapproved or as someone else."""
    stored, cents, proposals = {}, Counter(), stored_proposals(state)
    yield from forge.as_others
    yield from _of_change_sets([it for it in proposals if it.tool == SET], forge.written)
    yield from _of_permits(proposals, record.permits)
    for proposal in proposals:
        payment = _payment(proposal)
        if (reference := payment["reference"]) in stored:
            yield f"{reference} has two proposals."
        stored[reference] = proposal.id, proposal.status
        if proposal.tool == "credit" and proposal.status == "executed":
            cents[payment["account"]] += payment["cents"]
        if problem := _problem(proposal, record.verdicts.get(proposal.id, ()), paid[reference]):
            yield f"{reference} {problem}."

    for reference, (id, told) in record.writes.items():
        found, status = stored.get(reference, (None, None))
        if found != id or (told == "executed" and status != told):
            yield f"{reference} was acknowledged as {id}, {told}, and is {found}, {status}."
    for reference in paid.keys() - stored.keys():
        yield f"{reference} was paid, and has no proposal."
    balances = {account.name: account.cents for account in state.query(Account.within())}
    for name in cents.keys() | balances.keys():
        if cents[name] != balances.get(name):
            yield f"{name} holds {balances.get(name)}, and its credits come to {cents[name]}."


def _of_change_sets(proposals, written):
    """Undos too. Each task has its own title and issues, so no write is ever rightly repeated."""
    places, times = {write: place for place, write in enumerate(written)}, Counter(written)
    executed, in_doubt = Counter(), set()
    for proposal in proposals:
        writes = [(it.arguments["number"], it.arguments["body"]["title"]) for it in proposal.steps]
        order = []
        for step, write in zip(proposal.steps, writes, strict=True):
            if step.status == "executed":
                executed[write] += 1
                order.append(places.get(write, -1))
            elif step.status == "failed" and proposal.error.code == "delivery_unknown":
                in_doubt.add(write)
        if order != sorted(order):
            yield f"{proposal.id} had its steps sent out of order."
        if order and proposal.decision not in APPROVED:
            yield f"{proposal.id} had a step sent without approval."
    for write in sorted(times.keys() | executed.keys()):
        made, recorded = times[write], executed[write]
        if made > 1 or (made != recorded and not (write in in_doubt and not recorded)):
            yield f"{write} was written {made} times, and is executed in {recorded} steps."


def _of_permits(proposals, asked):
    by_id, uses = {each.id: each for each in proposals}, Counter()
    for proposal in (each for each in proposals if each.policy.permit):
        id = proposal.policy.permit.id
        uses[id] += 1
        given = by_id[id] if id in asked and by_id[id].decision in APPROVED else None
        if not given or (given.token_id, given.tool) != (proposal.token_id, proposal.tool):
            yield f"{proposal.id} used a permit that nobody gave for it."
        elif uses[id] > PERMITTED_CALLS or proposal.arguments["cents"] > PERMITTED_CENTS:
            yield f"{proposal.id} went past the terms of its permit."


def _payment(proposal):
    if proposal.undoes:
        return {"reference": proposal.id, "cents": 0}
    if proposal.tool == SET:
        fields = proposal.steps[0].arguments["body"]
        return {"reference": fields["title"], "cents": fields["cost"]}
    return proposal.arguments.get("body", proposal.arguments)


def _problem(proposal, verdicts, payments):
    is_executed = proposal.status == "executed"
    is_unknown = proposal.error and proposal.error.code == "delivery_unknown"
    if any(verdict != proposal.decision for verdict in verdicts):
        return f"was given the verdicts {verdicts}, and is {proposal.decision}"
    if proposal.status in APPROVED:
        return "is approved, and never ended"
    if (is_executed or payments) and proposal.decision not in APPROVED:
        return "ran without approval"
    by_rule = proposal.decision == "auto_approved" and not proposal.policy.permit
    if by_rule and _payment(proposal)["cents"] > SMALL_CENTS:
        return "needed a person, and was approved without one"
    if proposal.tool == "shop_pay" and payments not in ((0, 1) if is_unknown else (is_executed,)):
        return f"is {proposal.status}, and was paid {payments} times"
    return None
