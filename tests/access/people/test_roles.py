"""Named people: their roles, their links and their sessions."""

from datetime import timedelta

import pytest

from greenroom.access.workspaces import Workspaces
from greenroom.cli.operations.deletion import delete_workspace
from greenroom.gate.audit.verification import verify
from tests.api.console.visitors import SESSION, Browser, member, signed_in

OPS = "/api/console/workspaces/ops"
ANA, BO = "ana@example.com", "bo@example.com"
GONE = (404, "not_found")


def log(world, owner):
    return [(row.tool, row.actor, row.reason) for row in world.audit(owner)[1:]]


def test_a_person_is_one_address_whatever_its_case(world, ops):
    world.app.members.add(ops, " Ana@Example.com ", "viewer")
    world.app.members.add(ops, "ANA@example.com", "reviewer", ["Finance", "finance"])

    [ana] = world.app.members.list(ops)

    assert (ana.address, ana.role, ana.groups) == (ANA, "reviewer", ["finance"])


@pytest.mark.parametrize(
    "address",
    ["", "owner", "a b@example.com", "agent:a@example.com", "a@b@c", "\u212aim@example.com"],
)
def test_what_is_no_address_or_could_pass_for_another_is_refused(world, ops, refused, address):
    refused("invalid_input", world.app.members.add, ops, address, "admin")
    assert world.app.members.list(ops) == []


def test_a_new_role_and_a_removal_hold_from_the_next_request(world, ops):
    ana = member(world, ops, ANA, "admin")
    assert ana.get(f"{OPS}/tokens").status == 200

    world.app.members.add(ops, ANA, "viewer")
    assert ana.get(f"{OPS}/tokens").refusal == (403, "forbidden")
    assert ana.get(f"{OPS}/audit").status == 200

    world.app.members.remove(ops, ANA)
    assert ana.get(f"{OPS}/audit").refusal == GONE
    assert ana.get(SESSION).status == 401


def test_adding_a_removed_person_again_revives_no_session_or_link(world, ops):
    ana, unused = member(world, ops, ANA, "admin"), world.app.people.link_for(ops, ANA)

    world.app.members.remove(ops, ANA)
    world.app.members.add(ops, ANA, "admin")

    assert ana.get(f"{OPS}/live").refusal == GONE
    assert Browser(world).open(unused).status == 401


def test_a_reviewer_reads_and_decides_by_name_but_calls_no_write_tool(world, ops):
    ana = member(world, ops, ANA, "reviewer")
    id = world.call(world.agent(ops), "write_note", text="x")["proposal_id"]

    assert ana.post(f"{OPS}/actions/read_note").status == 200
    assert ana.post(f"{OPS}/actions/write_note", {"text": "y"}).refusal == (403, "out_of_scope")
    assert ana.post(f"{OPS}/proposals/{id}/approve").json["decided_by"] == ANA


def test_the_owners_link_opens_each_of_a_persons_workspaces_with_its_own_role(world, ops):
    ana = member(world, ops, ANA, "admin")
    world.app.members.add(world.workspace("later"), ANA, "viewer")
    world.workspace("never")

    places = ana.get(SESSION).json["workspaces"]

    assert {each["id"]: each["role"] for each in places} == {"later": "viewer", "ops": "admin"}


def test_an_admins_link_for_someone_opens_none_of_their_other_workspaces_or_sessions(world, ops):
    ana, bo = member(world, ops, ANA, "admin"), member(world, world.workspace("bank"), BO, "admin")
    assert ana.post(f"{OPS}/people/link", {"address": BO}).refusal == GONE
    ana.post(f"{OPS}/people", {"address": BO, "role": "viewer"})

    posing = Browser(world)
    secret = ana.post(f"{OPS}/people/link", {"address": BO}).json["url"].partition("=")[2]
    posing.cookies = [f"__Host-greenroom={world.app.people.redeem(secret)}"]

    assert posing.workspaces() == ["ops"]
    assert posing.get("/api/console/workspaces/bank/live").refusal == GONE
    assert len(posing.get(f"{SESSION}s").json) == 1
    assert len(bo.get(f"{SESSION}s").json) == 2


