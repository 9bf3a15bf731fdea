"""The tokens that members and reviewers issue for themselves, and what they cannot gain by them."""

import pytest

from greenroom.access import token_changes
from greenroom.access.sso import mappings
from greenroom.access.token_plans import MOST_OWN_TOKENS
from tests.access.oauth.application import Application
from tests.api.console.visitors import member
from tests.harness.http import Client
from tests.harness.stock import stock

OPS = "/api/console/workspaces/ops"
TOKENS = f"{OPS}/tokens"
MIA, BO = "mia@example.com", "bo@example.com"
FORBIDDEN, GONE = (403, "forbidden"), (404, "not_found")


@pytest.fixture
def mia(world, ops):
    return member(world, ops, MIA, "member")


def agent_of(world, person, **fields):
    return Client(world.app, person.post(TOKENS, fields).json["token"])


def write(agent, text="x"):
    return agent.tool("write_note", text=text).status


@pytest.mark.parametrize("role", ["member", "reviewer"])
def test_they_issue_rotate_and_revoke_their_own(world, ops, role):
    mia = member(world, ops, MIA, role)
    world.token(ops)
    first = mia.post(TOKENS, {"name": "laptop"}).json
    [listed] = mia.get(TOKENS).json["tokens"]
    assert (listed["name"], listed["sponsor"]) == (f"{MIA}/laptop", MIA)

    second = mia.post(f"{TOKENS}/{first['id']}/rotate", {"overlap_minutes": 0}).json
    old, new = (Client(world.app, each["token"]) for each in (first, second))
    assert (write(old), write(new)) == (401, 202)

    mia.request("DELETE", f"{TOKENS}/{first['id']}")
    assert write(new) == 401
    logged = [row.tool for row in world.audit(ops) if row.actor == MIA][1:]
    assert logged == ["token.issue", "token.rotate", "token.revoke"]


@pytest.mark.parametrize(
    "terms", [{"sponsor": BO}, {"sponsor": "owner"}, {"role": "chat"}, {"rate_limit": 121}]
)
def test_what_only_an_admin_may_choose_is_refused(world, ops, mia, terms):
    assert mia.post(TOKENS, terms).refusal == FORBIDDEN
    assert world.app.tokens.list(ops) == []


def test_another_persons_token_does_not_exist_for_them(world, ops, mia):
    bo = member(world, ops, BO, "reviewer")
    mias = mia.post(TOKENS, {}).json["id"]
    bos, admins = bo.post(TOKENS, {}).json["id"], world.app.tokens.issue(ops)[0].id

    for person, id in ((mia, bos), (mia, admins), (bo, mias), (bo, admins)):
        assert person.post(f"{TOKENS}/{id}/rotate").refusal == GONE
        assert person.request("DELETE", f"{TOKENS}/{id}").refusal == GONE


def test_a_sponsor_can_stop_an_admins_token_but_not_get_its_secret(world, ops, mia):
    id = world.app.tokens.issue(ops, name="deployer", sponsor=MIA)[0].id
    assert mia.post(f"{TOKENS}/{id}/rotate").refusal == FORBIDDEN
    assert mia.request("DELETE", f"{TOKENS}/{id}").json["revoked_at"]


def test_no_name_earns_another_tokens_rule(world, ops, mia):
    deployer = Client(world.app, world.token(ops, name="deployer"))
    bos = agent_of(world, member(world, ops, BO, "member"))
    rule = f"{{name: trusted, tokens: [deployer, {BO}/*], effect: auto_approve}}"
    world.app.workspaces.set_policy(ops, f"rules: [{rule}]")

    assert (write(deployer), write(bos)) == (200, 200)
    for name in ("deployer", f"{BO}/agent", f"{BO}/*"):
        assert write(agent_of(world, mia, name=name), name) == 202


@pytest.mark.parametrize("named", ["$self_issued", f"{MIA}/*"])
def test_a_rule_binds_the_tokens_and_grants_that_they_make_later(world, ops, mia, named):
    rule = f"{{name: none, tokens: [{named}], reads: true, effect: deny}}"
    world.app.workspaces.set_policy(ops, f"rules: [{rule}]")
    application = Application(world)

    for agent in agent_of(world, mia, name="a/b@c/d"), application.agent(application.connect(mia)):
        assert agent.tool("write_note", text="x").refusal[1] == "denied"
        assert agent.tool("read_note").refusal[1] == "denied"
    assert write(Client(world.app, world.token(ops))) == 202


def test_repeating_another_agents_call_does_not_show_its_proposal(world):
    show = stock(world.app, "show", "classified")
    mia = world.app.members.add(show.owner, MIA, "member").principal(show.owner.workspace)
    agent = Client(world.app, world.app.tokens.issue(mia)[1])
    pair = {name: show.ids[name] for name in ("campaignId", "influencerId")}

    assert agent.tool("generate_dm", **pair).refusal == (409, "conflict")


def test_a_new_token_is_no_new_budget(world, ops, mia):
    rule = "{name: few, effect: auto_approve, budget: {max: 1, per: day, by: token}}"
    world.app.workspaces.set_policy(ops, f"rules: [{rule}]")
    people = mia, mia, member(world, ops, BO, "member")

    answers = [write(agent_of(world, each), str(n)) for n, each in enumerate(people)]

    assert answers == [200, 202, 200]


def test_a_person_has_only_so_many(mia):
    ids = [mia.post(TOKENS, {}).json["id"] for _ in range(MOST_OWN_TOKENS)]
    assert mia.post(TOKENS, {}).refusal == (409, "conflict")
    mia.request("DELETE", f"{TOKENS}/{ids[0]}")
    assert mia.post(TOKENS, {}).status == 200


def test_an_admin_changes_its_label_and_scope_but_not_whose_it_is(world, ops, mia, refused):
    id, tokens = mia.post(TOKENS, {"name": "x" * 64}).json["id"], world.app.tokens

    assert token_changes.update(tokens, ops, id, read_only=True).read_only
    assert token_changes.update(tokens, ops, id, name="desk").name == f"{MIA}/desk"
    refused("conflict", token_changes.update, tokens, ops, id, sponsor=BO)
    assert mia.request("PATCH", f"{TOKENS}/{id}", {"read_only": False}).refusal == FORBIDDEN


def test_a_members_grant_is_their_own(world, ops, mia):
    application = Application(world)
    assert application.works(application.connect(mia))
    [grant] = world.app.tokens.list(ops)
    assert (grant.sponsor, grant.self_issued) == (MIA, True)
    assert grant.name.startswith(f"{MIA}/")


def test_losing_the_role_is_warned_of_and_removal_ends_their_tokens(world, ops, mia, refused):
    agent, members = agent_of(world, mia), world.app.members
    before = members.principal(ops.workspace, MIA, None)
    assert members.warnings(ops) == []

    members.add(ops, MIA, "viewer")
    assert "is no longer a member" in members.warnings(ops)[0]
    refused("forbidden", world.app.tokens.issue, before)

    members.remove(ops, MIA)
    assert write(agent) == 401


def test_a_providers_group_can_give_the_role(world, ops):
    for group, role in ("everyone", "member"), ("oncall", "reviewer"):
        mappings.add(world.gate, ops, group, role)

    mappings.apply(world.gate, ops, MIA, ["everyone"])
    mappings.apply(world.gate, ops, BO, ["everyone", "oncall"])

    roles = {each.address: each.role for each in world.app.members.list(ops)}
    assert roles == {MIA: "member", BO: "reviewer"}
