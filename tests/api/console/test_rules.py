"""The rule builder's routes: what the menus say is what the YAML means, and the rest stays."""

import json
import operator
from dataclasses import replace
from fnmatch import fnmatchcase

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from greenroom.base import plain_yaml
from greenroom.gate.policy.builder.conditions import COMPARISONS, When, read_when
from greenroom.gate.policy.builder.edits import Draft, Edit
from greenroom.gate.policy.builder.menus import arguments_of
from greenroom.gate.policy.builder.sentences import sentences
from greenroom.gate.policy.expressions import has_parent_step, may_be_within, path_within
from greenroom.gate.policy.facts import Facts
from greenroom.gate.policy.rules import Policy, Rule
from greenroom.gate.values.arguments import validate
from tests.api.console.visitors import signed_in
from tests.harness.world import World

SEEDED = settings(max_examples=80, derandomize=True, deadline=None, database=None)

# Each has the rules a, b and c. A comment that begins with a rule's name is about that rule.
LAYOUTS = [
    """# head
rules:  # list
  # a above
  - name: a   # a beside
    # a inside
    effect: deny
    when: >  # a folded
      arguments.n
      > `1`
    # a below

  # apart

  - {name: b, effect: review,  # b within
     tools: ['x#y']}
  -
    # c inside
    effect: auto_approve
    name: c
    budget:
      max: 1  # c nested
      per: day
# between
tests:
  - {tool: x, arguments: {}, expect: deny}  # test
""",
    "\ufeffrules:\r\n- name: a\r\n  effect: deny\r\n- effect: review # b\r\n  name: b\r\n"
    "- {name: c, effect: review}",
    "---\nrules:\n\t-   name: a\n\t    effect: deny\n\t-   name: b\n\t    effect: deny\n"
    "\t    tools:\n\t    - x  # b listed\n\t- {name: c, effect: deny}\n...\n",
    "rules: [{name: a, effect: deny},  # one\n  {name: b, effect: deny}, {name: c, effect: deny}]",
    json.dumps({"rules": [{"name": name, "effect": "review"} for name in "abc"]}, indent=2),
]

AWKWARD = ["no", "1e3", "0o7", "null", "a: b", "x #y", "it's", "a\\", "`", "a\xa0b", "\t", "a\nb"]
texts = st.sampled_from([*AWKWARD, "docs", "docs/a", "d*", ""]) | st.text(max_size=6)
names = texts.map(str.strip).filter(lambda name: name.isprintable() and name)
numbers = st.sampled_from([0, 1, -1, 500, 19.9, 1e21, 2**70]) | st.integers(-3, 3)
VALUES = {"number": numbers, "decimal": numbers, "text": texts, "boolean": st.booleans()}
# What each comparison's words promise, written without JMESPath.
MEANINGS = {
    "is less than": operator.lt,
    "is at most": operator.le,
    "is more than": operator.gt,
    "is at least": operator.ge,
    "is": operator.eq,
    "is given and is not": lambda sent, value: sent not in (None, value),
    "is left out or is not": operator.ne,
    "starts with": str.startswith,
    "ends with": str.endswith,
    "contains": operator.contains,
    "is in the folder": path_within,
    "fits the pattern": fnmatchcase,
    "is given": lambda sent, _: sent is not None,
    "is left out": lambda sent, _: sent is None,
}


@st.composite
def cases(draw):
    """Conditions as the menus send them, a call, and whether their words say that it matches."""
    conditions, arguments, truths = [], {}, []
    for name in draw(st.lists(texts, min_size=1, max_size=3, unique=True)):
        comparison = draw(st.sampled_from(list(COMPARISONS)))
        kind = draw(st.sampled_from(COMPARISONS[comparison].kinds or [None]))
        value = draw(VALUES[kind]) if kind else ""
        sent = draw(st.just(value) | VALUES[kind] if kind else st.none() | numbers)
        if comparison in ("other", "is_not") and draw(st.booleans()):
            sent = None
        # Such a call waits for a person, whatever the rule says.
        assume(comparison != "within" or may_be_within(sent, value) <= path_within(sent, value))
        assume(not (isinstance(sent, str) and has_parent_step(sent)))
        typed = value if isinstance(value, str) else json.dumps(value)
        conditions.append(
            {"path": ["body", name], "comparison": comparison, "kind": kind, "value": typed}
        )
        arguments[name] = str(sent) if kind == "decimal" and sent and abs(sent) < 1000 else sent
        truths.append(MEANINGS[COMPARISONS[comparison].words](sent, value))
    needs = draw(st.sampled_from(["all", "any"])) if len(conditions) > 1 else "all"
    matches = all(truths) if needs == "all" else any(truths)
    return {"needs": needs, "conditions": conditions}, {"body": arguments}, matches


