"""Telling a handle from the other things that people put in its column."""

import re

from greenroom.packs.outreach.profile import fold, handle_in_url
from greenroom.packs.outreach.spreadsheet.headers import OTHER_NETWORK

# People write these with an @ too, as do formulas that put one before every cell.
_NOBODY = re.compile(
    r"t\.?b\.?[acd]\.?|to-?do|none|null|nan|n[.-]?a\.?|unknown|pending|missing|undefined|x{3,}"
    r"|[-._]+|handle|username|coming[-_]?soon|not[-_]?(found|sure|yet|known|listed)"
    r"|no[-_]?(ig|insta(gram)?|handle|account)"
)
_PLACEHOLDERS = re.compile(
    r"nil|no|yes|true|false|private|deleted|empty|blank|x+|link|url|profile|page|here|click|view"
    r"|open|visit|ig|insta|(www\.)?instagram(\.com)?|tiktok|youtube|account|unk|wip|ask|later|same"
    r"|ditto|\d[\d.-]*|www\..+|(sub)?totals?|sum|average"
)
WORD = re.compile(r"[\w.-]+", re.ASCII)
# Instagram shows handles in lower case.
CAPITALISED = re.compile(r"[A-Z][A-Za-z-]*")


def not_a_handle(text: str) -> str | None:
    """Why this bare word is not taken for a handle."""
    if _NOBODY.fullmatch(text.lower()):
        return f"{text!r} is a placeholder; if it is a handle, give its profile URL"
    if _PLACEHOLDERS.fullmatch(text.lower()):
        return f"{text!r} is a placeholder or a summary; if it is a handle, write @{text}"
    return None


def read_handle(text: str, link: str | None) -> str:
    """The handle in a cell, still to be validated. Raises ValueError if it holds something else."""
    written = handle_in_url(text) or (text[1:] if text.startswith("@") else None)
    if link and (linked := handle_in_url(link)):
        if written and written.lower() != linked.lower():
            raise ValueError(f"the cell says {text!r:.60} but links to @{linked:.60}")
        return linked
    if link and OTHER_NETWORK.search(fold(link).partition("//")[2].partition("/")[0]):
        raise ValueError(f"{text!r:.60} links to another network")
    if written and text.startswith("@") and _NOBODY.fullmatch(written.lower()):
        raise ValueError(not_a_handle(written))
    if written:
        return written
    if link and not (text and text.lower() in link.lower()):
        raise ValueError(f"{text!r:.60} is the label of a link that is no Instagram profile")
    if cause := not_a_handle(text):
        raise ValueError(cause)
    return text
