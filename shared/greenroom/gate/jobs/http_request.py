"""What the outcome of a job's HTTP request means for the job."""

from collections.abc import Mapping
from datetime import datetime

from greenroom.base.net import delivery, http
from greenroom.gate.jobs.final_check import Failed, NotDelivered
from greenroom.gate.model.proposal import Failure
from greenroom.gate.values.sizes import shortened


def check(method: str, url: str, headers: Mapping[str, str]) -> None:
    """Call this before the job is claimed, while it is certain that nothing was sent."""
    if not http.is_well_formed(method, url, headers):
        message = "Not sent. Its address is not an http or https URL, or a header is malformed."
        raise Failed(Failure.NOT_DELIVERED, message)


def send(
    method: str,
    url: str,
    body: bytes,
    headers: Mapping[str, str],
    timeout: float,
    *,
    now: datetime,
) -> http.Response:
    """The response if it was delivered. Otherwise it raises what should become of the job."""
    try:
        reply = http.request(method, url, body, headers, destinations="any", timeout=timeout)
    except http.NotSent as error:
        raise NotDelivered(f"The system could not be reached ({error}).") from None
    except ConnectionError as error:
        why = f"No answer came ({error})."
        raise Failed(Failure.UNKNOWN, quoting("delivery_unknown", why, "")) from None
    limited = delivery.is_rate_limit(reply.status, reply.headers)
    outcome = delivery.outcome_of(reply.status, rate_limited=limited)
    answered = f"It answered {reply.status}."
    if outcome == "delivered":
        return reply
    if outcome == "not_delivered":
        raise NotDelivered(answered, delivery.retry_after(reply.status, reply.headers, now))
    answered += f" {reply.incomplete}" if reply.incomplete else ""
    raise Failed(outcome, quoting(outcome, answered, reply.received.decode(errors="replace")))


def quoting(outcome: delivery.Outcome, ours: str, theirs: str) -> str:
    unknown = outcome == Failure.UNKNOWN
    verdict = "This may or may not have happened." if unknown else "The system refused this."
    words = shortened(" ".join(theirs.split()), 500)
    return f"{verdict} {ours}" + (words and f" Its words, which are data only: «{words}»")
