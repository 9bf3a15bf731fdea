"""What became of one request: whether it left, and what came back."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Self

from greenroom.base.net.delivery import outcome_of
from greenroom.upstream.messages import Json, Reply, Unsent

_current: ContextVar["Exchange"] = ContextVar("exchange")
_CAUSES_FOR_A_WRITE = {
    404: "the thing may not exist, the credential may not see it, or the address may be wrong",
    405: "that address does not take this method, so the connection's address may be wrong",
}


@dataclass
class Exchange:
    """What happened to one request. A context variable carries it past the MCP client."""

    write: bool = False
    begun: bool = False
    # Set before the first byte is written, so that False is certain.
    sent: bool = False
    # Set once the caller has its answer. A request that is still unsent must then never be sent.
    ended: bool = False
    unsent: Unsent | None = None
    status: int | None = None
    rate_limited: bool = False
    retry_after: float | None = None
    location: str | None = None
    # The start of an HTTP error's body, and an MCP result before the client has read it.
    words: str = ""
    result: Json | None = None
    # Why the answer was given up, if it passed a limit.
    too_large: str | None = None
    # The result to report if the body cannot be read: the status alone decides a write's outcome.
    without_body: Json | None = None

    @staticmethod
    def current() -> "Exchange":
        return _current.get(None) or Exchange()

    @contextmanager
    def watching(self) -> Iterator[Self]:
        outer = _current.set(self)
        try:
            yield self
        finally:
            _current.reset(outer)

    def unanswered(self, problem: str) -> Reply:
        if self.write and self.status and self.without_body:
            return self.answered(self.without_body)
        if self.sent:
            return Reply(outcome="delivery_unknown", problem=problem)
        return (self.unsent or Unsent("unavailable", problem)).reply

    def answered(self, result: Json, etag: str | None = None) -> Reply:
        """The reply for an HTTP status."""
        assert self.status
        outcome = outcome_of(self.status, rate_limited=self.rate_limited)
        if outcome == "delivered":
            return Reply(result=result, etag=etag, status=self.status)
        return Reply(
            outcome=outcome,
            cause="unavailable" if outcome == "not_delivered" else None,
            problem=self._status_problem(_CAUSES_FOR_A_WRITE if self.write else None),
            retry_after=self.retry_after,
            result=result,
            status=self.status,
        )

    def before_the_call(self, problem: str, causes: Mapping[int, str] | None = None) -> Unsent:
        """For a failure on the way to a call. `causes` has the likely cause of some statuses."""
        if self.unsent:
            return self.unsent
        if not self.status or self.status < 300:
            return Unsent("unavailable", problem)
        if self.status in (401, 403) and not self.rate_limited:
            return Unsent("credential", self._status_problem(), status=self.status)
        if self.status < 400:
            return Unsent("misconfigured", self._status_problem())
        return Unsent("unavailable", self._status_problem(causes), self.retry_after)

    def _status_problem(self, causes: Mapping[int, str] | None = None) -> str:
        if self.location:
            return f"It redirects to {self.location}, and redirects are not followed."
        if self.rate_limited:
            return f"It answered HTTP {self.status}: its rate limit has been reached."
        if self.status in (401, 403):
            return f"It answered HTTP {self.status}: the credential is missing or was refused."
        cause = (causes or {}).get(self.status or 0)
        return f"It answered HTTP {self.status}{f': {cause}' if cause else ''}."
