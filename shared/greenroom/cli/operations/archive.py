"""The export file: JSON lines holding a header, a workspace's items, and a checksum of both."""

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, Literal

from greenroom.base.aws.items import FORMAT, Item, decode, encode
from greenroom.base.errors import Refusal
from greenroom.gate.values.arguments import Model

VERSION = 1
# An item is 400 KB at most, and JSON's escapes can make it six times as long.
_LINE_BYTES = 3_000_000


class Header(Model):
    format: Literal["greenroom-workspace"]
    version: int
    storage_format: int
    workspace: str
    packs: list[str]
    exported_at: datetime


def write(file: BinaryIO, header: Header, items: Iterable[Item]) -> int:
    """Items are written as DynamoDB's own typed JSON. Returns how many there were."""
    checksum, lines = hashlib.sha256(), 0
    for entry in chain([header.model_dump(mode="json")], (encode(item)["M"] for item in items)):
        line = json.dumps(entry, ensure_ascii=False, default=_as_text).encode()
        checksum.update(line)
        file.write(line + b"\n")
        lines += 1
    file.write(json.dumps({"sha256": checksum.hexdigest()}).encode() + b"\n")
    return lines - 1


def read(path: Path) -> tuple[Header, Iterator[Item]]:
    """The whole file is checked first. Its items are then read as they are used."""
    lines = _lines(path)
    last = next(lines, b"")
    try:
        header = Header.model_validate_json(last)
    except ValueError:
        raise Refusal("invalid_input", f"{path} is not a workspace export.") from None
    if header.version > VERSION or header.storage_format > FORMAT:
        raise Refusal("invalid_input", f"{path} is from a newer Greenroom. Upgrade this one.")
    checksum, items = hashlib.sha256(), -1
    for line in lines:
        checksum.update(last)
        last, items = line, items + 1
    if not last.startswith(b'{"sha256"'):
        raise Refusal("invalid_input", f"{path} is cut short: its checksum is missing.")
    if checksum.hexdigest().encode() not in last:
        raise Refusal("invalid_input", f"{path} is damaged: it does not match its checksum.")
    entries = islice(_lines(path), 1, items + 1)
    return header, (decode(json.loads(line, object_hook=_with_bytes)) for line in entries)


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        for line in iter(partial(file.readline, _LINE_BYTES), b""):
            if content := line.removeprefix(b"\xef\xbb\xbf").strip():
                yield content


def _as_text(value: bytes) -> str:
    return base64.b64encode(value).decode()


def _with_bytes(value: dict[str, Any]) -> dict[str, Any]:
    return {"B": base64.b64decode(value["B"])} if isinstance(value.get("B"), str) else value
