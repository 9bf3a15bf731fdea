"""Settings → Connections, against upstreams on loopback."""

import json

from playwright.sync_api import expect

from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.connections.revisions import find_tool, load
from greenroom.upstream.messages import packed
from tests.connections.admin.test_credential_checks import KEY, NEW, PATHS, Guarded
from tests.connections.admin.test_security_schemes import Echo, secured
from tests.connections.previews.test_inference import PATHS as SHOP
from tests.connections.previews.test_inference import Shop
from tests.harness.running import eventually
from tests.system.browser.stage import MARKUP
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import JSON, Api, Mcp, serving, tool
from tests.upstream.protected import Protected

READ = {"annotations": {"readOnlyHint": True}}


def opened(visit, space, **options):
    owner = visit(**options)
    owner.go(space(), "connections")
    return owner


def test_a_server_is_added_configured_compared_and_removed(visit, space):
    with serving(Mcp(tools=[tool("look", **READ), tool("note")])) as server:
        answer = server.answer
        server.answer = lambda it: answer(it) if it.headers["x-key"] == "right" else (401, {}, b"")
        owner = opened(visit, space)
        owner.click("Add MCP server")
        owner.field("Credential").select_option(label="A header, such as an API key")
        typed = {"Name": "docs", "Address": server.url, "Header's name": "X-Key"}
        for label, value in (typed | {"Header's value": "wrong"}).items():
            owner.field(label).fill(value)
        owner.click("Add")
        owner.sees("the credential is missing or was refused")
        owner.submit("Add", **{"Header's value": "right"})

        owner.click("Configure docs_note")
        owner.field("Read that previews it").select_option(label="docs_look")
        owner.submit("Save", Timeout="30", New_value="text")
        owner.sees("note · 30 s")
        owner.sees("docs_look (an admin's)")
        owner.field("Access to docs_look").select_option("write")
        owner.sees("must be an accepted read")

        server.tools = [tool("look", **READ), tool("note", description=MARKUP)]
        owner.click("Refresh")
        owner.sees(MARKUP)
        assert owner.serious_findings() == []
        owner.click("Accept docs_note")
        expect(owner.button("Accept all")).to_have_count(0)
        server.answer = lambda it: (503, {}, b"")
        owner.click("Test")
        owner.sees("It answered HTTP 503.")

    owner.click("Remove")
    owner.submit("Remove")
    owner.sees("No connections yet")


def test_a_preview_is_tried_on_a_phone_before_it_is_saved(visit, space, app):
    team = space()
    with serving(Shop()) as api:
        described = packed(json.dumps(document(SHOP)).encode())
        wanted = NewConnection(name="shop", description=described, base_url=api.url)
        Setup(app.gate, app.tokens, app.upstream).add(team.owner, wanted)
        owner = visit(viewport={"width": 390, "height": 800})
        owner.go(team, "connections")
        owner.page.goto(f"{owner.page.url}/shop")
        owner.sees("1 exact, 4 context, 2 none")

        owner.click("Configure shop_note")
        owner.page.get_by_text("The card", exact=True).click()
        owner.field("Summary").fill("Say {body.text}")
        owner.click("Add to Secret fields")
        owner.field("Secret fields 1").fill("city")
        owner.click("Try the preview")
        trial = owner.page.get_by_role("dialog", name="Try the preview")
        trial.get_by_label("Id").fill("1002")
        trial.get_by_label("Body").fill('{"text": "Hello"}')
        owner.click("Show the card")
        for words in "Say Hello", "new note", "What it is added to", "[secret, 4 characters]":
            expect(trial).to_contain_text(words)
        assert owner.serious_findings() == []
        assert stored(app, team, "note").summary is None
        owner.click("Back")
        owner.submit("Save")
    assert api.calls == [("GET", "/orders/1002")]
    saved = stored(app, team, "note")
    assert (saved.summary, saved.secrets, saved.preview) == ("Say {body.text}", ["city"], None)

    for choice, counts in ("None", "3 context, 3 none"), ("Automatic", "4 context, 2 none"):
        owner.click("Configure shop_note")
        owner.field("Read that previews it").select_option(label=choice)
        owner.submit("Save")
        owner.sees(counts)
    owner.click("Configure shop_note")
    owner.click("Reset")
    owner.submit("Forget them")
    assert stored(app, team, "note").summary is None


def stored(app, team, tool):
    return find_tool(load(app.gate.view(team.owner), "shop"), tool)


def test_an_api_is_added_from_a_file_and_a_runner_shows_its_token_once(visit, space, tmp_path):
    (file := tmp_path / "api.json").write_text(json.dumps(document({"/pets": {"get": {}}})))
    owner = opened(visit, space, viewport={"width": 390, "height": 800})
    with serving(Api()) as api:
        owner.click("Add HTTP API")
        owner.field("OpenAPI file").set_input_files(file)
        owner.submit("Add", Name="pets", Base_URL=api.url)
    owner.sees("pets_get_pets")

    owner.page.get_by_role("link", name="All connections").click()
    owner.click("Add runner")
    owner.submit("Add", Name="files")
    owner.sees("GREENROOM_RUNNER_TOKEN=grr_")
    owner.click("Done")
    owner.sees("No runner is online.")


def test_a_sign_in_leaves_for_the_server_and_comes_back_connected(visit, space):
    with serving(Protected()) as server:
        owner = opened(visit, space)
        owner.click("Add MCP server")
        owner.field("Credential").select_option(label="Sign in with OAuth")
        owner.field("Name").fill("docs")
        owner.field("Address").fill(f"{server.url}/mcp")
        owner.click("Add")

        owner.sees("docs_note")
    assert server.grants == ["authorization_code"]


