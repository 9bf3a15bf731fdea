import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from greenroom.upstream.mcp.server import definition
from greenroom.upstream.messages import Unsent
from greenroom.upstream.validation import check_arguments


def tool_of(schema):
    return definition({"name": "it", "inputSchema": schema})


def taking(schema, **definitions):
    return tool_of({"type": "object", "properties": {"a": schema}, "$defs": definitions})


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def accepts(tool, arguments):
    try:
        check_arguments(tool, arguments)
    except Unsent:
        return False
    return True


def test_references_are_inlined_and_arrays_say_what_they_hold():
    pet = {"type": "object", "properties": {"tags": {"type": "array"}, "$ref": {"const": ref("x")}}}

    tool = taking(ref("a~1pet") | {"description": "Mine"}, **{"a/pet": pet})

    assert tool.input_schema["properties"]["a"] == {
        "type": "object",
        "description": "Mine",
        "properties": {"tags": {"type": "array", "items": {}}, "$ref": {"const": ref("x")}},
    }


def test_a_recursive_schema_is_cut_for_agents_and_still_validated_whole():
    node = {"type": "object", "properties": {"size": {"type": "integer"}, "next": ref("Node")}}
    tool = taking(ref("Node"), Node=node)

    def chain(end):
        return {"a": json.loads('{"next":' * 20 + json.dumps({"size": end}) + "}" * 20)}

    shown = tool.input_schema["properties"]["a"]
    assert shown["properties"]["next"]["properties"]["next"] == {"type": "object"}
    assert (accepts(tool, chain(1)), accepts(tool, chain("one"))) == (True, False)


def test_choices_at_the_root_are_shown_side_by_side_and_still_enforced():
    by_id = {"properties": {"id": {"type": "integer"}}, "required": ["id"]}
    by_name = {"properties": {"name": {"type": "string"}}, "required": ["name"]}

    tool = tool_of({"oneOf": [by_id, by_name], "allOf": [{"required": ["why"]}]})

    assert tool.input_schema == {
        "type": "object",
        "properties": {"id": {"type": "integer"}, "name": {"type": "string"}},
        "required": ["why"],
    }
    assert accepts(tool, {"why": "", "id": 1})
    assert not accepts(tool, {"why": "", "id": 1, "name": "both"})


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"type": "string", "enum": ["x"], "nullable": True}, None, "y"),
        ({"allOf": [{"type": "string"}], "nullable": True}, None, 1),
        ({"minimum": 0, "exclusiveMinimum": True}, 0.5, 0),
        ({"items": [{"type": "string"}], "additionalItems": False}, ["x"], ["x", "y"]),
        ({"dependencies": {"x": ["y"]}}, {"x": 1, "y": 1}, {"x": 1}),
        ({"properties": {"id": {"readOnly": True}}, "required": ["id", "n"]}, {"n": 1}, {}),
        ({"type": "object", "oneOf": [{}, {}], "discriminator": {}}, {}, 1),
        ({"type": "string", "pattern": r"^\p{L}+$", "required": True}, "é", "1"),
        ({"type": "string", "pattern": "(?P<unclosed"}, "anything", 1),
        ({"pattern": "^(a+)+$"}, "aaa", "a" * 200 + "!"),
    ],
)
def test_each_dialect_keeps_its_meaning(schema, good, bad):
    tool = taking(schema)

    assert (accepts(tool, {"a": good}), accepts(tool, {"a": bad})) == (True, False)
    Draft202012Validator.check_schema(tool.input_schema["properties"]["a"] | {"pattern": ""})


def doubling(wrap):
    return {f"d{n}": wrap(ref(f"d{n + 1}")) for n in range(60)} | {"d60": {"type": "integer"}}


def test_a_schema_that_doubles_at_each_level_is_shown_to_the_depth_that_fits():
    tool = taking(ref("d0"), **doubling(lambda it: {"properties": {"x": it, "y": it}}))

    assert tool.unsupported is None
    assert 1000 < len(json.dumps(tool.input_schema)) < 60_000


@pytest.mark.parametrize(
    ("tool", "reason"),
    [
        (lambda: taking(ref("d0"), **doubling(lambda it: {"allOf": [it, it]})), "multiply"),
        (lambda: taking(json.loads('{"items":' * 700 + "{}" + "}" * 700)), "nested too deeply"),
        (lambda: taking({"enum": [str(n) for n in range(50_000)]}), "larger than 150 KB"),
        (lambda: taking({"anyOf": [{}] * 6000}), "more than 5,000 parts"),
    ],
)
def test_a_runaway_schema_is_unsupported(tool, reason):
    assert reason in tool().unsupported


NAMES = st.sampled_from("xy")
VALUES = st.recursive(
    st.sampled_from([None, 1, "s"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner),
    max_leaves=8,
)
LEAVES = st.sampled_from([{"type": it} for it in ("null", "integer", "object", "array")])
SCHEMAS = st.recursive(
    LEAVES | st.sampled_from([{"properties": {"x": ref("Self")}}, {"items": ref("Self")}]),
    lambda inner: st.one_of(
        st.dictionaries(st.sampled_from(["items", "not"]), inner, min_size=1),
        st.dictionaries(
            st.sampled_from(["oneOf", "anyOf", "allOf"]), st.lists(inner, min_size=1, max_size=2)
        ),
        st.fixed_dictionaries({"properties": st.dictionaries(NAMES, inner)}),
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(SCHEMAS, st.lists(VALUES, min_size=3, max_size=6))
def test_what_agents_are_shown_never_forbids_a_valid_call(schema, values):
    tool = taking(ref("Self"), Self=schema)
    original = {"properties": {"a": ref("Self")}, "$defs": {"Self": schema}}

    assert "$ref" not in json.dumps(tool.input_schema)
    for arguments in ({"a": value} for value in values):
        is_valid = Draft202012Validator(original).is_valid(arguments)
        assert accepts(tool, arguments) == is_valid
        assert Draft202012Validator(tool.input_schema).is_valid(arguments) or not is_valid
