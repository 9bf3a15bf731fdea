"""Follower counts as people write them: 12,500, 12.5K, 1.2만, 1만 2천."""

import re
from decimal import Decimal

from greenroom.packs.outreach.profile import fold

UNITS = {"k": 10**3, "m": 10**6, "b": 10**9}
UNITS |= {"천": 10**3, "만": 10**4, "백만": 10**6, "천만": 10**7, "억": 10**8}
_UNIT_WORDS = {"thousand": "k", "000": "k", "million": "m"}
_UNIT_NOTE = re.compile(
    rf"(?:\(|(?=in))(?:in|단위:?)?['’]?({'|'.join([*UNITS, *_UNIT_WORDS])})[s명]?(?:\)|$)"
)
_NOISE = re.compile(r"(followers|명)$|(?<!\d)\s|\s(?!\d)")
_ROUGHLY = re.compile(r"^(?:[~≈>≥]|about|approx\.?|around|over|ca?\.|약) ?|(?:\+|ish|이상|여)$")
_WORD = re.compile(r"(?<=\d)(?:thousand|million|mil|mn|mio\.?|billion|bn)$")
_PLAIN = re.compile(r"\d+(\.\d+)?e\+?\d\d?|\d+")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])(\d{2,3}\1)*\d{3}")
_ZERO_CENTS = re.compile(r"[.,]00?$")
_SCALED = re.compile(r"(\d+(?:[.,]\d+)?)([kmb])")
_KOREAN = re.compile(r"(\d+(?:,\d{3})*(?:\.\d+)?)(억|천만|백만|만|천|$)")


def groups_with_dots(text: str) -> bool:
    """Whether this count shows that its author writes a thousand as 1.000."""
    return bool(re.fullmatch(r"\d{1,3}(\.\d{3}){2,}", text))


def unit_in(title: str) -> str:
    """The unit that a header such as `Followers (K)` or `팔로워(단위: 만 명)` gives its column."""
    note = _UNIT_NOTE.search(re.sub(r"[\s_]", "", fold(title[:100])))
    return _UNIT_WORDS.get(note[1], note[1]) if note else ""


def read_count(text: str, *, dots_group: bool, unit: str) -> tuple[int, bool]:
    """The count, and whether it was written as exact. Raises ValueError if it is not one number."""
    if not unit and len(text) < 12 and text.isascii() and text.isdigit():
        return int(text), True
    written = _NOISE.sub("", fold(text[:50]))
    exact = _ROUGHLY.sub("", written)
    return _whole_number(_ZERO_CENTS.sub("", exact), dots_group, unit), exact == written


def _whole_number(written: str, dots_group: bool, unit: str) -> int:
    written = _WORD.sub(lambda word: word[0][0] if word[0] != "thousand" else "k", written)
    if unit and re.fullmatch(r"[\d.,]+", written):
        written += unit
    if _PLAIN.fullmatch(written):
        count = Decimal(written)
    elif _GROUPED.fullmatch(written):
        if written.count(".") == 1 and not dots_group:
            raise ValueError("could be thousands or a decimal; write it without the dot")
        count = Decimal(re.sub(r"\D", "", written))
    elif scaled := _SCALED.fullmatch(written):
        if _GROUPED.fullmatch(scaled[1]):
            raise ValueError("could be read with thousands or with decimals; write it in full")
        count = Decimal(scaled[1].replace(",", ".")) * UNITS[scaled[2]]
    else:
        count = _korean(written)
    if count != int(count):
        raise ValueError("is not a whole number")
    return int(count)


def _korean(written: str) -> Decimal:
    parts = _KOREAN.findall(written)
    units = [UNITS.get(unit, 1) for _, unit in parts]
    if not parts or _KOREAN.sub("", written) or units != sorted(set(units), reverse=True):
        raise ValueError("is not a count such as 12500, 12.5K or 1.2만")
    if units == [1]:
        raise ValueError("could be a decimal or lack a unit; write it in full")
    amounts = (Decimal(digits.replace(",", "")) for digits, _ in parts)
    return sum((amount * unit for amount, unit in zip(amounts, units, strict=True)), Decimal())
