"""The conditions that make a commit fail if anything that it read has changed.

Guarding the head alone would not do. Other lanes commit beside it, and a transaction's items become
readable one by one, so a reader can meet the new head and then an old item.

A check costs as much as a write, and collides with other commits' checks of the same item. So a
head remembers the revisions of a few items that cannot change without it. If such an item was read
at that revision, the head's own condition guards it.
"""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from greenroom.base.aws.items import Check, Delete, Key, Put, Write
from greenroom.base.aws.table import TRANSACTION_ITEMS
from greenroom.gate.storage.head import Head, Reach
from greenroom.gate.storage.view import View
from greenroom.gate.storage.workspace import Workspace

# Checked items count towards a transaction's 4 MB.
CHECKED_BYTES = 500_000
# How many revisions a head remembers, and their longest key. These keep it within one write unit.
_REMEMBERED, _LONGEST_NAME = 8, 48


def guarded_writes(state: View, revision: int) -> Iterator[Write]:
    """The staged changes, each on the condition that its item is still as it was read."""
    for key, item in state.staged.items():
        guard = _unchanged(state, key)
        yield Put(key, item | {"rev": revision}, **guard) if item else Delete(key, **guard)


def checks(state: View, written: Collection[Key]) -> Iterator[Check]:
    """A check for each item that was only read. If they do not all fit, heads guard the rest."""
    items, size = len(written), 0
    for key, kind in state.used.items():
        if key in written or state.head.revisions.get(_name(key)) == _revision(state, key):
            continue
        items += 1
        size += len((state.seen[key] or {}).get("data", ""))
        if items > TRANSACTION_ITEMS or size > CHECKED_BYTES:
            state.need(Reach.ALL_LANES if kind.laned else Reach.LANE_0)
        else:
            yield Check(key, **_unchanged(state, key))


def check_now(state: View, *keys: Key) -> None:
    """Raises `Conflict` if an item has changed. Unlike a read, it waits out a commit under way."""
    state.table.commit([Check(key, **_unchanged(state, key)) for key in keys])


def remember(
    state: View, head: Head, checked: Collection[Key], raw: Collection[Key], revision: int
) -> None:
    """Update the revisions that the head remembers, keeping those that were used most recently."""
    used = {
        name: _revision(state, key)
        for key, kind in state.used.items()
        if len(name := _name(key)) <= _LONGEST_NAME
        and (key in checked or name in head.revisions)
        # Remember only items that no commit can change without also rewriting this head.
        and (kind is Workspace or not (head.lane or kind.laned or key.shared))
    }
    known = used | {name: each for name, each in head.revisions.items() if name not in used}
    known |= {
        name: revision if item else 0
        for key, item in state.staged.items()
        if (name := _name(key)) in known
    }
    for key in raw:
        known.pop(_name(key), None)
    head.revisions = dict(islice(known.items(), _REMEMBERED))


def _name(key: Key) -> str:
    return f"{'/' * key.shared}{key.pk}\n{key.sk}"


def _revision(state: View, key: Key) -> int:
    return int((state.seen[key] or {}).get("rev", 0))


def _unchanged(state: View, key: Key) -> dict[str, Any]:
    if (seen := state.seen.get(key)) and "rev" in seen:
        return {"condition": "#rev = :rev", "values": {"rev": seen["rev"]}}
    return {"condition": "attribute_not_exists(#rev)"} if key in state.seen else {}
