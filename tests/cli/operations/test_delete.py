import io

import pytest

from greenroom.base.aws.items import Key, Put
from greenroom.base.aws.parameters import Parameters
from greenroom.base.aws.table import Table
from greenroom.base.errors import Busy
from greenroom.cli.operations.deletion import delete_workspace
from greenroom.notifications import webhooks
from tests.packs.board.show import Show, refused


def test_deleting_removes_all_of_one_workspace_and_nothing_of_another(brand, world, everything):
    before = everything()
    show = Show(world)
    show.vote(show.voting()[0], "viewer")
    token = world.token(show.owner)
    world.app.tokens.authenticate(f"Bearer {token}")
    webhooks.connect(show.gate, show.owner, "https://hooks.example.com/secret")
    alarms = world.alarms()

    delete_workspace(world.app.workspaces, "show")

    world.clock.advance(hours=1)
    for alarm in alarms:
        world.deliver(alarm)
    with refused("unauthenticated"):
        world.app.tokens.authenticate(f"Bearer {token}")
    with refused("not_found"):
        show.cancel_round()
    assert everything() == before


def test_an_interrupted_deletion_is_finished_by_running_it_again(
    show, world, everything, monkeypatch
):
    world.token(show.owner)

    def throttled(*_):
        raise Busy

    with monkeypatch.context() as patched:
        patched.setattr(Parameters, "delete", throttled)
        with pytest.raises(Busy):
            delete_workspace(world.app.workspaces, "show")
    assert world.app.workspaces.addresses() == []

    delete_workspace(world.app.workspaces, "show")
    assert everything() == []
    with refused("not_found"):
        delete_workspace(world.app.workspaces, "show")


def test_a_terminal_is_asked_first(greenroom, monkeypatch):
    greenroom("workspace", "create", "show", "--pack", "board")
    keyboard = io.StringIO("n\n")
    keyboard.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", keyboard)

    assert "Nothing was removed" in greenroom.fails("workspace", "delete", "show")
    assert greenroom.json("workspace", "delete", "show", "--yes") == {"id": "show", "deleted": True}


def test_batches_that_dynamodb_leaves_unprocessed_are_sent_again(world, monkeypatch):
    aws = world.app.aws
    call = aws.call

    def ten_at_most(service, operation, **request):
        if operation != "batch_write_item":
            return call(service, operation, **request)
        [(name, writes)] = request["RequestItems"].items()
        assert len(writes) <= 25
        call(service, operation, RequestItems={name: writes[:10]})
        return {"UnprocessedItems": {name: writes[10:]} if writes[10:] else {}}

    monkeypatch.setattr(aws, "call", ten_at_most)
    table = Table(aws, "scope")
    table.write_many(Put(Key("item", str(n)), {}) for n in range(60))
    assert len(list(table.scan())) == 60
