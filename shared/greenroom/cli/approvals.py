"""What `greenroom inbox approve` sends: a change set's edits, and several approvals in order."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from greenroom.base.errors import Refusal
from greenroom.gate.model.proposal import Proposal
from greenroom.gate.values.arguments import parse_json


def step_edits(
    proposal: Proposal,
    drop: Sequence[int],
    put_back: Sequence[int],
    step: int | None,
    edit: str | None,
) -> dict[str, Any]:
    """These add to what stands: an undo's conflicts stay out, and so does what others dropped."""
    if not proposal.is_set:
        raise Refusal("invalid_input", "--drop, --put-back and --step are for a change set.")
    if (step is None) != (edit is None):
        raise Refusal("invalid_input", "To edit a step, pass both --step N and --edit JSON.")
    if both := set(drop) & set(put_back):
        raise Refusal("invalid_input", f"Step {min(both)} cannot be both dropped and put back.")
    standing = {name: each.after for name, each in (proposal.edits or {}).items()}
    dropped = standing.get("drop") or [it.number for it in proposal.steps if it.status == "dropped"]
    if kept := set(put_back) - set(dropped):
        raise Refusal("invalid_input", f"Step {min(kept)} was not dropped, so it cannot go back.")
    edits: dict[str, Any] = {"drop": sorted({*dropped, *drop} - {*put_back})}
    if edit is not None:
        if not isinstance(arguments := parse_json(edit.encode()), dict):
            raise Refusal("invalid_input", "--edit must be a JSON object of the step's arguments.")
        earlier = standing.get("edit") or {}
        edits["edit"] = earlier | {str(step): earlier.get(str(step), {}) | arguments}
    return edits


def oldest_first(proposals: Iterable[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda each: each.decisions[0].place)


def in_order(proposals: Iterable[Proposal], *, related: bool) -> Iterator[tuple[str, str | None]]:
    """Each id to approve, and the one that it must wait for.

    A token's connected proposals are approved newest first, each after the one before it. So they
    are sent oldest first, and none is sent until all have been checked.
    """
    chains: dict[str, list[str]] = {}
    for each in oldest_first(proposals):
        key = each.token_id if related and each.steps else each.id
        chains.setdefault(key, []).append(each.id)
    for ids in chains.values():
        yield from reversed(list(zip(ids, [None, *ids], strict=False)))
