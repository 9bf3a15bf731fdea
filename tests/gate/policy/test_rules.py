import json
import re
from contextlib import nullcontext
from pathlib import Path

import pytest

from greenroom import Refusal
from greenroom.gate.policy.earned import wilson
from greenroom.gate.policy.facts import Facts
from greenroom.gate.policy.parser import as_yaml
from greenroom.gate.policy.rules import preset
from tests.gate.notes import pack


def effect(world, rules, tool="like", **arguments):
    owner = world.workspace("desk", ["notes"], f"rules: [{rules}]")
    agent = world.agent(owner, name="scribe")
    return world.call(agent, tool, dry_run=True, **arguments)["policy_effect"]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("", "review"),
        ("{name: a, tools: [like], effect: deny}, {name: b, effect: auto_approve}", "deny"),
        ("{name: a, tools: [write_note], effect: deny}", "review"),
        ("{name: a, agent_types: [liking], effect: deny}", "deny"),
        ("{name: a, tokens: [scribe], effect: auto_approve}", "auto_approve"),
        ("{name: a, tokens: [other], effect: auto_approve}", "review"),
        ("{name: a, consequential: false, effect: auto_approve}", "auto_approve"),
        ("{name: a, consequential: true, effect: auto_approve}", "review"),
        ("{name: a, when: 'arguments.times == `1`', effect: deny}", "deny"),
        ("{name: a, when: 'arguments.times > `1`', effect: deny}", "review"),
        ("{name: a, when: 'length(proposal_data.changes) == `0`', effect: deny}", "deny"),
    ],
)
def test_the_first_matching_rule_decides(world, rules, expected):
    assert effect(world, rules) == expected


@pytest.mark.parametrize("when", ["length(proposal_data.no)", "arguments.name > not_null(`1`)"])
def test_a_condition_that_raises_means_review(world, when):
    rules = f"{{name: a, when: '{when}', effect: deny}}, {{name: b, effect: auto_approve}}"
    assert effect(world, rules) == "review"


BAD_RULES = {
    "effect: maybe": "effect: Input should be",
    "effect: deny, tool: [like]": "tool: unknown name",
    "effect: deny, tools: [lick]": "tools: lick is not one of the tools here. The nearest: like, ",
    "effect: deny, tools: []": "tools: List should have at least 1",
    "effect: auto_approve, tools: ": "tools: Input should be a valid array",
    "effect: auto_approve, earned: ": "earned: Input should be an object",
    "effect: deny, agent_types: [nobody]": "agent_types: there is no agent type nobody",
    "effect: deny, when: 'arguments.times >'": "when: not valid JMESPath",
    "effect: deny, when: 'times > `1`'": "when: times is neither arguments nor proposal_data",
    "effect: deny, tools: [like], when: 'arguments.text'": "has the argument text",
    "effect: deny, when: '!contains(arguments.tagz[], `1`)'": "has the argument tagz",
    "effect: deny, when: 'size(arguments.name)'": "when: there is no function size",
    "effect: deny, when: 'contains(arguments.name)'": "when: contains takes 2 arguments, not 1",
    "effect: review, reads: true": "reads: only a deny rule",
    "effect: review, approvals: 2, permits: true": "permits: no permit can outrank",
    "effect: review, tools: [read_*]": "tools: read_* only reads",
    "effect: review, tools: [like], destructive: true": "none of them fits the rule's destructive",
    "effect: review, after_reading: {tools: [like]}": "after_reading.tools: like only writes",
    "effect: auto_approve, after_reading: {tools: [read_note]}": "could earn this approval",
    "effect: deny, earned: {}": "earned: only an auto_approve rule",
    "effect: auto_approve, earned: {min_ratio: 0.964}": "earned.min_ratio: even 100",
    "effect: auto_approve, earned: {min_reviews: 101}": "earned.min_reviews: Input should be",
    "effect: auto_approve, earned: {spot_check: .nan}": "earned.spot_check",
    "effect: review, expires_after_seconds: 2031-01-01": "expires_after_seconds: Input should be",
}
BAD_FILES = {
    "": "A policy is a list under `rules`",
    "rules: [": "not valid YAML",
    "rules: [deny]": "Rule 1: a rule needs a name and an effect",
    "rules: [{effect: deny}]": "Rule 1: name: Field required",
    "rules: [] # café".encode("cp1252"): "Save it as UTF-8",
    r'rules: [{name: "\ud83d", effect: deny}]': "is not Unicode",
    "rules: []\nmode: strict": "mode: unknown name",
    "rules: [{name: a, effect: deny, effect: review}]": "effect is given twice near line 1",
    "rules: [{name: a, effect: deny}, {name: a, effect: deny}]": "Rule 2 (a): name: an earlier",
    "rules: [&a {name: a, effect: deny}, *a]": "aliases are not supported",
    "rules: !!python/name:len": "not valid YAML",
    "rules: !!bool perhaps": "not valid YAML",
    "rules: " + "[" * 600: "nested too deeply",
    "rules: " + "[" * 40 + "]" * 40: "nested too deeply",
    "#" * 300_000: "larger than 256 KB",
    "rules:"
    + "".join(
        f"\n- {{name: r{n}, when: '@.n{n}', effect: deny}}" for n in range(101)
    ): "at most 100",
}


