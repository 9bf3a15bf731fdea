"""A workspace's webhook: its settings, and when it is next called."""

import base64
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from greenroom.base.aws.parameters import Parameters
from greenroom.base.net.addresses import public_host
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.jobs import Announcement, StoredJob
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.values.arguments import Input, Model, validate

Format = Literal["slack", "discord", "json"]
# `pending` is whatever waits for a person, which includes a failure that needs attention.
Occasion = Literal["pending", "ended"]

# A message waits this long for the rest of its burst, and keeps this far from the last one.
GATHER = timedelta(seconds=2)
SPACING = timedelta(seconds=10)
JOB_ID = "webhook"
_USUAL: list[Occasion] = ["pending"]
_JOB = StoredJob.key(id=JOB_ID)

_FORMATS: dict[str, Format] = {
    "hooks.slack.com": "slack",
    "discord.com": "discord",
    "discordapp.com": "discord",
}


class Webhook(Record):
    """What may be shown. Anyone who has the address can post to it, so that is a secret."""

    partition = "webhook"

    format: Format
    host: str
    on: list[Occasion] = Field(default_factory=lambda: list(_USUAL))
    # The places in the log up to which pending proposals, failures and endings have been announced.
    announced: int = 0
    announced_attention: int = 0
    announced_escalations: int = 0
    announced_endings: int = 0
    sent_at: datetime | None = None
    failures: int = 0
    error: str | None = None


class Request(Input):
    url: str = Field(min_length=1, max_length=2000)
    format: Format | None = None
    on: Annotated[list[Occasion], Field(min_length=1, max_length=10)] | None = None


class Secret(Model):
    url: str
    format: Format
    signing_secret: str | None


class Connected(Model):
    format: Format
    host: str
    # For the JSON format, and shown only here.
    signing_secret: str | None


def get(gate: Gate, caller: Principal) -> Webhook | None:
    return gate.view(caller).get(Webhook.key())


def connect(
    gate: Gate,
    caller: Principal,
    url: str,
    format: str | None = None,
    on: Sequence[str] | None = None,
) -> Connected:
    """Set or replace the webhook. It starts by announcing whatever is already pending."""
    request = validate(Request, {"url": url, "format": format, "on": on or None})
    host = public_host(request.url)
    chosen = request.format or _FORMATS.get(host, "json")
    key = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
    secret = Secret(
        url=request.url, format=chosen, signing_secret=key if chosen == "json" else None
    )
    Parameters(gate.aws).put(secret_name(caller), secret.model_dump_json(), secret=True)
    occasions = list(dict.fromkeys(request.on or _USUAL))

    wanted = Webhook(format=chosen, host=host, on=occasions)
    gate.commit(caller, "webhook.set", partial(plan_webhook, wanted=wanted))
    return Connected(format=chosen, host=host, signing_secret=secret.signing_secret)


def clear(gate: Gate, caller: Principal) -> None:
    gate.commit(caller, "webhook.clear", partial(plan_webhook, wanted=None))
    Parameters(gate.aws).delete(secret_name(caller))


def plan_webhook(state: Context, wanted: Webhook | None) -> Plan:
    workspace = state.workspace.model_copy(update={"has_webhook": wanted is not None})
    if wanted:
        # What has ended before this commit is no news.
        webhook = wanted.model_copy(update={"announced_endings": state.place})
        summary = f"Set a {wanted.format} webhook at {wanted.host}."
        return Plan(summary=summary, save=[webhook, workspace], jobs=[Announcement(job_id=JOB_ID)])
    if state.get(Webhook.key()) is None:
        return Plan()
    return Plan(summary="Cleared the webhook.", save=[workspace], delete=[Webhook.key(), _JOB])


def wake(occasions: set[Occasion], state: Context) -> Plan:
    """Schedule an announcement, unless one is waiting. That one then covers the whole burst."""
    state.load([Webhook.key(), _JOB])
    webhook = state.get(Webhook.key())
    if webhook is None or occasions.isdisjoint(webhook.on) or state.get(_JOB):
        return Plan()
    due = max(state.now + GATHER, webhook.sent_at + SPACING if webhook.sent_at else state.now)
    return Plan(save=[StoredJob(id=JOB_ID, kind=Announcement.kind, payload={}, due=due)])


def secret_name(caller: Principal) -> str:
    return f"{caller.workspace.secrets}/webhook"
