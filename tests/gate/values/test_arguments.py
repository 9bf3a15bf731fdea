import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom import Refusal
from greenroom.gate.values.arguments import as_sent, parse_json, validate
from tests.gate.notes import Liking, Writing, pack

DEFAULTS = {"name": "first", "text": "x", "tags": [], "loud": False}


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ({"loud": "true"}, {"loud": True}),
        ({"tags": '[1, "2", 3.0]'}, {"tags": [1, 2, 3]}),
        ({"name": 12}, {"name": "12"}),
        ({"name": None, "tags": None}, {}),
        ({"colour": None}, {"colour": None}),
    ],
)
def test_what_loses_nothing_is_converted(sent, meant):
    assert as_sent(validate(Writing, {"text": "x"} | sent)) == DEFAULTS | meant


@pytest.mark.parametrize("times", [True, 1.5, "1.5", "one", [1], "١"])
def test_what_would_lose_something_is_refused(refused, times):
    refused("invalid_input", validate, Liking, {"times": times})


@pytest.mark.parametrize(
    ("sent", "sentence"),
    [
        ({"times": 10}, "times: Input should be less than or equal to 9 (1 to 9)."),
        ({"time": 1}, "time: unknown name; the names here are name, times."),
    ],
)
def test_an_error_names_the_field_and_what_is_allowed(refused, sent, sentence):
    assert refused("invalid_input", validate, Liking, sent).message == sentence


def test_a_body_may_be_32_levels_deep_and_256_kb(refused):
    assert parse_json(b"[" * 32 + b"]" * 32)
    assert len(parse_json(b'"' + b"x" * (256 * 1024 - 2) + b'"')) == 256 * 1024 - 2
    refused("invalid_input", parse_json, b"[" * 33 + b"]" * 33)
    refused("invalid_input", parse_json, b"[" * 100_000)
    refused("too_large", parse_json, b" " * (256 * 1024 + 1))


def test_schemas_are_inlined_and_show_null_only_where_it_clears():
    fields = pack.tools["write_note"].input_schema["properties"]

    assert fields["colour"] == {"anyOf": [{"type": "string"}, {"type": "null"}]}
    assert fields["idempotency_key"]["type"] == "string"


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner) | inner.map(json.dumps),
    max_leaves=4,
)


@settings(derandomize=True, database=None, deadline=None)
@given(st.dictionaries(st.sampled_from([*DEFAULTS, "colour"]), json_values, max_size=2))
def test_any_arguments_are_refused_or_survive_being_stored(sent):
    try:
        stored = as_sent(validate(Writing, {"text": "x"} | sent))
    except Refusal as refusal:
        assert refusal.code == "invalid_input"  # noqa: PT017
    else:
        assert as_sent(validate(Writing, stored)) == stored
