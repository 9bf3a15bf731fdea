"""Reading a profile's YAML. A mistake is refused with its line and cause."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from greenroom.base import plain_yaml
from greenroom.base.errors import Refusal
from greenroom.connections.profiles.keys import Expression, Keys, SecretPaths
from greenroom.connections.records import PreviewRule, Settings
from greenroom.gate.values.arguments import Input, validate

# It is stored in its connection's item, beside what it says of each tool.
PROFILE_BYTES = 32_000
_RULE = {"arguments", "after", "basis"}


class _Entry(Keys):
    arguments: Expression | None = Field(None, alias="with")
    secrets: SecretPaths | None = Field(None, alias="secret")
    access: Literal["write", "hidden"] | None = None

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if not self.preview and (self.arguments or self.after or self.basis):
            raise ValueError("`with`, `after` and `basis` need a `preview`")
        if self.preview and self.dry_run_with:
            raise ValueError("give either `preview` or `dry_run_with`")
        if self.undo_with and not self.undo:
            raise ValueError("`undo_with` needs an `undo`")
        return self


class _Document(Input):
    server: list[str] = Field(default_factory=list)
    requires: list[str] = Field(default_factory=list)
    tools: dict[str, Any] = Field(min_length=1)


@dataclass(frozen=True)
class Section:
    """What a profile says under one key of `tools`."""

    line: int
    patterns: Sequence[str]
    # The patterns that were written after a `!`.
    excluded: Sequence[str]
    settings: Settings
    access: Literal["write", "hidden"] | None

    def covers(self, tool: str) -> bool:
        named, excluded = (
            any(fnmatchcase(tool, each) for each in patterns)
            for patterns in (self.patterns, self.excluded)
        )
        return named and not excluded


@dataclass(frozen=True)
class Profile:
    name: str
    # Patterns, one of which the server's name must match, and each of which a tool's name must.
    server: Sequence[str]
    requires: Sequence[str]
    sections: Sequence[Section]


@cache
def shipped_names() -> list[str]:
    folder = files(__package__) / "shipped"
    return sorted(each.name.removesuffix(".yaml") for each in folder.iterdir())


@cache
def shipped(name: str) -> Profile:
    return read((files(__package__) / "shipped" / f"{name}.yaml").read_text("utf-8"), name)


def read(text: str, name: str) -> Profile:
    if len(text.encode()) > PROFILE_BYTES:
        raise Refusal("too_large", f"The profile is larger than {PROFILE_BYTES // 1000} KB.")
    written, lines = plain_yaml.load(text, "The profile")
    if not isinstance(written, dict):
        names = ", ".join(["auto", "none", *shipped_names()])
        raise Refusal("invalid_input", f"A profile is YAML with `tools`, or one of {names}.")
    document = _validated(_Document, written, lines, ())
    sections = [
        _section(
            key, _validated(_Entry, entry, lines, ("tools", key)), _line(lines, ("tools", key))
        )
        for key, entry in document.tools.items()
    ]
    return Profile(name, document.server, document.requires, sections)


def _section(key: str, entry: _Entry, line: int) -> Section:
    said = entry.model_dump(exclude={"access", "preview", *_RULE}, exclude_none=True)
    rule = entry.preview and PreviewRule(tool=entry.preview, **entry.model_dump(include=_RULE))
    names = [each.strip() for each in key.split(",")]
    patterns = [each for each in names if not each.startswith("!")]
    excluded = [each[1:] for each in names if each.startswith("!")]
    return Section(line, patterns, excluded, Settings(preview=rule or None, **said), entry.access)


def _validated(model: Any, written: Any, lines: plain_yaml.Lines, place: tuple[str, ...]) -> Any:
    try:
        return validate(model, written)
    except Refusal as refusal:
        problem = refusal.details[0]
        # A problem of the whole is reported under a name that is none of its fields.
        is_whole = problem["field"] == "arguments" and "unknown" not in problem["problem"]
        inner = [] if is_whole else problem["field"].split(".")
        line = _line(lines, (*place, *inner))
        where = ": ".join(each[:60] for each in [*place[1:], *inner[:1]])
        message = f"Line {line} of the profile: {where}: {problem['problem']}."
        raise Refusal("invalid_input", message) from None


def _line(lines: plain_yaml.Lines, path: tuple[str, ...]) -> int:
    """Of the deepest step of the path that the file has."""
    return lines.get(path) or (_line(lines, path[:-1]) if path else 1)
