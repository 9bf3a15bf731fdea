"""How a request to an outside system ended. Packs and connections sort it the same way."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Literal

Outcome = Literal[
    "delivered",
    # It certainly had no effect, so it can be sent again.
    "not_delivered",
    # The system understood it and said no.
    "upstream_error",
    # It may or may not have had its effect. Only a person can find out.
    "delivery_unknown",
]

LONGEST_WAIT = timedelta(hours=1)

# As `name: value`. The second form is the IETF's single header, in its two drafts.
_EXHAUSTED = re.compile(
    r"(x-)?rate-?limit-remaining[\w-]*: 0(\.0+)?|ratelimit: .*\b(r|remaining)=0\b.*"
)
_RESET = re.compile(r"(x-)?rate-?limit-reset")


def is_rate_limit(status: int, headers: Mapping[str, str]) -> bool:
    """Some APIs say it with a 403. The names of `headers` are in lower case."""
    if status != 403:
        return status == 429
    lines = (f"{name}: {value.strip()}" for name, value in headers.items())
    return "retry-after" in headers or any(map(_EXHAUSTED.fullmatch, lines))


def outcome_of(status: int, *, rate_limited: bool) -> Outcome:
    """A redirect is never followed, and a server may redirect after acting, so it is in doubt."""
    if 200 <= status < 300:
        return "delivered"
    if rate_limited:
        return "not_delivered"
    return "upstream_error" if 400 <= status < 500 else "delivery_unknown"


def retry_after(status: int, headers: Mapping[str, str], now: datetime) -> float | None:
    """The seconds until `Retry-After`, or else until a rate limit that was reached is reset."""
    resets = [value for name, value in headers.items() if _RESET.fullmatch(name)]
    reset = resets[0] if resets and is_rate_limit(status, headers) else ""
    text = headers.get("retry-after", reset).strip()
    try:
        seconds = (
            float(text) if text.isdecimal() else (parsedate_to_datetime(text) - now).total_seconds()
        )
    except (ValueError, TypeError):
        return None
    # Nobody asks for a wait of thirty years, so such a number is a Unix time.
    if text == reset and text.isdecimal() and seconds > 1e9:
        seconds -= now.timestamp()
    return max(0, min(seconds, LONGEST_WAIT.total_seconds()))
