"""Votes as they are stored. They arrive by the hundred each second, so none touches the head.

A vote is one transaction: the voter's record, and an addition to one of the ballot's shards on the
condition that it is not sealed. Closing seals every shard and counts what each then holds. So a
vote is either acknowledged and counted, or refused.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Self

from pydantic import Field

from greenroom import Item, Record, Ref, State, Update
from greenroom.packs.board.rounds import Ballot

SHARDS = 16


class Shard(Record):
    """Stored as bare attributes, `at1` to `at10`, which DynamoDB can add to. Absent until used."""

    partition = "shard#{ballot_id}#{generation}#{number}"
    guarded = False

    sealed: bool
    votes: dict[int, int]

    @classmethod
    def from_item(cls, item: Item) -> Self:
        votes = {int(name[2:]): count for name, count in item.items() if name.startswith("at")}
        return cls(sealed="sealed" in item, votes=votes)


class Voter(Record):
    partition = "voter#{ballot_id}#{id}"

    ballot_id: str
    id: str
    positions: list[int] = Field(default_factory=list)


def shards(ballot: Ballot) -> list[Ref[Shard]]:
    return [
        Shard.key(ballot_id=ballot.id, generation=ballot.generation, number=number)
        for number in range(SHARDS)
    ]


def adding(shard: Ref[Shard], positions: Iterable[int]) -> Update:
    votes = {f"at{position}": count for position, count in Counter(positions).items()}
    additions = ", ".join(f"#{name} :{name}" for name in votes)
    unsealed = "attribute_not_exists(#sealed)"
    return Update(shard.key, f"ADD {additions}", condition=unsealed, values=votes)


def seal(state: State, ballot: Ballot) -> list[Shard]:
    """One at a time: a transaction over all of them would collide with every vote in flight."""
    seals = (Update(s.key, "SET #sealed = :yes", values={"yes": True}) for s in shards(ballot))
    return [Shard.from_item(state.update_now(each)) for each in seals]


def totals(ballot: Ballot, uncounted: list[Shard]) -> dict[str, int]:
    """Votes by idea, for the entries still standing."""
    return {
        entry.id: entry.votes + sum(shard.votes.get(entry.position, 0) for shard in uncounted)
        for entry in ballot.standing
    }
