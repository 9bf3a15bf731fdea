"""My connections, and a personal connection's page, against upstreams on loopback."""

import json

from playwright.sync_api import expect

from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.upstream.messages import packed
from tests.connections.personal.crew import ANA, BEN, Forge
from tests.connections.sets.tracker import DESCRIPTION, update
from tests.harness.running import eventually
from tests.upstream.fakes import JSON, serving, tool
from tests.upstream.protected import Protected

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}


def personal(ops, name, **wanted):
    app = ops.app
    Setup(app.gate, app.tokens, app.upstream).add(
        ops.owner, NewConnection(name=name, personal=True, **wanted)
    )


def joined(visit, ops, person, **options):
    ops.app.members.add(ops.owner, person, "member")
    console = visit(ops.app.people.link_for(ops.owner, person).url, **options)
    console.go(ops, "my-connections")
    return console


def test_a_member_connects_and_the_card_says_as_whom_the_write_is_made(visit, space):
    with serving(Forge()) as forge:
        file = packed(json.dumps(DESCRIPTION).encode())
        personal(ops := space(), "forge", description=file, base_url=forge.url)
        ana = joined(visit, ops, ANA, **PHONE)
        ana.click("Connect: forge")
        ana.field("Value of Authorization").fill("mistyped")
        ana.click("Connect")
        ana.sees("forge refused that credential")
        ana.submit("Connect", Value_of_Authorization="key-of-ana")
        ana.sees("Working")
        assert ana.serious_findings() == []

        owner = visit()
        owner.go(ops, "connections")
        owner.page.get_by_role("link", name="forge").click()
        owner.click("Connect someone")
        ops.app.members.add(ops.owner, BEN, "member")
        owner.submit("Save", Their_address=BEN, Value_of_Authorization="key-of-ben")
        owner.sees("by owner")
        assert owner.serious_findings() == []

        token, step = ops.app.tokens.issue(ops.owner, sponsor=ANA)[1], update(1, cost=5)
        ops.dev.call(token, step["tool"], **step["arguments"])
        owner.go(ops, "review")
        owner.sees(f"Made as {ANA}")

        del forge.holders["key-of-ana"]
        ana.click("Test: forge")
        ana.sees("Not working")
        ana.click("Disconnect: forge")
        ana.submit("Disconnect")
        ana.sees("Not connected")


def test_a_slow_write_holds_up_no_other_verdict_and_its_doubt_is_not_called_failure(visit, space):
    ops = space(policy="rules: [{name: own, effect: review, reviewers: [$sponsor]}]")
    with serving(Forge(answers={2: (502, JSON, {})})) as forge:
        file = packed(json.dumps(DESCRIPTION).encode())
        personal(ops, "forge", description=file, base_url=forge.url)
        ana = joined(visit, ops, ANA)
        ana.click("Connect: forge")
        ana.submit("Connect", Value_of_Authorization="key-of-ana")
        token = ops.app.tokens.issue(ops.owner, sponsor=ANA)[1]
        steps = [update(number, cost=5) for number in (1, 2, 3)]
        ids = [ops.dev.call(token, it["tool"], **it["arguments"])["proposal_id"] for it in steps]
        ana.go(ops, "review")
        ana.decide("a")
        eventually(lambda: ops.proposal(ids[0])["status"] == "executed")
        ana.reads("issue 2")

        held = []
        ana.page.route(f"**/{ids[1]}/approve?*", lambda route: held.append(route))
        ana.button("Approve").click()
        ana.press("j")
        ana.reads("issue 3")
        ana.page.locator(".queue").hover()  # So that no decided row is cleared away.
        expect(ana.button("Approve")).to_be_enabled()
        ana.idle()
        eventually(lambda: ana.page.wait_for_timeout(1) or held)[0].fetch()
        # Under load the worker may send it, so the answer is the one that a quick send gives.
        eventually(lambda: ops.proposal(ids[1])["status"] == "failed")
        held[0].fulfill(json=ops.proposal(ids[1]))

        ana.sees("Update issue 2: cost 5. Approved, but its outcome is unknown")
        expect(ana.page.get_by_text("Outcome unknown", exact=True)).to_be_visible()


def test_a_member_signs_in_with_oauth_and_comes_back_to_their_own_page(visit, space):
    with serving(Protected(tools=[tool("note")])) as server:
        owner = visit()
        owner.go(ops := space(), "connections")
        owner.click("Add MCP server")
        owner.field("Personal").check()
        owner.submit("Add", Name="docs", Address=f"{server.url}/mcp")
        owner.sees("Nobody has connected yet")

        ana = joined(visit, ops, ANA)
        ana.click("Connect: docs")
        ana.button("Connect").click()
        ana.sees("Working")

        owner.sees(ANA)
        owner.sees("docs_note")


def test_a_double_tap_makes_one_runner_token(visit, space):
    personal(ops := space(), "files", runner=True)
    ana = joined(visit, ops, ANA, **PHONE)

    ana.button("Connect: files").dblclick()

    token = ana.front.locator("code").first
    expect(token).to_contain_text("grr_")
    expect(ana.page.locator("dialog[open]")).to_have_count(1)
    headers, poll = {"authorization": f"Bearer {token.inner_text()}"}, {"runner": "a" * 32}
    url = f"{ana.url}/api/v1/runner/poll"
    assert ana.page.request.post(url, headers=headers, data=poll).status == 200
    ana.click("Done")
    ana.sees("Working")
