"""Taking a tool out of review, and putting it back."""

from tests.http import Client


def test_a_change_of_access_holds_from_the_next_call_with_the_right_status(ops, orders):
    path, arguments = "/api/v1/tools/shop_delete", {"id": 1}
    reader = Client(ops.world.app, ops.world.app.tokens.issue(ops.owner, read_only=True)[1])

    def status(client, access):
        ops.cli("connection", "tool", "shop", "delete", "--access", access)
        return client.post(path, arguments).status

    assert [status(ops.client, each) for each in ("write", "read", "write")] == [202, 200, 202]
    assert status(reader, "read") == 200
    assert len(orders.written) == 2
