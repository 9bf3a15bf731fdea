"""Taking a challenge down: its words go for good, and so does its author's award."""

from greenroom import Change, Plan, Repeat, State
from greenroom.packs.board import naming, results, scoring
from greenroom.packs.board.board import MODERATION, Board, pack
from greenroom.packs.board.draft import Draft
from greenroom.packs.board.ideas import Idea
from greenroom.packs.board.json_models import Arguments, Done, Id
from greenroom.packs.board.rounds import Author, PastRound, Standings
from greenroom.packs.board.scoring import Slot
from greenroom.packs.board.views import RESULTS

REMOVED, NOBODY = "Taken down", "A viewer"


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
    """For a summary, since ending the play in progress must not be lost among the other changes."""
    running = (idea for idea in ideas if board.status(idea) == "active")
    return "".join(f", which voids “{idea.title}” while it is being played" for idea in running)


def take_down(board: Board, idea: Idea) -> list[Change]:
    round, status = board.round, board.status(idea)
    changes = [Change(f"“{idea.title}” by {idea.author_name}", idea.draft.objective, "Erased")]
    slot = round.slot(idea.id)
    names_round = naming.made_from(board, idea)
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
    changes += naming.forget(board, idea, names_round=names_round)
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
    standings.leaders = scoring.leaderboard_after(others, [*remaining], scoring.LEADERS_KEPT)
    board.keep(author, standings)
    return _award_lost(idea, points)