def test_numbers_keep_their_digits_through_an_edit_and_a_202_is_unconfirmed(visit, space, dev, app):
    fields = {name: {"type": "number"} for name in ("rate", "fee", "big", "whole")}
    post = {"operationId": "pay", **json_body({"type": "object", "properties": fields})}
    described = json.dumps(document({"/pay": {"post": post}})).encode()
    body = '{"rate":0.123456789012345678,"fee":%s,"big":1e400,"whole":2.0,"more":[1.50]}'
    team = space()
    with serving(Api()) as api:
        wanted = NewConnection(name="bank", description=packed(described), base_url=api.url)
        Setup(app.gate, app.tokens, app.upstream).add(team.owner, wanted)
        team.owner = app.workspaces.owner(team.id)
        api.script.append((202, JSON, b'{"quoted":3.140}'))
        held = dev.http.post(
            "/api/v1/tools/bank_pay",
            content=f'{{"body":{body % "1.10"}}}',
            headers={"Authorization": f"Bearer {team.token}", "Content-Type": "application/json"},
        ).json()["proposal_id"]
        owner = visit()
        owner.go(team, "review")
        for digits in "0.123456789012345678", "1e400", "1.10":
            owner.sees(digits)

        owner.click("Edit")
        expect(owner.field("Fee")).to_have_value("1.10")
        owner.approve_edit(Fee="2.500000000000000000010")

        eventually(lambda: team.proposal(held)["status"] == "executed")
    assert api.received[-1].body.decode() == body % "2.500000000000000000010"
    owner.go(team, "history")
    owner.page.get_by_role("listitem").get_by_text("Accepted, not confirmed").click()
    owner.sees("has not yet confirmed that it is done")


def test_no_key_press_takes_a_write_out_of_review(visit, space):
    with serving(Mcp()) as server:
        owner = opened(visit, space)
        owner.click("Add MCP server")
        owner.submit("Add", Name="docs", Address=server.url)
    access = owner.page.get_by_label("Access to docs_note")

    access.press("ArrowUp")
    owner.sees("It will run with no approval")
    expect(owner.button("Run with no approval")).to_be_enabled()
    assert owner.serious_findings() == []
    for key in "Control+Enter", "Enter":
        owner.press(key)
    expect(owner.page.locator("dialog")).to_have_count(0)
    expect(access).to_have_value("write")
    owner.page.reload()
    expect(access).to_have_value("write")

    access.select_option("read")
    owner.submit("Run with no approval")
    expect(access).to_have_value("read")


def test_a_credential_is_not_checked_until_it_is_needed(visit, space, tmp_path):
    (file := tmp_path / "api.json").write_text(json.dumps(document(PATHS)))
    owner = opened(visit, space, viewport={"width": 390, "height": 800})
    with serving(Guarded()) as api:
        owner.click("Add HTTP API")
        owner.field("OpenAPI file").set_input_files(file)
        owner.field("Credential").select_option("header")
        header = {"Header's name": "X-Key", "Header's value": KEY}
        owner.submit("Add", Name="api", Base_URL=api.url, **header)
        owner.sees("Its credential is not checked")

        owner.click("Credential")
        owner.field("Header's value").fill("mistyped")
        owner.click("Replace")
        owner.sees("the old one stays")
        owner.field("Replace it anyway").check()
        owner.submit("Replace")
        owner.sees("HTTP 401")
        owner.click("Credential")
        owner.submit("Replace", **{"Header's value": NEW})

    owner.page.get_by_role("link", name="All connections").click()
    expect(owner.page.get_by_text("Working", exact=True)).to_be_visible()


def test_a_description_is_asked_for_its_keys_and_they_are_replaced_together(visit, space, tmp_path):
    (file := tmp_path / "api.json").write_text(json.dumps(secured("both", "basic")))
    owner = opened(visit, space, viewport={"width": 390, "height": 800})
    with serving(Echo()) as api:
        owner.click("Add HTTP API")
        owner.field("OpenAPI file").set_input_files(file)
        for label, value in {"Name": "api", "Base URL": api.url}.items():
            owner.field(label).fill(value)
        owner.click("Add")
        owner.sees("Its description asks for a credential")
        assert owner.serious_findings() == []
        owner.submit("Add", **{"Its token": KEY, "Value of api-key": NEW})
        owner.sees("api_me")
        first = api.received[0]

        owner.click("Credential")
        owner.field("Replace it anyway").check()
        owner.submit("Replace", **{"of Authorization": f"Bearer {NEW}", "of api-key": KEY})

    assert (first.headers["authorization"], first.path) == (f"Bearer {KEY}", f"/?api-key={NEW}")
    assert any(each.path == f"/?api-key={KEY}" for each in api.received)


def test_a_sign_in_goes_through_an_app_that_was_registered_by_hand(visit, space):
    with serving(Protected(app_redirect="not yet")) as server:
        owner = opened(visit, space)
        owner.click("Add MCP server")
        owner.field("Credential").select_option(label="Sign in with OAuth")
        owner.field("Name").fill("docs")
        owner.field("Address").fill(f"{server.url}/mcp")
        owner.click("Add")
        owner.sees("use “Sign in through an OAuth app of your own”")

        owner.field("Credential").select_option(label="Sign in through an OAuth app of your own")
        server.app_redirect = owner.page.get_by_text("/connection-callback/").inner_text()
        owner.field("Client id").fill("robot")
        owner.field("Secret").fill("robot-secret")
        owner.click("Add")

        owner.sees("docs_note")
    assert server.grants == ["authorization_code"]
