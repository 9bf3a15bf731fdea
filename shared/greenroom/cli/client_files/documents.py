"""Files of commented JSON or TOML, read and edited so that all else stays byte for byte."""

import json
import re
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import tomlkit
import tree_sitter_json
from tomlkit.container import Container
from tomlkit.items import Table, Whitespace
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from greenroom.base.errors import Refusal

Keys = tuple[str, ...]

_JSON = Language(tree_sitter_json.language())
_PUNCTUATION = Query(_JSON, '(comment) @comment "," @comma')
_CLOSES = re.compile(rb"\s*[]}]")
# Settings that were copied from a web page are indented with these.
_NO_BREAK_INDENT = re.compile(rb"^(?:[ \t]|\xc2\xa0)+", re.MULTILINE)


class Document(ABC):
    def __init__(self, path: Path, text: str, encoding: str = "utf-8") -> None:
        self.path, self.text, self.encoding = path, text, encoding
        try:
            self.data: dict[str, Any] = self._parse()
        except RecursionError:
            raise Refusal("invalid_input", f"{path} is nested too deeply.") from None

    def at(self, *keys: str) -> Any:
        """None if there is no such value."""
        found: Any = self.data
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def edited(self, added: dict[Keys, Any], removed: Sequence[Keys] = ()) -> Self:
        """With each of `added` set and each of `removed` gone. Their parents must exist."""
        wanted, document = deepcopy(self), self
        try:
            for keys, value in added.items():
                wanted.at(*keys[:-1])[keys[-1]] = value
                document = self._like(document._with(keys, value))
            for keys in (each for each in removed if each not in added):
                del wanted.at(*keys[:-1])[keys[-1]]
                document = self._like(document._without(keys))
        except (Refusal, LookupError):
            document = self
        # Compared as text, in which NaN equals itself.
        if _canonical(document.data) != _canonical(wanted.data):
            problem = "cannot be edited as it is laid out. Give each server lines of its own."
            raise Refusal("invalid_input", f"{self.path} {problem}")
        return document

    def content(self) -> bytes:
        return self.text.encode(self.encoding)

    @property
    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def _like(self, text: str) -> Self:
        return type(self)(self.path, text, self.encoding)

    @abstractmethod
    def _parse(self) -> dict[str, Any]: ...

    @abstractmethod
    def _with(self, keys: Keys, value: Any) -> str: ...

    @abstractmethod
    def _without(self, keys: Keys) -> str: ...


def read(path: Path) -> Document:
    content = path.read_bytes()
    encoding = json.detect_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise _unreadable(path, line, "This is not Unicode. Save the file as UTF-8") from None
    kind = TomlDocument if path.suffix.lower() == ".toml" else JsonDocument
    return kind(path, text, encoding)


