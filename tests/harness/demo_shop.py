"""The local run's shop as a system that keeps what is written to it."""

from contextlib import contextmanager
from dataclasses import asdict

import httpx

from greenroom.cli.local.demo_api import Order, Shop, demo_api
from greenroom.client import ChangeSet
from greenroom.connections.admin.setup import NewConnection, Setup

ORDERS = range(1, 51)


class DemoShop:
    def __init__(self, http):
        self.http = http

    def order(self, id):
        return self.http.get(f"/orders/{id}").json()

    def addresses(self, *ids):
        return [self.order(id)["address"] for id in ids]

    def change(self, id, **fields):
        """As a colleague would, past Greenroom."""
        self.http.patch(f"/orders/{id}", json=fields).raise_for_status()


@contextmanager
def connected_shop(app, owner, folder):
    orders = [
        Order(id=id, customer="Ada", item="Kettle", cents=900, address="Old") for id in ORDERS
    ]
    (file := folder / "shop.json").write_text(Shop(orders=orders).model_dump_json())
    # It is plain HTTP, and loading the trusted certificates would take longer than most tests.
    with demo_api(file) as url, httpx.Client(base_url=url, trust_env=False, verify=False) as http:
        wanted = NewConnection(name="shop", openapi=f"{url}/openapi.json")
        Setup(app.gate, app.tokens, app.upstream).add(owner, wanted)
        yield DemoShop(http)


def move(id, address="New"):
    return "shop_update_order", {"order_id": id, "body": {"address": address}}


def refund(id, cents=100):
    """The shop refuses one of more than 900."""
    return "shop_refund_order", {"order_id": id, "body": {"cents": cents}}


def address_from(step):
    return {"$step": step, "path": "body.address"}


def change_set(*steps, title="Move Ada's orders"):
    """The arguments of `propose_changes`."""
    changes = ChangeSet(title)
    for step in steps:
        changes.add(*step)
    return asdict(changes)
