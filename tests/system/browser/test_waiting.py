"""Approved writes behind a rate limit."""

import json

from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.upstream.messages import packed
from tests.harness.running import eventually
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import Api, serving

PATHS = {"/refunds": {"post": {"operationId": "refund", **json_body({"type": "object"})}}}
CAUSE = "It answered HTTP 429: its rate limit has been reached."


def test_a_line_that_is_held_up_is_explained_wherever_it_shows(visit, space, app):
    with serving(Api()) as api:
        ops, description = space(), packed(json.dumps(document(PATHS)).encode())
        shop = NewConnection(name="shop", description=description, base_url=api.url)
        Setup(app.gate, app.tokens, app.upstream).add(ops.owner, shop)
        api.script.append((429, {"Retry-After": 3000}, b""))
        ids = [ops.propose("shop_refund", body={"order": number}) for number in range(3)]
        for id in ids:
            app.gate.approve(app.workspaces.owner(ops.id), id)
        owner = visit()

        owner.go(ops, "attention")
        owner.sees(f"{CAUSE} The next try is at")
        owner.page.goto(f"{owner.url}/#/{ops.id}/attention/{ids[2]}?status=unfinished")
        owner.sees(f"It waits for earlier writes to the same connection. Connection shop: {CAUSE}")
        owner.go(ops, "connections")
        owner.sees("Writes are waiting")
        assert owner.serious_findings() == []

        app.gate.cancel(app.workspaces.owner(ops.id), ids[0])
        eventually(lambda: ops.proposal(ids[2])["status"] == "executed")
        owner.sees("Working")
        assert [each.json["order"] for each in api.received if each.body] == [0, 1, 2]
