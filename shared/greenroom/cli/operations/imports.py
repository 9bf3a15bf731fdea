"""Making a new workspace from an export. Nothing can find it until its last commit."""

import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from greenroom.access.workspaces import check_id
from greenroom.base.aws.items import Item, Key, Put
from greenroom.base.errors import Refusal
from greenroom.cli.operations import archive
from greenroom.cli.operations.deletion import Remains, erase, unfinished
from greenroom.cli.operations.exports import portable
from greenroom.cli.operations.restores import shelved
from greenroom.gate.audit.verification import verify
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.plans import Move, Plan
from greenroom.gate.model.proposal import Failure
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals.transaction import Transaction
from greenroom.gate.storage.head import Head
from greenroom.gate.storage.principal import Address, Principal
from greenroom.gate.storage.workspace import Workspace
from greenroom.gate.values.sizes import OPEN_PROPOSAL_BYTES

# Left on an item, these would hand it to the worker, which would publish old events again and
# run jobs on half a workspace.
_TRIGGERS = ("kind", "due_shard", "due_at")


@dataclass(frozen=True)
class Imported:
    id: str
    expired_proposals: int
    failed_jobs: int


def import_workspace(gate: Gate, path: Path, id: str | None = None) -> Imported:
    header, items = archive.read(path)
    address = Address(id=id or header.workspace, scope=secrets.token_hex(8), packs=header.packs)
    owner, remains = Principal.owner(address), Remains(id=address.id, scope=address.scope)
    check_id(address.id)
    _check_free(gate.view(owner))
    if missing := [pack for pack in header.packs if pack not in gate.catalogue.names]:
        raise Refusal("invalid_input", f"This stack lacks the pack {missing[0]} that {path} needs.")
    gate.write_apart(owner, lambda _: Plan(save=[remains]))
    try:
        _load(gate, owner, items, path)
        imported = Imported(address.id, _expire_pending(gate, owner), fail_unsent(gate, owner))
        _wake_jobs(gate, owner)
        gate.commit(
            owner, "workspace.import", partial(plan_publication, header=header, remains=remains)
        )
    except BaseException:
        # The last commit may have gone through with its reply lost, and then it all stays.
        published = gate.view(owner).get(Address.key(id=address.id))
        if not (published and published.scope == address.scope):
            erase(gate, remains)
        raise
    for earlier in unfinished(gate, address.id):
        erase(gate, earlier)
    return imported


def plan_publication(state: Context, header: archive.Header, remains: Remains) -> Plan:
    _check_free(state)
    if state.get(remains.ref) is None:
        raise Refusal("conflict", f"{remains.id} was deleted while it was being imported.")
    summary = f"Imported from {header.workspace} as of {header.exported_at:%Y-%m-%d %H:%M}Z."
    return Plan(
        summary=summary, save=[state.workspace.address(remains.scope)], delete=[remains.ref]
    )


def fail_unsent(gate: Gate, owner: Principal) -> int:
    """Fail the jobs that act outside Greenroom: the original may have run them since the copy."""
    failed = 0
    for job in gate.view(owner).query(StoredJob.within()):
        work = JobRun(gate, owner, job)
        if work.kind and work.kind.job.external:
            work.commit(partial(_put_in_doubt, job=job))
            failed += 1
    return failed


def _put_in_doubt(tx: Transaction, job: StoredJob) -> None:
    copy = "This workspace is a copy, and the original may have sent"
    proposal = tx.state.get(StoredProposal.key(id=job.proposal_id)) if job.proposal_id else None
    if proposal and proposal.is_set:
        # Otherwise the rest would be sent as soon as a person says that this step happened.
        why = f"{copy} the later steps too. Have it reviewed again, and drop those that happened."
        proposal.call.stopping = Failure(code=Failure.NOT_DELIVERED, error=why)
        tx.save(proposal)
    tx.fail_job(job, Failure(code=Failure.UNKNOWN, error=f"{copy} this already."))


def _check_free(state: Context) -> None:
    if state.get(Address.key(id=(id := state.caller.workspace.id))):
        raise Refusal("conflict", f"There is already a workspace {id}. Choose another with --id.")


def _load(gate: Gate, owner: Principal, items: Iterable[Item], path: Path) -> None:
    try:
        gate.view(owner).table.write_many(_puts(portable(gate, items), owner.workspace.id))
        state = gate.view(owner)
        whole = state.get(Head.key()) is not None and state.get(Workspace.key()) is not None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        whole = False
    if not whole:
        raise Refusal("invalid_input", f"{path} is damaged: its items do not make a workspace.")
    if not (log := verify(state)).ok:
        raise Refusal("invalid_input", f"The audit log in {path} is broken. {log.message}")
    gate.hold(owner, None)


def _puts(items: Iterable[Item], id: str) -> Iterator[Put]:
    for item in items:
        key = Key(item.pop("pk"), item.pop("sk"))
        if key.pk == StoredJob.partition or item.get("kind") == "audit":
            item = {name: value for name, value in item.items() if name not in _TRIGGERS}
        if key == Workspace.key().key:
            item |= Workspace.from_item(item).model_copy(update={"id": id}).to_item()
        if key.pk == StoredProposal.partition and len(item["data"].encode()) > OPEN_PROPOSAL_BYTES:
            # An export has a change set as one item, and a table needs it in pieces.
            pieces = StoredProposal.from_item(item)._items().items()
            yield from (Put(ref.key, piece) for ref, piece in pieces if piece)
        else:
            yield Put(key, item)


def _expire_pending(gate: Gate, owner: Principal) -> int:
    """As after a revocation: the tokens that asked are not here, and the original can approve."""
    pending = shelved(gate.view(owner), "pending")
    for id in pending:
        gate.commit(owner, "workspace.import", partial(plan_expiry, id=id))
    return len(pending)


def plan_expiry(_: Context, id: str) -> Plan:
    reason = "The workspace was imported without the token that asked."
    return Plan(moves=[Move(id, "expired", reason)])


def _wake_jobs(gate: Gate, owner: Principal) -> None:
    for job in gate.view(owner).query(StoredJob.within()):
        gate.write_apart(owner, partial(plan_wake, job=job))


def plan_wake(state: Context, job: StoredJob) -> Plan:
    """Saving a job again sets its timer, so a running vote closes at its own deadline."""
    return Plan(save=state.get_many([job.ref]))
