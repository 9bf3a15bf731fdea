"""Reading a configuration file, and naming the line of a mistake in it."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from greenroom.access.workspaces import SLUG
from greenroom.base import plain_yaml
from greenroom.base.errors import Busy, Refusal
from greenroom.cli.configuration.model import VARIABLE, Configuration
from greenroom.gate.values.arguments import validate

# Enough for several connections of 1,500 tools.
FILE_BYTES = 2_000_000
_IN_WORDS = {
    VARIABLE: "this file holds no secrets. Name an environment variable, as in ${DOCS_KEY}",
    SLUG: "an id is 1 to 40 lower-case letters, digits, - and _",
}

# The keys and list positions that lead to a value.
Place = tuple[str, ...]


class Invalid(Refusal):
    """The file cannot be applied, and the message says where."""


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    lines: plain_yaml.Lines
    wanted: Configuration

    @contextmanager
    def at(self, *place: str) -> Iterator[None]:
        """Blame this part of the file for a refusal, or the field in it that the refusal names."""
        try:
            yield
        except (Invalid, Busy):
            raise
        except Refusal as refusal:
            named = [refusal.message.partition(":")[0], *re.findall("'(.+?)'", refusal.message)]
            line = max(_line(self.lines, ".".join([*place, field])) for field in named)
            raise self.invalid(line, f"{'.'.join(place)}: {refusal.message}") from None

    def invalid(self, line: int, message: str) -> Invalid:
        return _invalid(self.path, line, message)

    def policy(self) -> str | dict[str, Any] | None:
        """As it was typed. One that is written as plain YAML is cut out with its comments."""
        policy = self.wanted.policy
        if not isinstance(policy, dict):
            return policy and tidied(policy)
        start, typed = self.lines["policy",], self.text.split("\n")
        later = [line for place, line in self.lines.items() if len(place) == 1 and line > start]
        own = typed[start : min(later) - 1 if later else None]
        # A comment at the margin belongs to the file, and not to the policy.
        text = tidied(textwrap.dedent("\n".join(it for it in own if not it.startswith("#"))))
        with suppress(Refusal):
            if plain_yaml.load(text, "The policy")[0] == policy:
                return text
        return policy

    def policy_line(self, refusal: Refusal) -> int:
        """The line of the rule or test that a policy was refused for."""
        about = refusal.details[0] if isinstance(refusal.details, list) else {}
        kind = next((each for each in ("rule", "test") if about.get(each)), None)
        name = f"{kind}s.{about[kind] - 1}.{about['field']}" if kind else ""
        policy, start = self.wanted.policy, self.lines["policy",]
        if isinstance(policy, dict):
            return _line(self.lines, f"policy.{name}")
        if not (kind and policy and re.search(r":\s*\|", self.text.split("\n")[start - 1])):
            return start
        return start + _line(plain_yaml.load(policy, "The policy")[1], name)


def read(path: Path) -> Source:
    try:
        with path.open("rb") as file:
            content = file.read(FILE_BYTES + 1)
    except OSError as error:
        raise Invalid("invalid_input", f"{path}: {error.strerror}.") from None
    if len(content) > FILE_BYTES:
        raise Invalid("too_large", f"{path} is larger than {FILE_BYTES // 10**6} MB.")
    try:
        document, lines = plain_yaml.load(content, str(path))
    except Refusal as refusal:
        raise Invalid(refusal.code, refusal.message) from None
    if not isinstance(document, dict):
        raise _invalid(path, 1, "It must begin with `workspace: ID`, as `config show` prints.")
    try:
        wanted = validate(Configuration, document)
    except Refusal as refusal:
        field, problem = (refusal.details[0][key] for key in ("field", "problem"))
        problem = next((it for pattern, it in _IN_WORDS.items() if pattern in problem), problem)
        raise _invalid(path, _line(lines, field), f"{field}: {problem}.") from None
    return Source(path, "\n".join(_typed_lines(plain_yaml.as_text(content))), lines, wanted)


def tidied(text: str) -> str:
    """A policy or a profile, without the white space in which editors differ."""
    tidy = "\n".join(line.rstrip() for line in _typed_lines(text)).strip("\n")
    return f"{tidy}\n" if "\n" in tidy else tidy


def _typed_lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text.removeprefix("\ufeff").expandtabs(2).replace("\xa0", " "))


def _line(lines: plain_yaml.Lines, field: str) -> int:
    """Of a dotted name, or else of the nearest thing that holds it. A key can have dots too."""
    holding = (place for place in lines if f"{field}.".startswith(f"{'.'.join(place)}."))
    return lines.get(max(holding, key=len, default=()), 1)


def _invalid(path: Path, line: int, message: str) -> Invalid:
    return Invalid("invalid_input", f"{path}, line {line}: {message}")
