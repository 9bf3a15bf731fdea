"""A connected write's card in each of its kinds, and its ways forward."""

import json

import pytest
from playwright.sync_api import expect

from greenroom.cli.operations.restores import flag_open_proposals
from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.upstream.messages import packed
from tests.connections.previews.test_previews import ID, OBJECT, Things
from tests.harness.running import eventually
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import serving

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}


@pytest.fixture
def shop(space, app):
    item = {name: {"operationId": name, **json_body(OBJECT)} for name in ("put", "patch", "post")}
    item |= {"get": {"operationId": "get"}, "parameters": [ID]}
    description = packed(json.dumps(document({"/things/{id}": item})).encode())
    with serving(Things(thing={"name": "Rent", "amount": 5, "notes": "Call first"})) as server:
        made = space()
        wanted = NewConnection(name="api", description=description, base_url=server.url)
        Setup(app.gate, app.tokens, app.upstream).add(made.owner, wanted)
        made.owner = app.workspaces.owner(made.id)
        yield made, server


def open_on(visit, made, id, **options):
    console = visit(**options)
    console.page.goto(f"{console.url}/#/{made.id}/review/{id}")
    expect(console.page.locator("article h2")).to_be_visible()
    return console


def test_an_exact_card_shows_removals_types_and_invisible_characters(visit, shop):
    made, _ = shop
    body = {"name": "Re\u200dnt\xa0", "amount": "5"}
    owner = open_on(visit, made, made.propose("api_put", id="7", body=body))

    rows = owner.page.locator("article .changes > div")

    expect(rows.nth(0)).to_contain_text('"Re[U+200D]nt[U+00A0]"')
    expect(rows.nth(1)).to_contain_text('Before: 5After: "5"')
    expect(rows.nth(2)).to_contain_text('"Call first"Goes away')
    owner.sees("Read with")
    assert owner.serious_findings() == []


def test_a_state_that_is_a_text_keeps_its_height_in_a_long_card(visit, shop):
    made, server = shop
    server.thing = json.dumps("A line\n" * 10).encode()
    body = {f"field{n}": n for n in range(40)}
    owner = open_on(visit, made, made.propose("api_patch", id="7", body=body), **PHONE)

    state = owner.page.locator("article pre", has_text="A line")

    assert state.evaluate("it => it.clientHeight >= it.scrollHeight")


def test_a_card_leads_with_its_basis_and_then_with_plain_fields(visit, shop):
    made, server = shop
    server.thing = {"head": {"ref": "topic"}, "title": "Rent"}
    made.dev.cli("connection", "tool", made.id, "api", "post", "--preview=get", "--basis=head.ref")
    owner = open_on(visit, made, made.propose("api_post", id="7", body={"merge": True}))

    names = owner.page.locator("article .literals dt")

    expect(names).to_have_text(["id", "body.merge", "head.ref", "title", "head"])


def test_a_stale_write_is_reviewed_again_on_a_phone(visit, shop):
    made, server = shop
    id = made.propose("api_patch", id="7", body={"title": "Lease"})
    owner = open_on(visit, made, id, **PHONE)
    owner.sees("Not predicted"), owner.sees('"Call first"')

    server.thing["notes"] = "A colleague's"
    owner.page.reload()
    owner.sees("It is stale")
    owner.click("Review again")
    expect(owner.button("Review again")).to_be_enabled()
    owner.button("Review again").dblclick()

    owner.sees("Changed since it was last shown")
    expect(owner.button("Approve")).to_be_enabled()
    owner.click("Approve")
    eventually(lambda: made.proposal(id)["status"] == "executed")
    assert len(server.written) == 1


@pytest.mark.parametrize("back", [False, True], ids=["still down", "back meanwhile"])
def test_an_unread_write_is_sent_without_checking_only_while_it_cannot_be_read(visit, shop, back):
    made, server = shop
    server.down = True
    id = made.propose("api_patch", id="7", body={"amount": 9})
    owner = open_on(visit, made, id)
    owner.sees("Down for repairs")
    owner.decide("a")
    expect(owner.button("Send without checking")).to_be_enabled()
    server.down = not back

    owner.click("Send without checking")

    if back:
        owner.sees("Nothing ran, because the plan has changed")
        assert server.written == []
        owner.click("Yes, approve")
    eventually(lambda: made.proposal(id)["status"] == "executed")
    assert ("without checking" in (made.proposal(id)["reason"] or "")) != back


def test_approving_many_warns_of_what_may_be_done_and_sends_nothing_unread(visit, shop, app):
    made, server = shop
    restored = made.propose("api_patch", id="7", body={"amount": 8})
    flag_open_proposals(app.gate, made.owner)
    server.down = True
    unread = made.propose("api_patch", id="8", body={"amount": 9})
    server.down = False
    owner = visit(**PHONE)
    owner.go(made, "review")
    owner.sees("Possibly done")

    owner.field("Select all on this page").check()
    owner.click("Approve 2")
    expect(owner.front).to_contain_text("1 with a warning: This was restored from a backup")
    expect(owner.front).to_contain_text("1 with a warning: The current state could not be read")
    owner.submit("Yes, approve")

    owner.sees("Approved 1 of 2")
    eventually(lambda: made.proposal(restored)["status"] == "executed")
    assert (made.proposal(unread)["status"], len(server.written)) == ("pending", 1)
