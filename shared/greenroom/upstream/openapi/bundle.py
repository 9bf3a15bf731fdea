"""A description that is split over files, gathered into one document."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

from greenroom.upstream.messages import DESCRIPTION_BYTES, Json, Unsent, packed
from greenroom.upstream.openapi.document import MOST_VALUES, Unreadable, parsed
from greenroom.upstream.references import FILES, UNREAD

MOST_FILES = 5000
_SUFFIXES = (".json", ".yaml", ".yml")
_OUTSIDE = "is neither in the description's folder nor on its origin"
_TOO_MUCH = (
    f"would take the description past {DESCRIPTION_BYTES // 10**6} MB or its limit of values"
)


class Bundle:
    """It reads nothing itself. Its owner reads each address that `wanted` gives, and adds it."""

    def __init__(self, root: Json, size: int, address: str, within: str) -> None:
        """No file is wanted unless its address begins with `within`, which ends in a slash."""
        self._root, self._within = root, within
        self._bytes, self._values = DESCRIPTION_BYTES - size, MOST_VALUES
        # What references call each file, by its address. The root has the empty name.
        self._names = {address: ""}
        self._waiting: list[str] = []
        self._files: Json = {}
        self._unread: dict[str, str] = {}
        self._take_in(root, address)

    @property
    def document(self) -> Json:
        is_split = self._files or self._unread
        return self._root | {FILES: self._files, UNREAD: self._unread} if is_split else self._root

    def wanted(self, most: int) -> list[str]:
        if min(self._bytes, self._values) < 0:
            self._unread |= {self._names[each]: _TOO_MUCH for each in self._waiting}
            self._waiting.clear()
        batch, self._waiting = self._waiting[:most], self._waiting[most:]
        return batch

    def add(self, address: str, content: bytes) -> None:
        self._bytes -= len(content)
        try:
            if self._bytes >= 0:
                self._take_in(value := parsed(content), address)
            if min(self._bytes, self._values) < 0:
                raise Unreadable(_TOO_MUCH)
        except Unreadable as error:
            self.lacks(address, error.why)
        else:
            self._files[self._names[address]] = value

    def lacks(self, address: str, why: str) -> None:
        """Only the operations that need this file become unsupported."""
        self._unread[self._names[address]] = why

    def _take_in(self, value: Any, address: str) -> None:
        """Spell each of a file's references as the root would."""
        holders, waiting = {}, [value]
        while waiting and self._values >= 0:
            self._values -= 1
            if isinstance(node := waiting.pop(), dict):
                waiting += node.values()
                if isinstance(node.get("$ref"), str):
                    holders[id(node)] = node  # A YAML alias repeats the very same object.
            elif isinstance(node, list):
                waiting += node
        for holder in holders.values():
            file, _, pointer = holder["$ref"].partition("#")
            name = self._name(file, address) if file else self._names[address]
            holder["$ref"] = f"{name}#{pointer}" if pointer or not name else name

    def _name(self, file: str, referrer: str) -> str:
        try:
            address = urljoin(referrer, file)
        except ValueError:
            address = ""
        if address not in self._names:
            name = address.removeprefix(self._within)
            if not address.startswith(self._within) or not name:
                # Spelt as it was written, but so that it cannot be taken for a file that was read.
                self._unread[name := f"<{file}>"] = _OUTSIDE
                return name
            self._names[address] = name
            if len(self._names) <= MOST_FILES:
                self._waiting.append(address)
            else:
                self.lacks(address, f"is past the limit of {MOST_FILES:,} files")
        return self._names[address]


def packed_file(file: Path) -> str:
    """A description on this machine, with the files that it refers to, as `packed` gives it."""
    file = file.resolve()
    content = _start_of(file)
    # If it cannot be read, the connections function says why.
    with suppress(Unsent, RecursionError):
        if isinstance(root := parsed(content), dict):
            folder = f"{file.parent.as_uri().rstrip('/')}/"
            bundle = Bundle(root, len(content), file.as_uri(), folder)
            while batch := bundle.wanted(1):
                _add_file(bundle, batch[0], file.parent)
            if bundle.document is not root:
                content = json.dumps(bundle.document, separators=(",", ":")).encode()
    return packed(content)


def _add_file(bundle: Bundle, address: str, folder: Path) -> None:
    """A description may lie in a home folder, so nothing hidden is read, nor a link out of it."""
    try:
        file = Path(url2pathname(urlsplit(address).path)).resolve()
        if not file.is_relative_to(folder):
            bundle.lacks(address, _OUTSIDE)
        elif any(step.startswith(".") for step in file.relative_to(folder).parts):
            bundle.lacks(address, "is hidden")
        elif file.suffix.lower() not in _SUFFIXES:
            bundle.lacks(address, f"does not end in {' or '.join(_SUFFIXES)}")
        elif not file.is_file():
            bundle.lacks(address, "does not exist")
        else:
            bundle.add(address, _start_of(file))
    except (OSError, RuntimeError, ValueError):
        bundle.lacks(address, "cannot be opened")


def _start_of(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(DESCRIPTION_BYTES + 1)
