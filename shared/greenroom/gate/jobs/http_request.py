"""One HTTP request that is sent at most once, and that knows whether it was sent."""

import socket
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from threading import Event, Timer
from time import monotonic
from urllib.parse import urlsplit

from greenroom.base.config import VERSION
from greenroom.base.net import delivery
from greenroom.base.net.responses import Response
from greenroom.gate.jobs.final_check import Failed, Retry
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.model.proposal import Failure
from greenroom.gate.values.sizes import shortened

REPLY_BYTES = 1_000_000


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
        self._body, self._timeout = body, timeout

    def send(self, job: StoredJob, now: datetime) -> Response:
        """The response if it was delivered. Otherwise it raises what should become of the job."""
        deadline = monotonic() + self._timeout
        with closing(self._connection) as connection:
            try:
                self._connect()
            except (OSError, UnicodeError) as error:
                why = f"The system could not be reached ({cause(error)})."
                raise not_delivered(why, job, now) from None
            with _hanging_up(connection.sock, deadline) as late:
                try:
                    connection.endheaders(self._body)
                    reply = connection.getresponse()
                except (OSError, HTTPException):
                    if monotonic() < deadline:
                        raise
                    why = f"It did not answer within {self._timeout:g} seconds."
                    raise Failed(Failure.UNKNOWN, quoting("delivery_unknown", why, "")) from None
                with reply:
                    body, incomplete = _read(reply, late)
        headers = {name.lower(): value for name, value in reply.getheaders()}
        limited = delivery.is_rate_limit(reply.status, headers)
        outcome = delivery.outcome_of(reply.status, rate_limited=limited)
        answered = f"It answered {reply.status}."
        if outcome == "delivered":
            return Response(reply.status, headers, body, incomplete)
        if outcome == "not_delivered":
            asked = delivery.retry_after(reply.status, headers, now)
            raise not_delivered(answered, job, now, asked)
        answered += f" {incomplete}" if incomplete else ""
        raise Failed(outcome, quoting(outcome, answered, body.decode(errors="replace")))

    def _connect(self) -> None:
        """In a thread, because a name lookup has no timeout and each address gets a whole one."""
        pool = ThreadPoolExecutor(1)
        try:
            pool.submit(self._connection.connect).result(self._timeout)
        finally:
            pool.shutdown(wait=False)


@contextmanager
def _hanging_up(connected: socket.socket, deadline: float) -> Iterator[Event]:
    """A socket's timeout starts again with every byte, so a reply that drips would outlast it."""

    def hang_up() -> None:
        late.set()
        with suppress(OSError):
            # A TLS socket's own method would switch encryption off under a send in progress.
            socket.socket.shutdown(connected, socket.SHUT_RDWR)

    late, timer = Event(), Timer(deadline - monotonic(), hang_up)
    timer.start()
    try:
        yield late
    finally:
        timer.cancel()


def _read(reply: HTTPResponse, late: Event) -> tuple[bytes, str | None]:
    """The body, and why it is not whole. The status has said what happened, so nothing raises."""
    try:
        body = reply.read(REPLY_BYTES + 1)
        broken = bool(reply.length)  # That many of the promised bytes have not come.
    except (OSError, HTTPException):
        body, broken = b"", True
    if len(body) > REPLY_BYTES:
        return body[:REPLY_BYTES], f"Its reply is longer than {REPLY_BYTES:,} bytes."
    if late.is_set():
        return body, "Its reply did not end in time."
    return body, "Its reply broke off." if broken else None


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
