from importlib import import_module
from pathlib import Path

import pytest

from tests.compatibility.signatures import PUBLIC, RECORD, accepts, current


def by_name(lines):
    return {line.partition("(")[0]: line for line in lines}


def test_every_recorded_name_still_takes_the_same_calls():
    recorded, now = by_name(RECORD.read_text().splitlines()), by_name(current())
    assert len(recorded) > 200
    broken = [
        old for name, old in recorded.items() if name not in now or not accepts(old, now[name])
    ]
    assert broken == []


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_is_recorded_and_in_the_manual(module):
    names, recorded = import_module(module).__all__, by_name(RECORD.read_text().splitlines())
    pages = ("packs", "pack-extensions", "pack-testing", "frameworks")
    manual = "".join(next(Path("docs").glob(f"*/{page}.md")).read_text() for page in pages)

    advice = "Run: python -m tests.compatibility.signatures"
    assert [name for name in names if f"{module}.{name}" not in recorded] == [], advice
    assert [name for name in names if f"`{name}" not in manual] == []


@pytest.mark.parametrize(
    ("new", "works"),
    [
        ("f(a, b=1, c=2, *:k=None, *:more=0, **rest)", True),
        ("f(b=1, a, *:k=None)", False),
        ("f(a, b=2, *:k=None)", False),
        ("f(a, b=1)", False),
        ("f(a, b=1, *:k=None, *:needed)", False),
        ("f", False),
    ],
)
def test_a_break_is_told_from_an_addition(new, works):
    assert accepts("f(a, b=1, *:k=None)", new) is works