rules = st.fixed_dictionaries(
    {"name": names, "effect": st.sampled_from(["auto_approve", "review", "deny"])},
    optional={
        "tools": st.lists(names, min_size=1, max_size=2),
        "approvals": st.integers(1, 5),
        "destructive": st.booleans(),
        "earned": st.just({}),
        "budget": st.fixed_dictionaries({"max": numbers.map(abs), "per": st.just("day")}),
    },
)


def edited(source, **edit):
    draft = Draft(source, [])
    index = draft.apply(validate(Edit, edit))
    return draft.source.text(), index


def document(source):
    return plain_yaml.load(source, "The policy")[0]


def comments(source):
    return [line.partition("# ")[2].strip() for line in source.splitlines() if "# " in line]


@SEEDED
@given(st.sampled_from(LAYOUTS), st.sampled_from(["add", "change"]), rules, cases())
def test_the_builder_and_the_yaml_mean_the_same(layout, action, rule, case):
    when, arguments, matches = case

    source, index = edited(layout, action=action, index=1, rule=rule, when=when)

    written = validate(Policy, {"rules": document(source)["rules"]}).rules[index]
    assert written.holds(Facts(None, "id", "agent", arguments, {})) == matches
    assert written.model_copy(update={"when": None}) == validate(Rule, rule)
    assert list(Draft(source, []).listed())[index].when == validate(When, when)


@SEEDED
@given(st.sampled_from(LAYOUTS), st.data())
def test_any_run_of_edits_keeps_the_other_rules_the_tests_and_the_comments(source, data):
    wanted, kept = document(source), set(comments(source))
    listed = wanted["rules"]
    for _ in range(5):
        actions = ["add", *(["change", "move", "remove", "remove"] if listed else [])]
        action, rule = data.draw(st.sampled_from(actions)), data.draw(rules)
        index, to = (data.draw(st.integers(0, max(0, len(listed) - 1))) for _ in range(2))
        if action == "remove":
            kept -= set(comments(Draft(source, []).source.text_of(index)))
        source, place = edited(source, action=action, index=index, to=to, rule=rule)
        old = None if action == "add" else listed.pop(index)
        if action != "remove":
            listed.insert(place, old if action == "move" else rule)

        assert document(source) == wanted
        assert kept <= set(comments(source))


def test_a_rules_comments_move_and_go_with_it_and_no_others_do():
    moved, _ = edited(LAYOUTS[0], action="move", index=0, to=2)
    removed, _ = edited(LAYOUTS[0], action="remove", index=0)

    own = ["a above", "a beside", "a inside", "a folded", "a below"]
    others = ["head", "list", "b within", "apart", "c inside", "c nested"]
    assert comments(moved) == [*others, *own, "between", "test"]
    assert edited(moved, action="move", index=2, to=0)[0] == LAYOUTS[0]
    assert set(comments(LAYOUTS[0])) - set(comments(removed)) == set(own)


@pytest.mark.parametrize(
    "expression",
    [
        "!(arguments.a == `1`)",
        "arguments.a == `1` && (arguments.b == `2` || arguments.c == `3`)",
        "`1` < arguments.a",
        "arguments.a < '500'",
        "arguments.a == arguments.b",
        "arguments.a[0] == `1`",
        "arguments.a == `[1]`",
        "proposal_data.a == `1`",
        "contains('abc', arguments.a)",
        "lower(arguments.a) == 'x'",
        "arguments.a",
        "arguments.a <",
    ],
)
def test_a_condition_that_menus_cannot_say_is_not_guessed_at(expression):
    source = json.dumps({"rules": [{"name": "a", "effect": "deny", "when": expression}]})
    [listed] = Draft(source, []).listed()

    changed, _ = edited(source, action="change", rule=listed.rule | {"name": "b"}, when=listed.when)

    assert read_when(expression) is None
    assert expression in listed.sentences[0]
    assert document(changed)["rules"] == [{"name": "b", "effect": "deny", "when": expression}]


def test_a_rule_that_is_opened_and_left_alone_changes_no_character():
    source = (
        "rules:\n-  name: a\n   effect: deny\n   reads: 'true'\n   when: (arguments.n>`1.50`)\n"
    )
    [listed] = Draft(source, []).listed()
    when = listed.when.model_dump()
    assert edited(source, action="change", rule=listed.rule, when=when)[0] == source


KEYS = {
    **dict.fromkeys(["tools", "agent_types", "tokens", "reviewers", "editable"], ["x"]),  # noqa: RUF024
    **dict.fromkeys(["consequential", "external", "destructive", "undoable", "permits"], False),
    **dict.fromkeys(["reads", "not_sponsor", "require_justification"], True),
    "preview": ["exact"],
    "after_reading": {"tools": ["x"]},
    "when": "arguments.n > `1`",
    "earned": {},
    "budget": {"max": 1, "per": "day"},
    "expires_after_seconds": 90,
    "approvals": 2,
    "escalate": {"after_seconds": 60, "to": ["x"]},
}