class JsonDocument(Document):
    """JSON with comments and trailing commas. Unlike JSON5, it refuses a path's lone backslash."""

    def _parse(self) -> dict[str, Any]:
        try:
            data = json.loads(self._plain)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise _unreadable(self.path, error.lineno, cause) from None
        if not isinstance(data, dict):
            raise _unreadable(self.path, 1, "Expecting an object")
        return data

    @cached_property
    def _plain(self) -> bytes:
        """The file as strict JSON, with spaces for all else, so that every offset is kept."""
        source = _NO_BREAK_INDENT.sub(lambda it: b" " * len(it[0]), self.text.encode())
        found = QueryCursor(_PUNCTUATION).captures(Parser(_JSON).parse(source).root_node)
        plain = bytearray(source)
        for node in found.get("comment", []):
            span = slice(node.start_byte, node.end_byte)
            plain[span] = re.sub(rb"[^\r\n]", b" ", source[span])
        for node in found.get("comma", []):
            if _CLOSES.match(plain, node.end_byte):
                plain[node.start_byte] = ord(" ")
        return bytes(plain)

    def _with(self, keys: Keys, value: Any) -> str:
        source, parent = self.text.encode(), self._object(keys[:-1])
        outer = _indent(source, parent)
        pairs = parent.named_children
        is_spread = bool(pairs) and pairs[0].start_point.row > parent.start_point.row
        inner = _indent(source, pairs[0]) if is_spread else f"{outer}  "
        newline = self._newline + inner
        text = json.dumps(value, indent=inner.removeprefix(outer), ensure_ascii=False)
        pair = f"{json.dumps(keys[-1])}: {text}".replace("\n", newline)
        if old := _named(parent, keys[-1]):
            start, end = old[-1].byte_range
        else:
            # At the start, where no comma has to be put between a neighbour and its comment.
            start = end = parent.start_byte + 1
            pair = f"{newline}{pair}," if pairs else f"{newline}{pair}{self._newline}{outer}"
        return (source[:start] + pair.encode() + source[end:]).decode()

    def _without(self, keys: Keys) -> str:
        source, parent = bytearray(self.text.encode()), self._object(keys[:-1])
        *others, pair = _named(parent, keys[-1])
        before, after = pair.prev_sibling, pair.next_sibling
        assert before
        assert after
        start, end = pair.byte_range
        if after.type == ",":
            del source[after.start_byte]
        elif trailing := re.match(rb"\s*,", source[end:]):
            end += trailing.end()
            before = pair
        if line := re.match(rb"[ \t]*\r?\n", source[end:]):
            own_line = len(source[:start].rstrip(b" \t"))
            if source[own_line - 1] == ord("\n"):
                start, end = own_line, end + line.end()
        del source[start:end]
        if after.type != "," and before.type == ",":
            del source[before.start_byte]
        # JSON may repeat a key, and the earlier value would take the place of this one.
        return self._like(source.decode())._without(keys) if others else source.decode()

    def _object(self, keys: Keys) -> Node:
        node = Parser(_JSON).parse(self._plain).root_node.children[0]
        for key in keys:
            node = _named(node, key)[-1].named_children[-1]
        return node


class TomlDocument(Document):
    def _parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).rpartition(" (at ")
            line = re.match(r"line (\d+)", place)
            last = self.text.count("\n") + 1
            raise _unreadable(self.path, int(line[1]) if line else last, cause) from None

    def _with(self, keys: Keys, value: Any) -> str:
        for key in reversed(keys):
            value = {key: value}
        text = self._without(keys)
        gap = "\n" if text.endswith("\n") else "\n\n"
        return text + f"{gap}{tomlkit.dumps(value)}".replace("\n", self._newline)

    def _without(self, keys: Keys) -> str:
        _cut(document := tomlkit.parse(self.text), keys)
        return document.as_string()


def _cut(container: Container, keys: Keys) -> None:
    """A table can be in several parts, and holds the comments that introduce the next one."""
    for place, (key, item) in enumerate(container.body):
        if key is None or key.key != keys[0]:
            continue
        if len(keys) == 1:
            lines = item.as_string().splitlines(keepends=True) if isinstance(item, Table) else []
            kept = ""
            while lines and lines[-1].lstrip()[:1] in ("", "#"):
                kept = lines.pop() + kept
            container.body[place] = None, Whitespace(kept.lstrip("\r\n"))
        elif isinstance(item, Table):
            _cut(item.value, keys[1:])


def _named(parent: Node, key: str) -> list[Node]:
    pairs = (each for each in parent.named_children if each.type == "pair")
    return [each for each in pairs if json.loads(each.children[0].text or b"") == key]


def _indent(source: bytes, node: Node) -> str:
    line = source[node.start_byte - node.start_point.column : node.start_byte]
    return line[: len(line) - len(line.lstrip())].decode()


def _canonical(data: Any) -> str:
    return json.dumps(data, sort_keys=True, default=str)


def _unreadable(path: Path, line: int, cause: str) -> Refusal:
    """The line itself is not quoted, since it may hold a secret."""
    return Refusal("invalid_input", f"{path} cannot be read at line {line}: {cause}.")
