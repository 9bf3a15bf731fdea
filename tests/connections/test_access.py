"""Taking a tool out of review, and putting it back."""

import io

import pytest

from greenroom.cli.main import main
from tests.harness.http import Client


def test_a_change_of_access_holds_from_the_next_call_with_the_right_status(ops, orders):
    path, arguments = "/api/v1/tools/shop_delete", {"id": 1}
    reader = Client(ops.world.app, ops.world.app.tokens.issue(ops.owner, read_only=True)[1])

    def status(client, access):
        ops.cli("connection", "tool", "shop", "delete", "--access", access)
        return client.post(path, arguments).status

    assert [status(ops.client, each) for each in ("write", "read", "write")] == [202, 200, 202]
    assert status(reader, "read") == 200
    assert len(orders.written) == 2


@pytest.mark.parametrize(("answer", "access"), [("\n", "write"), ("y\n", "read")])
def test_making_a_write_a_read_asks_first(ops, orders, monkeypatch, capsys, answer, access):
    monkeypatch.setattr("sys.stdin", typed := io.StringIO(answer))
    typed.isatty = lambda: True

    main(["connection", "tool", "ops", "shop", "delete", "--access", "read"])

    assert "shop_delete will run with no approval" in capsys.readouterr().err
    assert ops.cli("connection", "tool", "shop", "delete")["access"] == access
