import pytest

from greenroom.access import freeze
from greenroom.gate.proposals.autonomy import Evidence
from greenroom.gate.reports.backtest import backtest
from greenroom.gate.review import permits
from greenroom.gate.review.permits import Terms

ANA = "ana@example.com"
ASK = "{name: ask, effect: review}"


class Office:
    """An agent whose every like waits, and Ana, who reviews them."""

    def __init__(self, world, rules=ASK, **basics):
        self.world, self.gate, self.app = world, world.gate, world.app
        self.owner = world.workspace("desk", ["notes"], "strict", **basics)
        self.agent = world.agent(self.owner, name="scribe")
        for address in (ANA, "bo@example.com"):
            self.app.members.add(self.owner, address, "reviewer", [])
        self.ana = self.app.members.principal(self.owner.workspace, ANA, "tests")
        self.set_rules(rules)

    def set_rules(self, rules):
        self.app.workspaces.set_policy(self.owner, f"rules: [{rules}]")

    def like(self, agent=None, tool="like", **arguments):
        key = self.gate.new_id()
        return self.world.call(agent or self.agent, tool, idempotency_key=key, **arguments)

    def runs(self, **arguments):
        return self.like(**arguments)["proposal_status"] == "executed"

    def permit(self, call=None, **terms):
        id = self.like(**call or {})["proposal_id"]
        assert self.gate.approve(self.ana, id, permit=Terms(**terms)).status == "executed"
        return id

    def live(self):
        return list(permits.live(self.gate.view(self.owner)))


@pytest.fixture
def office(world):
    return Office(world)


@pytest.mark.parametrize("lanes", [False, True])
def test_a_permit_approves_its_count_and_each_use_names_its_giver(world, lanes):
    office = Office(world, lanes=lanes)
    id = office.permit(calls=2)
    assert office.like(dry_run=True)["policy_effect"] == "auto_approve"
    first = office.gate.look(office.owner, office.like()["proposal_id"])
    assert (first.decision, first.policy.permit.id, first.policy.permit.by) == (
        "auto_approved",
        id,
        ANA,
    )
    assert [(each.used, each.given_by) for each in office.live()] == [(1, ANA)]
    assert [office.runs(), office.runs(), office.live()] == [True, False, []]
    uses = [row.reason for row in world.audit(office.owner) if row.transition == "auto_approved"]
    assert uses == [f"Allowed by {ANA}: call {n} of 2 of permit {id}." for n in (1, 2)]
    evidence = office.gate.view(office.owner).get(
        Evidence.key(token_id=office.agent.token_id, tool="like")
    )
    assert evidence.verdicts == "1"


def test_it_covers_one_token_one_tool_and_its_terms(office):
    office.permit({"name": "docs/a", "times": 2}, within={"name": "docs"}, at_most={"times": 3})
    assert office.runs(name="docs/b/c", times=3)
    for name, times in (("docs/b", 4), ("src/b", 1), ("docs/../b", 1), ("docs/x/../b", 1)):
        assert not office.runs(name=name, times=times)
    assert not office.runs(name="docs/b", agent=office.world.agent(office.owner, name="scribe"))
    assert not office.runs(name="docs/b", tool="write_note", text="Hello")


def test_an_argument_held_equal_may_not_change_or_appear(office):
    call = {"tool": "write_note", "name": "a", "text": "one"}
    office.permit(call, same=["name", "colour"])
    assert office.live()[0].sentence == (
        "scribe may make 20 more calls of write_note in 30 min, "
        'if name is "a" and colour is left out. Any other argument may be anything.'
    )
    assert office.runs(**call | {"text": "two"})
    assert not office.runs(**call | {"name": "b"})
    assert not office.runs(**call | {"colour": "red"})


def test_terms_with_a_slip_approve_nothing(office, refused):
    id = office.like(times=5)["proposal_id"]
    for terms, said in (
        ({"same": ["nmae"]}, "no argument nmae (the nearest: name"),
        ({"at_most": {"times": 3}}, "times is not a number up to 3"),
        ({"within": {"times": "docs"}}, "times is not a path beneath docs"),
    ):
        permit = Terms(**terms)
        assert (
            said
            in refused("invalid_input", office.gate.approve, office.ana, id, permit=permit).message
        )
    assert (office.gate.look(office.ana, id).status, office.live()) == ("pending", [])


def readded(office):
    office.app.members.remove(office.owner, ANA)
    office.app.members.add(office.owner, ANA, "reviewer", [])


ENDS = {
    "time": lambda office, _: office.world.clock.advance(minutes=30),
    "revoked": lambda office, id: permits.revoke(office.gate, office.owner, id),
    "policy": lambda office, _: office.set_rules(ASK),
    "giver removed and added again": lambda office, _: readded(office),
}


@pytest.mark.parametrize("end", ENDS)
def test_a_permit_ends(office, end):
    id = office.permit()
    assert office.runs()
    ENDS[end](office, id)
    assert (office.runs(), office.live()) == (False, [])


def test_a_freeze_outranks_it(office, refused):
    office.permit()
    freeze.freeze(office.gate, office.owner, freeze.FreezeRequest())
    refused("denied", office.like)


LARGE = "name: large, when: 'arguments.times > `5`'"


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("approvals: 2", "several people"),
        ("permits: false", "allows no permits"),
        ("reviewers: [bo@example.com]", "Only bo@example.com"),
    ],
)
def test_a_stricter_rule_outranks_it_and_lets_none_be_given(world, keys, said):
    office = Office(world, f"{{{LARGE}, effect: review, {keys}}}, {ASK}")
    office.permit()
    assert office.runs(times=5)
    held = office.like(times=6)["proposal_id"]
    assert said in office.gate.look(office.ana, held).cannot_permit
    with pytest.raises(Exception, match=said):
        office.gate.approve(office.ana, held, permit=Terms())
    assert office.gate.look(office.ana, held).approvals == []


def test_it_outranks_neither_a_deny_rule_nor_one_that_cannot_judge(world, refused):
    broken = (
        "{name: odd, when: \"arguments.name == 'x' && length(proposal_data.no)\", effect: deny}"
    )
    office = Office(world, f"{{{LARGE}, effect: deny}}, {broken}, {ASK}")
    office.permit()
    refused("denied", office.like, times=6)
    assert not office.runs(name="x")


def test_after_reading_outranks_it_even_from_below(world):
    wary = "{name: wary, after_reading: {tools: [read_note], within_minutes: 5}, effect: review}"
    office = Office(world, f"{{name: likes, tools: [like], effect: review}}, {wary}")
    office.permit()
    world.call(office.agent, "read_note")
    assert not office.runs()
    world.clock.advance(minutes=6)
    assert office.runs()


def test_a_preview_lists_the_pending_proposals_that_fit_and_changes_nothing(office):
    first, fits, _ = (office.like(times=times)["proposal_id"] for times in (1, 2, 9))
    office.like(agent=office.world.agent(office.owner))
    found = permits.preview(office.gate.view(office.ana), first, Terms(at_most={"times": 3}))
    assert ([each.id for each in found.covers], office.live()) == ([fits], [])
    assert office.gate.approve(office.ana, fits, digest=found.covers[0].digest).status == "executed"


def test_the_backtest_says_that_it_replays_no_permit(office):
    office.permit()
    office.like()
    report = backtest(office.gate.view(office.owner), office.app.workspaces.read_policy("strict"))
    assert report.reviews_added == 0
    assert "A permit approved 1 call" in report.not_replayed[0]
