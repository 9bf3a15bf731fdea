"""Keeping a proposal's secrets from everyone but the agent that made it.

`StoredProposal.as_of` masks the proposal itself. This covers what is said about one.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from greenroom.base.errors import Busy, Refusal
from greenroom.gate.context import Context, Store
from greenroom.gate.model.change_sets import EDIT
from greenroom.gate.model.proposal import ID_LENGTH
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.catalogue import MissingPack
from greenroom.gate.values.masks import Secrets


def note_paths(state: Context, proposal: StoredProposal) -> None:
    """Copy the paths of the tool's secret fields to the proposal, which may outlive the tool."""
    call = proposal.call
    with suppress(MissingPack):
        tools = map(state.tool, {call.tool, *(each.tool for each in call.payload.card.steps)})
        if paths := {path for tool in tools if tool for path in tool.secret_paths}:
            call.secret_paths = sorted({*(call.secret_paths or ()), *paths})


def secrets_of(state: Context, proposal: StoredProposal) -> Secrets:
    note_paths(state, proposal)
    return proposal.secrets()


def unmasked_edits(
    state: Context, proposal: StoredProposal, edits: dict[str, Any]
) -> dict[str, Any]:
    """Reviewers edit masked arguments, so turn each mask that they left back into its secret."""
    if not edits:
        return edits
    secrets, was = secrets_of(state, proposal), proposal.payload.approved_arguments
    if proposal.is_set:
        # Dropping no step, where none was dropped, is no edit.
        edits = {name: each for name, each in edits.items() if each or was.get(name)}
        was = was | {EDIT: {str(each.number): each.written for each in proposal.set_steps()}}
    return {name: secrets.restored(name, each, was.get(name)) for name, each in edits.items()}


@contextmanager
def masked_refusals(store: Store, caller: Principal, proposal_id: str) -> Iterator[None]:
    """Mask secrets in any refusal, since it can quote arguments, a preview or a system's reply."""
    try:
        yield
    except Refusal as refusal:
        if isinstance(refusal, Busy) or len(proposal_id) != ID_LENGTH:
            raise
        state = store.view(caller)
        proposal = state.get(StoredProposal.key(id=proposal_id))
        secrets = secrets_of(state, proposal) if proposal else Secrets()
        refusal.details = secrets.masked(refusal.details)
        refusal.message = secrets.masked(refusal.message)
        refusal.args = (refusal.message,)
        raise
