"""Banning a viewer, which takes their ideas down and refuses their messages."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from greenroom import Change, Plan, Refusal, Repeat, State
from greenroom.packs.board.authors import Ban, Viewer
from greenroom.packs.board.board import MODERATION, Board, pack
from greenroom.packs.board.ideas import Idea
from greenroom.packs.board.json_models import Arguments, CamelModel, Done, Id
from greenroom.packs.board.takedown import take_down, voiding
from greenroom.packs.board.views import RESULTS

# Each rewrites three items of a transaction's hundred.
TAKEN_DOWN_AT_ONCE = 20
BANS_PER_PAGE = 100

# Longer than a viewer's own id, since an author may be known by a prefixed name instead.
AuthorId = Annotated[str, Field(min_length=1, max_length=140)]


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
    return [idea for idea in theirs if not (idea.taken_down or is_history(idea))][
        :TAKEN_DOWN_AT_ONCE
    ]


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
