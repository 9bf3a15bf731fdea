"""Changing the rules in a policy's YAML, and leaving every other line as it was typed.

Libraries that keep comments still lay the whole file out anew, and leave a moved rule's comments
behind. So the parser only says where each rule and key lies, and their lines are moved whole.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import yaml

from greenroom.base import plain_yaml
from greenroom.base.errors import Refusal

Lines = list[str]

_BY_HAND = "This policy is laid out in a way that the menus cannot change. Change it in the YAML."


@dataclass
class _Item:
    value: Any
    # With the comments just above it.
    lines: Lines = field(default_factory=list)


class Source:
    def __init__(self, text: str) -> None:
        self._document = plain_yaml.load(text, "The policy")[0]
        if not (isinstance(self._document, dict) and isinstance(self._document.get("rules"), list)):
            raise Refusal("invalid_input", "A policy is a list under `rules`.")
        # The same text that the loader reads.
        text = text.removeprefix("\ufeff").expandtabs(2).replace("\xa0", " ")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if not self._divide(text):
            self._lay_out(text)

    @property
    def rules(self) -> list[Any]:
        return [item.value for item in self._items]

    def text_of(self, index: int) -> str:
        return "\n".join(line.removeprefix(self._indent) for line in self._items[index].lines)

    def insert(self, index: int, rule: dict[str, Any]) -> None:
        self._items.insert(index, _Item(rule, self._written(rule)))
        self._gaps.insert(index + 1, [""] if [""] in self._gaps[1:] else [])

    def remove(self, index: int) -> None:
        del self._items[index]
        apart = self._gaps.pop(index + 1)
        self._gaps[index] += apart if any(map(str.strip, apart)) else []

    def move(self, index: int, to: int) -> None:
        self._items.insert(to, self._items.pop(index))

    def change(self, index: int, changes: dict[str, Any]) -> None:
        """Set these keys of a rule. None removes one."""
        item = self._items[index]
        gone = {key for key, each in changes.items() if each is None}
        rule = {key: each for key, each in (item.value | changes).items() if key not in gone}
        if changes:
            self._items[index] = _Item(rule, self._rewritten(item, rule, changes))

    def text(self) -> str:
        """Read again before it is returned, so a slip here can only refuse, never alter a rule."""
        lines = [*self._head]
        if not self._items:
            lines[self._key_line] = re.sub(":", ": []", lines[self._key_line], count=1)
        for gap, item in zip(self._gaps, [*self._items, _Item(None)], strict=True):
            lines += [*gap, *item.lines]
        text = "\n".join([*lines, *self._tail]).rstrip("\n") + "\n"
        try:
            read = plain_yaml.load(text, "The policy")[0]
        except Refusal:
            read = None
        if read != self._document | {"rules": self.rules}:
            raise Refusal("invalid_input", _BY_HAND)
        return text

    def _divide(self, text: str) -> bool:
        """Find each rule's lines, if each begins a line with a dash."""
        found = ((k, v) for k, v in _members(text) if k.value == "rules")
        key, listed = next(found, (None, None))
        if key is None or listed is None or listed.flow_style:
            return False
        lines, self._key_line = text.split("\n"), _line(text, key.start_mark)
        self._indent, self._items = " " * listed.start_mark.column, list[_Item]()
        # What lies before each rule and after the last. It stays in place when rules move.
        self._gaps: list[Lines] = []
        done = self._key_line + 1
        for value, node in zip(self._document["rules"], listed.value, strict=True):
            start, end = _line(text, node.start_mark), _last_line(text, node) + 1
            while start > done and not lines[start].startswith(f"{self._indent}-"):
                start -= 1
            while start > done and lines[start - 1].lstrip().startswith("#"):
                start -= 1
            while end < len(lines) and re.match(f"{self._indent} +#", lines[end]):
                end += 1
            self._gaps.append(lines[done:start])
            self._items.append(_Item(value, lines[start:end]))
            done = end
        self._gaps.append([])
        self._head, self._tail = lines[: self._key_line + 1], lines[done:]
        return True

    def _lay_out(self, text: str) -> None:
        """For rules in brackets, as in JSON: write them one below another, under the comments."""
        self._head, self._indent = [*_comments(text), "rules:"], ""
        self._key_line = len(self._head) - 1
        self._items = [_Item(rule, _dumped([rule])) for rule in self._document["rules"]]
        self._gaps = [[] for _ in range(len(self._items) + 1)]
        others = {key: each for key, each in self._document.items() if key != "rules"}
        self._tail = _dumped(others) if others else []

    def _written(self, rule: dict[str, Any]) -> Lines:
        return [self._indent + line for line in _dumped([rule])]

    def _rewritten(self, item: _Item, rule: dict[str, Any], changes: dict[str, Any]) -> Lines:
        text = "\n".join(item.lines)
        [node] = _members(text)
        if node.flow_style:
            return [*(self._indent + each for each in _comments(text)), *self._written(rule)]
        inner, dash = " " * node.value[0][0].start_mark.column, len(self._indent)
        # The dash is taken off, since the key that shares its line may go.
        old = [re.sub(f"^{self._indent}-", f"{self._indent} ", line) for line in item.lines]
        new: Lines = []
        done = 0
        for key, value in node.value:
            start, end = _line(text, key.start_mark), _last_line(text, value) + 1
            own = old[start:end]
            if key.value in changes:
                comments = list(_comments("\n".join(own)))
                own = _dumped({key.value: rule[key.value]}) if key.value in rule else []
                if len(own) == len(comments) == 1:
                    own, comments = [f"{own[0]}  {comments[0]}"], []
                own = [inner + line for line in [*comments, *own]]
            new += [*old[done:start], *own]
            done = end
        added = {key: each for key, each in rule.items() if key not in item.value}
        new += [*(inner + line for line in (_dumped(added) if added else ())), *old[done:]]
        first = next(n for n, line in enumerate(new) if line.strip()[:1] not in ("", "#"))
        new[first] = f"{self._indent}-{new[first][dash + 1 :]}"
        return new


def _members(text: str) -> list[Any]:
    """The nodes in the outermost list or mapping, each of which knows where it lies."""
    root: Any = yaml.compose(text, yaml.SafeLoader)
    return list(root.value)


def _line(text: str, mark: Any) -> int:
    """The parser's own count also takes rare characters for line breaks."""
    return text.count("\n", 0, mark.index)


def _last_line(text: str, node: Any) -> int:
    """The parser ends a block only where the next thing begins, which is past any comments."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return text[: node.end_mark.index].rstrip().count("\n")


def _comments(text: str) -> Iterator[str]:
    for token, following in pairwise(yaml.scan(text, yaml.SafeLoader)):
        between = text[token.end_mark.index : following.start_mark.index]
        if getattr(token, "style", None) in ("|", ">"):
            first_line = text[token.start_mark.index :].partition("\n")[0]
            between = f"{first_line}\n{between}"
        yield from re.findall("#.*", between)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.Node:
        """PyYAML would leave `1e3` bare, which YAML 1.2 reads as a number."""
        is_bare = re.fullmatch(r"[A-Za-z_][ -~]*", text) and ": " not in text
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if is_bare else '"')

    def represent_values(self, values: list[Any]) -> yaml.Node:
        is_flat = not any(isinstance(each, dict | list) for each in values)
        return self.represent_sequence("tag:yaml.org,2002:seq", values, flow_style=is_flat)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(list, _Dumper.represent_values)


def _dumped(value: Any) -> Lines:
    text = yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000)
    # The loader takes a no-break space for a space, unless it is escaped.
    return text.replace("\xa0", "\\_").rstrip("\n").split("\n")
