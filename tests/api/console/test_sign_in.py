import json

import pytest

from greenroom.access.sessions import Link, Session
from tests.api.console.visitors import ORIGIN, SESSION, SHOW, Browser, signed_in

UNAUTHENTICATED = (401, "unauthenticated")


def test_a_link_gives_a_guarded_cookie_and_works_once(world):
    link = world.app.people.owner_link()
    assert link.url.startswith(f"{ORIGIN}/#login=")

    (cookie,) = Browser(world).open(link).cookies

    assert cookie.startswith("__Host-greenroom=")
    assert set(cookie.split("; ")[1:]) == {
        "HttpOnly",
        "Secure",
        "SameSite=strict",
        "Path=/",
        f"Max-Age={14 * 86_400}",
    }
    assert Browser(world).open(link).refusal == UNAUTHENTICATED


def test_a_link_lasts_15_minutes_and_a_session_14_days(world):
    early, late = world.app.people.owner_link(), world.app.people.owner_link()
    world.clock.advance(minutes=15, seconds=-1)
    browser = signed_in(world, early)
    world.clock.advance(seconds=1)
    assert Browser(world).open(late).refusal == UNAUTHENTICATED

    world.clock.advance(days=14, seconds=-2)
    assert browser.get(SESSION).json["owner"] is True
    world.clock.advance(seconds=1)
    assert browser.get(SESSION).refusal == UNAUTHENTICATED


def test_of_two_who_open_a_link_at_once_only_one_gets_in(world):
    link, rival, replies = world.app.people.owner_link(), Browser(world), []

    def get_there_first(**_):
        events.unregister("before-call.dynamodb.TransactWriteItems", get_there_first)
        replies.append(world.app.people.redeem(link.url.partition("=")[2]))

    events = world.app.aws.client("dynamodb").meta.events
    events.register("before-call.dynamodb.TransactWriteItems", get_there_first)

    assert rival.open(link).refusal == UNAUTHENTICATED
    assert world.app.people.session(replies[0]).is_owner


@pytest.mark.parametrize("kind", [Link, Session])
@pytest.mark.parametrize(
    ("stored", "holder"),
    [
        ({"moderator": "ana@example.com", "named": True}, ("ana@example.com", None)),
        ({"moderator": "ana@example.com", "named": False}, (None, "ana@example.com")),
        ({"moderator": None, "named": False}, (None, None)),
    ],
)
def test_a_link_or_session_of_format_2_keeps_its_holder(kind, stored, holder):
    data = {"hash": "0" * 64, "expires_at": "2031-03-18T12:00:00Z", **stored}
    opened = kind.from_item({"v": 2, "data": json.dumps(data)})
    assert (opened.address, opened.moderator) == holder


def test_the_table_holds_no_link_or_cookie(world, owner):
    link = world.app.people.owner_link()
    stored = json.dumps(world.app.aws.client("dynamodb").scan(TableName=world.app.config.table))

    assert link.url.partition("=")[2] not in stored
    assert owner.cookies[0].partition("=")[2] not in stored


def test_another_origin_cannot_redeem_a_link_or_use_it_up(world):
    link, browser = world.app.people.owner_link(), Browser(world)
    browser.headers["origin"] = "https://elsewhere.example"
    assert browser.open(link).refusal == (403, "forbidden")

    signed_in(world, link)


def test_signing_out_ends_the_session_on_the_server(owner):
    assert "Max-Age=0" in owner.request("DELETE", SESSION).cookies[0]
    assert owner.get(SESSION).refusal == UNAUTHENTICATED


def test_signing_everyone_out_ends_sessions_and_unused_links(world, owner, moderator):
    link = world.app.people.owner_link()

    assert world.app.people.sign_out_everyone() == 3

    assert owner.get(SESSION).refusal == moderator.get(SESSION).refusal == UNAUTHENTICATED
    assert Browser(world).open(link).refusal == UNAUTHENTICATED


def test_a_moderator_keeps_each_workspace_that_they_open_a_link_to(world, moderator):
    second, third = world.workspace("second"), world.workspace("third")

    moderator.open(world.app.people.invite(second, "sam"))
    assert moderator.workspaces() == ["second", "show"]

    moderator.open(world.app.people.invite(third, "Someone else"))
    assert moderator.workspaces() == ["third"]


def test_a_removed_moderator_is_out_at_once_and_adding_them_again_revives_nothing(
    world, show, owner, moderator
):
    unused = world.app.people.invite(show.owner, "Sam")

    assert owner.post(f"{SHOW}/moderators/remove", {"name": " sam "}).status == 200
    assert moderator.get(f"{SHOW}/live").refusal == (404, "not_found")

    assert owner.post(f"{SHOW}/moderators", {"name": "Sam"}).status == 200
    assert moderator.get(f"{SHOW}/live").refusal == (404, "not_found")
    assert moderator.get(SESSION).refusal == Browser(world).open(unused).refusal == UNAUTHENTICATED
    changes = [row.tool for row in world.audit(show.owner)[1:]]
    assert changes == [
        *("link.issue", "session.start"),
        *("moderator.add", "session.start", "link.issue"),
        *("moderator.remove", "moderator.add"),
    ]


@pytest.mark.parametrize("name", ["", "  ", "x" * 41, "line\nbreak"])
def test_a_moderator_needs_a_printable_name(owner, name):
    assert owner.post(f"{SHOW}/moderators", {"name": name}).refusal == (400, "invalid_input")
    assert owner.get(f"{SHOW}/moderators").json == []
