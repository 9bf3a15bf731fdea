"""Finds the time limit and the number of attempts in lower-cased, single-spaced text.

Every repetition in these patterns is bounded, so a search takes linear time. They are kept as
strings because `re` compiles on first use, and most requests parse nothing.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from greenroom.packs.board.numerals import DIGITS, NATIVE, NUMBER, SINO, value_of


class Mention(NamedTuple):
    start: int
    end: int
    value: int


_UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1, "시": 3600, "분": 60, "초": 1}
_UNIT = r"(?:days?|hours?|hrs?|minutes?|mins?|seconds?|secs?)(?![a-z])"
_FRACTIONS = {"half": 0.5, "quarter": 0.25}
# Scores and spins: "five 3s", "three 360s".
_PLURALS = (1, 2, 3, 4, 180, 360, 540, 720, 900, 1080)
_HALF = r" and a half"
_PART = (
    rf"(?P<amount>{NUMBER}|(?<=\d[hm])\d{{1,2}}|(?<=min)\d{{1,2}}"
    rf"|{NATIVE}(?= ?시간)"
    rf"|{SINO}(?= ?[분초](?:$|[^가-힣]|안|내|이내|동안|간|만|반|컷|[일이삼사오십]))"
    r"|\b(?:(?:half|quarter)(?: of)?(?: an?)?|an?)(?=[ -](?:min|hour|day)))"
    rf"(?P<half>{_HALF})?[ -]?"
    rf"(?P<unit>{_UNIT}|(?:[hm]|s(?![ -](?:rank|tier)))(?![a-z/'])|시간|분(?!의)|초)"
    rf"(?P<and_half>{_HALF}| ?반(?!복|드시|격))?"
    # The "30" of "1m30" and "in 2 min 30".
    r"(?:(?P<rest>[0-5]\d(?! ?[\dms분초])| [0-5]\d(?=$|[,.!;)] ?\D|[.!]$)))?"
)
_CLOCK = r"(?<![\d:])(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d)(?![\d:]| ?[ap]m\b)"
_DEADLINE_BEFORE = (
    r"\b(?:in|within|under|sub|than|limit|timer|time|max|have)(?: of| is)?[ :=-]{0,3}$"
    r"|< ?$|제한 ?시간[은: ]{0,2}$"
)
_DEADLINE_AFTER = r" ?(?:안|내|이내|컷|만에|제한|or less|max|(?:time )?limit|timer)"
_DISTANCE_BEFORE = (
    r"\b(?:run|walk|drive|fly|glide|swim|slide|drift|wheelie|from) (?:for|under|within) $"
)
_DISTANCE_AFTER = r" (?:of|from|away|range|radius)\b"
# "John 3:16" and "score 2:10" are not lengths of time.
_CLOCK_BEFORE = r"(?:^|[,.;(|–-] ?|\b(?:an?|for|below|beat|survive|last) )$"
_CLOCK_AFTER = r" ?(?:동안|버티|생존|(?:min(?:ute)?s?|lap|run)\b)"
_ENDURANCE_BEFORE = r"\b(?:for|at least|last)(?: (?:a|the)(?: full| whole| next)?)? $"
_ENDURANCE = r"surviv|stay alive|hold out|endure|(?:n'?t|not) die|버티|버텨|생존|살아"
_INTERVAL_BEFORE = r"\b(?:every|each|per|after|wait|at|first|(?:the|your|in) last) $"
_INTERVAL_AFTER = r" ?(?:마다|후|뒤|간격|cooldown|delay|head start|penalty)"


def _around(text: str, mention: Mention, before: str, after: str) -> bool:
    lead = text[max(0, mention.start - 24) : mention.start]
    return bool(re.search(before, lead) or re.match(after, text[mention.end : mention.end + 24]))


def _is_deadline(text: str, mention: Mention) -> bool:
    return _around(text, mention, _DEADLINE_BEFORE, _DEADLINE_AFTER)


def _seconds(part: re.Match[str]) -> float:
    words = part["amount"]
    whole = 1 if words in ("a", "an") else None
    amount = whole or _FRACTIONS.get(words.split()[0]) or value_of(words)
    if part["half"] or part["and_half"]:
        amount += 0.5
    unit = _UNITS[part["unit"][0]]
    return amount * unit + int(part["rest"] or 0) * (unit // 60)


def _is_time(text: str, parts: list[re.Match[str]], mention: Mention) -> bool:
    """A lone "m" is usually metres, and a lone "s" can be a plural."""
    first = parts[0]
    if len(parts) > 1 or first["rest"] or first["unit"] not in ("m", "s"):
        return True
    cued = _is_deadline(text, mention) or _around(text, mention, r"\b(?:for|survive) $", " ?동안")
    if first["unit"] == "s":
        decade = _around(text, mention, r"\bthe $", " (?:music|songs?)")
        return cued or not (decade or mention.value in _PLURALS)
    distance = _around(text, mention, _DISTANCE_BEFORE, _DISTANCE_AFTER)
    return cued and not distance and mention.value < 100 * 60


def _compounds(text: str) -> Iterator[list[re.Match[str]]]:
    """Groups "1 minute and 30 seconds": neighbouring parts, each in a smaller unit."""
    parts: list[re.Match[str]] = []
    for part in re.finditer(_PART, text):
        if parts and not (
            text[parts[-1].end() : part.start()] in ("", " ", " and ", ", ")
            and _UNITS[part["unit"][0]] < _UNITS[parts[-1]["unit"][0]]
        ):
            yield parts
            parts = []
        parts.append(part)
    if parts:
        yield parts


def durations(text: str) -> list[Mention]:
    """Everything that is written as a length of time, in seconds."""
    found = [
        Mention(*clock.span(), int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + int(clock[3]))
        for clock in re.finditer(_CLOCK, text)
    ]
    for parts in _compounds(text):
        mention = Mention(parts[0].start(), parts[-1].end(), round(sum(map(_seconds, parts))))
        if _is_time(text, parts, mention):
            found.append(mention)
    return sorted(found)


def _could_be_limit(text: str, mention: Mention) -> bool:
    if _around(text, mention, _INTERVAL_BEFORE, _INTERVAL_AFTER):
        return False
    on_a_clock = ":" in text[mention.start : mention.end]
    cued = _is_deadline(text, mention) or _around(text, mention, _CLOCK_BEFORE, _CLOCK_AFTER)
    return cued or not on_a_clock


def is_endurance(text: str, limit: Mention) -> bool:
    """Whether lasting this long is the goal, so that the clock running out is a success."""
    cued = _around(text, limit, _ENDURANCE_BEFORE, " ?(?:동안|간)")
    return bool(cued or re.search(_ENDURANCE, text)) and not _is_deadline(text, limit)


def time_limit(text: str, mentions: list[Mention]) -> Mention | None:
    """Of "hold it for 10 seconds, every 30 seconds, within 2 minutes", the last."""
    limits = [m for m in mentions if _could_be_limit(text, m)]
    deadlines = [m for m in limits if _is_deadline(text, m)]
    return next(iter(deadlines + limits), None)


_TRIES = r"(?:attempts?|tr(?:y|ies|ys)|chances?)\b"
_CHANCE = r"(?:기회|시도|도전)[는은가]?[ :]{0,2}(?:횟수[는: ]{0,2})?(?:단|딱|총|최대)? ?"
_TIMES = rf"(?P<n>{DIGITS}|{NATIVE}) ?(?:번|회|판)"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
# Each phrasing, and what it adds to its number: two retries are three attempts.
_ATTEMPTS = (
    (rf"(?P<n>{NUMBER})x?[ -]?(?:(?:more|total|max) )?(?:{_TRIES}|goes\b|shots? at it)", 0),
    (rf"(?:^|[,(] ?|\b(?:with|on|in|have|only) )(?P<n>{NUMBER}) (?:life|lives)\b", 0),
    (rf"\b(?P<n>{'|'.join(_ORDINALS)})[ -](?:{_TRIES}|go\b)", 0),
    (rf"\b(?P<n>\d\d?)(?:st|nd|rd|th)[ -](?:{_TRIES}|go\b)", 0),
    (rf"\b(?:max(?:imum)? {_TRIES} ?[:=]?|{_TRIES} ?[:=]) ?(?P<n>{NUMBER})", 0),
    (rf"(?P<n>{NUMBER}) (?:retr(?:y|ies)|restarts?)\b", 1),
    (r"\b(?:(?:no|without) (?:retr(?:y|ies|ying)|restarts?)|(?:one|1|single) go)\b", 1),
    (rf"재(?:시도|도전)[는은]? ?{_TIMES}", 1),
    (_CHANCE + _TIMES, 0),
    (rf"{_TIMES}(?:의|만)? ?(?:기회|시도|도전|트라이|안에|이내|만에)", 0),
    (rf"(?P<n>{DIGITS}) ?트(?:라이|만|안|에|컷|(?![가-힣]))", 0),
    (r"원트|첫 ?(?:트|시도|도전|판에)|(?<![가-힣])한 ?번에|단번에", 1),
    (r"재(?:시도|도전) ?(?:없이|금지)", 1),
)


def attempts(text: str) -> list[Mention]:
    """Every statement of how many attempts are allowed."""
    found = []
    for pattern, extra in _ATTEMPTS:
        for match in re.finditer(pattern, text):
            numeral = match.groupdict().get("n", "0")
            count = _ORDINALS.get(numeral) or int(value_of(numeral))
            found.append(Mention(*match.span(), count + extra))
    return sorted(found)
