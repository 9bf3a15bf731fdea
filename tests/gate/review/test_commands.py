"""The command line, with the worker played by the test."""

import sys

import pytest

from greenroom.cli.local.folder import DataFolder
from greenroom.cli.main import main
from greenroom.gate.audit import log
from tests.testing.payments import guides_pack


@pytest.fixture
def inbox(greenroom, shop, emulator_environment, tmp_path, capsys):
    (data := tmp_path / "with-refunds").mkdir()
    with (
        DataFolder(data).publishing(emulator_environment | {"GREENROOM_PACKS": guides_pack()}),
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("GREENROOM_DATA", str(data))

        def run(command, *words):
            capsys.readouterr()
            return greenroom.json("inbox", command, "shop", *words)

        yield run


def test_each_way_forward_is_audited_with_its_note(inbox, shop, payments):
    id = shop.approved()
    assert inbox("cancel", id, "--note", "Wait.")["error"]["code"] == "cancelled"
    payments.script.append(503)
    assert inbox("retry", id, "--note", "Go on.")["status"] == "approved"
    assert shop.ending(id, minutes=5) == "delivery_unknown"
    assert [each["id"] for each in inbox("list", "--status", "attention")] == [id]

    inbox("resolve", id, "--did-not-happen", "--attempt", "2", "--note", "Not there.")
    assert inbox("dismiss", id, "--note", "Paid by hand.")["ways_forward"] == ["retry"]

    assert inbox("list", "--status", "attention") == []
    rows = reversed(log.latest(shop.world.gate.view(shop.owner), 100))
    assert [row.reason for row in rows if row.actor == "owner" and not row.via][-4:] == [
        "Cancelled by owner. Wait.",
        "Retried. Go on.",
        "owner found that it did not happen. Not there.",
        "Left as it is. Paid by hand.",
    ]


@pytest.mark.parametrize(("answer", "status"), [("y", "edited"), ("n", "pending")])
def test_a_terminal_shows_an_edited_plan_and_asks(inbox, shop, monkeypatch, capsys, answer, status):
    id = shop.refund()["proposal_id"]
    assert inbox("approve", id, "--edit", '{"cents": 7}', "--dry-run")["summary"].count("$0.07")
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda _: answer == "y")

    main(["inbox", "approve", "shop", id, "--edit", '{"cents": 99000}'])

    assert capsys.readouterr().out.startswith("Refund $990.00 on order A-1")
    assert shop.proposal(id).status == status
