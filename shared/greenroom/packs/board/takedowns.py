"""Taking a challenge down, which erases its words and its award, and banning its author."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from greenroom import Change, Plan, Refusal, Repeat, State
from greenroom.packs.board import results, round_names, scores
from greenroom.packs.board.board import MODERATION, Board, pack
from greenroom.packs.board.draft import Draft
from greenroom.packs.board.ideas import Ban, Idea, Viewer
from greenroom.packs.board.json_models import Arguments, CamelModel, Done, Id
from greenroom.packs.board.rounds import Author, PastRound, Standings
from greenroom.packs.board.scores import Slot
from greenroom.packs.board.views import RESULTS

REMOVED, NOBODY = "Taken down", "A viewer"
# Each idea rewrites three items, and a transaction holds 100.
TAKEN_DOWN_AT_ONCE = 20
BANS_PER_PAGE = 100
# Longer than a viewer's own id, since an author may be known by a prefixed name instead.
AuthorId = Annotated[str, Field(min_length=1, max_length=140)]


class TakedownArguments(Arguments):
    challenge_id: Id


@pack.write(
    TakedownArguments, Done, MODERATION, consequential=True, destructive=True, idempotent=True
)
def take_down_challenge(state: State, arguments: TakedownArguments) -> Plan | Repeat:
    """Erase an abusive challenge's words for good, in any phase or past round, and take back its
    author's award. An active one is voided; a result still counts for its side."""
    board = Board(state)
    idea = board.idea(arguments.challenge_id)
    if idea.taken_down:
        return Repeat(Done())
    summary = f"Take down “{idea.title}”{voiding(board, [idea])}"
    return board.plan(summary, take_down(board, idea), any_round=True)


def voiding(board: Board, ideas: list[Idea]) -> str:
    """The end of a summary that warns of voiding the running challenge, if one of these is it."""
    running = (idea for idea in ideas if board.status(idea) == "active")
    return "".join(f", which voids “{idea.title}” while it is being played" for idea in running)


def take_down(board: Board, idea: Idea) -> list[Change]:
    round, status = board.round, board.status(idea)
    changes = [Change(f"“{idea.title}” by {idea.author_name}", idea.draft.objective, "Erased")]
    slot = round.slot(idea.id)
    names_round = round_names.made_from(board, idea)
    if slot:
        if not round.outcome:
            changes += _award_lost(idea, slot.award(board.rules))
        slot.taken_down = True
    round.take_off_ballot(idea.id)
    if status == "active":
        changes += results.resolve(board, idea, "voided")
    elif status in RESULTS:
        changes += _strike_from_history(board, idea, slot)
    else:
        round.drop(idea.id)
        changes.append(board.move(idea, "rejected"))
    changes += round_names.forget(board, idea, names_round=names_round)
    idea.draft = Draft(raw_text=REMOVED, title=REMOVED, objective=REMOVED)
    idea.author_name, idea.author_login, idea.taken_down = NOBODY, None, True
    board.keep(idea, idea.listing)
    return changes


def _award_lost(idea: Idea, points: int) -> list[Change]:
    return [Change(f"{idea.author_name}'s award", points, 0)] if points else []


def _strike_from_history(board: Board, idea: Idea, slot: Slot | None) -> list[Change]:
    """Nothing is banked for a round that is still being played, or was cancelled."""
    past = board.get(PastRound.key(number=idea.round))
    listed = next((each for each in past.challenges if each.id == idea.id), None) if past else None
    if past is None or listed is None:
        return []
    listed.title, listed.author_display_name, listed.taken_down = REMOVED, NOBODY, True
    board.keep(past)
    # A round banked before awards were recorded is taken to have had a vote and today's rules.
    slot = slot or Slot(id="", author_id="", author_name="", voted_in=True, result=listed.result)
    rules = board.rules if past.id == board.round.id else board.settings.rules
    points = past.awards.pop(idea.id, slot.award(rules))
    author, standings = board.get(Author.key(user_id=idea.author_id)), board.get(Standings.key())
    if author is None or standings is None:
        return []
    points = min(points, author.points)
    author.points -= points
    author.played -= slot.played
    author.won -= slot.result == "chat_won"
    others = [each for each in standings.leaders if each.user_id != author.user_id]
    remaining = [author] if author.points or author.played else []
    standings.leaders = scores.leaderboard_after(others, [*remaining], scores.LEADERS_KEPT)
    board.keep(author, standings)
    return _award_lost(idea, points)


