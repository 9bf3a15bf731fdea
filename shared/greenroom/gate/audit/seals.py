"""Reasons that can be erased. The chain holds a salted hash, and the text is kept beside it."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from pydantic import Field

from greenroom.base.clock import millis
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.storage.view import View
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import canonical

ERASED = "(erased)"
_PREFIX = "sealed:"
_NOTE = "row."


class SealedReason(Model):
    # The salt is erased with the text, so that nobody can then test a guess against the hash.
    salt: str
    text: str

    @property
    def seal(self) -> str:
        return _PREFIX + hashlib.sha256((self.salt + self.text).encode()).hexdigest()


class SealedReasons(Record):
    """A proposal's reasons, by their rows' places. A row with no proposal has its own item."""

    partition = "sealed-reasons"
    sort = "{proposal_id}"
    laned = True

    proposal_id: str
    reasons: dict[int, SealedReason] = Field(default_factory=dict)


def new_salt(state: View) -> str:
    return f"{state.store.random.getrandbits(128):032x}"


def salted_digest(salt: str, value: Any) -> str:
    return hashlib.sha256((salt + canonical(value)).encode()).hexdigest()


def key(proposal_id: str | None, at: datetime, place: int) -> Ref[SealedReasons]:
    """Where a row's text is kept. Those of rows with no proposal sort by time."""
    return SealedReasons.key(proposal_id=proposal_id or f"{_NOTE}{millis(at):012x}.{place}")


def notes_before(state: View, moment: datetime, limit: int) -> list[Ref[SealedReasons]]:
    """The texts of rows with no proposal that are older than this."""
    span, until = SealedReasons.within(proposal_id=_NOTE), key(None, moment, 0).key.sk
    return [each.ref for each in state.query(span, until=until, limit=limit)]


def seal(state: View, proposal_id: str | None, place: int, text: str) -> str:
    """Stage the text, and return what stands for it in the row at `place`."""
    blank = SealedReasons(proposal_id=key(proposal_id, state.now, place).key.sk)
    kept = state.get(blank.ref) or blank
    kept.reasons[place] = SealedReason(salt=new_salt(state), text=text)
    state.stage([kept])
    return kept.reasons[place].seal


def is_seal(reason: str | None) -> bool:
    return reason is not None and reason.startswith(_PREFIX) and len(reason) == len(_PREFIX) + 64


def texts(kept: Iterable[SealedReasons]) -> dict[str, str]:
    """The text behind each seal."""
    return {reason.seal: reason.text for each in kept for reason in each.reasons.values()}
