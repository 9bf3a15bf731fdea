"""Exporting a workspace as it was between two commits."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import BinaryIO, cast

from greenroom.base.aws.items import FORMAT, Item, locate
from greenroom.base.errors import Busy, Refusal
from greenroom.cli.operations import archive
from greenroom.connections.admin import exports as connections
from greenroom.gate import reads
from greenroom.gate.audit.seals import SealedReasons
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.jobs import erasure
from greenroom.gate.model.jobs import FailedJob, StoredJob
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import secret_masks
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.tools.catalogue import MissingPack
from greenroom.gate.tools.extensions import Extensions
from greenroom.gate.values.masks import Secrets

# Partitions that say who may act, belong to a token, or are of no use without a secret.
LEFT_BEHIND = {
    *("oauth", "provider-groups", "slack"),
    *("tokens", "revocation", "evidence", "meter", "receipt", "lease", "executed-writes"),
    *("held-writes", "calls-under-way"),
    *("workspace-people", "moderators", "webhook", "permits"),
    # An export has each of these inside its proposal.
    "payload",
}
_MAY_HOLD_SECRETS: dict[str, type[Record]] = {
    kind.partition.partition("#")[0]: kind
    for kind in (StoredProposal, StoredJob, FailedJob, SealedReasons, reads.Read)
}
SHORTEST_HOLD = timedelta(seconds=10)
LONGEST_HOLD = timedelta(minutes=2)


def export_workspace(gate: Gate, owner: Principal, path: Path) -> int:
    """Write the file whole or not at all, and return how many items it holds.

    A scan is no snapshot, but every commit moves a head. So a scan that saw no move is
    consistent. If the first one sees a move, commits are made to wait during a second scan.
    """
    if path.exists() and not path.is_file():
        raise Refusal("invalid_input", f"{path} is not a file.")
    if not path.parent.is_dir():
        raise Refusal("invalid_input", f"There is no folder {path.parent}.")
    path, clock = path.resolve(), gate.aws.clock
    started = clock.now()
    items = _try_export(gate, owner, path)
    if items is None:
        longest = min(SHORTEST_HOLD + 2 * (clock.now() - started), LONGEST_HOLD)
        try:
            gate.hold(owner, clock.now() + longest)
            items = _try_export(gate, owner, path)
        finally:
            gate.hold(owner, None)
    if items is None:
        raise Busy("The workspace kept changing, and is too large to pause. Try a quieter time.")
    return items


def portable(gate: Gate, items: Iterable[Item]) -> Iterator[Item]:
    left_behind = LEFT_BEHIND | connections.LEFT_BEHIND | Extensions(gate.catalogue).unexported()
    kept = (item for item in items if item["pk"].partition("#")[0] not in left_behind)
    return map(connections.without_credential, kept)


def _try_export(gate: Gate, owner: Principal, path: Path) -> int | None:
    state = gate.view(owner)
    before = state.heads()
    header = archive.Header(
        format="greenroom-workspace",
        version=archive.VERSION,
        storage_format=FORMAT,
        workspace=state.workspace.id,
        packs=state.workspace.packs,
        exported_at=state.now,
    )
    items = (item | {"pk": locate(item)[1].pk} for item in state.table.scan())
    items = (connections.without_address_keys(item) for item in items)
    # Beside its destination, so that it can be moved there in one step, and readable by us alone.
    with NamedTemporaryFile(dir=path.parent, prefix=f"{path.name}.", delete=False) as file:
        draft = Path(file.name)
        try:
            kept = (_without_secrets(state, item) for item in portable(gate, items))
            count = archive.write(cast(BinaryIO, file), header, kept)
            file.flush()
            if gate.view(owner).heads() != before:
                return None
            draft.replace(path)
            return count
        finally:
            draft.unlink(missing_ok=True)


def _without_secrets(state: Context, item: Item) -> Item:
    """An item that holds none is left exactly as it is."""
    kind = _MAY_HOLD_SECRETS.get(item["pk"].partition("#")[0])
    if kind is None:
        return item
    clean = record = kind.from_item(item)
    if isinstance(record, StoredProposal) and record.call.apart:
        # In an export it is one item, so that its secrets are masked throughout.
        clean = record = state.store.view(state.caller).get(record.ref) or record
        record.call.apart = None
        item = item | record.to_item()
    match record:
        case StoredProposal() if secrets := secret_masks.secrets_of(state, record):
            clean = erasure.without_secrets(record, secrets)
        case StoredJob():
            clean = _job_without_secrets(state, record)
        case FailedJob():
            clean = record.model_copy(update={"job": _job_without_secrets(state, record.job)})
        case SealedReasons():
            clean = erasure.reasons_without_secrets(record, _secrets(state, record.proposal_id))
        case reads.Read():
            clean = reads.without_secrets(state, record)
    return item if clean == record else item | clean.to_item()


def _job_without_secrets(state: Context, job: StoredJob) -> StoredJob:
    secrets = _secrets(state, job.proposal_id or job.origin_id)
    if not (secrets or _is_external(state, job)):
        return job  # It is a pack's own data, like its records, and the copy will run it.
    return erasure.job_without_secrets(job, secrets or job.secrets())


def _is_external(state: Context, job: StoredJob) -> bool:
    here = state.caller.workspace.model_copy(update={"packs": state.catalogue.installed()})
    with suppress(MissingPack):
        found = state.store.job_kind(here, job.kind)
        return found is None or found[1].job.external
    return True


def _secrets(state: Context, proposal_id: str | None) -> Secrets:
    # A state of its own, so that proposals are not kept in memory.
    fresh = state.store.view(state.caller)
    proposal = fresh.get(StoredProposal.key(id=proposal_id)) if proposal_id else None
    return secret_masks.secrets_of(state, proposal) if proposal else Secrets()
