"""Nobody approves another person's edit without having been shown it."""

import sys

import pytest

from greenroom.cli.main import main

BIG = 99_000


def test_an_edit_made_after_inbox_show_is_shown_before_it_is_approved(shop, refused):
    id = shop.propose(600)
    shop.gate.look(shop.owner, id, keep=True)
    shop.approve("ana", id, cents=BIG)

    refusal = refused("conflict", shop.approve, "bo", id)

    assert "It showed: Refunded on A 0 → 600. Now: Refunded on A 0 → 99000." in refusal.message
    assert (shop.count(id), shop.paid()) == (("pending", ["ana"], 2), 0)
    assert shop.approve("bo", id).status == "executed"


def test_an_edit_of_ones_own_does_not_approve_the_earlier_edit_unseen(shop, refused):
    id = shop.propose(BIG)
    read = shop.gate.look(shop.owner, id, keep=True).digest
    mine = shop.gate.preview_edit(shop.person("bo"), id, {"order": "B"})["digest"]
    shop.approve("ana", id, memo="not in the preview")

    for digest in (read, mine, None):
        refused("conflict", shop.approve, "bo", id, digest, order="B")

    assert shop.count(id) == ("pending", ["ana"], 2)


@pytest.mark.parametrize("way", ["shown again", "the same edit"])
def test_someone_who_knows_of_the_edit_approves_it_at_once(shop, way):
    id = shop.propose(600)
    shop.gate.look(shop.owner, id, keep=True)
    shop.approve("ana", id, cents=BIG)
    if way == "shown again":
        shop.gate.look(shop.owner, id, keep=True)

    edits = {"cents": BIG} if way == "the same edit" else {}

    assert shop.approve("bo", id, **edits).status == "executed"


def test_an_edit_back_to_the_agents_version_is_no_edit(shop):
    id = shop.propose(BIG)
    shop.approve("ana", id, cents=BIG + 1)
    back = shop.gate.preview_edit(shop.person("bo"), id, {"cents": BIG})["digest"]
    shop.approve("bo", id, back, cents=BIG)

    ran = shop.approve("ana", id)

    assert (ran.decision, ran.edits, ran.original) == ("approved", None, None)


@pytest.mark.parametrize(("answer", "paid"), [(True, BIG), (False, 0)])
def test_a_terminal_shows_another_persons_edit_and_asks(shop, monkeypatch, capsys, answer, paid):
    id = shop.propose(600)
    shop.approve("ana", id, cents=BIG)
    monkeypatch.setattr("greenroom.cli.session.connect", lambda: shop.world.app)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda _: answer)

    main(["inbox", "approve", "shop", id, "--as", "bo@example.com"])

    printed = capsys.readouterr().out
    assert printed.startswith('ana@example.com has edited this: {"cents": 99000}')
    assert shop.paid() == paid
