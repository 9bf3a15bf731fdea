"""Allowing for what was revoked or done after the moment that a table was restored to."""

from functools import partial

from greenroom.access.members import live_grants
from greenroom.access.token_records import Grant, RunnerKey, Token
from greenroom.app import App
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.limits.permits import Permits
from greenroom.gate.model.plans import Plan
from greenroom.gate.model.stored import Listing, StoredProposal
from greenroom.gate.storage.principal import Principal

POSSIBLY_DONE = (
    "This was restored from a backup, and is possibly done already. "
    "Check the system before you let it run."
)
_KEYS_PER_COMMIT = 50


def end_grants(app: App, owner: Principal) -> int:
    grants = live_grants(app.gate.view(owner))
    for each in grants:
        app.tokens.revoke(owner, each.id)
    return len(grants)


def end_runner_tokens(gate: Gate, owner: Principal) -> list[str]:
    """Returns the connections that need a new one."""
    ended: list[str] = []
    while names := gate.commit(owner, "workspace.adopt", plan_runner_revocations):
        ended += names
    return [*dict.fromkeys(ended)]


def plan_runner_revocations(state: Context) -> Plan:
    # Each person may have runners of their own, and a commit holds 100 items.
    keys = list(state.query(RunnerKey.within(), limit=_KEYS_PER_COMMIT))
    names = [*dict.fromkeys(each.connection for each in keys)]
    summary = f"Revoked the runner tokens of {', '.join(names)}." if keys else ""
    return Plan(result=names, summary=summary, delete=[each.ref for each in keys])


def end_permits(gate: Gate, owner: Principal) -> None:
    """Any of them may have been revoked or used up since."""
    while gate.commit(owner, "workspace.adopt", plan_permit_endings):
        pass


def plan_permit_endings(state: Context) -> Plan:
    found = list(state.query(Permits.within(), limit=_KEYS_PER_COMMIT))
    tokens = ", ".join(dict.fromkeys(each.token_name for each in found))
    summary = f"Ended the permits of {tokens}." if found else ""
    return Plan(result=bool(found), summary=summary, delete=[each.ref for each in found])


def forget_rotations(gate: Gate, owner: Principal) -> None:
    """The table's hashes may be of secrets replaced since. SSM has each token's present one."""

    for token in list(gate.view(owner).query(Token.within())):
        if token.rotated_at and not token.revoked_at:
            gate.write_apart(owner, partial(plan_forgotten_hashes, token_id=token.id))


def plan_forgotten_hashes(state: Context, token_id: str) -> Plan:
    grants = state.get_many([Grant.key(id=token_id)])
    return Plan(save=[each.model_copy(update={"hashes": None}) for each in grants])


def flag_open_proposals(gate: Gate, owner: Principal) -> list[str]:
    """Those that were pending or approved. Returns their ids."""

    ids = shelved(gate.view(owner), "pending", "unfinished")
    for id in ids:
        gate.commit(owner, "workspace.adopt", partial(plan_flag, id=id))
    return ids


def plan_flag(state: Context, id: str) -> Plan:
    proposal = state.get(StoredProposal.key(id=id))
    if proposal is None or proposal.possibly_done:
        return Plan()
    proposal.possibly_done = POSSIBLY_DONE
    return Plan(summary=f"Flagged {id} as possibly done.", save=[proposal])


def shelved(state: Context, *shelves: str) -> list[str]:
    """The ids of the proposals on these shelves, even of packs that the workspace has dropped."""
    catalogue = state.catalogue
    return [
        listing.id
        for agent_type in (*catalogue.agent_types(catalogue.names), *state.workspace.connections)
        for shelf in shelves
        for listing in state.query(Listing.within(agent_type=agent_type, shelf=shelf))
    ]
