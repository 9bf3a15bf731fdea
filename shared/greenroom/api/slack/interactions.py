"""The Slack function. Slack waits 3 s, so this only checks a click and queues it."""

from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs

from pydantic_core import from_json
from slack_sdk import signature

from greenroom.api import web
from greenroom.api.slack.clicks import Click
from greenroom.api.web import Event, Request
from greenroom.app import App
from greenroom.base import telemetry
from greenroom.base.aws.queue import Queue
from greenroom.base.errors import Refusal
from greenroom.gate.storage.principal import OUTSIDE, Address, Principal
from greenroom.gate.values.canonical import digest
from greenroom.notifications.slack import api, blocks
from greenroom.notifications.slack.blocks import REASON, Subject
from greenroom.notifications.slack.records import Installation

Payload = dict[str, Any]


class _Clock(signature.Clock):
    def __init__(self, app: App) -> None:
        self._clock = app.clock

    def now(self) -> float:
        return self._clock.now().timestamp()


def handler(app: App) -> web.Handler:
    def answer(request: Request, _: Event) -> Event:
        if request.method != "POST":
            return web.refused(Refusal("method_not_allowed", "Slack posts here."), allow="POST")
        # The workspace that the payload names says whose secret must have signed it.
        try:
            payload = from_json(parse_qs(request.body.decode())["payload"][0])
            subject, click = _read(payload)
        except (LookupError, TypeError, ValueError):
            raise _unsigned() from None
        secrets = _verified(app, request, subject.workspace)
        telemetry.note(workspace=subject.workspace)
        if click.action == "ask_reason":
            # If the dialog opens, nothing is queued. If it fails, the worker tells the person.
            with suppress(api.SlackFailed), api.calling(app.gate, secrets.bot_token) as slack:
                dialog = blocks.rejection_dialog(click.subject)
                slack.views_open(trigger_id=payload.get("trigger_id", ""), view=dialog)
                return web.reply(200)
        if click.action != "open":
            Queue(app.aws).send(click.model_dump_json())
        return web.reply(200)

    return web.endpoint(app, "slack", answer)


def _read(payload: Payload) -> tuple[Subject, Click]:
    user = payload["user"]["id"]
    if payload["type"] == "view_submission":
        view = payload["view"]
        subject = Subject.model_validate_json(view["private_metadata"])
        reason = view["state"]["values"][REASON][REASON]["value"] or ""
        click = Click(
            id=digest(view["id"]), action="reject", user=user, subject=subject, reason=reason
        )
        return subject, click
    [button] = payload["actions"]
    subject = Subject.model_validate_json(button["value"])
    subject.channel = payload["channel"]["id"]
    action = {"approve": "approve", "reject": "ask_reason", "open": "open"}[button["action_id"]]
    id = digest([user, button["action_ts"]])
    return subject, Click.model_validate(
        {"id": id, "action": action, "user": user, "subject": subject}
    )


def _verified(app: App, request: Request, workspace_id: str) -> api.Secrets:
    workspace = workspace_id and app.gate.view(OUTSIDE).get(Address.key(id=workspace_id))
    connection = workspace and app.gate.view(Principal.timer(workspace)).get(Installation.key())
    if not (workspace and connection):
        raise _unsigned()
    secrets = api.secrets_of(app.gate, workspace, connection)
    verifier = signature.SignatureVerifier(secrets.signing_secret, _Clock(app))
    if not verifier.is_valid_request(request.body, request.headers):
        raise _unsigned()
    return secrets


def _unsigned() -> Refusal:
    message = "This is not a click that a connected Slack app signed in the last five minutes."
    return Refusal("unauthenticated", message)