def test_people_see_and_end_their_own_sessions_only(world, ops):
    laptop, bo = member(world, ops, ANA, "viewer"), member(world, ops, BO, "admin")
    phone = signed_in(world, world.app.people.link_for(ops, ANA))
    [other] = [each["id"] for each in laptop.get(f"{SESSION}s").json if not each["current"]]

    assert bo.request("DELETE", f"{SESSION}s/{other}").refusal == GONE
    assert phone.get(SESSION).status == 200
    assert laptop.request("DELETE", f"{SESSION}s/{other}").status == 200

    assert (phone.get(SESSION).status, laptop.get(SESSION).status) == (401, 200)


def test_a_vouched_for_address_gets_a_session_only_if_it_was_added(world, ops, refused):
    people, life = world.app.people, timedelta(hours=12)
    refused("forbidden", people.start_session, ANA, life)
    world.app.members.add(ops, ANA, "viewer")

    cookie = people.start_session("Ana@example.com", life)

    assert people.enter(people.session(cookie), "ops").name == ANA
    assert log(world, ops)[-1] == ("session.start", ANA, "Signed in by single sign-on.")
    world.clock.advance(hours=12)
    refused("unauthenticated", people.session, cookie)


def test_links_sign_ins_role_changes_and_policy_changes_are_logged_by_name(world, ops):
    ana = member(world, ops, ANA, "admin")
    ana.post(f"{OPS}/people", {"address": BO, "role": "viewer"})
    ana.post(f"{OPS}/people", {"address": BO, "role": "reviewer", "groups": ["finance"]})
    ana.post(f"{OPS}/people/link", {"address": BO})
    ana.post(f"{OPS}/people/remove", {"address": BO})
    ana.request("PUT", f"{OPS}/policy", {"source": "strict"})

    *people, policy = log(world, ops)

    assert people == [
        ("person.add", "owner", f"Added {ANA} as admin."),
        ("link.issue", "owner", f"Issued a sign-in link for {ANA}."),
        ("session.start", ANA, "Signed in with a link from owner."),
        ("person.add", ANA, f"Added {BO} as viewer."),
        ("person.add", ANA, f"Changed {BO} from viewer to reviewer in finance."),
        ("link.issue", ANA, f"Issued a sign-in link for {BO}."),
        ("person.remove", ANA, f"Removed {BO}, who was reviewer in finance."),
    ]
    assert policy[:2] == ("policy.set", ANA)


def test_the_owners_links_and_sign_ins_are_logged_in_every_workspace(world, ops):
    bank = world.workspace("bank")

    signed_in(world, world.app.people.owner_link())
    world.app.people.sign_out_everyone()

    assert log(world, ops) == log(world, bank)
    assert log(world, ops) == [
        ("link.issue", "owner", "Issued a sign-in link for the owner."),
        ("session.start", "owner", "Signed in with a link from owner."),
        ("session.end", "owner", "Ended every session and unused link."),
    ]


def test_a_workspace_deleted_meanwhile_does_not_keep_the_owner_out(world, ops, monkeypatch):
    listed = [world.workspace("gone").workspace, ops.workspace]
    delete_workspace(world.app.workspaces, "gone")
    monkeypatch.setattr(Workspaces, "addresses", lambda _: listed)

    assert signed_in(world, world.app.people.owner_link()).workspaces() == ["ops"]


def test_as_obeys_the_role_and_the_log_shows_the_command_line(greenroom, stack):
    greenroom("workspace", "create", "ops", "--pack", "board", "--policy", "strict")
    greenroom("person", "add", "ops", "Ana@example.com", "--role", "reviewer", "--group", "finance")
    [ana] = greenroom.json("person", "list", "ops")
    assert (ana["address"], ana["role"], ana["groups"]) == (ANA, "reviewer", ["finance"])
    token = greenroom.json("token", "issue", "ops")["token"]
    agent = stack.tokens.authenticate(f"Bearer {token}")
    id = stack.gate.call(agent, "set_submissions", {"open": True})["proposal_id"]

    assert "not an email address" in greenroom.fails("inbox", "approve", "ops", id, "--as", "")
    assert "has not been added" in greenroom.fails("inbox", "approve", "ops", id, "--as", BO)
    assert greenroom.json("inbox", "approve", "ops", id, "--as", ANA)["decided_by"] == ANA

    row = greenroom.json("audit", "list", "ops")[0]
    assert (row["actor"], row["via"]) == (ANA, "command line")
    assert verify(stack.gate.view(stack.workspaces.owner("ops"))).ok
    assert "#login=" in greenroom("login", "--as", ANA)
    greenroom("person", "remove", "ops", ANA)
    assert "in no workspace" in greenroom.fails("login", "--as", ANA)
