"""What is known about an influencer, and the one form in which each field is stored."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from greenroom import Clearable, Input

Tier = Literal["nano", "micro", "mid", "macro", "mega"]
Grade = Literal["A++", "A+", "A", "B", "C", "X"]

MAX_INFLUENCERS = 100_000
NOTES_LENGTH = 2000
DO_NOT_CONTACT: Grade = "X"
TIERS: dict[Tier, range] = {
    "nano": range(10_000),
    "micro": range(10_000, 100_000),
    "mid": range(100_000, 500_000),
    "macro": range(500_000, 1_000_000),
    "mega": range(1_000_000, 10_000_000_001),
}

_HANDLE = re.compile(r"[A-Za-z0-9._][A-Za-z0-9._-]*")
_PROFILE_URL = re.compile(
    r"(?:https?://)?(?:www\.|m\.)?(?:ig\.me/m|(?:instagram\.com|instagr\.am)(?:/_u|/stories)?+)/"
    r"(?!(?:p|reels?|tv|s|share|explore|accounts|direct|about|highlights)(?:[/?#]|$))"
    r"@?([^/?#\s]+)(?:[/?#]\S*)?",
    re.IGNORECASE,
)
_LOCAL_PART = r"[A-Za-z0-9_%+'-]+(?:\.[A-Za-z0-9_%+'-]+)*"
_ADDRESS = re.compile(rf"{_LOCAL_PART}@(?:[A-Za-z0-9-]+\.)+[A-Za-z0-9-]+")
_ADDRESS_IN_TEXT = re.compile(rf"(?<![\w%+'.-]){_LOCAL_PART}@(?:[\w-]+\.)+[\w-]+")
_ACCENTED = re.compile("[\u00c0-\u036f\u1e00-\u1eff]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Zero-width spaces and direction marks come along with copied text. Joiners, which emoji and some
# scripts need, are not among them.
_INVISIBLE = re.compile(r"[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def tier_of(followers: int | None) -> Tier | None:
    if followers is None:
        return None
    return next(tier for tier, span in TIERS.items() if followers in span)


def fold(text: str) -> str:
    """The form in which texts are compared: without case or Unicode composition."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKC", text).casefold())


def search_form(text: str) -> str:
    """Folded and without Latin accents, so that "perez" finds Pérez."""
    text = fold(text)
    return text if text.isascii() or not _ACCENTED.search(text) else text.translate(_unaccented())


@cache
def _unaccented() -> dict[int, str]:
    letters = map(chr, (*range(0xC0, 0x250), *range(0x1E00, 0x1F00)))
    bases = {ord(letter): unicodedata.normalize("NFD", letter)[0] for letter in letters}
    # These have no decomposition.
    strokes = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
    marks = dict.fromkeys(range(0x300, 0x370), "")
    return bases | marks | {ord(letter): plain for letter, plain in strokes.items()}


def handle_in_url(text: str) -> str | None:
    link = _PROFILE_URL.fullmatch(text)
    return link[1] if link else None


def ascii_domain(domain: str) -> str:
    """Raises ValueError for a name that cannot be a domain."""
    if domain.isascii():
        return domain
    # Python's own codec follows the older rules, which send straße.example to strasse.example.
    import idna

    return idna.encode(domain, uts46=True).decode()


def ascii_address(address: str) -> str:
    """The address as mail servers know it."""
    local, at, domain = address.rpartition("@")
    return local + at + ascii_domain(domain)


def address_key(address: str) -> str:
    """The same for every way of writing one address."""
    return ascii_address(address).lower()


def is_address(text: str) -> bool:
    try:
        encoded = ascii_address(text)
    except ValueError:
        return False
    return len(encoded) <= 254 and bool(_ADDRESS.fullmatch(encoded))


def addresses_in(text: str) -> list[str]:
    return [each for each in _ADDRESS_IN_TEXT.findall(text) if is_address(each)]


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def _paragraphs(text: str) -> str:
    lines = "\n".join(visible(text).splitlines())
    return unicodedata.normalize("NFC", _CONTROLS.sub("", lines)).strip()


def _line(text: str) -> str:
    return " ".join(_paragraphs(text).split())


def _handle(text: str) -> str:
    handle = handle_in_url(text) or text.removeprefix("@")
    if len(handle) > 60 or not _HANDLE.fullmatch(handle):
        raise ValueError("must be an Instagram profile URL, or 1 to 60 letters, digits, . _ or -")
    return handle


def _address(text: str) -> str:
    if not is_address(text):
        raise ValueError("must be one email address, such as name@example.com")
    return text


def _tidied(tidy: Callable[[str], str]) -> BeforeValidator:
    """Tidy first, so that length bounds apply to what is stored."""
    return BeforeValidator(lambda value: tidy(value) if isinstance(value, str) else value)


AS_LINE, AS_PARAGRAPHS = _tidied(_line), _tidied(_paragraphs)

Handle = Annotated[str, Field(max_length=500), AS_LINE, AfterValidator(_handle)]
Email = Annotated[str, Field(max_length=254), AS_LINE, AfterValidator(_address)]
Name = Annotated[str, Field(max_length=100), AS_LINE]
Category = Annotated[str, Field(max_length=60), AS_LINE]
Bio = Annotated[str, Field(max_length=2000), AS_PARAGRAPHS]
Notes = Annotated[str, Field(max_length=NOTES_LENGTH), AS_PARAGRAPHS]
Followers = Annotated[int, Field(ge=0, le=TIERS["mega"][-1])]


class Profile(Input):
    """An influencer's details. A field that is left out is kept, and null clears it."""

    handle: Handle = Field(description="Instagram handle, with or without @, or a profile URL")
    name: Clearable[Name] = None
    email: Clearable[Email] = None
    followers: Clearable[Followers] = None
    grade: Clearable[Grade] = Field(None, description="X means do not contact")
    category: Clearable[Category] = None
    bio: Clearable[Bio] = None


class NotedProfile(Profile):
    """Only people write notes, so that no agent can remove what someone asked for."""

    notes: Clearable[Notes] = Field(None, description="Shown with every message to them")


class ListRow(NotedProfile):
    """A spreadsheet's row. Its notes are added to those that are stored."""

    needs_check: bool | None = Field(
        None, description="True holds them. False says that a new person's notes are answered."
    )