def test_a_bad_policy_names_its_mistake_and_leaves_the_old_one_in_force(world):
    owner = world.workspace("desk", ["notes"], "strict")

    def refusal(text):
        with pytest.raises(Refusal) as caught:
            world.app.workspaces.set_policy(owner, text)
        return caught.value.message

    for fields, sentence in BAD_RULES.items():
        message = refusal(
            f"rules: [{{name: fine, tools: [add_pad], effect: review}}, {{name: bad, {fields}}}]"
        )
        assert message.startswith("Rule 2 (bad): ")
        assert sentence in message
    for text, sentence in BAD_FILES.items():
        assert sentence in refusal(text)
    workspace = world.app.workspaces.get(owner)
    assert (workspace.policy.preset, workspace.policy_version) == ("strict", 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(world, encoding):
    owner = world.workspace("desk", ["notes"])
    text = "rules:\r\n  - name: frozen \r\n    effect: deny\r\n".encode(encoding)
    assert world.app.workspaces.set_policy(owner, text).policy.preset == "frozen"


@pytest.mark.parametrize(
    "text",
    [
        "rules:\n\t- name:\tstop 🛑\t\n\t\teffect: deny\t# for now",
        "rules:\n\xa0\xa0- name: stop 🛑\n\xa0\xa0\xa0\xa0effect: deny",
        json.dumps({"rules": [{"name": "stop 🛑", "effect": "deny"}]}, indent="\t"),
    ],
)
def test_tabs_pasted_spaces_and_escapes_read_the_same(world, text):
    [rule] = world.app.workspaces.read_policy(text.encode()).rules
    assert (rule.name, rule.effect) == ("stop 🛑", "deny")


@pytest.mark.parametrize(
    ("earlier", "later", "hidden"),
    [
        ("effect: review", "effect: deny, tools: [like]", True),
        ("effect: auto_approve, budget: {max: 1, per: day}", "effect: review", True),
        ("effect: review, consequential: true", "effect: deny, tools: [write_*]", True),
        ("effect: review, tools: ['*_note']", "effect: deny, tools: [post_note]", True),
        ("effect: review, agent_types: [liking]", "effect: deny, tools: [like]", True),
        ("effect: review, tokens: [a, b]", "effect: deny, tokens: [a], when: arguments", True),
        ("effect: review, when: arguments.name", "effect: deny, when: arguments.name", True),
        ("effect: review, preview: [none, exact]", "effect: deny, preview: [none]", True),
        ("effect: review", "effect: deny, tools: [read_note]", False),
        ("effect: deny", "effect: deny, reads: true", False),
        ("effect: review, tokens: [a]", "effect: deny", False),
        ("effect: review, undoable: false", "effect: deny", False),
        ("effect: review, tools: [like]", "effect: deny, agent_types: [liking]", False),
        ("effect: review, after_reading: {tools: [read_note]}", "effect: auto_approve", False),
    ],
)
def test_a_rule_that_an_earlier_one_always_hides_is_refused(world, earlier, later, hidden):
    text = f"rules: [{{name: a, {earlier}}}, {{name: b, {later}}}]"
    with pytest.raises(Refusal, match=r"Rule 2 \(b\).* rule 1 \(a\)") if hidden else nullcontext():
        assert len(world.app.workspaces.read_policy(text).rules) == 2


def test_policies_are_yaml_1_2(world):
    text = "rules: [{name: no, external: yes, effect: deny}, {name: '1e3', effect: review}]"
    policy = world.app.workspaces.read_policy(text)
    assert [(rule.name, rule.external) for rule in policy.rules] == [("no", True), ("1e3", None)]
    assert world.app.workspaces.read_policy(as_yaml(policy)) == policy


def test_the_reversible_preset_approves_only_what_can_be_taken_back():
    def effect(tool="like", **card):
        facts = Facts(pack.tools[tool], "1", "agent", {}, card)
        return preset("reversible").decide(facts).effect

    assert effect(preview_kind="exact", undoable=True) == "auto_approve"
    assert effect(preview_kind="exact") == effect(preview_kind="context", undoable=True) == "review"
    assert effect() == "review"


def test_the_wilson_bound_has_its_textbook_values():
    samples = [(0, 0), (0, 10), (5, 10), (34, 34), (35, 35), (100, 100)]
    assert [round(wilson(*each), 3) for each in samples] == [0, 0, 0.237, 0.898, 0.901, 0.963]


def test_the_manuals_first_example_is_accepted_by_any_workspace(world):
    example, *_ = re.findall(
        r"```yaml\n(.*?)```", Path("docs/reviewers/policies.md").read_text(), re.DOTALL
    )
    agent = world.agent(world.workspace("show", ["board"], example))
    assert world.call(agent, "cancel_round", dry_run=True)["policy_effect"] == "deny"
