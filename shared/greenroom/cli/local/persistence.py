"""Keeps the emulator's tables and parameters on disk.

MiniStack answers from memory, one request at a time. What a request changes is saved before it is
answered and before the next one starts, so nobody can act on a change that a crash would forget.
Queues and schedules are not kept: each start sets the timers again from the table.
"""

import fcntl
import json
import os
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

from ministack.core.persistence import _json_object_hook
from ministack.core.responses import error_response_json
from ministack.services import dynamodb, ssm

from greenroom.base.errors import STORAGE_FULL
from greenroom.cli.local.data_file import CannotSave, DataFile, NotUnderstood, Row, move
from greenroom.cli.local.folder import DataFolder

# MiniStack's stores, each keyed by account, region and name. A table's items are a collection of
# their own in the file, which is named by the table's ARN and keyed by `pk` and `sk`.
STORES = {
    "tables": dynamodb._tables,
    "ttl_settings": dynamodb._ttl_settings,
    "parameters": ssm._parameters,
}
# What reading data of another shape raises.
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError)
_set_item, _remove_item = dynamodb._set_item, dynamodb._remove_item

Key = tuple[str, ...]
Handler = Callable[..., Awaitable[Any]]


class Change(NamedTuple):
    rows: Iterable[Row]
    undo: Callable[[], object]


class Persistence:
    def __init__(self, folder: DataFolder) -> None:
        """Load the folder's data into MiniStack, and from then on save each change."""
        # The emulator of a killed run may still be alive. The lock lasts as long as this process.
        fcntl.flock(os.open(folder.path / "data.lock", os.O_CREAT, 0o600), fcntl.LOCK_EX)
        self._file = DataFile(folder.data)
        self._unsaved: list[Change] = []
        self._after_saving: list[Callable[[], object]] = []
        # MiniStack removes expired items from a thread of its own.
        self._lock = RLock()
        if folder.snapshot.exists():
            _convert(folder.snapshot, DataFile(folder.data))
        _load(self._file)

        for collection, store in STORES.items():
            store._data = _WatchedStore(collection, store._data, self._unsaved)
        dynamodb._set_item = self._change_item
        dynamodb._remove_item = partial(self._change_item, item=None)
        # A change that is undone must reach no stream, and its repeat must not count as done.
        for step in "_emit_stream_event", "drop_stream_records", "_txn_token_store":
            setattr(dynamodb, step, self._deferred(getattr(dynamodb, step)))
        for service in dynamodb, ssm:
            service.handle_request = partial(self._handle, service.handle_request)

    def problem(self) -> str | None:
        try:
            with self._lock:
                self._file.check()
        except CannotSave as error:
            return str(error)
        return None

    async def _handle(self, handle: Handler, *request: Any) -> Any:
        with self._lock:
            # Removals of expired items wait here for a write, so that a read never needs the disk.
            earlier = len(self._unsaved)
            try:
                # These handlers never wait for anything, so no other request runs in between.
                response = await handle(*request)
                if len(self._unsaved) > earlier:
                    self._file.save(row for change in self._unsaved for row in change.rows)
                    self._unsaved.clear()
            except CannotSave as error:
                self._undo()
                return error_response_json("InsufficientStorage", str(error), STORAGE_FULL)
            except BaseException:
                self._undo()
                raise
            for step in self._after_saving:
                step()
            self._after_saving.clear()
            return response

    def _undo(self) -> None:
        self._after_saving.clear()
        while self._unsaved:
            self._unsaved.pop().undo()

    def _change_item(self, table: Any, pk: str, sk: str, item: Any) -> Any:
        with self._lock:
            old = _put(table, pk, sk, item)
            row = Row(table["TableArn"], (pk, sk), item)
            self._unsaved.append(Change([row], partial(_put, table, pk, sk, old)))
            return old

    def _deferred(self, step: Callable[..., object]) -> Callable[..., None]:
        return lambda *args, **options: self._after_saving.append(partial(step, *args, **options))


class _WatchedStore(dict[Key, Any]):
    """Notes each change in `unsaved`. These are the ways in which MiniStack changes a store."""

    def __init__(self, collection: str, entries: dict[Key, Any], unsaved: list[Change]) -> None:
        super().__init__(entries)
        self._collection, self._unsaved = collection, unsaved

    def __setitem__(self, key: Key, value: Any) -> None:
        old = self.get(key)
        removed = [row._replace(value=None) for row in _rows(self._collection, key, old)]
        self._put(key, value)
        # MiniStack goes on filling a new table in, so its rows are made only when they are saved.
        rows = chain(removed, _rows(self._collection, key, value))
        self._unsaved.append(Change(rows, partial(self._put, key, old)))

    def __delitem__(self, key: Key) -> None:
        self[key] = None

    def pop(self, key: Key, default: Any = None, /) -> Any:
        old = self.get(key, default)
        del self[key]
        return old

    def _put(self, key: Key, value: Any) -> None:
        if value is None:
            super().pop(key, None)
        else:
            super().__setitem__(key, value)


def _put(table: Any, pk: str, sk: str, item: Any) -> Any:
    """Store an item, or remove it if it is None, and return the one that was there."""
    return _remove_item(table, pk, sk) if item is None else _set_item(table, pk, sk, item)


def _rows(collection: str, key: Key, value: Any) -> Iterator[Row]:
    """One entry of a store, as the file holds it."""
    if collection == "tables" and value:
        for pk, partition in value["items"].items():
            yield from (Row(value["TableArn"], (pk, sk), item) for sk, item in partition.items())
        in_memory_only = "items", dynamodb._INDEX_MEMBERS
        value = {name: each for name, each in value.items() if name not in in_memory_only}
    yield Row(collection, key, value)


def _load(file: DataFile) -> None:
    items: dict[str, dict[str, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    try:
        for collection, key, value in file.open():
            if collection in STORES:
                STORES[collection].set_scoped(*key, value)
            else:
                pk, sk = key
                items[collection][pk][sk] = value
        for table in dynamodb._tables.all_values():
            table["items"] = items.pop(table["TableArn"], defaultdict(dict))
            dynamodb._items_replaced(table)
    except _MISSHAPEN:
        raise NotUnderstood(file.path) from None
    if items:
        raise NotUnderstood(file.path)


def _convert(snapshot: Path, file: DataFile) -> None:
    """Move an earlier release's data, which is all of MiniStack's state as JSON, into the file."""
    if file.path.exists():
        raise FileExistsError(f"Both {snapshot} and {file.path} hold data. Move one of them away.")
    try:
        state = json.loads(snapshot.read_bytes(), object_hook=_json_object_hook)
        stores = state["dynamodb"] | state["ssm"]
        rows = [
            row
            for collection in STORES
            for key, value in stores[collection].all_items()
            for row in _rows(collection, key, value)
        ]
    except _MISSHAPEN:
        raise NotUnderstood(snapshot) from None
    file.save(rows)
    file.close()
    # Under its old name, the earlier release could start from it and send its waiting writes again.
    snapshot.chmod(0o600)
    move(snapshot, snapshot.with_stem(f"data-until-{datetime.now(UTC):%Y%m%dT%H%M%SZ}"))
