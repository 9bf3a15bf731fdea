"""Which tools best match some words, by BM25F."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from greenroom.gate.tools.declarations import Tool
from greenroom.upstream.words import singular, spelt_words

# The weights of the name, the title, the description and the arguments.
_WEIGHTS = (2, 2, 1, 0.5)
# The rest of a long description is mostly about permissions and limits.
_DESCRIPTION_LENGTH = 300
_SATURATION, _LENGTH_EFFECT = 1.2, 0.75
# What a synonym counts, and a word that begins another, as `repo` does `repository`.
_RELATED_WEIGHT = 0.8
_SHORTEST_START = 3
_FILLER = "a an the of for to in on at by from with and or is are has this that it its as"
# People and APIs choose differently among these.
_SYNONYMS = (
    "create add new make open post",
    "get read show view see fetch retrieve list",
    "update edit change modify set patch replace",
    "delete remove destroy clear drop",
    "search find query lookup",
)


class Index:
    def __init__(self, tools: Sequence[Tool]) -> None:
        self._tools = tools
        fields = [[set(_words(text)) for text in _texts(tool)] for tool in tools]
        self._titles = [each[1] for each in fields]
        # For each word, the places of the tools that have it, and how much it counts in each.
        self._counts: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for field, weight in enumerate(_WEIGHTS):
            usual = sum(len(each[field]) for each in fields) / (len(fields) or 1) or 1
            for place, each in enumerate(fields):
                length = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(each[field]) / usual
                for word in each[field]:
                    self._counts[word][place] += weight / length

    def ranked(self, query: str) -> list[Tool]:
        """Every tool that matches at all, the best first. A tool's exact name finds only it."""
        if named := [tool for tool in self._tools if tool.name == query]:
            return named
        scores: dict[int, float] = defaultdict(float)
        asked: set[str] = set()
        for word in dict.fromkeys(_words(query)):
            asked |= (related := self._related(word))
            for place, score in self._scores(word, related).items():
                scores[place] += score
        # "Delete a repository" fits that request better than "Delete a repository invitation".
        for place in scores:
            title = self._titles[place]
            scores[place] *= 1 + len(title & asked) / (len(title) or 1)
        return [self._tools[place] for place in sorted(scores, key=lambda it: (-scores[it], it))]

    def _related(self, word: str) -> set[str]:
        related = {word}.union(*(each for each in map(_words, _SYNONYMS) if word in each))
        for other in self._counts:
            short, long = (word, other) if len(word) < len(other) else (other, word)
            if len(short) >= _SHORTEST_START and long.startswith(short):
                related.add(other)
        return related

    def _scores(self, word: str, related: set[str]) -> dict[int, float]:
        """Related words count as one, so that a rare synonym does not outrank the word itself."""
        best: dict[int, float] = defaultdict(float)
        for each in related:
            weight = 1 if each == word else _RELATED_WEIGHT
            for place, count in self._counts.get(each, {}).items():
                best[place] = max(best[place], weight * count / (count + _SATURATION))
        rarity = math.log(1 + (len(self._tools) - len(best) + 0.5) / (len(best) + 0.5))
        return {place: rarity * score for place, score in best.items()}


def _texts(tool: Tool) -> list[str]:
    arguments = " ".join(_argument_words(tool.listed_schema, depth=2))
    return [tool.name, tool.title, tool.description[:_DESCRIPTION_LENGTH], arguments]


def _argument_words(schema: Any, depth: int) -> Iterator[str]:
    """Names and choices. Only `state: closed` says that "Update an issue" can close one."""
    match schema:
        case {"enum": list(choices)}:
            yield from map(str, choices[:20])
        case {"properties": dict(properties)} if depth:
            for name, each in properties.items():
                yield name
                yield from _argument_words(each, depth - 1)


def _words(text: str) -> list[str]:
    # Other scripts are matched by pairs of letters, since some put no spaces between words.
    pairs = [] if text.isascii() else re.findall(r"(?=([^\x00-\x7f\W]{2}))", text.lower())
    return [*filter(None, map(_stem, spelt_words(text))), *pairs]


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    """The same for `merge`, `merges`, `merged` and `merging`. Empty for a filler."""
    if word in _FILLER.split():
        return ""
    stem = re.sub(r"(?<=\w{3})(ing|ed|e)$", "", singular(word))
    return re.sub(r"(?<=\w{2})(\w)\1$", r"\1", stem)
