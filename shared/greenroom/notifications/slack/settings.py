"""Connecting a workspace to a Slack app, and choosing its channels."""

import re
from functools import partial
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from greenroom.base.aws.parameters import Parameters
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import authorize
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import Input, Model, validate
from greenroom.notifications.slack.records import Installation, Traffic

INTERACTIONS = "/slack/interactions"
MOST_GROUPS = 50


def _shaped(pattern: str, problem: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(problem)
        return text

    return AfterValidator(check)


Channel = Annotated[
    str,
    _shaped(r"[CG][A-Z0-9]{2,30}", "must be an id such as C0123ABCD, from the channel's details"),
]


class ConnectRequest(Input):
    channel: Channel
    bot_token: Annotated[str, _shaped(r"xoxb-[!-~]{1,300}", "must begin with xoxb-")]
    signing_secret: Annotated[str, _shaped(r"[!-~]{8,300}", "must be the app's Signing Secret")]


class GroupChannel(Input):
    group: str = Field(min_length=1, max_length=64)
    # None sends the group's proposals to the main channel again.
    channel: Channel | None = None


class Status(Model):
    team: str
    channel: str
    groups: dict[str, str]
    error: str | None


def manifest(url: str) -> dict[str, Any]:
    return {
        "display_information": {
            "name": "Greenroom",
            "description": "Approve or reject what your AI agents propose.",
        },
        "features": {
            "bot_user": {"display_name": "Greenroom"},
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": True},
        },
        "oauth_config": {"scopes": {"bot": ["chat:write", "users:read", "users:read.email"]}},
        "settings": {
            "interactivity": {"is_enabled": True, "request_url": f"{url}{INTERACTIONS}"},
            "socket_mode_enabled": False,
            "token_rotation_enabled": False,
        },
    }


def status(gate: Gate, principal: Principal) -> Status | None:
    authorize(principal, "workspace.manage")
    state = gate.view(principal, [Installation.key(), Traffic.key()])
    if (connection := state.get(Installation.key())) is None:
        return None
    error = (state.get(Traffic.key()) or Traffic()).error
    return Status(**connection.model_dump(include={"team", "channel", "groups"}), error=error)


def connect(gate: Gate, principal: Principal, **fields: Any) -> Installation:
    """Takes the fields of `ConnectRequest`. What is already pending is then posted."""
    from greenroom.notifications.slack import api  # Keeps slack-sdk out of cold starts.

    authorize(principal, "workspace.manage")
    request, workspace = validate(ConnectRequest, fields), principal.workspace
    with api.calling(gate, request.bot_token) as slack:
        team = slack.auth_test()
        # Posting is the only proof that the app is in the channel.
        greeting = (
            f"Proposals that wait in the Greenroom workspace {workspace.id} will appear here."
        )
        slack.chat_postMessage(channel=request.channel, text=greeting)
    secrets = api.Secrets(bot_token=request.bot_token, signing_secret=request.signing_secret)
    Parameters(gate.aws).put(api.secret_name(workspace), secrets.model_dump_json(), secret=True)

    wanted = Installation(
        team=team["team"],
        team_id=team["team_id"],
        enterprise_id=team.get("enterprise_id"),
        channel=request.channel,
        connected_at=gate.aws.clock.now(),
    )
    connection: Installation = gate.commit(
        principal, "slack.connect", partial(plan_app, wanted=wanted)
    )
    return connection


def plan_app(state: Context, wanted: Installation | None) -> Plan:
    """Connect this app, or with None disconnect. The same team keeps its groups' channels."""
    before, stale = state.get(Installation.key()), Traffic.key()
    workspace = state.workspace.model_copy(update={"has_slack": wanted is not None})
    if wanted is None:
        if before is None:
            return Plan()
        return Plan(summary="Disconnected Slack.", save=[workspace], delete=[before.ref, stale])
    if before and before.team_id == wanted.team_id:
        wanted = wanted.model_copy(update={"groups": before.groups})
    summary = f"Connected Slack: {wanted.team}, channel {wanted.channel}."
    return Plan(result=wanted, summary=summary, save=[wanted, workspace], delete=[stale])


def set_group_channel(gate: Gate, principal: Principal, group: str, channel: str | None) -> None:
    request = validate(GroupChannel, {"group": group, "channel": channel})
    gate.commit(principal, "slack.group", partial(plan_group_channel, wanted=request))


def plan_group_channel(state: Context, wanted: GroupChannel) -> Plan:
    if (connection := state.get(Installation.key())) is None:
        raise Refusal("not_found", "This workspace is not connected to Slack. Connect it first.")
    group = wanted.group.lower()
    connection.groups.pop(group, None)
    if wanted.channel:
        connection.groups[group] = wanted.channel
    if len(connection.groups) > MOST_GROUPS:
        raise Refusal("conflict", f"At most {MOST_GROUPS} groups can have their own channel.")
    summary = f"The group {group} uses the Slack channel {wanted.channel or connection.channel}."
    return Plan(summary=summary, save=[connection])


def disconnect(gate: Gate, principal: Principal) -> None:
    from greenroom.notifications.slack.api import secret_name

    gate.commit(principal, "slack.disconnect", partial(plan_app, wanted=None))
    Parameters(gate.aws).delete(secret_name(principal.workspace))
