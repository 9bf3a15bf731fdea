"""Round names: chosen by hand, built from the lineup, or asked of a model."""

import re
from typing import Annotated, NamedTuple

from pydantic import Field

from greenroom import Change, Job, Plan, Question, Refusal, State, Work
from greenroom.packs.board.blocklist import blocked_word, require_clean
from greenroom.packs.board.board import SHOW, Board, pack
from greenroom.packs.board.draft import folded, shorten
from greenroom.packs.board.ideas import Idea
from greenroom.packs.board.json_models import Arguments, CamelModel, ShownRound
from greenroom.packs.board.rounds import PastRound, Round, Standings
from greenroom.packs.board.settings import Tone
from greenroom.packs.board.views import Source

_NAMES_REMEMBERED = 30
_ENGLISH: dict[Tone, tuple[str, ...]] = {
    "playful": ("Operation {}", "{}: What Could Go Wrong?", "Chat Says: {}"),
    "hype": ("{}: The Showdown", "No Mercy: {}", "All In: {}"),
    "straight": ("{}", "Challenge: {}", "Featuring {}"),
}
_KOREAN: dict[Tone, tuple[str, ...]] = {
    "playful": ("{} 대작전", "{}, 과연 될까?", "채팅의 주문: {}"),
    "hype": ("{} 대격돌", "끝장 승부: {}", "한계 돌파: {}"),
    "straight": ("{}", "도전: {}", "오늘의 과제: {}"),
}


class RoundName(Arguments):
    name: Annotated[str, Field(min_length=1, max_length=60)]


class RenameArguments(ShownRound, RoundName):
    round_number: Annotated[int, Field(ge=1, le=99_999_999)] | None = None


class Named(CamelModel):
    name: str


class Generated(Named):
    generator_status: Source


class Built(NamedTuple):
    name: str
    idea_id: str


class NameRound(Job):
    """Asks the model to improve on a name that was built from the lineup."""

    kind = "name_round"

    round_id: str
    name: str


@pack.write(RenameArguments, Named, SHOW, overwrites=True, idempotent=True)
def set_round_name(state: State, arguments: RenameArguments) -> Plan:
    """Name the round, in any phase, or a past one by roundNumber. Viewers see it, and it is never
    replaced automatically. For a made-up name use generate_round_name."""
    board = Board(state, arguments)
    require_clean(board.settings, arguments.name)
    if arguments.round_number and arguments.round_number != board.round.number:
        return _rename_past(board, arguments.round_number, arguments.name)
    return _rename(board, arguments.name, None, [])


@pack.write(Arguments, Generated, SHOW, overwrites=True, previews=("name", "generatorStatus"))
def generate_round_name(state: State, _: Arguments) -> Plan:
    """Replace the round's name with a new one drawn from its lineup. Needs a lineup and the
    aiTitles setting; closing a vote already names an unnamed round. May cost one model call."""
    board = Board(state)
    if not board.settings.ai_titles:
        raise board.refusal(
            "The owner has turned aiTitles off; use set_round_name.",
            plain="The owner has turned automatic names off.",
        )
    if not _titled(board):
        raise board.refusal("There is no lineup to draw on yet; close a vote or queue a challenge.")
    if name := _ask_model(board):
        return _rename(board, name, "ai", _titled(board))
    if (built := _built_name(board)) is None:
        raise board.refusal("Every name that this lineup suggests has a blocked word.")
    return _rename(board, built.name, "fallback", [built.idea_id])


@pack.job(NameRound)
def improve_name(work: Work, job: NameRound) -> None:
    def plan(state: State) -> Plan | None:
        board = Board(state)
        found = board.round.id, board.round.name, board.round.name_source
        untouched = found == (job.round_id, job.name, "fallback")
        name = untouched and board.settings.ai_titles and _ask_model(board)
        return _rename(board, name, "ai", _titled(board)) if name else None

    work.finish(plan)


def name_after_lineup(board: Board) -> None:
    """Name the round at once, and leave the model to a job so that nobody waits for it."""
    round = board.round
    if board.settings.ai_titles and (built := _built_name(board)):
        _give_name(round, built.name, "fallback", [built.idea_id])
        board.jobs.append(NameRound(round_id=round.id, name=built.name))
    else:
        round.name = round.name_source = round.named_after = None


def made_from(board: Board, idea: Idea) -> bool:
    """Whether the round's name was generated from this idea. A name that someone typed was not."""
    round = board.round
    if round.named_after is not None:
        return idea.id in round.named_after
    if round.name_source == "ai":
        return round.slot(idea.id) is not None or board.status(idea) == "voting"
    return round.name_source == "fallback" and _quotes(round.name, idea)


