"""Replies that have the status of a success, and a body that says otherwise."""

from contextlib import suppress
from typing import Any

import jmespath
from pydantic_core import from_json

from greenroom.upstream.messages import Json, Reply


def judged(reply: Reply, fails_when: str | None) -> Reply:
    """A write's reply, with the outcome that its body calls for.

    Only an admin's `fails_when` proves that nothing happened. The usual signs leave it in doubt,
    since the body may be a record that happens to have such a field.
    """
    if reply.outcome != "delivered" or reply.result is None:
        return reply
    bodies = _bodies(reply.result)
    if fails_when:
        rule = f"this tool's rule for a refusal, {fails_when}"
        if "cut" in reply.result:
            return _in_doubt(reply, f"Its answer is incomplete, so it was not checked by {rule}.")
        try:
            # The body's own fields come first, and the reply's are there too.
            failed = jmespath.search(fails_when, reply.result | (bodies[0] if bodies else {}))
        except Exception:  # JMESPath lets Python's own errors through.
            return _in_doubt(reply, f"Its answer could not be checked by {rule}.")
        if failed:
            problem = f"Its answer matches {rule}."
            return reply.model_copy(update={"outcome": "upstream_error", "problem": problem})
    if reports_failure(reply.result):
        return _in_doubt(reply, "It answered as if it had succeeded, but its words say otherwise.")
    return reply


def reports_failure(result: Json) -> bool:
    return any(map(_reports_failure, _bodies(result)))


def _in_doubt(reply: Reply, problem: str) -> Reply:
    return reply.model_copy(update={"outcome": "delivery_unknown", "problem": problem})


def _bodies(result: Json) -> list[Json]:
    """The JSON objects that a result holds, whether as data or as text."""
    texts = (each.get("text") for each in result.get("content", ()) if isinstance(each, dict))
    parsed = map(_parsed, [result.get("body"), result.get("structuredContent"), *texts])
    return [each for each in parsed if isinstance(each, dict)]


def _parsed(value: Any) -> Any:
    if isinstance(value, str):
        with suppress(ValueError):
            return from_json(value)
    return value


def _reports_failure(body: Json) -> bool:
    if body.get("ok") is False or body.get("success") is False:
        return True
    # GraphQL answers a mutation that failed with a null, in `data` or in place of it.
    data, errors = body.get("data"), body.get("errors")
    values = data.values() if isinstance(data, dict) else [data]
    return isinstance(errors, list) and bool(errors) and all(each is None for each in values)
