"""An agent that sends one call at a time: its connected writes that wait, and how they relate."""

from datetime import datetime, timedelta

from pydantic import Field

from greenroom.base.aws.items import Item
from greenroom.gate.context import Context
from greenroom.gate.model.plans import Snapshot
from greenroom.gate.model.proposal import APPROVALS
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.storage.records import Record
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import digest

# A write that comes this soon after its token's last one joins that one's group.
GAP = timedelta(minutes=5)
# How many of a token's writes are remembered, and how many of its group a card looks back at.
_REMEMBERED, _LOOKED_AT = 50, 20


class _Held(Model):
    id: str
    group: str
    at: datetime
    expires_at: datetime
    thing: str | None = None


class HeldWrites(Record):
    """The latest of a token's connected writes that had to wait for a person, oldest first."""

    partition = "held-writes#{token_id}"
    sparse = True
    laned = True

    token_id: str
    writes: list[_Held] = Field(default_factory=list)

    def attributes(self) -> Item:
        return {"zip": True, "ttl": int(max(it.expires_at for it in self.writes).timestamp())}


def join(state: Context, proposal: StoredProposal, snapshot: Snapshot) -> None:
    """Put a new pending proposal in its token's latest group, or start one with it."""
    blank = HeldWrites(token_id=proposal.token_id)
    held = [it for it in (state.get(blank.ref) or blank).writes if state.now < it.expires_at]
    proposal.group = held[-1].group if held and state.now - held[-1].at <= GAP else proposal.id
    proposal.earlier = [it.id for it in held if it.group == proposal.group][-_LOOKED_AT:] or None
    times = {"at": state.now, "expires_at": proposal.expires_at}
    held.append(_Held(id=proposal.id, group=proposal.group, thing=snapshot.thing, **times))
    state.stage([blank.model_copy(update={"writes": held[-_REMEMBERED:]})])


def open_on(state: Context, token_id: str, thing: str) -> list[StoredProposal]:
    """The token's writes to this thing that are still to happen, oldest first."""
    held = state.get(HeldWrites.key(token_id=token_id))
    ids = [each.id for each in held.writes if each.thing == thing] if held else []
    return [each for each in _find(state, ids) if is_open(each, state.now)]


def is_open(proposal: StoredProposal, now: datetime) -> bool:
    return proposal.status in APPROVALS or (
        proposal.status == "pending" and not proposal.overdue(now)
    )


def version(proposal: StoredProposal) -> str:
    """It changes if a reviewer edits the write. The salt keeps a secret from being guessed."""
    return digest([proposal.payload.salt, proposal.payload.approved_arguments])[:16]


def beneath(state: Context, snapshot: Snapshot | None) -> list[StoredProposal]:
    """The proposals that a write was previewed on top of."""
    return _find(state, list(snapshot.on_top_of or ()) if snapshot else [])


def still_stand(state: Context, snapshot: Snapshot) -> bool:
    """Whether each proposal beneath a preview has happened, or yet may, as it was previewed."""
    standing = {
        each.id: version(each)
        for each in beneath(state, snapshot)
        if each.status == "executed" or is_open(each, state.now)
    }
    return standing == (snapshot.on_top_of or {})


def needed_first(state: Context, proposal: StoredProposal) -> StoredProposal | None:
    """The last open proposal beneath this one, if this one would be stale without it."""
    snapshot = proposal.payload.card.snapshot
    needed = beneath(state, snapshot) if snapshot and snapshot.needs_them else []
    return next((each for each in reversed(needed) if is_open(each, state.now)), None)


def why_blocked(state: Context, proposal: StoredProposal) -> str | None:
    if (first := needed_first(state, proposal)) is None or first.status != "pending":
        return None
    if proposal.reverses:
        return f"It is a later part of an undo. Decide {first.id} first, or approve them together."
    return (
        f"It is previewed on top of the agent's earlier write to the same thing, {first.id}. "
        "Decide that one first, or approve the two together."
    )


def warning(state: Context, proposal: StoredProposal) -> str | None:
    """What a reviewer should know of the earlier proposals in a pending one's group."""
    earlier = _find(state, proposal.earlier or []) if proposal.status == "pending" else []
    statuses: list[str] = [
        "expired" if each.overdue(state.now) else each.status for each in earlier
    ]
    words = {
        "rejected": ("was rejected", "were rejected"),
        "failed": ("failed", "failed"),
        "expired": ("expired", "expired"),
        "pending": ("is still pending", "are still pending"),
    }
    found = [
        f"{count} {said[count > 1]}"
        for status, said in words.items()
        if (count := statuses.count(status))
    ]
    if not found:
        return None
    return (
        f"Of the writes that this agent proposed just before this one, {' and '.join(found)}. "
        "This one may depend on them."
    )


def left_out(state: Context, ids: list[str]) -> list[StoredProposal]:
    """For approving these together: earlier proposals of their groups that will not come first."""
    waiting = [each for each in _find(state, ids) if each.status == "pending"]
    earlier = {id for each in waiting for id in each.earlier or ()} - set(ids)
    found = _find(state, sorted(earlier))
    return [each for each in found if each.status not in (*APPROVALS, "executed")]


def _find(state: Context, ids: list[str]) -> list[StoredProposal]:
    refs = [StoredProposal.key(id=each) for each in ids]
    state.load(refs)
    # The send checks the system itself, so a commit need not pay to check these.
    return [found for ref in refs if (found := state.peek(ref))]
