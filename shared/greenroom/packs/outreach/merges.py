"""Laying given details over the influencers who have, or once had, those handles."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from greenroom import State
from greenroom.packs.outreach.profile import DO_NOT_CONTACT, NOTES_LENGTH, ListRow, Profile
from greenroom.packs.outreach.records import Influencer, Roster
from greenroom.packs.outreach.wishes import hints_at_refusal, may_be_wish

_DETAILS = Profile.model_fields.keys() - {"handle"}


class Merge(NamedTuple):
    before: Influencer | None
    after: Influencer
    lifts_x: bool


def with_details(influencer: Influencer, profile: Profile) -> Influencer:
    given = {name: getattr(profile, name) for name in profile.model_fields_set & _DETAILS}
    return influencer.model_copy(update={k: None if v == "" else v for k, v in given.items()})


def with_notes(influencer: Influencer, notes: str | None) -> Influencer:
    """A new line that may be a wish about contact holds them. One that was answered does not."""
    known = (influencer.notes or "").splitlines()
    new = (line for line in (notes or "").splitlines() if line not in known)
    asks = influencer.grade != DO_NOT_CONTACT and any(map(may_be_wish, new))
    return influencer.model_copy(
        update={"notes": notes or None, "needs_check": influencer.needs_check or asks}
    )


def would_hold(row: ListRow) -> bool:
    """Whether importing this row holds someone who is not yet stored."""
    if row.needs_check is not None:
        return row.needs_check
    return row.grade != DO_NOT_CONTACT and any(map(may_be_wish, (row.notes or "").splitlines()))


def joined_notes(kept: str | None, added: str | None) -> str:
    """An import adds lines and removes none. If they do not all fit, possible wishes stay."""
    lines = (kept or "").splitlines()
    lines += [line for line in (added or "").splitlines() if line not in lines]
    if len("\n".join(lines)) > NOTES_LENGTH:
        lines = sorted(lines, key=lambda line: (hints_at_refusal(line), may_be_wish(line)))[::-1]
    return "\n".join(lines)[:NOTES_LENGTH].strip()


def starting_points(state: State, handles: Sequence[str]) -> list[Influencer]:
    """For each handle, whoever has it or had it before a correction, or else a new record."""
    records = Roster.of(state).handles(state, handles)
    state.load(Influencer.key(id=id) for each in records for id in each.holders)
    found = []
    for handle, record in zip(handles, records, strict=True):
        stored = (state.get(Influencer.key(id=id)) for id in record.holders)
        found.append(next(filter(None, stored), None) or record.newcomer(handle))
    return found


def merged(state: State, profiles: Sequence[Profile]) -> list[Merge]:
    """One for each person, since a list can have someone under both their old and new handles."""
    merges: dict[UUID, Merge] = {}
    starts = starting_points(state, [profile.handle for profile in profiles])
    for profile, start in zip(profiles, starts, strict=True):
        before, earlier = state.get(start.ref), merges.get(start.id)
        start = earlier.after if earlier else start
        after = with_details(start, profile)
        if isinstance(profile, ListRow):
            after = with_notes(after, joined_notes(after.notes, profile.notes))
            # A row can say that its note was answered, but never frees someone who is stored.
            if profile.needs_check or (profile.needs_check is False and before is None):
                after.needs_check = profile.needs_check
        was_x = start.grade == DO_NOT_CONTACT or bool(earlier and earlier.lifts_x)
        merges[start.id] = Merge(before, after, was_x and after.grade != DO_NOT_CONTACT)
    return list(merges.values())
