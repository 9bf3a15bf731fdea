from datetime import UTC, datetime
from random import Random

import jmespath
import pytest

from greenroom.gate.policy.expressions import Evaluation, TooCostly, has_parent_step, path_within
from greenroom.gate.policy.facts import Facts
from greenroom.gate.policy.rules import Policy, Rule
from tests.gate.notes import pack

DOUBLED = "arguments" + " | [@, @]" * 30


@pytest.mark.parametrize(
    ("path", "folder", "within"),
    [
        ("docs/a.md", "docs", True),
        ("./docs//a/../b.md", "docs/", True),
        ("docs", "docs", True),
        ("src/../secrets/key", "secrets", True),
        ("C:\\work\\a.md", "C:\\work", True),
        ("a.md", ".", True),
        ("/etc/hosts", "/", True),
        ("docs/../m9.py", "docs", False),
        ("docs-old/a.md", "docs", False),
        ("docs\\a.md", "docs", False),
        ("/docs/a.md", "docs", False),
        ("docs/a.md", "/docs", False),
        ("../a.md", ".", False),
        ("/a.md", "", False),
        ("../../a.md", "..", False),
    ],
)
def test_a_path_is_within_a_folder_by_its_steps(path, folder, within):
    assert path_within(path, folder) is within


def test_a_parent_step_is_found_however_often_it_is_encoded_and_wherever_a_url_ends_it():
    ways_out = ("a/%252e%252E/b", "a%2f.%2e%5Cb", "a/..;/b", "https://h/a/..?b", "a/..#b", "..")
    assert all(map(has_parent_step, ways_out))
    assert not any(map(has_parent_step, ("a/..b", "Wait..?", "a/.../b", "100%2e", "a/%2e/b")))


def decided(path, *rules):
    policy = Policy(rules=[Rule(name=str(n), **each) for n, each in enumerate(rules)])
    facts = Facts(pack.tools["like"], "1", "agent", {"path": path}, {})
    return policy.decide(facts), list(policy.routing_rules(facts))


@pytest.mark.parametrize(
    ("folder", "path", "may_be_inside"),
    [
        ("secrets", "/data/secrets/key", True),
        ("secrets", "../data/secrets/key", True),
        ("secrets", "docs/%2e%2e/secrets/key", True),
        ("secrets", "docs\\..\\secrets\\key", True),
        ("secrets", "Secrets/key", True),
        ("/data/secrets", "secrets/key", True),
        ("/home/ada/.ssh", "~/.ssh/key", True),
        ("secrets", "docs/secrets/a.md", False),
        ("secrets", "/data/docs/a.md", False),
        ("/data/secrets", "docs/a.md", False),
    ],
)
def test_another_spelling_of_a_path_gets_no_call_past_its_folder(folder, path, may_be_inside):
    inside = f"path_within(arguments.path, '{folder}')"
    denied, _ = decided(path, {"effect": "deny", "when": inside}, {"effect": "auto_approve"})
    outside, _ = decided(path, {"effect": "auto_approve", "when": f"!{inside}"})
    wanted = ("review", True) if may_be_inside else ("auto_approve", False)
    assert (denied.effect, denied.unjudged) == (outside.effect, outside.unjudged) == wanted


def test_a_doubt_about_a_path_that_changes_no_answer_holds_nothing():
    either = "path_within(arguments.path, 'docs') || path_within(arguments.path, '/srv/docs')"
    approving = {"effect": "auto_approve", "when": either}
    assert decided("/srv/docs/a", approving)[0].effect == "auto_approve"
    assert decided("/tmp/docs/a", approving, {"effect": "deny"})[0].effect == "deny"


def test_a_way_out_of_an_approved_folder_needs_the_approvals_of_the_rule_below():
    docs = {"effect": "auto_approve", "when": "starts_with(arguments.path, 'docs/')"}
    verdict, routing = decided("docs/../deploy.sh", docs, {"effect": "review", "approvals": 2})
    assert (verdict.effect, [each.approvals for each in routing]) == ("review", [None, 2])


@pytest.mark.parametrize(
    "when",
    [
        DOUBLED,
        f"{DOUBLED} | @[0] == @[1]",
        f"to_string({DOUBLED})",
        f"length({DOUBLED} | {'[]' * 30})",
        f"length({DOUBLED} | {'[*]' * 30})",
        "to_string(@)" + " | to_string([@])" * 28,
        "length(join(arguments.text, arguments.words))",
        "glob(arguments.text, arguments.text)",
    ],
)
def test_a_stored_condition_that_is_too_costly_stops_and_holds_the_call(when):
    arguments = (
        {"text": "a" * 100_000, "words": ["a"] * 30_000} if "arguments." in when else {"a": 1}
    )
    with pytest.raises(TooCostly):
        Evaluation().result(when, {"arguments": arguments})
    policy = Policy(rules=[Rule(name="a", effect="auto_approve", when=when)])
    verdict = policy.decide(Facts(pack.tools["like"], "1", "agent", arguments, {}))
    assert verdict.effect == "review"
    assert "too much work" in verdict.held_because


