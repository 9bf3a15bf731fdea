"""Many pending proposals, made through the gate's own bookkeeping but several to a commit."""

from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals.transaction import transact

PER_COMMIT = 20


def credits(gate, agent, amount, name="customer"):
    """Propose a credit of the shop pack to each of `amount` customers, and return the ids."""
    calls = [{"customer": f"{name}-{n}", "cents": 500, "remark": ""} for n in range(amount)]
    first = gate.call(agent, "give_credit", calls[0])["proposal_id"]
    model = gate.view(agent).get(StoredProposal.key(id=first))
    ids = [first, *(gate.new_id() for _ in calls[1:])]

    def propose(tx, start):
        for id, call in zip(ids[start:], calls[start : start + PER_COMMIT], strict=False):
            differences = {"id": id, "created_at": tx.state.now, "decisions": []}
            proposal = model.model_copy(update=differences, deep=True)
            card, proposal.payload.arguments = proposal.payload.card, call
            card.summary = card.summary.replace(calls[0]["customer"], call["customer"])
            tx.propose(proposal)
            tx.file(proposal)

    for start in range(1, amount, PER_COMMIT):
        transact(gate, agent, lambda tx, start=start: propose(tx, start))
    return ids