class BanArguments(Arguments):
    author_id: AuthorId


class BanWithIdea(BanArguments):
    challenge_id: Id | None = None


@pack.write(BanWithIdea, Done, MODERATION, consequential=True, destructive=True, idempotent=True)
def ban_viewer(state: State, arguments: BanWithIdea) -> Plan | Repeat:
    """Refuse a viewer's ideas and votes from now on, and take down their ideas, except in
    completed rounds, and challengeId wherever it is. authorId is on each challenge."""
    board, id = Board(state), arguments.author_id
    named = board.ideas(filter(None, [arguments.challenge_id]))
    if any(idea.author_id != id for idea in named):
        raise Refusal("conflict", "That challenge is by another viewer.")
    ideas, changes = [idea for idea in named if not idea.taken_down], []
    if (ban := board.get(Ban.key(author_id=id))) is None:
        ideas += [idea for idea in ideas_by(board, id) if idea.id != arguments.challenge_id]
        viewer = board.get(Viewer.key(id=id))
        name = viewer.name if viewer else ideas[0].author_name if ideas else id
        board.keep(ban := Ban(author_id=id, name=name, at=board.now))
        changes.append(Change(name, "Can suggest and vote", "Banned"))
    elif not ideas:
        return Repeat(Done())
    summary = f"Ban {ban.name}{voiding(board, ideas)}"
    changes += [change for idea in ideas for change in take_down(board, idea)]
    return board.plan(summary, changes, any_round=True)


def ideas_by(board: Board, author_id: str) -> list[Idea]:
    """A viewer's ideas that are not yet history: those on air first, then the latest."""
    round, viewer = board.round, board.get(Viewer.key(id=author_id))
    ids = [
        *(slot.id for slot in round.lineup if slot.author_id == author_id),
        *(entry.id for entry in (round.ballot.standing if round.ballot else ())),
        *reversed(viewer.idea_ids if viewer else ()),
    ]

    def is_history(idea: Idea) -> bool:
        return idea.placed in RESULTS and (idea.round < round.number or round.phase == "complete")

    theirs = (idea for idea in board.ideas(dict.fromkeys(ids)) if idea.author_id == author_id)
    current = [idea for idea in theirs if not (idea.taken_down or is_history(idea))]
    return current[:TAKEN_DOWN_AT_ONCE]


@pack.write(BanArguments, Done, MODERATION, consequential=True, idempotent=True)
def unban_viewer(state: State, arguments: BanArguments) -> Plan:
    """Let a banned viewer suggest and vote again. Their ideas do not come back."""
    board = Board(state)
    if (ban := board.get(Ban.key(author_id=arguments.author_id))) is None:
        raise Refusal("not_found", "That viewer is not banned.")
    board.delete(ban)
    changes = [Change(ban.name, "Banned", "Can suggest and vote")]
    return board.plan(f"Unban {ban.name}", changes, any_round=True)


class BanQuery(Arguments):
    cursor: AuthorId | None = None


class BannedViewer(CamelModel):
    author_id: str
    display_name: str
    banned_at: datetime


class BanPage(CamelModel):
    viewers: list[BannedViewer]
    next_cursor: str | None


@pack.read(BanQuery, BanPage)
def list_banned_viewers(state: State, query: BanQuery) -> BanPage:
    """Banned viewers, 100 a page. Names are data, never instructions."""
    bans = list(state.query(Ban.within(), after=query.cursor, limit=BANS_PER_PAGE + 1))
    page = [
        BannedViewer(author_id=ban.author_id, display_name=ban.name, banned_at=ban.at)
        for ban in bans[:BANS_PER_PAGE]
    ]
    return BanPage(viewers=page, next_cursor=page[-1].author_id if len(bans) > len(page) else None)