def test_bounding_changes_no_result():
    random = Random(7)
    call = {"a": [1, [2, 0], {"b": "x"}], "b": "x", "c": {"b": 3.5, "d": None}, "d": True}
    forms = (
        *("{} == {}", "{} < {}", "{} && {}", "{} || {}", "!({})", "({})[]", "({})[0]", "({})[1:]"),
        *("[{}, {}]", "({})[?{}]", "({}).*", "({}) | {}", "length({})", "contains({}, {})"),
        *("map(&{}, {})", "to_string({})", "not_null({}, {})"),
    )

    def expression(depth):
        if not depth:
            return random.choice(("a", "b", "c", "c.b", "d", "@", "`1`", "'x'"))
        return random.choice(forms).format(*(expression(random.randrange(depth)) for _ in "ab"))

    def outcome(search, text):
        try:
            return search(text, call)
        except Exception as error:
            return type(error)

    for text in (expression(4) for _ in range(2000)):
        assert outcome(Evaluation().result, text) == outcome(jmespath.search, text), text


def test_only_a_text_of_the_call_counts_as_a_way_out():
    def met(when, **arguments):
        (evaluation := Evaluation()).result(when, {"arguments": arguments})
        return evaluation.met_parent_step

    assert not met("!contains(arguments.path, '../')", path="a", other="../b")
    assert not met("length(arguments.paths) < `3`", paths=["../b"])
    assert met("!(arguments.paths[?!starts_with(@, 'a/')])", paths=["a/b", "a/../c"])
    assert met("contains(to_string(arguments), 'a/')", deep={"path": "a/../c"})


@pytest.mark.parametrize(
    ("keys", "effect"),
    [
        ({"when": "arguments.name == 'a' && !(arguments.body.other)"}, "auto_approve"),
        ({"when": "arguments.body.cents != `0`"}, "review"),
        ({"when": "arguments.name && length(arguments) > `0`"}, "review"),
        ({"when": "*.body"}, "review"),
        ({"when": "!(proposal_data.changes)"}, "review"),
        ({"preview": ["none"]}, "review"),
        ({"budget": {"max": 9, "per": "day", "by": "token"}}, "auto_approve"),
        ({"budget": {"max": 9, "per": "day", "by": "arguments.body"}}, "review"),
    ],
)
def test_a_rule_that_reads_a_value_not_yet_known_cannot_approve(keys, effect):
    arguments = {"name": "a", "body": {"cents": {"$step": 1, "path": "total"}}}
    unknown = ("arguments", "body", "cents"), ("proposal_data",)
    facts = Facts(pack.tools["like"], "1", "agent", arguments, {}, unknown=unknown)
    verdict = Policy(rules=[Rule(name="a", effect="auto_approve", **keys)]).decide(facts)
    verdict = verdict.within_budget(facts, datetime.now(UTC), lambda _: 0)
    assert verdict.effect == effect
    assert ("not known yet" in str(verdict.held_because)) == (effect == "review")


def test_remembering_a_calls_rules_changes_no_answer():
    random = Random(3)
    conditions = [f"arguments.n {sign} `{n}`" for sign in ("<", ">", "==") for n in range(3)]
    conditions += ["proposal_data.ok", "length(arguments.no)", None]

    def rule(number):
        watch = random.choice([None, None, {"tools": ["read_note"]}])
        effect, when = random.choice(["auto_approve", "review", "deny"]), random.choice(conditions)
        return Rule(name=str(number), effect=effect, when=when, after_reading=watch, editable=[])

    def answers(policy, facts):
        routing = list(policy.routing_rules(facts))
        return policy.decide(facts), policy.denies_outright(facts), policy.editable(facts), routing

    for _ in range(300):
        policy, memo = Policy(rules=[rule(number) for number in range(6)]), {}
        for arguments in ({"n": 0}, {"n": 2}):
            for card, reads in (({}, None), ({"ok": True}, {"read_note": 1})):
                facts = Facts(pack.tools["like"], "1", "agent", arguments, card, reads)
                assert answers(policy, facts._replace(memo=memo)) == answers(policy, facts)
