"""A workspace's settings and webhook."""

from typing import Any

from greenroom.access.workspaces import rules_naming_removed
from greenroom.api.console.proposals import titled
from greenroom.api.dependencies import Admin, CurrentApp, FromBody, workspace_router
from greenroom.gate.values.arguments import Input
from greenroom.notifications import webhooks

router = workspace_router()


class Changes(Input):
    changes: dict[str, Any]
    # The values that the person was looking at.
    shown: dict[str, Any] | None = None


@router.get("/settings")
def settings(app: CurrentApp, principal: Admin) -> dict[str, Any]:
    workspace = app.workspaces.get(principal)
    packs = {name: next(app.catalogue.packs([name])) for name in workspace.packs}
    without = {
        name: workspace.model_copy(update={"packs": packs.keys() - {name}}) for name in packs
    }
    return {
        # For each pack, the rules that name its tools.
        "rules_naming": {
            name: rules_naming_removed(app.catalogue, workspace, rest)
            for name, rest in without.items()
        },
        "values": app.workspaces.settings(workspace),
        "forms": {name: titled(pack.settings) for name, pack in packs.items() if pack.settings},
    }


@router.patch("/settings")
def change_settings(app: CurrentApp, principal: Admin, body: FromBody[Changes]) -> dict[str, Any]:
    return app.workspaces.settings(app.workspaces.change(principal, body.changes, body.shown))


@router.get("/webhook")
def webhook(app: CurrentApp, principal: Admin) -> webhooks.Webhook | None:
    return webhooks.get(app.gate, principal)


@router.put("/webhook")
def set_webhook(
    app: CurrentApp, principal: Admin, wanted: FromBody[webhooks.Request]
) -> webhooks.Connected:
    return webhooks.connect(app.gate, principal, wanted.url, wanted.format, wanted.on)


@router.delete("/webhook")
def clear_webhook(app: CurrentApp, principal: Admin) -> None:
    webhooks.clear(app.gate, principal)
