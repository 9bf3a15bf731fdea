"""Deleting a workspace: one commit makes it vanish, and then its data is cleared away."""

from greenroom.access.token_records import Grant, Token, hash_parameter
from greenroom.access.workspaces import Workspaces
from greenroom.base.aws.items import Delete, locate
from greenroom.base.aws.parameters import Parameters
from greenroom.base.aws.vault import FOLDER
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.head import Head
from greenroom.gate.storage.principal import OUTSIDE, Address, Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.storage.workspace import Workspace


class Remains(Record):
    """Marks items that no workspace owns, so that an interrupted import or deletion leaves none."""

    partition = "remains"
    sort = "{id}#{scope}"
    shared = True

    id: str
    scope: str


def delete_workspace(workspaces: Workspaces, id: str) -> None:
    """Run again, it finishes an interrupted deletion or clears an interrupted import."""
    gate = workspaces.gate
    if not unfinished(gate, id) or gate.view(OUTSIDE).get(Address.key(id=id)):
        gate.write_apart(workspaces.owner(id), plan_deletion)
    for remains in unfinished(gate, id):
        erase(gate, remains)


def unfinished(gate: Gate, id: str | None = None) -> list[Remains]:
    return [each for each in gate.view(OUTSIDE).query(Remains.within()) if id in (None, each.id)]


def erase(gate: Gate, remains: Remains) -> None:
    address = Address(id=remains.id, scope=remains.scope, packs=[])
    state, parameters = gate.view(Principal.owner(address)), Parameters(gate.aws)
    # Without these, no commit and no job can add anything behind the scan.
    refs = [Workspace.key(), *Head.every()]
    state.table.write_many(Delete(ref.key) for ref in refs)
    tokens = [token.id for token in state.query(Token.within())]
    state.table.write_many(Delete(Grant.key(id=id).key) for id in tokens)
    secrets = [*parameters.names(address.secrets), *parameters.names(f"{FOLDER}/{address.scope}")]
    for name in [*map(hash_parameter, tokens), *secrets]:
        parameters.delete(name)
    state.table.write_many(Delete(locate(item)[1]) for item in state.table.scan())
    state.table.write(Delete(remains.ref.key))


def plan_deletion(state: Context) -> Plan:
    address = state.caller.workspace
    current = state.get(address.ref)
    if current is None or current.scope != address.scope:
        return Plan()
    remains = Remains(id=address.id, scope=address.scope)
    return Plan(save=[remains], delete=[address.ref, Head.key(), Workspace.key()])
