"""The plain values of a column that says yes or no to contact."""

import re

from greenroom.packs.outreach.profile import fold
from greenroom.packs.outreach.wishes import is_opt_out_label

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# A date, in any form that a spreadsheet gives it, says when it happened.
_DATE = rf"\d+([-/.] ?\d+){{2}}.*|(\d+[ -])?{_MONTH}[ -]\d[\d :]*|[45]\d{{4}}(\.\d+)?"
_YES = re.compile(rf"y(es)?|true|1|ok|o|[✓✔✅☑]\W?|예|네|ja|oui|s[ií]|wahr|vrai|{_DATE}")
CROSS = re.compile(r"[x✕✗✘×❌]\W?")
_NO = re.compile(r"n|no|nope|false|0|off|☐|아니[오요]|non|nein|falsch|faux|falso")
# These mean the same under "Unsubscribed" as under "May be contacted".
_AGREES = re.compile(r"subscribed|active|opted[ -]in|granted|given|동의")
_REFUSES = re.compile(r"withdrawn|revoked|declined|refused|denied|미동의|거부")


def first_part(text: str) -> str:
    """The value before a remark, as in "Yes - asked in May"."""
    return re.split(r" [-–—] | ?[(,;]", fold(text), maxsplit=1)[0].rstrip(".!")


def opts_out(value: str, column: set[str], *, by_yes: bool) -> bool | None:
    """None if the value is not plain. `column` has all the values under its title."""
    if _YES.fullmatch(value) or _NO.fullmatch(value):
        return bool(_YES.fullmatch(value)) == by_yes
    if CROSS.fullmatch(value):
        # A cross is a no beside an O, and under "May be contacted" beside any yes.
        return "o" not in column if by_yes else any(map(_YES.fullmatch, column)) or None
    if is_opt_out_label(value) or _REFUSES.fullmatch(value):
        return True
    return False if _AGREES.fullmatch(value) else None