@pytest.mark.parametrize("key", sorted(Rule.model_fields.keys() - {"name", "effect"}))
def test_every_key_of_a_rule_is_read_back(key):
    bare = {"name": "a", "effect": "review"}
    assert sentences(validate(Rule, bare | {key: KEYS[key]})) != sentences(validate(Rule, bare))


def test_arguments_are_found_through_references_unions_and_a_schema_that_holds_itself():
    class Tool:
        arguments_schema = {  # noqa: RUF012
            "properties": {"body": {"$ref": "#/$defs/Node"}, "user-id": {"type": ["integer"]}},
            "$defs": {
                "Node": {
                    "allOf": [{"properties": {"state": {"enum": ["open", "shut"]}}}],
                    "properties": {"next": {"anyOf": [{"$ref": "#/$defs/Node"}, True]}},
                }
            },
        }

    found = [(it.expression, it.kind, it.choices) for it in arguments_of([Tool]).arguments]

    assert found[:3] == [
        ('arguments."user-id"', "number", []),
        ("arguments.body.state", "text", ["open", "shut"]),
        ("arguments.body.next.state", "text", ["open", "shut"]),
    ]


class Desk:
    def __init__(self, world):
        self.world = World(replace(world.app.config, packs=("tests.system.browser.shop",)))
        self.owner = self.world.workspace("shop", ["shop"])
        self.browser = signed_in(self.world, self.world.app.people.owner_link())

    def post(self, path, **body):
        return self.browser.post(f"/api/console/workspaces/shop/policy/{path}", body)


@pytest.fixture
def desk(world):
    return Desk(world)


SMALL = {"conditions": [{"path": ["cents"], "comparison": "under", "kind": "number", "value": "5"}]}
GUARDED = """rules:
- {name: never, tools: [give_credit], when: "arguments.customer == 'Eve'", effect: deny}
- {name: friends, tools: [give_credit], when: "arguments.customer == 'Ada'", effect: auto_approve}
- {name: shipping, tools: [ship], effect: review}
- {name: routine, effect: auto_approve}
"""


@pytest.mark.parametrize(
    ("effect", "order"),
    [
        ("deny", ["new", "never", "friends", "shipping", "routine"]),
        ("review", ["never", "new", "friends", "shipping", "routine"]),
        ("auto_approve", ["never", "friends", "shipping", "new", "ask about the rest", "routine"]),
    ],
)
def test_a_new_rule_decides_its_calls_and_outranks_no_stricter_one(desk, effect, order):
    rule = {"name": "new", "effect": effect, "tools": ["give_credit"]}
    edit = {"action": "add", "rule": rule, "when": SMALL, "ask_otherwise": True}

    outline = desk.post("rules", source=GUARDED, edit=edit).json

    assert [each["rule"]["name"] for each in outline["rules"]] == order
    assert (outline["problem"], outline["approved_anyway"]) == (None, [])


@pytest.mark.parametrize(
    ("keys", "place"),
    [({"approvals": 3}, 1), ({"approvals": 2}, 2), ({"permits": False}, 2), ({}, 3)],
)
def test_a_new_rule_that_asks_for_more_is_not_hidden_by_one_that_asks_for_less(desk, keys, place):
    source = """rules:
- {name: never, when: "arguments.cents > `9000`", effect: deny}
- {name: two, when: "arguments.cents > `900`", effect: review, approvals: 2}
- {name: one, when: "arguments.cents > `90`", effect: review}
"""
    edit = {"action": "add", "rule": {"name": "new", "effect": "review"} | keys, "when": SMALL}
    assert desk.post("rules", source=source, edit=edit).json["index"] == place


def test_a_rule_that_is_not_valid_is_listed_as_typed_with_the_reason_and_can_be_moved(desk):
    source = "rules:\n- {name: a, efect: deny}  # mine\n- {name: b, effect: review}\n"

    outline = desk.post("rules", source=source, edit={"action": "move", "to": 1}).json

    assert outline["rules"][1]["text"] == "- {name: a, efect: deny}  # mine"
    assert outline["rules"][1]["rule"] is None
    assert outline["problem"]["error"].startswith("Rule 2 (a): ")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"action": "remove", "index": 9}, "no rule in that place"),
        ({"action": "add"}, "Say what the rule is"),
        (
            {
                "action": "add",
                "when": {"conditions": [SMALL["conditions"][0] | {"value": "5` ||"}]},
            },
            "cents needs a number",
        ),
    ],
)
def test_a_bad_edit_names_its_cause(desk, edit, cause):
    reply = desk.post("rules", source=GUARDED, edit=edit)
    assert reply.refusal == (400, "invalid_input")
    assert cause in reply.json["error"]


def test_money_that_is_sent_as_text_is_compared_as_a_number(desk):
    found = desk.post("arguments", tools=["place_*"]).json["arguments"]
    kinds = {".".join(each["path"]): each["kind"] for each in found}
    assert (kinds["amount"], kinds["reference"], kinds["payment.iban"], kinds["lines"]) == (
        "decimal",
        "number",
        "text",
        None,
    )
