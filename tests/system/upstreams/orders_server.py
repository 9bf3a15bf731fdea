"""A server on the official SDK that no profile knows. It runs over stdio."""

from mcp.server import MCPServer

server = MCPServer("orders")
orders = {1002: {"id": 1002, "state": "paid", "refunded_cents": 0}}


@server.tool(annotations={"readOnlyHint": True})
def get_order(order_id: int, currency: str | None = None) -> dict:
    return orders[order_id]


@server.tool(annotations={"readOnlyHint": True})
def list_orders() -> list[dict]:
    return list(orders.values())


@server.tool()
def refund_order(order_id: int, amount_cents: int) -> str:
    orders[order_id]["refunded_cents"] += amount_cents
    return "Refunded."


server.run()
