"""Taking ideas in, and sorting and editing them."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from greenroom import Change, Clearable, Plan, Question, Record, Ref, Repeat, State
from greenroom.packs.board import round_names
from greenroom.packs.board.blocklist import require_clean, require_not_banned
from greenroom.packs.board.board import MODERATION, Board, pack
from greenroom.packs.board.draft import (
    AttemptLimit,
    Constraints,
    Context,
    Difficulty,
    Draft,
    Game,
    Notes,
    Objective,
    ParsedChallenge,
    RawText,
    Targets,
    TimeLimit,
    Title,
    Verification,
    folded,
    shorten,
)
from greenroom.packs.board.ideas import CANDIDATES, Ban, Idea, Viewer, on_air
from greenroom.packs.board.json_models import (
    Arguments,
    CamelModel,
    Done,
    ShownChallenge,
    ShownRound,
)
from greenroom.packs.board.parser import parse
from greenroom.packs.board.views import STATUS_WORDS, Challenge, Source, Status, Triage

# Skipped challenges stay in the lineup, and completing a round must fit one transaction.
LINEUP_SIZE = 20

_PARSING = (
    "A viewer suggests a challenge for a streamer to attempt in a video game. Describe it in the "
    "viewer's language: a short title, and the objective in one sentence. Give a time limit, "
    "attempts, targets, constraints and failure conditions only where the text states them. In "
    "a challenge to survive or last for some time, time running out is not a failure. Leave "
    "out a value that is beyond the schema's bounds, and say so in warnings. Set needsReview, with "
    "a warning, if the challenge is unclear, unsafe, abusive or not a challenge at all. "
    "Never turn a number of tries into a time, or make up a limit. Examples:\n"
    'Text: rob the bank in 2 min, 4 tries\n{"title":"Bank job","objective":"Rob the bank.",'
    '"timeLimitSeconds":120,"maxAttempts":4}\n'
    'Text: catch 7 fish\n{"title":"Seven fish","objective":"Catch 7 fish.",'
    '"timeLimitSeconds":null,"maxAttempts":null}'
)
_VERBS: dict[Triage, str] = {
    "approved": "Approve “{}”",
    "queued": "Queue “{}” to be played",
    "rejected": "Reject “{}”",
    "inbox": "Move “{}” to the Inbox",
    "pending_review": "Put “{}” up for review",
}


class Submissions(ShownRound):
    open: bool


class SubmissionsSet(Done):
    open: bool


@pack.write(Submissions, SubmissionsSet, MODERATION, idempotent=True)
def set_submissions(state: State, arguments: Submissions) -> Plan:
    """Open or close intake while the round is collecting. While it is closed, new ideas go to
    the Inbox. Not needed before open_vote or start_challenge, which close it."""
    board = Board(state)
    board.require_phase("open or close submissions", "collecting")
    board.require_round_as_shown(arguments)
    before, board.round.submissions_open = board.round.submissions_open, arguments.open
    words = {True: "Open", False: "Closed"}
    return board.plan(
        "Open submissions" if arguments.open else "Close submissions",
        [Change("Submissions", words[before], words[arguments.open])],
        result=SubmissionsSet(open=arguments.open),
        basis=before,
    )


class Suggestion(Arguments):
    text: RawText
    author_display_name: str = Field(min_length=1, max_length=40)
    author_id: Annotated[str, Field(max_length=100)] | None = None
    author_login: Annotated[str, Field(max_length=40)] | None = None
    game: Game | None = None

    @property
    def author(self) -> str:
        login, name = folded(self.author_login or ""), folded(self.author_display_name)
        return self.author_id or (f"login:{login}" if login else f"name:{name}")


def _author_records(suggestion: Suggestion) -> list[Ref[Record]]:
    return [Viewer.key(id=suggestion.author), Ban.key(author_id=suggestion.author)]


class Created(CamelModel):
    id: str
    parser_status: Source
    # In a preview it is only a draft.
    challenge: Challenge | Draft


@pack.write(
    Suggestion, Created, MODERATION, previews=("parserStatus", "challenge"), preload=_author_records
)
def create_challenge(state: State, arguments: Suggestion) -> Plan | Repeat:
    """Add a viewer's idea, parsed into a draft: pending_review while intake is open, otherwise
    inbox. The same author and text in one round returns the same idea. To change one, use
    update_challenge. May cost one model call, in a dry run too."""
    board = Board(state)
    if idea := board.get(Idea.key(id=board.idea_id(arguments.author, arguments.text))):
        return Repeat(_created(board, idea), idea.proposal_id)
    require_not_banned(state, arguments.author)
    require_clean(board.settings, arguments.text, arguments.author_display_name, arguments.game)
    question = Question(_PARSING, {"text": arguments.text, "game": arguments.game}, ParsedChallenge)
    answer = state.ask(question) if board.settings.ai_parsing else None
    draft = Draft(**dict(answer or parse(arguments.text)), raw_text=arguments.text)
    draft.game = arguments.game or draft.game
    name, login = arguments.author_display_name, arguments.author_login or None
    idea = board.add(draft, "ai" if answer else "fallback", arguments.author, name, login)
    place = "for review" if idea.placed == "pending_review" else "to the Inbox"
    return board.plan(
        f"Add “{idea.title}” from {name} {place}",
        [
            Change("Idea", None, arguments.text),
            Change("Author", None, name),
            Change("Status", None, STATUS_WORDS[idea.placed]),
        ],
        result=_created(board, idea),
        preview={"parserStatus": idea.parsed_by, "challenge": draft},
    )


def _created(board: Board, idea: Idea) -> Created:
    return Created(id=idea.id, parser_status=idea.parsed_by, challenge=board.challenge(idea))


class StatusArguments(ShownChallenge):
    status: Triage


@pack.write(StatusArguments, Done, MODERATION, overwrites=True, idempotent=True)
def set_challenge_status(state: State, arguments: StatusArguments) -> Plan:
    """Sort an idea. While collecting, a candidate or Inbox idea can take any status (10 queued at
    most). In any phase: inbox to rejected and back, and rejecting an unplayed ballot or lineup
    entry, which takes it off screen and out of the contest. For results use resolve_challenge."""
    board, status = Board(state), arguments.status
    idea = board.as_shown(arguments)
    before, name = board.status(idea), board.round.name
    board.require_status(idea, f"make it {status}", *_sources(board, status))
    if status != "rejected":
        board.require_not_taken_down(idea)
    if status != "queued":
        board.round.drop(idea.id)
    elif before != "queued":
        _queue(board, idea)
    if status == "rejected":
        board.round.take_off_ballot(idea.id)
        if round_names.made_from(board, idea):
            round_names.name_after_lineup(board)
    changes = [board.move(idea, status)]
    if status in ("approved", "queued"):
        changes.append(on_air(idea))
    if board.round.name != name:
        changes.append(Change("Round name", name, board.round.name))
    return board.plan(_VERBS[status].format(idea.title), changes, basis=before)


def _sources(board: Board, status: Triage) -> tuple[Status, ...]:
    """The statuses from which an idea can reach this one now."""
    if status == "rejected":
        return ("inbox", *CANDIDATES, "voting", "rejected")
    if status == "inbox":
        return ("inbox", "rejected", *(CANDIDATES if board.round.phase == "collecting" else ()))
    board.require_phase(f"make a challenge {status}", "collecting")
    return ("inbox", *CANDIDATES)


def _queue(board: Board, idea: Idea) -> None:
    board.require_room_in_queue()
    if len(board.round.lineup) >= LINEUP_SIZE:
        raise board.refusal(f"A lineup holds {LINEUP_SIZE} challenges, skipped ones included.")
    board.line_up(idea)


class DraftUpdates(Arguments):
    raw_text: RawText | None = None
    title: Title | None = None
    objective: Objective | None = None
    game: Clearable[Game] = None
    time_limit_seconds: Clearable[TimeLimit] = None
    max_attempts: Clearable[AttemptLimit] = None
    difficulty: Difficulty | None = None
    verification_mode: Verification | None = None
    needs_review: bool | None = None
    context: Clearable[Context] = None
    targets: Targets | None = None
    constraints: Constraints | None = None
    failure_conditions: Notes | None = None
    warnings: Notes | None = None

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self if name in self.model_fields_set}

    @model_validator(mode="after")
    def changes_something(self) -> Self:
        if not self.given():
            raise ValueError("give at least one draft field to change")
        return self


class EditArguments(ShownChallenge):
    updates: DraftUpdates


@pack.write(EditArguments, Done, MODERATION, overwrites=True, idempotent=True)
def update_challenge(state: State, arguments: EditArguments) -> Plan:
    """Edit a candidate's draft while collecting. Send only the fields to change: null clears one,
    and a list replaces the old list. Nothing is parsed again, but a new title also replaces an
    objective that only repeats the viewer's text. An Inbox idea must first be made a candidate
    with set_challenge_status."""
    board = Board(state)
    idea = board.as_shown(arguments)
    board.require_phase("edit a challenge", "collecting")
    board.require_status(idea, "edit", *CANDIDATES)
    updates, summary = arguments.updates.given(), f"Edit “{idea.title}”"
    before = {field: getattr(idea.draft, field) for field in updates}
    require_clean(
        board.settings, updates.get("title"), updates.get("objective"), updates.get("game")
    )
    retitled = updates.get("title", idea.title) != idea.title
    if retitled and _objective_is_a_copy(idea.draft):
        updates.setdefault("objective", updates["title"])
    changes = [_edit(field, getattr(idea.draft, field), after) for field, after in updates.items()]
    quoted, name = retitled and round_names.made_from(board, idea), board.round.name
    idea.draft = idea.draft.model_copy(update=updates)
    idea.edits += 1
    board.keep(idea, idea.listing)
    if quoted:
        round_names.name_after_lineup(board)
        changes.append(Change("Round name", name, board.round.name))
    return board.plan(summary, changes, basis=before)


def _objective_is_a_copy(draft: Draft) -> bool:
    """Whether it repeats the title or the text, and so would air what a new title removes."""
    return draft.objective in (draft.title, shorten(" ".join(draft.raw_text.split()), 240))


def _edit(field: str, before: object, after: object) -> Change:
    return Change(field.replace("_", " ").capitalize(), _in_words(before), _in_words(after))


def _in_words(value: object) -> object:
    if isinstance(value, list):
        return "; ".join(map(str, value)) or None
    return str(value) if isinstance(value, Arguments) else value
