"""A time as people type it after `--since`."""

import re
from datetime import UTC, datetime, timedelta

import typer

EXAMPLES = "2027-01-31, 2027-01-31T09:00Z, 30m, 12h or 7d"

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
# Arithmetic on a time near year 1 or 9999 would overflow.
_FIRST, _LAST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


def moment(text: str, now: datetime, *, needs_zone: bool = False) -> datetime:
    """A time with no zone is in UTC, as are those that the commands print."""
    text = text.strip()
    if ago := re.fullmatch(r"([0-9]{1,4}) ?([smhdw])", text.lower()):
        return now - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
    try:
        given = datetime.fromisoformat(text)
    except ValueError:
        message = f"{text[:60]!r} is not a time. Write it as {EXAMPLES}."
        raise typer.BadParameter(message, param_hint="--since") from None
    if needs_zone and not given.tzinfo:
        message = "Give the time with its zone, as in 2027-01-31T09:00Z."
        raise typer.BadParameter(message, param_hint="--since")
    given = given if given.tzinfo else given.replace(tzinfo=UTC)
    return min(max(given, _FIRST), _LAST).astimezone(UTC)
