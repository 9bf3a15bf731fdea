"""The console follows proposals that are committed outside the workspace's own chain."""

from playwright.sync_api import expect

from tests.upstream.fakes import Mcp, serving, tool


def test_proposals_from_lanes_arrive_are_decided_and_verify(space, visit, dev):
    desk, owner = space("notes"), visit()
    desk.app.workspaces.change(desk.owner, {"lanes": True})
    with serving(Mcp(tools=[tool("note")])) as server:
        dev.cli("connection", "add", desk.id, "docs", "--mcp", server.url)
        desk.token = dev.cli("token", "issue", desk.id, "Writer")["token"]
        owner.go(desk, "review")
        owner.sees("Nothing to review")

        ids = [desk.propose("docs_note", text=str(number)) for number in range(3)]
        expect(owner.page.locator(".queue li:not(.group)")).to_have_count(3)
        desk.app.gate.reject(desk.owner, ids[2], "Not this one")
        owner.sees("2 proposals waiting")
        owner.field("Select all").check()
        owner.click("Approve 2")
        owner.submit("Yes, approve")
        owner.sees("Nothing to review")

        owner.go(desk, "history")
        expect(owner.page.locator(".queue li:not(.group)")).to_have_count(3)
        owner.go(desk, "audit")
        owner.sees("of lane")
        owner.click("Verify the chain")
        owner.sees("intact")
