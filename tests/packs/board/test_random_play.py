"""Random calls, legal or not, must be refused and accepted exactly as the rulebook says."""

from collections import Counter
from datetime import datetime
from functools import partial
from itertools import count

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from greenroom import Refusal
from tests.packs.board.show import Show

CANDIDATE = {"pending_review", "approved", "queued"}
RESULTS = ("chat_won", "streamer_won", "skipped", "voided")
TOOLS = (
    "set_submissions",
    "set_challenge_status",
    "open_vote",
    "reopen_vote",
    "start_challenge",
    "resolve_challenge",
    "correct_result",
    "undo_challenge",
    "extend_clock",
    "hold_auto_next",
    "complete_round",
    "cancel_round",
    "start_next_round",
)
# Always possible, and so never advised.
ANY_TIME = ("take_down_challenge", "ban_viewer", "unban_viewer", "set_shortlisted")


class Illegal(Exception):
    pass


def need(condition):
    if not condition:
        raise Illegal


class Rulebook:
    """The rules, written as naively as they read. Each method is a tool and checks first."""

    def __init__(self):
        self.status, self.author, self.banked, self.wins = {}, {}, Counter(), []
        self.taken_down, self.banned, self.shortlist = set(), set(), []
        self.begin()

    def begin(self):
        self.phase, self.open, self.ballot, self.voted_in, self.results = (
            "collecting",
            False,
            [],
            [],
            {},
        )
        self.votes, self.voted, self.shortlist = set(), False, []

    def having(self, *statuses):
        return [id for id, status in self.status.items() if status in statuses]

    def shelve(self, *statuses):
        self.status |= dict.fromkeys(self.having(*statuses), "inbox")

    def awards(self):
        earners = [*self.voted_in, *(id for id in self.results if self.results[id] == "chat_won")]
        return Counter(earners)

    def points(self):
        earned = (self.banked + self.awards()).elements()
        return Counter(self.author[id] for id in earned if id not in self.taken_down)

    def round_wins(self):
        return [result for result in self.results.values() if result.endswith("_won")]

    def set_submissions(self, open):
        need(self.phase == "collecting")
        self.open = open

    def set_challenge_status(self, challengeId, status):
        now = self.status[challengeId]
        need(challengeId not in self.taken_down or status == "rejected")
        need(
            (self.phase == "collecting" and now in {*CANDIDATE, "inbox"})
            or {now, status} <= {"inbox", "rejected"}
            or (now in ("voting", "queued") and status == "rejected")
        )
        self.status[challengeId] = status
        if status == "rejected":
            self.ballot = [id for id in self.ballot if id != challengeId]
            self.voted_in = [id for id in self.voted_in if id != challengeId]

    def open_vote(self, challengeIds, winnersCount, **_):
        need(self.phase == "collecting" and set(challengeIds) <= set(self.having(*CANDIDATE)))
        self.shelve(*CANDIDATE)
        self.status |= dict.fromkeys(challengeIds, "voting")
        self.phase, self.open, self.ballot = "voting", False, challengeIds
        self.voted = True
        self.winners = min(winnersCount, len(challengeIds) - 1)

    def vote(self, id, voter):
        if (id, voter) in self.votes:
            return
        need(self.phase == "voting" and id in self.ballot and voter not in self.banned)
        need(
            len(
                {
                    vote
                    for vote in self.votes | {(id, voter)}
                    if vote[1] == voter and vote[0] in self.ballot
                }
            )
            <= self.winners
        )
        self.votes.add((id, voter))

    def tally(self, id):
        return sum(choice == id for choice, _ in self.votes)

    def close(self):
        self.voted_in = sorted(self.ballot, key=self.tally, reverse=True)[: self.winners]
        self.shelve("voting")
        self.status |= dict.fromkeys(self.voted_in, "queued")
        self.phase = "ready"

    def reopen_vote(self, **_):
        need(self.phase == "ready" and self.ballot)
        self.status |= dict.fromkeys(self.ballot, "voting")
        self.results = {id: r for id, r in self.results.items() if id not in self.ballot}
        self.phase, self.voted_in = "voting", []

    def start_challenge(self, challengeId):
        need(self.phase != "voting")
        need(not self.having("active") and self.status[challengeId] in ("approved", "queued"))
        self.status[challengeId], self.phase, self.open = "active", "live", False
        self.shelve("pending_review", "approved")

    def resolve_challenge(self, challengeId, result):
        now = self.status[challengeId]
        need(now == "active" or (now, result) == ("queued", "skipped"))
        self.status[challengeId] = self.results[challengeId] = result

    def correct_result(self, challengeId, result):
        need(self.phase != "complete" and challengeId in self.results)
        self.status[challengeId] = self.results[challengeId] = result

    def undo_challenge(self, challengeId):
        need(self.phase != "complete" and challengeId in self.results.keys() - self.taken_down)
        del self.results[challengeId]
        self.status[challengeId] = "queued"

    def extend_clock(self, **_):
        need(self.phase == "voting" or self.having("active"))

    def hold_auto_next(self, **_):
        need(self.phase in ("ready", "live") and self.having("queued"))
        need(not self.having("active"))

    def set_shortlisted(self, challengeIds, shortlisted):
        need(self.phase == "collecting")
        need(not shortlisted or set(challengeIds) <= set(self.having(*CANDIDATE)))
        ticked, ids = set(self.shortlist), set(challengeIds)
        self.shortlist = ticked | ids if shortlisted else ticked - ids

    def take_down_challenge(self, challengeId):
        if self.status[challengeId] == "active":
            self.resolve_challenge(challengeId, "voided")
        elif self.status[challengeId] not in RESULTS:
            self.set_challenge_status(challengeId, "rejected")
        self.ballot = [id for id in self.ballot if id != challengeId]
        self.taken_down.add(challengeId)

    def ban_viewer(self, authorId):
        self.banned.add(authorId)
        for id in [id for id in self.status if self.author[id] == authorId]:
            if self.status[id] not in RESULTS or (id in self.results and self.phase != "complete"):
                self.take_down_challenge(id)

    def unban_viewer(self, authorId):
        need(authorId in self.banned)
        self.banned.remove(authorId)

    def complete_round(self):
        need(self.phase in ("ready", "live") and self.results and not self.having("active"))
        need(not (self.voted and self.having("queued")))
        self.shelve("queued")
        self.phase = "complete"

    def cancel_round(self):
        need(self.phase != "complete")
        self.shelve(*CANDIDATE, "voting", "active")
        self.begin()

    def start_next_round(self):
        need(self.phase == "complete")
        self.banked += self.awards()
        self.wins += self.round_wins()
        self.begin()


