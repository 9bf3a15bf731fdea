"""Refusing a pack's arguments gathers few errors, however many mistakes they have."""

from typing import Literal, Union

import pytest
from pydantic import create_model

from greenroom import Input, Refusal
from greenroom.gate.policy import argument_paths
from greenroom.gate.values import corrections
from greenroom.gate.values.arguments import as_sent, validate
from greenroom.gate.values.schemas import input_schema

FORMS = tuple(create_model(f"Form{n}", __base__=Input, kind=Literal[n]) for n in range(30))


class Inner(Input):
    numbers: dict[str, int | str] = {"type": "list"}  # noqa: RUF012


class Many(Input):
    items: list[Union[FORMS]] = []  # noqa: RUF012, UP007
    numbers: list[int] = []  # noqa: RUF012
    inner: Inner = Inner()


def refusal(sent):
    with pytest.raises(Refusal) as caught:
        validate(Many, sent)
    return caught.value


@pytest.mark.parametrize(
    ("sent", "field"),
    [
        ({"items": [{"kind": 99}] * 2000}, "items.0"),
        ({"items": [{f"n{n}": 1 for n in range(2000)}]}, "items.0"),
        ({"numbers": [1] + ["x"] * 2000}, "numbers.1"),
        ({"inner": {"numbers": {f"n{n}": [] for n in range(2000)}}}, "inner.numbers.n0.int"),
    ],
)
def test_thousands_of_mistakes_make_errors_about_only_the_first(sent, field):
    refused = refusal(sent)

    assert refused.__context__.error_count() <= 2
    assert refused.details[0]["field"] == field


def test_a_short_list_has_several_of_its_mistakes_named():
    fields = [each["field"] for each in refusal({"numbers": ["x", 1, "y"]}).details]

    assert fields == ["numbers.0", "numbers.2"]


def test_long_arguments_are_read_as_short_ones_are():
    short, long = (validate(Many, {"items": [{"kind": 29}] * count}) for count in (1, 600))

    assert long.items == short.items * 600
    assert as_sent(long)["inner"] == {"numbers": {"type": "list"}}


def test_a_long_list_is_not_searched_for_fillers(monkeypatch):
    tried, is_blank = [], corrections._is_blank
    monkeypatch.setattr(corrections, "_is_blank", lambda *it: tried.append(1) or is_blank(*it))

    corrections.tidy({"items": [{}] * 2000}, input_schema(Many))

    assert len(tried) == 1


def test_the_nearest_of_many_names_is_found_by_comparing_few(monkeypatch):
    compared, compare = [], argument_paths.get_close_matches

    def counting(name, names, **options):
        compared.extend(len(name) * len(each) for each in names)
        return compare(name, names, **options)

    monkeypatch.setattr(argument_paths, "get_close_matches", counting)
    real = [*(f"body.field_{n}" for n in range(5000)), "body.cents", "x" * 10_000]

    assert argument_paths.nearest("body.cnets", real)[0] == "body.cents"
    assert argument_paths.nearest("x" * 100_000, real)[0] == "x" * 10_000
    assert len(compared) == 100
    assert max(compared) <= 100 * 100
