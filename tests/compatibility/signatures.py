"""The public Python names and their signatures. Run it with `python -m` to record them."""

import dataclasses
import inspect
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Protocol

from pydantic import BaseModel

RECORD = Path(__file__).with_name("signatures.txt")
PUBLIC = ["greenroom", "greenroom.client", "greenroom.testing"]
PUBLIC += ["greenroom.extension", "greenroom.dependencies", "greenroom.commands"]
# Greenroom makes these and hands them to a pack. Only the members that the manual names are public.
HANDED = {
    "App": "workspaces",
    "Gate": "call admit new_id view read commit write_apart approve reject",
    "Principal": "workspace role name token_id",
    "Aws": "call call_once",
    "Checkup": "app owner call post rpc schedules",
}


def parameters(function):
    def shown(each):
        mark = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**", each.KEYWORD_ONLY: "*:"}
        plain = isinstance(each.default, str | int | float | None)
        default = "" if each.default is each.empty else f"={each.default!r}" if plain else "=..."
        return f"{mark.get(each.kind, '')}{each.name}{default}"

    found = inspect.signature(function).parameters.values()
    return f"({', '.join(shown(each) for each in found if each.name != 'self')})"


def members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("greenroom")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    return sorted(name for name in names if not name.startswith(("_", "model_")))


def described(path, value):
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield path + parameters(value)
    elif inspect.isclass(value) and value.__module__.startswith("greenroom"):
        name = value.__name__
        made = (
            dataclasses.is_dataclass(value) or issubclass(value, tuple) or "__init__" in vars(value)
        ) and Protocol not in value.__bases__
        yield path + (parameters(value) if made and name not in HANDED else "")
        for member in HANDED[name].split() if name in HANDED else members(value):
            assert member in members(value), f"{path}.{member} is gone."
            inner = (
                None
                if issubclass(value, BaseModel) and member in value.model_fields
                else getattr(value, member, None)
            )
            plain = isinstance(inner, property | cached_property) or inspect.isclass(inner)
            yield from described(f"{path}.{member}", None if plain else inner)
    else:
        yield path


def current():
    modules = map(import_module, PUBLIC)
    named = [(f"{m.__name__}.{name}", getattr(m, name)) for m in modules for name in m.__all__]
    return [line for path, value in named for line in described(path, value)]


def accepts(old, new):
    """Whether every call of the `old` line works with the `new`. `*:` marks a keyword-only name."""
    before, after = (line.partition("(")[2].removesuffix(")").split(", ") for line in (old, new))
    ordered = [each for each in before if each and not each.startswith("*")]
    added = [each for each in after if each and each not in before]
    optional = all("=" in each or (each[0] == "*" and each[1] != ":") for each in added)
    return after[: len(ordered)] == ordered and {*before} - {""} <= {*after} and optional


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in current()))
