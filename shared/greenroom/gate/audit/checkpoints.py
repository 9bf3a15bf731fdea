"""Checkpoints: each lane's last row and its hash, as `ROW:HASH,LANE/ROW:HASH,...`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from greenroom.base.errors import Refusal
from greenroom.gate.storage.head import LANES, Head

_PART = re.compile(r"(?:([0-9]{1,2})/)?([1-9][0-9]{0,11}):([0-9a-f]{64})")


class Mark(NamedTuple):
    lane: int
    row: int
    hash: str

    @classmethod
    def of(cls, head: Head) -> "Mark":
        return cls(head.lane or 0, head.rows, head.hash)


def written(marks: Iterable[Mark]) -> str:
    return ",".join(f"{f'{lane}/' if lane else ''}{row}:{hash}" for lane, row, hash in marks if row)


def read(checkpoint: str) -> Iterator[Mark]:
    for part in checkpoint.lower().split(","):
        found = _PART.fullmatch(part.strip())
        if found is None or int(found[1] or 0) >= LANES:
            message = "A checkpoint reads ROW:HASH, as audit verify prints it."
            raise Refusal("invalid_input", message)
        yield Mark(int(found[1] or 0), int(found[2]), found[3])
