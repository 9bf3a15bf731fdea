"""What callers were told, against what is stored and what the upstream did."""

from collections import Counter

from greenroom.gate.model.stored import StoredProposal
from tests.bench.load.accounts import Account
from tests.bench.load.callers import SMALL_CENTS

APPROVED = ("approved", "edited", "auto_approved")


def discrepancies(state, record, paid):
    """A sentence for each write that was lost or doubled, or that ran unapproved."""
    stored, cents = {}, Counter()
    for proposal in map(StoredProposal.unmasked, state.query(StoredProposal.within())):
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


def _payment(proposal):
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
    if proposal.decision == "auto_approved" and _payment(proposal)["cents"] > SMALL_CENTS:
        return "needed a person, and was approved without one"
    if proposal.tool == "shop_pay" and payments not in ((0, 1) if is_unknown else (is_executed,)):
        return f"is {proposal.status}, and was paid {payments} times"
    return None
