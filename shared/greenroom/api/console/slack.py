"""A workspace's Slack app and its channels."""

from typing import Any

from greenroom.api.dependencies import Admin, CurrentApp, FromBody, workspace_router
from greenroom.notifications.slack import settings
from greenroom.notifications.slack.settings import ConnectRequest, GroupChannel

router = workspace_router()


@router.get("/slack")
def slack(app: CurrentApp, principal: Admin) -> dict[str, Any]:
    status = settings.status(app.gate, principal)
    return {"status": status, "manifest": settings.manifest(app.config.url)}


@router.put("/slack")
def connect(app: CurrentApp, principal: Admin, wanted: FromBody[ConnectRequest]) -> None:
    settings.connect(app.gate, principal, **dict(wanted))


@router.put("/slack/groups")
def set_group_channel(app: CurrentApp, principal: Admin, wanted: FromBody[GroupChannel]) -> None:
    settings.set_group_channel(app.gate, principal, wanted.group, wanted.channel)


@router.delete("/slack")
def disconnect(app: CurrentApp, principal: Admin) -> None:
    settings.disconnect(app.gate, principal)