def pick(random, book, *likely):
    """Usually an idea with one of these statuses, sometimes any."""
    return random.choice((random.random() < 0.85 and book.having(*likely)) or list(book.status))


def arguments_for(tool, random, book):
    match tool:
        case "set_submissions":
            return {"open": random.random() < 0.8}
        case "set_challenge_status":
            status = random.choice(["approved", "queued", "pending_review", "inbox", "rejected"])
            return {
                "challengeId": pick(random, book, "inbox", "voting", "queued"),
                "status": status,
            }
        case "open_vote":
            pool = book.having(*CANDIDATE)
            ids = random.sample(pool, len(pool)) if len(pool) > 1 else list(book.status)[-2:]
            return {
                "challengeIds": ids,
                "durationSeconds": 10,
                "winnersCount": random.randint(1, 3),
            }
        case "reopen_vote":
            return {"durationSeconds": 10}
        case "extend_clock":
            return {"seconds": 5}
        case "hold_auto_next":
            return {"held": random.random() < 0.5}
        case "set_shortlisted":
            ids = [pick(random, book, *CANDIDATE)]
            return {"challengeIds": ids, "shortlisted": random.random() < 0.8}
        case "undo_challenge":
            return {"challengeId": pick(random, book, *RESULTS)}
        case "take_down_challenge":
            return {"challengeId": pick(random, book, "voting", "active", *RESULTS)}
        case "ban_viewer" | "unban_viewer":
            return {"authorId": random.choice([*sorted(book.banned), *"AB"])}
        case "start_challenge":
            return {"challengeId": pick(random, book, "approved", "queued")}
        case "resolve_challenge" | "correct_result":
            likely = ["active"] if book.having("active") else ["queued"]
            id = pick(random, book, *(likely if tool == "resolve_challenge" else RESULTS))
            return {"challengeId": id, "result": random.choice(RESULTS[:2] + RESULTS)}
    return {}


