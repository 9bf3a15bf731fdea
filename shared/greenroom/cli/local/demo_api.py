"""A made-up shop's HTTP API, which the local run serves so that there is something to connect."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from threading import Thread
from typing import Annotated, Literal

import uvicorn
from fastapi import FastAPI, Header, HTTPException, Response
from pydantic import BaseModel, Field, ValidationError

from greenroom.app import App
from greenroom.cli.local.data_file import NotUnderstood, move
from greenroom.cli.local.demo import Demo
from greenroom.cli.local.loopback import address, listen
from greenroom.client import ChangeSet
from greenroom.connections.admin.setup import NewConnection, Setup

Shipping = Literal["standard", "express"]


class Order(BaseModel):
    id: int
    customer: str
    item: str
    cents: int
    address: str
    shipping: Shipping = "standard"
    refunded_cents: int = 0
    version: int = 1


class Delivery(BaseModel):
    address: str | None = None
    shipping: Shipping | None = None


class Refund(BaseModel):
    cents: int = Field(gt=0)
    reason: str = ""


class Shop(BaseModel, extra="forbid"):
    # Kept, so that a stored connection finds the shop again after a restart.
    port: int = 0
    orders: list[Order] = [
        Order(id=1001, customer="Ada Sample", item="Kettle", cents=4900, address="1 Test Road"),
        Order(id=1002, customer="Bo Example", item="Desk lamp", cents=2500, address="2 Demo Lane"),
        Order(id=1003, customer="Cy Madeup", item="Rucksack", cents=8900, address="3 Mock Street"),
        Order(id=1004, customer="Ada Sample", item="Teapot", cents=3200, address="1 Test Road"),
    ]


def shop_api(shop: Shop, file: Path) -> FastAPI:
    """The handlers are coroutines that never wait, so each runs alone."""
    api = FastAPI(
        title="Demo shop",
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda it: it.name,
    )

    def find(order_id: int) -> Order:
        for order in shop.orders:
            if order.id == order_id:
                return order
        raise HTTPException(404, f"There is no order {order_id}.")

    def saved(order: Order) -> Order:
        order.version += 1
        _save(shop, file)
        return order

    @api.get("/orders")
    async def list_orders() -> list[Order]:
        """List every order."""
        return shop.orders

    @api.get("/orders/{order_id}")
    async def get_order(order_id: int, response: Response) -> Order:
        """Read one order."""
        response.headers["ETag"] = f'"{find(order_id).version}"'
        return find(order_id)

    @api.patch("/orders/{order_id}", responses={412: {"description": "The order has changed."}})
    async def update_order(
        order_id: int,
        delivery: Delivery,
        if_match: Annotated[str | None, Header(include_in_schema=False)] = None,
    ) -> Order:
        """Change where or how an order is delivered."""
        order = find(order_id)
        if if_match not in (None, f'"{order.version}"'):
            raise HTTPException(412, "The order has changed since it was read.")
        order.address = delivery.address or order.address
        order.shipping = delivery.shipping or order.shipping
        return saved(order)

    @api.post("/orders/{order_id}/refunds", status_code=201)
    async def refund_order(order_id: int, refund: Refund) -> Order:
        """Pay back some or all of an order."""
        order = find(order_id)
        if refund.cents > (left := order.cents - order.refunded_cents):
            raise HTTPException(422, f"Only {left} cents are left to refund.")
        order.refunded_cents += refund.cents
        return saved(order)

    return api


@contextmanager
def demo_api(file: Path) -> Iterator[str]:
    """Yields its address. Its description is at /openapi.json, and its data is kept in `file`."""
    try:
        shop = Shop.model_validate_json(file.read_bytes()) if file.exists() else Shop()
    except ValidationError:
        raise NotUnderstood(file) from None
    try:
        listener = listen(shop.port)
    except OSError:
        listener = listen(0)
    shop.port = listener.getsockname()[1]
    _save(shop, file)
    options = uvicorn.Config(shop_api(shop, file), lifespan="off", ws="none", log_config=None)
    server = uvicorn.Server(options)
    with listener:
        (thread := Thread(target=server.run, args=[[listener]], daemon=True)).start()
        try:
            yield address(listener)
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


def _save(shop: Shop, file: Path) -> None:
    draft = file.with_suffix(".tmp")
    with draft.open("wb") as written:
        written.write(shop.model_dump_json().encode())
        written.flush()
        os.fsync(written)
    move(draft, file)


def create_demo_shop(app: App, api_url: str) -> Demo:
    owner = app.workspaces.create("demo-shop", [], name="Demo shop")
    shop = NewConnection(name="shop", openapi=f"{api_url}/openapi.json")
    Setup(app.gate, app.tokens, app.upstream).add(owner, shop)
    _, token = app.tokens.issue(app.workspaces.owner("demo-shop"), name="support agent")
    changes = ChangeSet(
        "Send Ada's orders to her new address",
        justification="Ada has moved, and both orders are a week late.",
    )
    for change in {"address": "12 Example Avenue"}, {"shipping": "express"}:
        for order_id in 1001, 1004:
            changes.add("shop_update_order", {"order_id": order_id, "body": change})
    app.gate.call(app.tokens.authenticate(f"Bearer {token}"), "propose_changes", asdict(changes))
    return Demo(owner, "the demo shop", invitation="A change set for the demo shop is waiting")
