"""A time as people type it after `--since`."""

import re
from datetime import UTC, datetime, timedelta

import typer

EXAMPLES = "2027-01-31, 2027-01-31T09:00Z, 30m, 12h or 7d"

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def moment(text: str, now: datetime) -> datetime:
    """A time with no zone is in UTC, as are those that the commands print."""
    text = text.strip()
    if ago := re.fullmatch(r"([0-9]{1,4}) ?([smhdw])", text):
        return now - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
    try:
        given = datetime.fromisoformat(text)
    except ValueError:
        message = f"{text[:60]!r} is not a time. Write it as {EXAMPLES}."
        raise typer.BadParameter(message, param_hint="--since") from None
    return given if given.tzinfo else given.replace(tzinfo=UTC)
