"""A workspace whose only tools are the demo API's, with a write already waiting."""

from greenroom.app import App
from greenroom.cli.local.demo import Demo
from greenroom.connections.admin.setup import NewConnection, Setup


def create_demo_shop(app: App, api_url: str) -> Demo:
    owner = app.workspaces.create("demo-shop", [], name="Demo shop")
    shop = NewConnection(name="shop", openapi=f"{api_url}/openapi.json")
    Setup(app.gate, app.tokens, app.upstream).add(owner, shop)
    _, token = app.tokens.issue(app.workspaces.owner("demo-shop"), name="support agent")
    change = {"address": "12 Example Avenue", "shipping": "express"}
    agent = app.tokens.authenticate(f"Bearer {token}")
    app.gate.call(agent, "shop_update_order", {"order_id": 1001, "body": change})
    return Demo(owner, "the demo shop", invitation="A change to the demo shop's API is waiting")