def _past_made_from(past: PastRound, idea: Idea) -> bool:
    if past.named_after is not None:
        return idea.id in past.named_after
    played_in = any(each.id == idea.id for each in past.challenges)
    return played_in and (past.named_by_model or _quotes(past.name, idea))


def forget(board: Board, idea: Idea, *, names_round: bool) -> list[Change]:
    """Drop every name, of this round or a past one, that was made from this idea."""
    round, changes = board.round, []
    round.recent_names = [name for name in round.recent_names if not _quotes(name, idea)]
    if names_round:
        before, round.name, round.name_source, round.named_after = round.name, None, None, None
        if not round.outcome:
            name_after_lineup(board)
            changes.append(Change("Round name", before, round.name))
    for number in sorted({idea.round, *idea.named_rounds}):
        past = board.get(PastRound.key(number=number))
        if past and past.name and _past_made_from(past, idea):
            changes.append(Change(f"Name of round {number}", past.name, None))
            _name_in_history(board, past, None, [])
    return changes


def _quotes(name: str | None, idea: Idea) -> bool:
    theme = folded(_theme(idea))
    ending = "" if theme.endswith("…") else r"(?!\w)"
    words = re.escape(theme.removesuffix("…") or theme)
    return bool(re.search(rf"(?<!\w){words}{ending}", folded(name or "")))


def _titled(board: Board) -> list[str]:
    return [slot.id for slot in board.round.lineup if not slot.taken_down]


def _theme(idea: Idea) -> str:
    return shorten(idea.title[0].upper() + idea.title[1:], 32)


def _rename(board: Board, name: str, source: Source | None, idea_ids: list[str]) -> Plan:
    round, before = board.round, board.round.name
    _give_name(round, name, source, idea_ids)
    if round.phase == "complete" and (past := board.get(PastRound.key(number=round.number))):
        _name_in_history(board, past, name, idea_ids)
    result = Generated(name=name, generator_status=source) if source else Named(name=name)
    return board.plan(
        f"Name the round “{name}”",
        [Change("Round name", before, name)],
        result=result,
        preview=result.model_dump(by_alias=True),
        basis=before,
    )


def _rename_past(board: Board, number: int, name: str) -> Plan:
    if (past := board.get(PastRound.key(number=number))) is None:
        raise Refusal("not_found", f"No round {number} was completed on this board.")
    before = past.name
    _name_in_history(board, past, name, [])
    return board.plan(
        f"Name round {number} “{name}”",
        [Change(f"Name of round {number}", before, name)],
        result=Named(name=name),
        preview={"name": name},
        basis=before,
        any_round=True,
    )


def _name_in_history(board: Board, past: PastRound, name: str | None, idea_ids: list[str]) -> None:
    standings = board.get(Standings.key()) or Standings()
    past.name, past.named_after = name, idea_ids
    for summary in standings.history:
        if summary.number == past.number:
            summary.name = name
    board.keep(past, standings)


def _give_name(round: Round, name: str, source: Source | None, idea_ids: list[str]) -> None:
    round.name, round.name_source, round.named_after = name, source, idea_ids
    round.recent_names = [*round.recent_names, folded(name)][-_NAMES_REMEMBERED:]
    round.names_given += 1


def _ask_model(board: Board) -> str | None:
    instructions = (
        "Name a round of a live show in which a streamer attempts these challenges. Use two to "
        f"six words in the challenges' language, in a {board.settings.ai_round_name_tone} tone, "
        "fit for all ages, without quotation marks, and unlike the earlier names."
    )
    lineup = board.ideas(_titled(board))
    data = {"challenges": [idea.title for idea in lineup], "earlier": board.round.recent_names}
    answer = board.state.ask(Question(instructions, data, RoundName))
    name = " ".join(answer.name.split()) if answer else ""
    return name if name and _usable(board, name) else None


def _built_name(board: Board) -> Built | None:
    """Each new name uses the next pattern. Once the patterns run out, it also gets a number."""
    round = board.round
    for id in _titled(board):
        theme = _theme(board.idea(id))
        language = _KOREAN if re.search("[가-힣]", theme) else _ENGLISH
        patterns = language[board.settings.ai_round_name_tone]
        # Enough tries to get past every recent name and then try each pattern.
        for take in range(round.names_given, round.names_given + _NAMES_REMEMBERED + len(patterns)):
            name = patterns[take % len(patterns)].format(theme)
            name += f" #{take}" * (take >= len(patterns))
            if _usable(board, name):
                return Built(name, id)
    return None


def _usable(board: Board, name: str) -> bool:
    return folded(name) not in board.round.recent_names and not blocked_word(board.settings, name)
