"""Keeps blocked words and banned viewers off the board and off the air."""

from greenroom import Refusal, State
from greenroom.packs.board.authors import Ban
from greenroom.packs.board.blocked_words import first_blocked
from greenroom.packs.board.ideas import Idea
from greenroom.packs.board.settings import BoardSettings
from greenroom.packs.board.views import Status

BANNED = "That viewer is banned from this board."


def blocked_word(settings: BoardSettings, *texts: str | None) -> str | None:
    found = (first_blocked(text, settings.blocked_words) for text in dict.fromkeys(texts) if text)
    return next((word for word in found if word), None)


def require_clean(settings: BoardSettings, *texts: str | None) -> None:
    if word := blocked_word(settings, *texts):
        raise Refusal("conflict", f"That has the blocked word “{word}”.")


def require_not_banned(state: State, author_id: str) -> None:
    if state.get(Ban.key(author_id=author_id)):
        raise Refusal("conflict", BANNED)


def airs(before: Status, after: Status) -> bool:
    """Whether a move puts an idea before viewers. A vote's winners only stay on screen."""
    stays = after == "queued" and before in ("voting", "queued")
    return after in ("voting", "queued", "active") and not stays


def require_fit_to_air(state: State, settings: BoardSettings, ideas: list[Idea]) -> None:
    """An idea can be older than a blocked word, or than its author's ban."""
    state.load(Ban.key(author_id=idea.author_id) for idea in ideas)
    for idea in ideas:
        draft = idea.draft
        texts = draft.title, draft.objective, draft.game, idea.author_name
        if word := blocked_word(settings, *texts):
            way = "Take it down, or edit it while the round is collecting."
            raise Refusal("conflict", f"“{idea.title}” has the blocked word “{word}”. {way}")
        if state.get(Ban.key(author_id=idea.author_id)):
            raise Refusal("conflict", f"“{idea.title}” is by {idea.author_name}, who is banned.")
