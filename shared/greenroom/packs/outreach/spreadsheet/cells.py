"""What one cell says: a handle or a placeholder, and a yes or a no to contact."""

import re

from greenroom.packs.outreach.profile import fold, handle_in_url
from greenroom.packs.outreach.spreadsheet.headers import OTHER_NETWORK
from greenroom.packs.outreach.wishes import is_opt_out_label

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

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# A date, in any form that a spreadsheet gives it, says when it happened.
_DATE = rf"\d+([-/.] ?\d+){{2}}.*|(\d+[ -])?{_MONTH}[ -]\d[\d :]*|[45]\d{{4}}(\.\d+)?"
_YES = re.compile(rf"y(es)?|true|1|ok|o|[✓✔✅☑]\W?|예|네|ja|oui|s[ií]|wahr|vrai|{_DATE}")
_CROSS = re.compile(r"[x✕✗✘×❌]\W?")
_NO = re.compile(r"n|no|nope|false|0|off|☐|아니[오요]|non|nein|falsch|faux|falso")
# These mean the same under "Unsubscribed" as under "May be contacted".
_AGREES = re.compile(r"subscribed|active|opted[ -]in|granted|given|동의")
_REFUSES = re.compile(r"withdrawn|revoked|declined|refused|denied|미동의|거부")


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


def first_part(text: str) -> str:
    """The value before a remark, as in "Yes - asked in May"."""
    return re.split(r" [-–—] | ?[(,;]", fold(text), maxsplit=1)[0].rstrip(".!")


def opts_out(value: str, column: set[str], *, by_yes: bool) -> bool | None:
    """None if the value is not plain. `column` has all the values under its title."""
    if _YES.fullmatch(value) or _NO.fullmatch(value):
        return bool(_YES.fullmatch(value)) == by_yes
    if _CROSS.fullmatch(value):
        # A cross is a no beside an O, and under "May be contacted" beside any yes.
        return "o" not in column if by_yes else any(map(_YES.fullmatch, column)) or None
    if is_opt_out_label(value) or _REFUSES.fullmatch(value):
        return True
    return False if _AGREES.fullmatch(value) else None


def is_x(name: str | None, text: str) -> bool:
    crossed = name == "grade" and _CROSS.fullmatch(first_part(text))
    return bool(crossed) or (name in ("grade", "status") and is_opt_out_label(text))
