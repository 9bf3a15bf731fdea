"""What a chat bot reports: viewers' votes and ideas, and what the chat's moderators removed."""

from functools import partial
from typing import Literal, Self

from pydantic import Field, model_validator

from greenroom import Plan, Record, Ref, Refusal, State
from greenroom.extension import Gate, Principal, authorize
from greenroom.packs.board import intake
from greenroom.packs.board.ballots import no_such_ballot
from greenroom.packs.board.board import Board, pack
from greenroom.packs.board.chat_commands import Suggest, VoteFor, read_command
from greenroom.packs.board.ideas import CANDIDATES, Idea, Viewer
from greenroom.packs.board.intake import Choice, SeenMessage, Suggested, Verdict
from greenroom.packs.board.json_models import Arguments, CamelModel, Done, Id
from greenroom.packs.board.takedowns import ideas_by, take_down


class Vote(Arguments):
    challenge_id: Id
    voter_id: Id


class VoteReceipt(Done):
    outcome: Literal["accepted", "duplicate"]


class Message(Arguments):
    """Bounds are loose, because one viewer's long message must not cost the others theirs."""

    id: Id
    user_id: Id
    display_name: str = Field(max_length=200)
    text: str = Field(max_length=2000)


class Removal(Arguments):
    """A deleted message, or a viewer who was banned or, with `timeout`, silenced for a while."""

    message_id: Id | None = None
    user_id: Id | None = None
    timeout: bool = False

    @model_validator(mode="after")
    def names_one(self) -> Self:
        if (self.message_id is None) == (self.user_id is None):
            raise ValueError("give either messageId or userId")
        return self

    @property
    def ref(self) -> Ref[Record]:
        return (
            SeenMessage.key(id=self.message_id) if self.message_id else Viewer.key(id=self.user_id)
        )


class ChatBatch(Arguments):
    messages: list[Message] = Field(default=[], max_length=100)
    # Applied after the messages.
    removals: list[Removal] = Field(default=[], max_length=100)


class Reply(CamelModel):
    id: str
    outcome: Literal["accepted", "duplicate", "ignored", "refused"]
    reason: str | None = None


class ChatReceipt(CamelModel):
    results: list[Reply]
    taken_down: int


def cast_vote(gate: Gate, caller: Principal, ballot_id: str, vote: Vote) -> VoteReceipt:
    _admit(caller)
    ballot = intake.current_ballot(gate, caller)
    if ballot is None or ballot.id != ballot_id:
        raise no_such_ballot(ballot_id)
    entry = next((entry for entry in ballot.entries if entry.id == vote.challenge_id), None)
    if entry is None:
        raise Refusal("not_found", "That challenge is not on this ballot.")
    (verdict,) = intake.take_votes(gate, caller, ballot, [Choice(vote.voter_id, entry.position)])
    if isinstance(verdict, Refusal):
        raise verdict
    return VoteReceipt(outcome=verdict)


def read_chat(gate: Gate, caller: Principal, batch: ChatBatch) -> ChatReceipt:
    _admit(caller)
    first = {message.id: message for message in reversed(batch.messages)}
    votes: dict[str, Choice] = {}
    ideas: dict[str, Suggested] = {}
    for id, message in ((m.id, m) for m in batch.messages if first[m.id] is m):
        match read_command(message.text):
            case VoteFor(position):
                votes[id] = Choice(message.user_id, position, id)
            case Suggest(text):
                ideas[id] = Suggested(message.user_id, message.display_name, text, id)
    with gate.view(caller).aws.clock.deadline():
        ballot = intake.current_ballot(gate, caller) if votes else None
        given = intake.take_votes(gate, caller, ballot, list(votes.values()))
        given += intake.take_ideas(gate, caller, list(ideas.values()))
        taken_down = _take_removals(gate, caller, batch.removals)
    verdicts: dict[str, Verdict] = dict(zip([*votes, *ideas], given, strict=True))

    def reply(message: Message) -> Reply:
        verdict = verdicts.get(message.id) if first[message.id] is message else "duplicate"
        if isinstance(verdict, Refusal):
            return Reply(id=message.id, outcome="refused", reason=verdict.message)
        return Reply(id=message.id, outcome=verdict or "ignored")

    return ChatReceipt(
        results=[reply(message) for message in batch.messages], taken_down=taken_down
    )


def _admit(caller: Principal) -> None:
    authorize(caller, "chat.report")
    if "board" not in caller.workspace.packs:
        raise Refusal("not_found", "This workspace has no board.")


def _take_removals(gate: Gate, caller: Principal, removals: list[Removal]) -> int:
    """Returns how many ideas were taken down. A viewer who suggested none costs no commit."""
    if not removals:
        return 0
    state = gate.view(caller, [each.ref for each in removals])
    return sum(
        gate.commit(
            caller, "chat.removal", partial(_plan_removal, each), pack.preload, needs="chat.report"
        )
        for each in removals
        if state.get(each.ref)
    )


def _plan_removal(removal: Removal, state: State) -> Plan:
    board = Board(state)
    if not (ideas := _removed_ideas(board, removal)):
        return Plan(result=0)
    for idea in ideas:
        take_down(board, idea)
    summary = f"Ideas taken down by the chat's moderators: {len(ideas)}."
    return board.plan(summary, result=len(ideas))


def _removed_ideas(board: Board, removal: Removal) -> list[Idea]:
    if removal.user_id is None:
        seen = board.get(SeenMessage.key(id=removal.message_id))
        idea = board.get(Idea.key(id=seen.idea_id)) if seen and seen.idea_id else None
        return [idea] if idea and not idea.taken_down else []
    ideas = ideas_by(board, removal.user_id)
    if not removal.timeout:
        return ideas
    # A timeout is often for something small, so it voids no challenge and takes no played one.
    unplayed = ("inbox", *CANDIDATES, "voting")
    return [idea for idea in ideas if idea.round == board.round.number and idea.placed in unplayed]
