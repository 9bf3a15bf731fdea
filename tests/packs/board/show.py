"""A board with its owner, an agent and a chat bot, and short ways to reach each phase."""

import json
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import count

import pytest

from greenroom import Refusal
from greenroom.gate.values.arguments import validate
from greenroom.gate.values.canonical import plain
from greenroom.packs.board.public import public_state
from greenroom.packs.board.viewers import ChatBatch, Vote, cast_vote, read_chat


@contextmanager
def refused(code, words=""):
    with pytest.raises(Refusal) as caught:
        yield
    assert (caught.value.code, words in caught.value.message) == (code, True), caught.value.message


class Steps:
    """Steps that need only the owner's tools, which a subclass provides as attributes."""

    def challenge(self, id):
        return next(each for each in self.get_board()["challenges"] if each["id"] == id)

    def session(self, *fields):
        session = self.get_board()["session"]
        return tuple(session[field] for field in fields)

    def statuses(self, ids):
        listed = {each["id"]: each["status"] for each in self.get_board()["challenges"]}
        return [listed.get(id) for id in ids]

    def points(self):
        return {row["displayName"]: row["points"] for row in self.get_board()["leaderboard"]}

    def tally(self):
        return [entry["votes"] for entry in self.get_board()["ballot"]["entries"]]

    def suggest(self, text, author="Ana", **more):
        return self.create_challenge(text=text, authorDisplayName=author, **more)["id"]

    def candidates(self, number):
        """Ideas by Viewer 1, Viewer 2 and so on, each with a limit of a minute."""
        self.set_submissions(open=True)
        return [self.suggest(f"Stunt {n} in 60s", f"Viewer {n}") for n in range(1, number + 1)]

    def voting(self, number=3, winners=2, seconds=60):
        ids = self.candidates(number)
        opened = self.open_vote(challengeIds=ids, durationSeconds=seconds, winnersCount=winners)
        self.ballot = opened["id"]
        return ids

    def lineup(self, number=2):
        self.voting(number + 1, number)
        return self.close_vote(ballotId=self.ballot)["winnerIds"]

    def play(self, id, result):
        self.start_challenge(challengeId=id)
        self.resolve_challenge(challengeId=id, result=result)

    def play_round(self, *results):
        for id, result in zip(self.lineup(len(results)), results, strict=True):
            self.play(id, result)
        return self.complete_round()


class Show(Steps):
    """Any other attribute is the tool of that name, called as the owner."""

    def __init__(self, world, id="show"):
        self.world, self.clock, self.gate = world, world.clock, world.gate
        self.owner = world.workspace(id)
        self._serial = count(1)

    def __getattr__(self, tool):
        return partial(self.world.call, self.owner, tool)

    @cached_property
    def agent(self):
        return partial(self.world.call, self.world.agent(self.owner))

    @cached_property
    def bot(self):
        return self.world.agent(self.owner, role="chat")

    def configure(self, **settings):
        self.world.app.workspaces.change(self.owner, settings)

    def hold_every_call(self):
        self.world.app.workspaces.set_policy(self.owner, "strict")

    def approve(self, pending, **edits):
        return self.gate.approve(self.owner, pending["proposal_id"], edits)

    def public(self):
        return plain(public_state(self.gate, self.owner))

    def on_air(self):
        """Every word that viewers can see, now or in past rounds."""
        return json.dumps([self.public(), self.list_rounds(), self.get_board()["sessionHistory"]])

    def vote(self, challenge, voter):
        vote = validate(Vote, {"challengeId": challenge, "voterId": voter})
        return cast_vote(self.gate, self.bot, self.ballot, vote).outcome

    def message(self, viewer, text):
        return {
            "id": f"m{next(self._serial)}",
            "userId": viewer,
            "displayName": viewer,
            "text": text,
        }

    def remove(self, **removal):
        batch = validate(ChatBatch, {"removals": [removal]})
        return read_chat(self.gate, self.bot, batch).taken_down

    def post(self, messages):
        receipt = read_chat(self.gate, self.bot, validate(ChatBatch, {"messages": messages}))
        return [reply.outcome for reply in receipt.results]

    def chat(self, viewer, *texts):
        return self.post([self.message(viewer, text) for text in texts])
