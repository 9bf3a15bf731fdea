"""Reads and previews that reach the team's system with `state.secret`."""

import json
from dataclasses import replace

import pytest

from greenroom import Refusal
from greenroom.base.aws.clients import AwsError
from greenroom.base.aws.parameters import Parameters
from greenroom.gate.storage.secrets import secret_parameter
from tests.harness.http import Client
from tests.harness.world import World
from tests.testing import orders


class Shop(World):
    def open(self):
        self.owner = self.workspace("shop", ["orders"])
        self.client = Client(self.app, self.token(self.owner))
        self.store("orders_key")
        self.store("payments_key")

    def store(self, name):
        Parameters(self.app.aws).put(secret_parameter(self.owner, name), "hunter2", secret=True)

    def error(self, tool, **arguments):
        result = self.client.call(tool, **arguments)
        assert result["isError"]
        return json.loads(result["content"][0]["text"])["error"]


@pytest.fixture
def shop(emulator_config, monkeypatch):
    monkeypatch.setattr(orders, "totals", {"A-1": 500})
    shop = Shop(replace(emulator_config, packs=("tests.testing.orders",)))
    shop.open()
    return shop


def test_a_read_and_a_preview_can_use_a_declared_secret_and_no_other(shop):
    assert shop.client.tool("get_total", order_id="A-1").json == {"cents": 500}
    preview = shop.client.tool("refund", order_id="A-1", dry_run=True).json["proposal_data"]
    assert preview["changes"][0]["after"] == 500
    assert "Pack(secrets=['payments_key'])" in shop.error("peek")


@pytest.mark.parametrize("tool", ["get_total", "refund"])
def test_an_outage_there_is_a_tool_error_that_names_the_pack_and_no_secret(shop, tool, capsys):
    reply = shop.client.tool(tool, order_id="down")

    assert reply.refusal == (409, "failed")
    assert f"The pack orders failed in {tool} (ConnectionError)" in shop.error(
        tool, order_id="down"
    )
    assert "hunter2" not in reply.text + capsys.readouterr().out
    assert shop.call(shop.owner, "list_inbox", status="all") == []


def test_an_outage_at_approval_leaves_the_proposal_pending(shop):
    asked = shop.client.tool("refund", order_id="A-1").json["proposal_id"]
    total = orders.totals.pop("A-1")

    with pytest.raises(Refusal, match="The pack orders failed"):
        shop.gate.approve(shop.owner, asked)
    orders.totals["A-1"] = total

    assert shop.gate.approve(shop.owner, asked).status == "approved"


def test_a_secret_that_is_unset_or_barred_says_what_to_do(shop, monkeypatch):
    Parameters(shop.app.aws).delete(secret_parameter(shop.owner, "orders_key"))
    assert "greenroom secret set shop orders_key" in shop.error("get_total", order_id="A-1")

    def denied(*_):
        raise AwsError({"Error": {"Code": "AccessDeniedException"}})

    monkeypatch.setattr(Parameters, "get", denied)
    assert "PreviewSecrets" in shop.error("get_total", order_id="A-1")
