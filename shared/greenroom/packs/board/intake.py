"""Taking in viewers' votes and ideas, many to a commit and each exactly once."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import Literal, NamedTuple, TypeVar

from greenroom import Plan, Record, Refusal, State
from greenroom.extension import Gate, Principal
from greenroom.packs.board import tallies
from greenroom.packs.board.blocklist import BANNED, blocked_word
from greenroom.packs.board.board import Board, pack
from greenroom.packs.board.chat_commands import visible
from greenroom.packs.board.draft import Draft, shorten
from greenroom.packs.board.ideas import Ban, Idea, Viewer
from greenroom.packs.board.parser import parse
from greenroom.packs.board.rounds import Ballot, Round
from greenroom.packs.board.tallies import Voter

IDEAS_PER_VIEWER = 5
IDEAS_PER_ROUND = 5000
IDEA_LENGTH = 500
NAME_LENGTH = 40
# A transaction holds 100 items. A vote writes two, and an idea four.
_VOTES_PER_COMMIT, _IDEAS_PER_COMMIT = 49, 22

Verdict = Literal["accepted", "duplicate"] | Refusal
T = TypeVar("T")


class Choice(NamedTuple):
    voter_id: str
    position: int | None
    message_id: str | None = None


class Suggested(NamedTuple):
    viewer_id: str
    name: str
    text: str
    message_id: str


class SeenMessage(Record):
    """A message that was accepted, remembered for a day so that a bot can send a batch again."""

    partition = "heard#{id}"
    sparse = True

    id: str
    at: datetime
    idea_id: str | None = None

    def attributes(self) -> dict[str, int]:
        return {"ttl": int((self.at + timedelta(days=1)).timestamp())}


def current_ballot(gate: Gate, caller: Principal) -> Ballot | None:
    round = gate.view(caller).get(Round.key())
    return round.ballot if round else None


def take_votes(
    gate: Gate, caller: Principal, ballot: Ballot | None, choices: list[Choice]
) -> list[Verdict]:
    verdicts: list[Verdict] = []
    for chunk in _chunks(choices, _VOTES_PER_COMMIT):
        verdicts += gate.write_apart(caller, partial(_plan_votes, ballot, chunk))
    return verdicts


def _plan_votes(ballot: Ballot | None, choices: list[Choice], state: State) -> Plan:
    seen = [SeenMessage.key(id=choice.message_id) for choice in choices if choice.message_id]
    if ballot is None:
        state.load(seen)
        no_vote = _refusal("No vote is open.")
        return Plan(result=["duplicate" if state.get(ref) else no_vote for ref in seen])
    shard = state.random.choice(tallies.shards(ballot))
    voters = {each.voter_id: Voter(ballot_id=ballot.id, id=each.voter_id) for each in choices}
    bans = [Ban.key(author_id=id) for id in voters]
    state.load([shard, *seen, *bans, *(voter.ref for voter in voters.values())])
    voters = {id: state.get(voter.ref) or voter for id, voter in voters.items()}
    sealed = any(each.sealed for each in state.get_many([shard]))
    is_open = ballot.status == "open" and not sealed and state.aws.clock.now() < ballot.ends_at
    positions = [entry.position for entry in ballot.standing]
    taken: list[int] = []
    save: list[Record] = []

    def take(choice: Choice) -> Verdict:
        voter = voters[choice.voter_id]
        if choice.message_id and state.get(SeenMessage.key(id=choice.message_id)):
            return "duplicate"
        # This comes before the deadline's check, so a counted vote is not refused when retried.
        if choice.position in voter.positions:
            return "duplicate"
        if state.get(Ban.key(author_id=choice.voter_id)):
            return _refusal(BANNED)
        if not is_open:
            return _refusal("The vote has closed.")
        if choice.position not in positions:
            return _refusal(f"That is not on the ballot. Its numbers are {positions}.")
        # A vote for an entry that has since been rejected is given back.
        if sum(position in positions for position in voter.positions) >= ballot.winners_count:
            return _refusal(f"This viewer has no votes left; each has {ballot.winners_count}.")
        voter.positions.append(choice.position)
        taken.append(choice.position)
        save.append(voter)
        if choice.message_id:
            save.append(SeenMessage(id=choice.message_id, at=state.now))
        return "accepted"

    verdicts = [take(choice) for choice in choices]
    return Plan(result=verdicts, save=save, writes=[tallies.adding(shard, taken)] if taken else [])


def take_ideas(gate: Gate, caller: Principal, suggestions: list[Suggested]) -> list[Verdict]:
    """These commits yield to others, so that a flood of ideas cannot block a person or a timer."""
    verdicts: list[Verdict] = []
    for chunk in _chunks(suggestions, _IDEAS_PER_COMMIT):
        # Parsed beforehand, to keep short the time in which another commit can overtake this one.
        drafts = {s.text: _draft(s.text) for s in chunk if 0 < len(s.text) <= IDEA_LENGTH}
        plan = partial(_plan_ideas, chunk, drafts)
        verdicts += gate.commit(
            caller, "chat.challenge", plan, pack.preload, give_way=True, needs="chat.report"
        )
    return verdicts


def _draft(text: str) -> Draft:
    return Draft(**dict(parse(text)), raw_text=text)


def _plan_ideas(suggestions: list[Suggested], drafts: dict[str, Draft], state: State) -> Plan:
    board = Board(state)
    viewers = [Viewer.key(id=each.viewer_id) for each in suggestions]
    bans = [Ban.key(author_id=each.viewer_id) for each in suggestions]
    seen = [SeenMessage.key(id=each.message_id) for each in suggestions]
    ideas = [Idea.key(id=board.idea_id(each.viewer_id, each.text)) for each in suggestions]
    state.load([*seen, *ideas, *viewers, *bans])

    def take(each: Suggested) -> Verdict:
        idea_id = board.idea_id(each.viewer_id, each.text)
        if state.get(SeenMessage.key(id=each.message_id)) or board.get(Idea.key(id=idea_id)):
            return "duplicate"
        if state.get(Ban.key(author_id=each.viewer_id)):
            return _refusal(BANNED)
        if each.text not in drafts:
            return _refusal(f"Write an idea of 1 to {IDEA_LENGTH} characters after !challenge.")
        name = shorten(visible(each.name), NAME_LENGTH) or "Viewer"
        if blocked_word(board.settings, each.text, name):
            return _refusal("That idea, or its author's name, has a blocked word.")
        viewer = board.get(Viewer.key(id=each.viewer_id)) or Viewer(id=each.viewer_id, name=name)
        if viewer.round_id != board.round.id:
            viewer.round_id, viewer.suggested = board.round.id, 0
        if viewer.suggested >= IDEAS_PER_VIEWER:
            return _refusal(f"A viewer can suggest {IDEAS_PER_VIEWER} ideas in a round.")
        if board.pool.new_this_round >= IDEAS_PER_ROUND:
            return _refusal(f"This round is full at {IDEAS_PER_ROUND:,} ideas.")
        viewer.suggested += 1
        board.keep(viewer, SeenMessage(id=each.message_id, at=board.now, idea_id=idea_id))
        board.add(drafts[each.text], "fallback", each.viewer_id, name)
        return "accepted"

    verdicts = [take(each) for each in suggestions]
    if accepted := verdicts.count("accepted"):
        return board.plan(f"Ideas from chat: {accepted}.", result=verdicts)
    return Plan(result=verdicts)


def _refusal(reason: str) -> Refusal:
    return Refusal("conflict", reason)


def _chunks(items: list[T], size: int) -> Iterator[list[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
