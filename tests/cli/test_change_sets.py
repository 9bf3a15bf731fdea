"""Reading and approving change sets, and several proposals together, on the command line."""

import io

import pytest

from greenroom.cli.main import main
from tests.harness.demo_shop import address_from, change_set, connected_shop, move, refund


class Desk:
    def __init__(self, world, shop, capsys):
        self.world, self.shop, self.capsys = world, shop, capsys
        self.owner = world.app.workspaces.owner("ops")
        self.agent = world.agent(self.owner)

    def propose(self, tool, arguments):
        return self.world.call(self.agent, tool, **arguments)["proposal_id"]

    def propose_set(self, *steps):
        return self.propose("propose_changes", change_set(*steps))

    def inbox(self, command, *words, status=0):
        self.capsys.readouterr()
        exited = main(["inbox", command, "ops", *map(str, words)])
        printed = self.capsys.readouterr()
        assert exited == status, printed.err
        return printed.out + printed.err

    def endings(self, *ids):
        self.world.run_jobs(seconds=5)
        found = [self.world.gate.look(self.owner, id) for id in ids]
        return [each.error.code if each.error else each.status for each in found]


@pytest.fixture
def desk(world, greenroom, capsys, tmp_path):
    with connected_shop(world.app, world.workspace("ops", []), tmp_path) as shop:
        yield Desk(world, shop, capsys)


def test_a_set_is_shown_with_its_net_change_before_its_steps(desk):
    id = desk.propose_set(move(1, "Halfway"), move(1), move(2, address_from(1)), refund(3))

    net, steps = desk.inbox("show", id).split("\nSteps\n")

    assert '~ address: "Old" → "New"' in net
    assert "Halfway" not in net
    assert '~ address: "Halfway" → "New"' in steps
    assert "‹body.address from step 1›" in steps
    assert "body.cents: 100" in steps
    assert "It can be partly undone" in steps
    assert "Move Ada's orders (4 steps)" in desk.inbox("list")


def test_dropping_a_step_shows_the_new_preview_first_and_takes_its_dependants(desk):
    id = desk.propose_set(move(1), move(2, address_from(1)), move(3))

    shown = desk.inbox("approve", id, "--drop", 1, status=1)

    assert ("1. [Dropped]" in shown, "2. [Dropped]" in shown) == (True, True)
    assert desk.endings(id) == ["pending"]
    desk.inbox("approve", id, "--drop", 1)
    assert desk.endings(id) == ["executed"]
    assert desk.shop.addresses(1, 2, 3) == ["Old", "Old", "New"]


@pytest.mark.parametrize(("answer", "address"), [("y", "Mine"), ("n", "Old")])
def test_a_terminal_shows_an_edited_step_and_asks(desk, monkeypatch, answer, address):
    id = desk.propose_set(move(1), move(2))
    terminal = io.StringIO(f"{answer}\n")
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)

    edit = "--step", 2, "--edit", '{"body": {"address": "Mine"}}'
    shown = desk.inbox("approve", id, *edit, status=answer == "n")

    assert '"Old" → "Mine"' in shown.partition("Approve this?")[0]
    desk.endings(id)
    assert desk.shop.addresses(2) == [address]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--drop", 9], "9"),
        (["--step", 1], "both --step N and --edit JSON"),
        (["--drop", 1, "--edit", "{}"], "both --step N and --edit JSON"),
        (["--step", 1, "--edit", "[1]"], "a JSON object"),
        (["--put-back", 2], "Step 2 was not dropped"),
        (["--drop", 2, "--put-back", 2], "both dropped and put back"),
        (["another-id", "--drop", 1], "Several ids take only"),
        (["mistyped-id"], "mistyped-id"),
    ],
)
def test_a_mistake_is_named_and_approves_nothing(desk, flags, words):
    id = desk.propose_set(move(1), move(2))

    assert words in desk.inbox("approve", id, *flags, status=1)
    assert desk.endings(id) == ["pending"]


def test_a_failed_set_says_exactly_which_steps_happened(desk):
    id = desk.propose_set(move(1), move(2), refund(3, cents=5000), move(4))
    desk.inbox("approve", id)
    desk.endings(id)

    assert "Happened: steps 1 and 2. Failed: step 3. Not sent: step 4." in desk.inbox("show", id)
    assert "(2 of 4 steps done)" in desk.inbox("list", "--status", "attention")


def test_several_are_sent_oldest_first_whatever_order_they_are_named_in(desk):
    ids = [desk.propose(*move(1, address)) for address in ("First", "Second", "Third")]

    desk.inbox("approve", ids[1], ids[2], ids[0], ids[1])

    assert desk.endings(*ids) == ["executed"] * 3
    assert desk.shop.addresses(1) == ["Third"]


def test_a_failure_stops_the_later_ones_which_can_be_continued_or_cancelled(desk):
    ids = [desk.propose(*step) for step in (refund(1, cents=5000), *map(move, (2, 3, 4, 5)))]
    desk.inbox("approve", *ids)
    assert desk.endings(*ids[1:]) == ["stopped"] * 4

    desk.inbox("retry", ids[2], ids[1])
    desk.inbox("dismiss", *ids[3:])

    assert desk.endings(*ids[1:]) == ["executed", "executed", "stopped", "stopped"]
    assert desk.shop.addresses(2, 3, 4, 5) == ["New", "New", "Old", "Old"]
    assert ids[3] not in desk.inbox("list", "--status", "attention")


def test_keep_going_treats_them_as_unrelated(desk):
    ids = [desk.propose(*step) for step in (refund(1, cents=5000), move(2))]

    desk.inbox("approve", *ids, "--keep-going")

    assert desk.endings(ids[1]) == ["executed"]


def test_one_that_is_refused_holds_back_the_later_ones_and_not_the_earlier(desk):
    ids = [desk.propose(*move(order)) for order in (1, 2, 3)]
    desk.shop.change(2, address="A colleague's")

    assert "1 of 3 did not go through" in desk.inbox("approve", *ids, status=1)
    assert desk.endings(*ids) == ["executed", "stale", "stopped"]


def test_a_write_warns_that_an_earlier_one_of_its_group_was_rejected(desk):
    first, second = (desk.propose(*move(order)) for order in (1, 2))
    desk.inbox("reject", first, "--reason", "No")

    assert "rejected" in desk.inbox("show", second).partition("\n")[0]
    assert f"{first}  rejected" in desk.inbox("approve", second)


@pytest.mark.parametrize(
    ("flags", "addresses"),
    [(["--drop", 2], ["Old", "New", "Theirs"]), (["--put-back", 1], ["Old", "Old", "Old"])],
    ids=["another step is dropped", "it is put back"],
)
def test_an_undos_conflict_stays_out_unless_it_is_named(desk, flags, addresses):
    id = desk.propose_set(move(1), move(2), move(3))
    desk.inbox("approve", id)
    desk.endings(id)
    desk.shop.change(3, address="Theirs")
    undo = desk.world.gate.undo(desk.owner, id)["proposal_id"]
    assert "executed, has an undo" in desk.inbox("list", "--status", "executed")

    desk.inbox("approve", undo, *flags, status=1)
    desk.inbox("approve", undo, *flags)

    assert desk.endings(undo) == ["executed"]
    assert desk.shop.addresses(1, 2, 3) == addresses