class RandomPlay(RuleBasedStateMachine):
    def __init__(self, show, accepted):
        super().__init__()
        self.show, self.book, self.accepted = show, Rulebook(), accepted
        show.configure(scoring="classic", autoNext=True, autoNextSeconds=300)

    def both(self, name, in_book, on_board):
        try:
            in_book()
        except Illegal:
            with pytest.raises(Refusal) as refusal:
                on_board()
            assert refusal.value.code in ("conflict", "not_found")
        else:
            on_board()
            self.accepted.add(name)

    def call(self, tool, **arguments):
        self.both(tool, *(partial(getattr(x, tool), **arguments) for x in (self.book, self.show)))

    @initialize(random=st.randoms(use_true_random=True))
    def shuffle(self, random):
        self.random = random

    @rule()
    def act(self):
        book, show, random = self.book, self.show, self.random
        while book.phase == "collecting" and len(book.having(*CANDIDATE)) < 3:
            self.call("set_submissions", open=True)
            author = random.choice([each for each in "ABC" if each not in book.banned])
            id = show.suggest(f"Stunt <{len(book.status)}> in 60s", author, authorId=author)
            book.status[id], book.author[id] = "pending_review", author
        # Mostly what the board advises, so that play gets past the first phase.
        advised = [tool for tool in self.board["nextActions"] if tool in TOOLS]
        tool = random.choice(advised if random.random() < 0.75 else TOOLS)
        if random.random() < 0.2:
            tool = random.choice(ANY_TIME)
            self.call(tool, **arguments_for(tool, random, book))
        elif book.phase == "voting" and random.random() < 0.7:
            self.vote_or_close(random)
        elif tool != "cancel_round" or random.random() < 0.2:
            self.call(tool, **arguments_for(tool, random, book))

    def vote_or_close(self, random):
        self.show.ballot = self.board["ballot"]["id"]
        if random.random() < 0.7:
            vote = pick(random, self.book, "voting"), random.choice("Ay")
            self.both("vote", partial(self.book.vote, *vote), partial(self.show.vote, *vote))
        elif random.random() < 0.5:
            self.both(
                "close", self.book.close, lambda: self.show.close_vote(ballotId=self.show.ballot)
            )
        else:
            left = datetime.fromisoformat(self.board["ballot"]["endsAt"]) - self.show.clock.now()
            self.show.world.run_jobs(seconds=left.total_seconds() - 1)
            assert self.show.session("phase") == ("voting",)
            self.both("deadline", self.book.close, lambda: self.show.world.run_jobs(seconds=1))

    @invariant()
    def the_board_reads_as_the_rulebook_does(self):
        book, board = self.book, self.show.get_board()
        self.board, session = board, board["session"]
        assert (session["phase"], session["submissionsOpen"]) == (book.phase, book.open)
        shown = {each["id"]: each["status"] for each in board["challenges"]}
        assert shown.items() <= book.status.items()
        assert {*book.having(*CANDIDATE, "voting", "active"), *book.results} <= shown.keys()
        for status in ("inbox", *CANDIDATE, "voting", "active"):
            assert board["counts"][status] == len(book.having(status))
        entries = board["ballot"]["entries"] if board["ballot"] else []
        assert [each["votes"] for each in entries] == [book.tally(id) for id in book.ballot]
        points = Counter({row["displayName"]: row["points"] for row in board["leaderboard"]})
        assert points == book.points()
        if book.phase != "collecting":
            book.shortlist = set()
        book.shortlist = set(book.shortlist) & set(book.having(*CANDIDATE))
        assert set(board["shortlistIds"]) == book.shortlist
        on_air = self.show.on_air()
        for number, id in enumerate(book.status):
            assert id not in book.taken_down or f"<{number}>" not in on_air
        for side in ("streamer", "chat"):
            won = "".join(" x"[each == f"{side}_won"] for each in book.wins + book.round_wins())
            runs = [len(run) for run in won.split(" ")]
            assert board["streaks"][side] == {"current": runs[-1], "best": max(runs)}
            assert board["overallScore"][f"{side}Score"] == sum(runs)
            assert session[f"{side}Score"] == book.round_wins().count(f"{side}_won")


def test_random_play_follows_the_rulebook(world):
    ids, accepted = (f"board-{n}" for n in count()), set()
    run_state_machine_as_test(
        seed(3)(lambda: RandomPlay(Show(world, next(ids)), accepted)),
        settings=settings(
            max_examples=3,
            stateful_step_count=100,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
    assert accepted == {*TOOLS, *ANY_TIME, "vote", "close", "deadline"}
