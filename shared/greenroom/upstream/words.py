"""The words of a tool's, an argument's or a path's name."""

import re


def spelt_words(name: str) -> list[str]:
    """The words of a name in any case style, in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z][a-z\d]*|\d+", name)]


def words_of(name: str) -> list[str]:
    """The same, without a plural's ending."""
    return [singular(word) for word in spelt_words(name)]


def singular(word: str) -> str:
    word = re.sub(r"(?<=\w\w)ies$", "y", word)
    word = re.sub(r"(ss|x|[^a]ch|sh|tus)es$", r"\1", word)
    return re.sub(r"(?<=\w[^sui])s$", "", word)


def is_plural(word: str) -> bool:
    return singular(word) != word
