"""Keeps blocked words and banned viewers off the board and off the air.

A blocked word is found however it is capitalised, spaced, stretched or spelled with look-alikes. A
match must start and end where a word does, so blocking "ass" spares "classic".
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import takewhile

from greenroom import Refusal, State
from greenroom.packs.board.ideas import Ban, Idea
from greenroom.packs.board.settings import BoardSettings
from greenroom.packs.board.views import Status

_STAND_INS = {
    "0": "o",
    "1": "il",
    "3": "e",
    "4": "a",
    "5": "s",
    "7": "t",
    "8": "b",
    "9": "g",
    "@": "a",
    "$": "s",
    "!": "i",
    "|": "il",
    "+": "t",
}
# Unicode names boxed, small-capital and stroked letters after the plain one.
_STYLED_LETTER = r"(?:LATIN|REGIONAL INDICATOR) .*(?:LETTER|CAPITAL) ([A-Z])(?: WITH .*)?$"
_WITHOUT_SPACES = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
# Korean attaches these to the end of a word.
_PARTICLES = r"(?:들|아|야|은|는|이|가|을|를|도|의|다|냐|네|놈|년|같은|처럼){0,3}"
# The digits of "in 45s" and "play as 5 heroes" stand for no letters, unlike those of "a 5 5".
_NUMBER = r"\b\d{2,}|(?<=\w\w )\d(?= \w\w|\W*$)"
_LONGEST_GAP = 6
BANNED = "That viewer is banned from this board."


def first_blocked(text: str, words: Sequence[str]) -> str | None:
    """The first of `words` that the text uses."""
    if not words:
        return None
    searchable = _Text(text)
    return next((word for word in words if searchable.uses(word)), None)


class _Text:
    """Text indexed by the letters that each of its characters could stand for."""

    def __init__(self, text: str) -> None:
        # Without the apostrophe, "he'll" would read as another word.
        self.text = text = re.sub(r"(?<=\w\w)['’](?:ll|re|ve|[dmst])\b", " 0 ", _simplified(text))
        numbers = {at for run in re.finditer(_NUMBER, text) for at in range(*run.span())}
        self.places: dict[str, set[int]] = defaultdict(set)
        for at, char in enumerate(text):
            for letter in char if at in numbers else _look_alikes(char):
                self.places[letter].add(at)
        # Where the text spells each start of a word, since many words of a list begin alike.
        self._ends: dict[str, set[int]] = {}
        self._following = cache(self._next_places)

    def uses(self, word: str) -> bool:
        letters, matched = _letters(word), set[int]()
        for length in range(1, len(letters) + 1):
            if (start := letters[:length]) not in self._ends:
                self._ends[start] = self._extended(matched, start)
            if not (matched := self._ends[start]):
                return False
        return any(self._ends_word(end, letters[-1]) for at in matched for end in self._after(at))

    def _extended(self, matched: set[int], start: str) -> set[int]:
        """Where `start` ends, given where it does without its last letter."""
        places = self.places[start[-1]]
        if len(start) == 1:
            return {at for at in places if at == 0 or not self._joins(at - 1, start)}
        return (
            {then for at in matched for then in self._following(at)} & places if places else set()
        )

    def _after(self, at: int) -> range:
        """Three of a letter are one letter stretched. Two are spelling: "good" is not "god"."""
        stretched = self.text.startswith(self.text[at] * 3, at)
        return range(at + 1, at + (4 if stretched else 2))

    def _next_places(self, at: int) -> range:
        """Where the next letter may be."""
        last = self._after(at)[-1]
        gap = list(takewhile(_is_gap, self.text[last : last + _LONGEST_GAP]))
        return range(at + 1, last + len(gap) + 1)

    def _ends_word(self, end: int, letter: str) -> bool:
        particles = re.compile(_PARTICLES).match(self.text, end)
        return not self._joins(particles.end() if particles else end, letter)

    def _joins(self, at: int, letter: str) -> bool:
        """Whether the character here would be part of the same word as the letter beside it."""
        char = self.text[at : at + 1]
        return (char.isalpha() and letter.isalnum()) and not any(
            unicodedata.name(each, "").startswith(_WITHOUT_SPACES) for each in (char, letter)
        )


@lru_cache(maxsize=4096)
def _letters(word: str) -> str:
    simple = _simplified(word)
    return "".join(char for char in simple if not _is_gap(char)) or simple or " "


def _simplified(text: str) -> str:
    """Lower case, without accents or invisible characters, and no more than three in a row."""
    letters = "".join(
        char
        for char in unicodedata.normalize("NFKD", text).casefold()
        if unicodedata.category(char) != "Cf"
        and not unicodedata.name(char, "").startswith(("COMBINING", "VARIATION"))
    )
    return re.sub(r"(.)\1{3,}", r"\1\1\1", unicodedata.normalize("NFC", " ".join(letters.split())))


def _is_gap(char: str) -> bool:
    return unicodedata.category(char)[0] not in "LNM" and (
        char.isascii() or len(_look_alikes(char)) == 1
    )


@lru_cache(maxsize=4096)
def _look_alikes(char: str) -> frozenset[str]:
    """The character itself, and the letters that a reader could take it for."""
    if char.isascii():
        return frozenset(char + _STAND_INS.get(char, ""))
    # Unicode's table of confusable characters takes about 80 ms to load.
    from confusable_homoglyphs.confusables import confusables_data

    twins = [twin["c"] for form in (char, char.upper()) for twin in confusables_data.get(form, ())]
    styled = re.search(_STYLED_LETTER, unicodedata.name(char, ""))
    letters = (_simplified(twin) for twin in (*twins, styled[1] if styled else char))
    return frozenset({char, *(each for each in letters if len(each) == 1 and each.isascii())})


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
