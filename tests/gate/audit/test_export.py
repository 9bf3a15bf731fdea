"""Taking the log out in pieces, with no row missed or repeated."""

import random
from datetime import timedelta
from itertools import islice

import pytest
from jsonschema import Draft202012Validator
from ocsf_json_schema import OcsfJsonSchemaEmbedded, get_ocsf_schema

from greenroom import Refusal
from greenroom.gate.audit import ocsf
from greenroom.gate.audit.export import exported, followed
from greenroom.gate.audit.log import Row, Transition
from tests.gate.storage.lanes.conftest import ORDERS, A, B, Shop


def export(shop, since=0):
    return list(exported(shop.gate, shop.owner, since))


@pytest.mark.parametrize("seed", range(3))
def test_pieces_add_up_to_the_log_as_lanes_open_and_clocks_disagree(seed):
    shop, dice, taken = Shop(), random.Random(seed), []
    for turn in range(30):
        if turn == 10:
            shop.set(lanes=True)
        shop.clock.advance(seconds=dice.choice([-3, 0, 0, 2]))
        shop.pay(dice.choice(ORDERS), amount=turn)
        if dice.random() < 0.4:
            taken += export(shop, taken[-1].place if taken else 0)
    taken += export(shop, taken[-1].place)

    assert taken == shop.audit(shop.owner)
    assert export(shop, taken[-1].place) == []


def test_a_slow_commit_is_not_stored_behind_the_cursor():
    shop, taken = Shop(lanes=True), []
    for order in (A, B):
        shop.pay(order, amount=0)

    def overtake():
        shop.clock.advance(seconds=2)
        shop.pay(B, amount=1)
        taken.extend(export(shop))

    shop.meanwhile(overtake)
    shop.pay(A, amount=1)
    assert taken + export(shop, taken[-1].place) == shop.audit(shop.owner) != taken


@pytest.mark.parametrize("lanes_from", [0, 4, None])
def test_any_time_and_any_row_can_be_started_from(lanes_from):
    shop = Shop()
    for turn, order in enumerate(ORDERS[:8]):
        if turn == lanes_from:
            shop.set(lanes=True)
        shop.clock.advance(minutes=1)
        shop.pay(order)
    rows = export(shop)

    for at in {row.at + timedelta(seconds=by) for row in rows for by in (-1, 0, 1)}:
        assert export(shop, at) == [row for row in rows if row.at >= at]
    for number, row in enumerate(rows, 1):
        assert export(shop, row.place) == rows[number:]
    with pytest.raises(Refusal, match="past the end"):
        export(shop, rows[-1].place + 1)


@pytest.mark.parametrize("lanes", [False, True])
def test_following_gives_each_new_row_once(lanes):
    shop = Shop(lanes=lanes)
    following, taken = followed(shop.gate, shop.owner), []
    for order in ORDERS[:4]:
        shop.pay(order)
        taken += islice(following, len(shop.audit(shop.owner)) - len(taken))
    assert taken == shop.audit(shop.owner)


def test_every_kind_of_row_is_a_valid_ocsf_event():
    published = OcsfJsonSchemaEmbedded(get_ocsf_schema(version=ocsf.SCHEMA_VERSION))
    validator = Draft202012Validator(published.get_class_schema("api_activity", profiles=[]))
    shop = Shop(lanes=True)
    shop.pay(A)
    rows = export(shop)
    named = {"token_id": "0" * 16, "sponsor": "ana@example.com", "connection": "docs", "via": "x"}
    rows += [Row(**dict(rows[-1]) | named | {"transition": it}) for it in Transition.__args__]

    for row in rows:
        event = ocsf.event(row, "shop")
        validator.validate(event)
        assert Row(**event["unmapped"]["row"]) == row
    assert event["resources"][1]["owner"] == {"name": "ana@example.com"}
    assert not validator.is_valid(event | {"actor": {"user": {"made_up": 1}}})
