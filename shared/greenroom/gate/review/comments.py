"""Reviewers' comments on a proposal, which the other reviewers and the agent read."""

from pydantic import Field

from greenroom.base.errors import Refusal
from greenroom.gate.context import Store
from greenroom.gate.model.proposal import Comment, Proposal
from greenroom.gate.proposals import bookkeeping, lists
from greenroom.gate.proposals.room import check_room
from greenroom.gate.proposals.transaction import Transaction, transact
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import Input, validate

# They are stored in the proposal, whose size is limited.
MOST_COMMENTS = 20


class NewComment(Input):
    text: str = Field(min_length=1, max_length=500)


def add(store: Store, caller: Principal, proposal_id: str, text: str) -> Proposal:
    text = validate(NewComment, {"text": text}).text

    def steps(tx: Transaction) -> Proposal:
        proposal = lists.find(tx.state, proposal_id)
        last = proposal.review.comments[-1] if proposal.review.comments else None
        # A resent request, or a double tap.
        if last and (last.by, last.text) == (caller.actor, text):
            return lists.present(tx.state, proposal)
        if proposal.is_erased:
            raise Refusal("conflict", "This proposal was erased, and takes no comments.")
        if len(proposal.review.comments) >= MOST_COMMENTS:
            raise Refusal("conflict", f"A proposal can have {MOST_COMMENTS} comments.")
        proposal.review.comments.append(Comment(by=caller.actor, at=tx.state.now, text=text))
        check_room(proposal)
        seal = tx.seal(proposal, tx.audit.next_place(proposal.decisions[-1].place), text)
        tx.log_about(proposal, "commented", reason=seal)
        tx.save(proposal)
        bookkeeping.time_erasure(tx.state, proposal)
        return lists.present(tx.state, proposal)

    return transact(store, caller, steps)
