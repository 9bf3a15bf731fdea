"""What a refusal of a connected call's arguments says, and that it costs no more than accepting."""

import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom.base.exact_json import dumps
from greenroom.upstream.messages import Unsent
from greenroom.upstream.mistakes import Parts, validator
from greenroom.upstream.validation import check_arguments
from tests.upstream.test_schemas import VALUES, ref, taking

WAYS = [{"properties": {"k": {"const": n}}, "required": ["k"]} for n in range(30)]
ITEMS = {"type": "array", "items": {"oneOf": WAYS}}
COSTLY = {
    "a choice for each item": ITEMS,
    "the same inside a choice": {"anyOf": [ITEMS, {"type": "null"}]},
    "the same behind a condition": {"if": {"type": "array"}, "then": ITEMS},
    "the same with nothing unevaluated": {"allOf": [ITEMS], "unevaluatedItems": False},
    "a long list of values": {"items": {"properties": {"k": {"enum": list(range(30, -1, -1))}}}},
    "many parts": {"items": {"allOf": [{"properties": {"k": {"maximum": n}}} for n in range(30)]}},
}


def problem(tool, arguments, unknown=()):
    with pytest.raises(Unsent) as refusal:
        check_arguments(tool, arguments, unknown)
    return str(refusal.value)


def bytes_taken(tool, arguments):
    tracemalloc.start()
    try:
        with suppress(Unsent):
            check_arguments(tool, arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("shape", COSTLY)
def test_refusing_many_items_takes_about_the_memory_of_accepting_them(shape):
    tool = taking(COSTLY[shape])
    right, wrong = ({"a": [{"k": k}] * 1000} for k in (0, 99))

    check_arguments(tool, right)
    assert problem(tool, wrong).startswith("a")
    # An error about the whole list holds one more copy of it.
    assert bytes_taken(tool, wrong) < 4 * bytes_taken(tool, right)


def test_no_item_after_the_fifth_mistake_is_looked_at(monkeypatch):
    tried, fits = [], Parts._fits
    monkeypatch.setattr(Parts, "_fits", lambda *given: tried.append(1) or fits(*given))

    def tries(count):
        tried.clear()
        said = problem(taking(ITEMS), {"a": [{"k": 99}] * count})
        assert [each[:4] for each in said.split("; ")] == [f"a.{n}:" for n in range(5)]
        return len(tried)

    assert tries(10_000) == tries(5)


def test_a_part_that_references_lead_to_by_many_ways_is_blamed_once():
    twice = {f"d{n}": {"allOf": [ref(f"d{n + 1}")] * 2} for n in range(15)}
    tool = taking(ref("d0"), **twice, d15={"type": "integer"})

    assert problem(tool, {"a": "x"}) == 'a: "x" is not of type "integer".'


def test_a_certain_mistake_is_found_among_values_that_are_not_known_yet():
    tool, unknown = taking(ITEMS), [("a", n, "k") for n in range(100)]

    check_arguments(tool, {"a": [{"k": "later"}] * 100}, unknown)
    assert problem(tool, {"a": [{"k": "later"}] * 101}, unknown).startswith("a.100: ")


LEAVES = st.sampled_from(
    [
        *(True, False, {"items": ref("Self")}, {"properties": {"x": ref("Self")}}),
        *({"type": it} for it in ("integer", "object", "array")),
        *({"required": ["x", "y"]}, {"maxLength": 0}, {"minItems": 2}, {"enum": [1, []]}),
    ]
)


def holding(inner):
    singles = ["items", "not", "if", "then", "else", "contains", "additionalProperties"]
    singles += ["propertyNames", "unevaluatedItems", "unevaluatedProperties"]
    lists = ["allOf", "anyOf", "oneOf", "prefixItems"]
    maps = ["properties", "patternProperties", "dependentSchemas"]
    keyword = st.one_of(
        st.tuples(st.sampled_from(singles), inner),
        st.tuples(st.sampled_from(lists), st.lists(inner, min_size=1, max_size=2)),
        st.tuples(st.sampled_from(maps), st.dictionaries(st.sampled_from("xy"), inner)),
    )
    return st.lists(keyword, min_size=1, max_size=3).map(dict)


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.recursive(LEAVES, holding, max_leaves=6), st.lists(VALUES, min_size=4, max_size=8))
def test_every_wrong_value_has_a_mistake_and_the_validator_agrees_with_each(schema, values):
    whole = ref("Self") | {"$defs": {"Self": schema}}
    parts = Parts(whole)

    for value in values:
        errors = list(validator(dumps(whole)).iter_errors(value))
        mistakes = list(parts.mistakes(value))
        assert bool(mistakes) == bool(errors)
        assert {it.place for it in mistakes} <= {tuple(it.instance_path) for it in errors}
