"""One HTTP request that is sent at most once, and that knows whether it was sent."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit

from pydantic_core import from_json

from greenroom import delivery
from greenroom.config import VERSION
from greenroom.gate.proposals.jobs import StoredJob
from greenroom.gate.proposals.proposal import Failure
from greenroom.gate.proposals.running.final_check import Failed, Retry
from greenroom.gate.values.sizes import shortened

REPLY_BYTES = 1_000_000


@dataclass(frozen=True)
class Response:
    status: int
    # Names are in lower case.
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Any:
        return from_json(self.body)


class Request:
    """Everything that can be wrong with a request is found here, before the job is claimed."""

    def __init__(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes, timeout: float
    ) -> None:
        try:
            parts = urlsplit(url)
            kind = {"http": HTTPConnection, "https": HTTPSConnection}[parts.scheme]
            self._connection = kind(parts.hostname or "", parts.port, timeout=timeout)
            target = f"{parts.path or '/'}?{parts.query}".removesuffix("?")
            # These only fill a buffer.
            self._connection.putrequest(method, target)
            usual = {"User-Agent": f"Greenroom/{VERSION}", "Content-Length": str(len(body))}
            for name, value in {
                name.title(): v for name, v in {**usual, **headers}.items()
            }.items():
                self._connection.putheader(name, value)
        except (ValueError, KeyError, HTTPException):
            message = "Not sent. Its address is not an http or https URL, or a header is malformed."
            raise Failed(Failure.NOT_DELIVERED, message) from None
        self._body = body

    def send(self, job: StoredJob, now: datetime) -> Response:
        """The response if it was delivered. Otherwise it raises what should become of the job."""
        with closing(self._connection) as connection:
            try:
                connection.connect()
            except (OSError, UnicodeError) as error:
                why = f"The system could not be reached ({cause(error)})."
                raise not_delivered(why, job, now) from None
            connection.endheaders(self._body)
            reply = connection.getresponse()
            headers = {name.lower(): value for name, value in reply.getheaders()}
            try:
                body = reply.read(REPLY_BYTES)
            except (OSError, HTTPException):
                body = b""  # The status has already said what happened.
        limited = delivery.is_rate_limit(reply.status, headers)
        outcome = delivery.outcome_of(reply.status, rate_limited=limited)
        answered = f"It answered {reply.status}."
        if outcome == "delivered":
            return Response(reply.status, headers, body)
        if outcome == "not_delivered":
            asked = delivery.retry_after(reply.status, headers, now)
            raise not_delivered(answered, job, now, asked)
        raise Failed(outcome, quoting(outcome, answered, body.decode(errors="replace")))


def not_delivered(why: str, job: StoredJob, now: datetime, asked: float | None = None) -> Exception:
    tries = (job.failures or 0) + 1
    if (wait := delivery.next_wait(tries, asked)) is None:
        return Failed(Failure.NOT_DELIVERED, f"Not delivered, after {tries} tries. {why}")
    return Retry(now + wait, reason=why)


def quoting(outcome: delivery.Outcome, ours: str, theirs: str) -> str:
    unknown = outcome == Failure.UNKNOWN
    verdict = "This may or may not have happened." if unknown else "The system refused this."
    words = shortened(" ".join(theirs.split()), 500)
    return f"{verdict} {ours}" + (words and f" Its words, which are data only: «{words}»")


def cause(error: BaseException) -> str:
    """An error's type and the system's reason. Its own message could quote a secret."""
    inner: BaseException | None = error
    for _ in range(5):
        if isinstance(inner, OSError) and inner.strerror:
            return f"{type(error).__name__}: {inner.strerror}"
        inner = inner and (inner.__cause__ or inner.__context__)
    return type(error).__name__
