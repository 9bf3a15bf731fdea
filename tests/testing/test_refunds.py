"""The guide's example, run from the guide's own text in a real `greenroom dev`."""

import os
import subprocess

import pytest

from tests.harness.http import message
from tests.harness.running import GREENROOM, eventually, running_dev
from tests.testing.payments import EXAMPLE, payment_service


class Shop:
    def __init__(self, dev, payments, environment):
        self.dev, self.payments, self.environment = dev, payments, environment
        self.cli("workspace", "create", "shop", "--pack", "refunds")
        self.cli("workspace", "set", "shop", f"payments_url={payments.url}")
        self.cli("secret", "set", "shop", "payments_key", input="made-up-key\n")
        self.token = self.cli("token", "issue", "shop", "--agent-type", "support")["token"]

    def cli(self, *words, **options):
        return self.dev.cli(*words, env=os.environ | self.environment, **options)

    def mcp(self, method, **params):
        return self.dev.post(self.token, "/mcp", message(method, params)).json()["result"]

    def refund(self, **arguments):
        return self.dev.post(self.token, "/api/v1/tools/refund_order", arguments)

    def ending(self, proposal_id):
        def look():
            proposal = self.dev.call(self.token, "get_proposal", proposal_id=proposal_id)
            return proposal["status"] in ("executed", "failed") and proposal

        return eventually(look, pause=0.3)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    (folder / "refunds.py").write_text(EXAMPLE)
    path = {"PYTHONPATH": str(folder)}
    configured = path | {"GREENROOM_PACKS": "refunds"}
    with (
        payment_service() as payments,
        running_dev(folder / "data", "--no-demo", env=configured) as dev,
    ):
        yield Shop(dev, payments, path)


def test_the_tool_is_in_mcp_and_openapi(shop):
    listed = {tool["name"]: tool for tool in shop.mcp("tools/list")["tools"]}["refund_order"]
    assert listed["description"].startswith("Refund part or all of an order.")
    assert listed["inputSchema"]["properties"]["cents"]["maximum"] == 500_000
    paths = shop.dev.http.get("/api/v1/openapi.json").json()["paths"]
    body = paths["/api/v1/tools/refund_order"]["post"]["requestBody"]
    assert body["content"]["application/json"]["schema"] == listed["inputSchema"]


def test_a_refund_is_previewed_proposed_edited_paid_once_and_audited(shop):
    call = {"order_id": "A-1", "cents": 1999, "idempotency_key": "first"}
    assert shop.refund(**call | {"cents": 500_001}).status_code == 400
    assert shop.refund(**call, dry_run=True).json()["policy_effect"] == "review"
    pending = shop.mcp("tools/call", name="refund_order", arguments=call)["structuredContent"]
    proposal_id, again = pending["proposal_id"], shop.refund(**call)
    assert (again.status_code, again.json()["proposal_id"]) == (202, proposal_id)

    shop.cli("inbox", "approve", "shop", proposal_id, "--edit", '{"cents": 1000}')
    assert shop.ending(proposal_id)["result"] == {"order_id": "A-1", "cents": 1000}
    assert shop.refund(**call).json()["replayed"]
    assert shop.refund(order_id="A-1", cents=199_001).json()["code"] == "conflict"
    assert shop.payments.paid == [("A-1", 1000)]
    assert shop.payments.headers[0]["Authorization"] == "made-up-key"

    rows = [row for row in shop.cli("audit", "export", "shop") if row["proposal_id"] == proposal_id]
    assert [row["transition"] for row in rows] == ["proposed", "edited", "executed"]


def test_a_declined_refund_fails_and_can_be_asked_for_again(shop):
    shop.payments.script.append(402)
    proposal_id = shop.refund(order_id="B-2", cents=500).json()["proposal_id"]
    shop.cli("inbox", "approve", "shop", proposal_id)
    assert shop.ending(proposal_id)["error"]["code"] == "upstream_error"
    assert shop.refund(order_id="B-2", cents=500).status_code == 202


def test_dev_stops_at_a_broken_pack_with_one_line(tmp_path):
    (tmp_path / "broken.py").write_text("import greenroom\nimport no_such_library\n")
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "GREENROOM_PACKS": "broken"}
    command = [GREENROOM, "dev", "--port", "0", "--data", str(tmp_path)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (
        1,
        f"Error: The pack broken failed to import at {tmp_path}/broken.py:2. "
        "ModuleNotFoundError: No module named 'no_such_library'\n",
    )
