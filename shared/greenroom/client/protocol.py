"""The client's rules, with no I/O of their own, so that both clients follow the same ones.

Each function yields a request to send or a number of seconds to sleep. It is sent back the reply,
or the error if there was none.
"""

import math
from collections.abc import Callable, Generator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, TypeVar
from urllib.parse import quote
from uuid import uuid4

import httpx2

from greenroom.base.clock import backoff
from greenroom.base.errors import Refusal
from greenroom.client.change_sets import ChangeSet
from greenroom.client.outcome import ENDINGS, PROPOSE_CHANGES, Outcome

T = TypeVar("T")
Reply = httpx2.Response | httpx2.RequestError
Steps = Generator[httpx2.Request | float, Any, T]

LONGEST_POLL_SECONDS = 20
LONGEST_PAUSE_SECONDS = 10
# API Gateway hangs up at 30 s.
TIMEOUT = httpx2.Timeout(35, connect=10)


@dataclass(frozen=True)
class Protocol:
    build: Callable[..., httpx2.Request]
    now: Callable[[], float]
    retry_for: float

    def call(
        self, tool: str, arguments: Mapping[str, Any], wait: float, key: str | None
    ) -> Steps[Outcome]:
        until = self.now() + wait
        key = key or arguments.get("idempotency_key") or str(uuid4())
        try:
            result = yield from self._post(tool, arguments, until, key)
        except Refusal as refusal:
            if refusal.code not in ENDINGS or not refusal.proposal_id:
                raise
            return (yield from self.outcome(refusal.proposal_id, 0))
        outcome = Outcome.of_result(result)
        if not outcome.proposal_id:
            return outcome
        # Only the proposal itself has a set's steps, and a reviewer's edit of a repeated call.
        if tool == PROPOSE_CHANGES or result["replayed"] or (wait and not outcome.ended):
            return (yield from self.outcome(outcome.proposal_id, until - self.now()))
        return outcome

    def propose(
        self, changes: ChangeSet, wait: float, key: str | None, dry_run: bool
    ) -> Steps[Outcome]:
        return self.call(PROPOSE_CHANGES, asdict(changes) | {"dry_run": dry_run}, wait, key)

    def outcome(self, proposal_id: str, wait: float) -> Steps[Outcome]:
        until = self.now() + wait
        while True:
            started = self.now()
            seconds = min(max(math.ceil(until - started), 0), LONGEST_POLL_SECONDS)
            query = {"proposal_id": proposal_id, "wait_seconds": seconds}
            try:
                outcome = Outcome.of_proposal((yield from self._post("get_proposal", query, until)))
            except Refusal as refusal:
                refusal.proposal_id = proposal_id
                raise
            if outcome.ended or self.now() >= until:
                return outcome
            # A server that answers at once must not be asked as fast as it can answer.
            if self.now() - started < 1:
                yield 1.0

    def _post(
        self, tool: str, arguments: Mapping[str, Any], until: float, key: str | None = None
    ) -> Steps[Any]:
        """Retry for `retry_for` seconds, or until the caller's wait ends if that is later."""
        path = f"api/v1/tools/{quote(tool, safe='')}"
        headers = {"Idempotency-Key": key.encode()} if key else {}
        request = self.build("POST", path, json=dict(arguments), headers=headers)
        until, attempt = max(until, self.now() + self.retry_for), 0
        while True:
            reply: Reply = yield request
            if isinstance(reply, httpx2.Response) and reply.is_success:
                return _content(reply)
            refusal = _refusal(reply)
            pause = (refusal.retry_after or 0) + backoff(attempt, 0.25, LONGEST_PAUSE_SECONDS)
            if refusal.status not in (429, 503):
                raise refusal
            if self.now() + pause > until:
                raise _with_key(refusal, key)
            attempt += 1
            yield pause


def _content(reply: httpx2.Response) -> Any:
    try:
        return reply.json()
    except ValueError:
        raise _stranger(reply) from None


def _refusal(reply: Reply) -> Refusal:
    if isinstance(reply, httpx2.RequestError):
        return Refusal("busy", f"Greenroom did not answer: {reply!r}.")
    delay = reply.headers.get("retry-after", "")
    retry_after = int(delay) if delay.isdecimal() else None
    try:
        body = reply.json()
        extras = {name: body.get(name) for name in ("details", "proposal_id")}
        return Refusal(body["code"], body["error"], retry_after=retry_after, **extras)
    except (ValueError, LookupError, AttributeError):
        # API Gateway's own answer, as when the account has no function free to run.
        if reply.status_code == 429 or reply.is_server_error:
            message = f"Greenroom's gateway answered {reply.status_code}."
            return Refusal("busy", message, retry_after=retry_after)
        return _stranger(reply)


def _stranger(reply: httpx2.Response) -> Refusal:
    where = reply.request.url.copy_with(query=None)
    return Refusal("not_found", f"{where} answered {reply.status_code}, but not as Greenroom does.")


def _with_key(refusal: Refusal, key: str | None) -> Refusal:
    """An attempt may have gone through, so the caller needs the key to find out safely."""
    if key is None:
        return refusal
    message = f"{refusal.message} To try again without repeating it, pass key={key!r}."
    return Refusal(refusal.code, message, details={"key": key}, retry_after=refusal.retry_after)
