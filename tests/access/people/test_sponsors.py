"""`reviewers: [$sponsor]`, and the limits of what it lets a member approve."""

import pytest

from greenroom.gate.review.permits import Terms

SMALL = '{name: small, when: "arguments.cents <= `1000`", effect: review, reviewers: [$sponsor]}'
MIA = "mia@example.com"


def rules(shop, *written):
    tool = "{tools: [refund_order], "
    shop.set_policy(f"rules: [{', '.join(each.replace('{', tool, 1) for each in written)}]")


def agent_of(shop, name):
    text = shop.world.app.tokens.issue(shop.person(name), name="laptop")[1]
    return shop.world.app.tokens.authenticate(f"Bearer {text}")


either_role = pytest.mark.parametrize("mias", ["member", "reviewer"], indirect=True)


@pytest.fixture
def mias(shop, request):
    """The agent of Mia, by default a member, who approves its small refunds."""
    shop.add("mia", getattr(request, "param", "member"), "finance")
    rules(shop, SMALL)
    return agent_of(shop, "mia")


@either_role
def test_the_sponsor_alone_approves_and_an_admin_can_still_reject(shop, mias, refused):
    first, second = shop.propose(600, mias), shop.propose(700, mias)
    for name in ("sam", "ada", "owner"):
        message = refused("forbidden", shop.approve, name, first).message
        assert message == f"Only {MIA} can approve this."

    assert shop.approve("mia", first).decided_by == MIA
    assert shop.gate.reject(shop.person("ada"), second, "No.").status == "rejected"
    assert shop.paid() == 600


@pytest.mark.parametrize("sponsor", [None, "stranger@example.com", "vi@example.com"])
def test_with_no_sponsor_who_can_decide_it_goes_to_the_admins(shop, mias, refused, sponsor):
    shop.add("vi", "viewer")
    agent = shop.world.agent(shop.owner, sponsor=sponsor)
    first = shop.propose(600, agent)

    assert "Only the admins" in refused("forbidden", shop.approve, "sam", first).message
    shop.approve("ada", first)
    shop.approve("owner", shop.propose(700, agent))
    assert shop.paid() == 1300


def test_the_owners_agent_goes_to_the_owner(shop, mias, refused):
    id = shop.propose(600, shop.world.agent(shop.owner, sponsor="owner"))
    assert "Only the owner" in refused("forbidden", shop.approve, "ada", id).message
    assert shop.approve("owner", id).status == "executed"


def test_the_admins_take_over_when_the_sponsor_leaves(shop, mias):
    id = shop.propose(600, shop.world.agent(shop.owner, sponsor=MIA))
    shop.remove("mia")
    assert shop.approve("ada", id).status == "executed"


def test_it_stands_beside_groups_and_counts_once_in_a_quorum(shop, mias, refused):
    rules(shop, "{name: two, effect: review, reviewers: [$sponsor, leads], approvals: 2}")
    id = shop.propose(600, mias)

    assert shop.approve("mia", id).status == "pending"
    refused("conflict", shop.approve, "mia", id)
    assert [each.by for each in shop.approve("lee", id).approvals] == [MIA, "lee@example.com"]
    assert shop.paid() == 600


def test_it_can_be_escalated_to(shop, mias, refused):
    late = "escalate: {after_seconds: 60, to: [$sponsor]}"
    rules(shop, f"{{name: late, effect: review, reviewers: [leads], {late}}}")
    id = shop.propose(600, mias)
    refused("forbidden", shop.approve, "mia", id)

    shop.world.run_jobs(seconds=60)

    assert shop.approve("mia", id).status == "executed"


@pytest.mark.parametrize("reviewers", ["", ", reviewers: [finance]"])
def test_a_member_decides_nothing_that_is_left_to_reviewers_or_their_group(
    shop, mias, refused, reviewers
):
    rules(shop, f"{{name: all, effect: review{reviewers}}}")
    id, mia = shop.propose(600, mias), shop.person("mia")

    refused("forbidden", shop.approve, "mia", id)
    refused("forbidden", shop.gate.reject, mia, id, "No.")
    refused("forbidden", shop.gate.preview_edit, mia, id, {"cents": 1})
    refused("forbidden", shop.gate.reveal, mia, id)
    assert shop.gate.comment(mia, id, "Please.").comments[0].by == MIA


@pytest.mark.parametrize(
    "policy", ["supervised", "rules: [{name: all, effect: review, reviewers: [finance]}]"]
)
def test_a_reviewer_cannot_write_alone_through_a_token_of_their_own(shop, refused, policy):
    shop.add("mia", "reviewer", "finance")
    shop.add("fay", "reviewer", "finance")
    shop.set_policy(policy)
    agent, mia = agent_of(shop, "mia"), shop.person("mia")
    first, second = shop.propose(600, agent), shop.propose(700, agent)

    message = refused("forbidden", shop.approve, "mia", first).message
    assert message.startswith("You issued its token")
    assert shop.gate.look(mia, first).cannot_approve == message
    assert shop.gate.reject(mia, second, "No.").status == "rejected"
    shop.approve("fay", first)
    shop.approve("mia", shop.propose(800, shop.world.agent(shop.owner, sponsor=MIA)))
    assert shop.paid() == 1400


@pytest.mark.parametrize("rest", [[], ["{name: rest, effect: review}"]])
@either_role
def test_a_member_cannot_edit_their_6_dollars_into_990(shop, mias, refused, rest):
    rules(shop, SMALL, *rest)
    id = shop.propose(600, mias)

    assert shop.approve("mia", id, cents=99_000).status == "pending"
    refused("forbidden", shop.approve, "mia", id)
    assert shop.paid() == 0

    shop.approve("sam", id)
    assert shop.paid() == 99_000


def test_a_member_can_edit_it_into_what_needs_nobody(shop, mias):
    rules(shop, '{name: tiny, when: "arguments.cents < `100`", effect: auto_approve}', SMALL)
    shop.approve("mia", shop.propose(600, mias), cents=50)
    assert shop.paid() == 50


@either_role
def test_a_new_policy_takes_a_members_say_from_what_is_pending(shop, mias, refused):
    id = shop.propose(600, mias)
    shop.set_policy("strict")
    refused("forbidden", shop.approve, "mia", id)
    assert shop.approve("sam", id).status == "executed"


@pytest.mark.parametrize("rest", [[], ["{name: rest, effect: review}"]])
@either_role
def test_a_members_permit_covers_only_what_would_be_routed_to_them(shop, mias, rest):
    rules(shop, SMALL, *rest)
    shop.gate.approve(shop.person("mia"), shop.propose(600, mias), permit=Terms())

    shop.world.call(mias, "refund_order", cents=700)
    shop.propose(99_000, mias)

    assert shop.paid() == 1300


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("reviewers: [$sponser, leads]", "The nearest: $sponsor"),
        ("reviewers: [$sponsor], not_sponsor: true", "not_sponsor keeps from approving"),
        ("reviewers: [$sponsor], approvals: 2", "only 1 person can approve"),
        ("escalate: {after_seconds: 9, to: [$sponsor]}", "name the reviewers"),
        (f"reviewers: [{MIA}]", "nobody can approve"),
        (f"tokens: [{MIA}/laptop]", f"Write {MIA}/* for them all"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(shop, mias, refused, keys, said):
    rule = f"{{name: odd, effect: review, {keys}}}"
    assert said in refused("invalid_input", rules, shop, rule).message


def test_no_group_can_pass_for_the_admins(shop, refused):
    refused("invalid_input", shop.add, "sam", "reviewer", "$admins")
