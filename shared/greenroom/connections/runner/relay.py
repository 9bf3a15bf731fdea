"""A read through a runner. It waits in the table for a poll, and is answered the same way."""

import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from uuid import uuid4

from greenroom.base.aws.items import Delete, Item, Key, Put
from greenroom.base.aws.table import Conflict
from greenroom.connections.records import Connection
from greenroom.connections.runner.presence import offline_since, presume_gone
from greenroom.gate.context import Context
from greenroom.gate.model.jobs import Erasure
from greenroom.gate.storage.records import claim_partition
from greenroom.upstream.messages import Call, Discover, Reply, Unsent
from greenroom.upstream.runner.protocol import IDLE_SECONDS, Report, Task

__all__ = ["PREFIX", "answer", "ask", "ask_all", "offline_since", "take"]

# Tells a read's id from a write's.
PREFIX = "read-"
# An item holds 400 KB, so a longer reply is stored in parts.
PART_BYTES = 380_000
_TAKEN_WITHIN = timedelta(seconds=2 * IDLE_SECONDS)
_KEPT = timedelta(hours=1)
_POLL_BYTES = 2_000_000

claim_partition("runner-reads#{connection}", __name__)
claim_partition("runner-replies#{connection}", __name__)


def ask(state: Context, connection: Connection, request: Call | Discover) -> Reply:
    return ask_all(state, connection, [request])[0]


def ask_all(
    state: Context, connection: Connection, requests: Sequence[Call | Discover]
) -> list[Reply]:
    if offline := offline_since(state, connection):
        return [Unsent("unavailable", offline).reply] * len(requests)
    clock, table, started = state.clock, state.table, state.clock.now()
    # With a second for the runner's own timeout to arrive, and one to answer the caller.
    longest = max(each.timeout for each in requests)
    wait = timedelta(seconds=min(longest + IDLE_SECONDS + 1, clock.remaining() - 1))
    until = int((started + min(wait, _TAKEN_WITHIN)).timestamp()) + 1
    tasks = [Task(id=f"{PREFIX}{uuid4().hex}", request=each) for each in requests]
    replies: dict[str, Reply] = {}
    for task in tasks:
        if len(packed := zlib.compress(task.model_dump_json().encode(), 1)) > PART_BYTES:
            too_large = Unsent("invalid_arguments", "The arguments are too large for a read.")
            replies[task.id] = too_large.reply
        else:
            item = {"task": packed, "until": until, **_expiring(state)}
            table.write(Put(_read(connection, task.id), item))
    problem = f"Its runner did not answer within {wait.total_seconds():.0f} s."
    awaited = {_part(connection, it.id, 0): it.id for it in tasks if it.id not in replies}
    while awaited and (waited := clock.now() - started) < wait:
        clock.sleep(min(0.02 + waited.total_seconds() / 10, 0.25))
        for key, item in table.get_many(list(awaited)).items():
            id = awaited.pop(key)
            replies[id] = _collect(state, connection, id, item)
        oldest = next((_read(connection, id) for id in awaited.values()), None)
        if oldest and waited > _TAKEN_WITHIN and not replies and table.get(oldest):
            presume_gone(state, connection)
            problem = "No runner took the call, so none seems to be online."
            break
    if taken := [key for key, id in awaited.items() if not _remove(state, _read(connection, id))]:
        # The runner may yet answer, and its answer may hold a secret.
        job = Erasure(partition=taken[0].pk, due=started + 2 * _KEPT).stored(state)
        table.write(Put(job.ref.key, job.to_item()))
    return [replies.get(task.id) or Unsent("unavailable", problem).reply for task in tasks]


def take(state: Context, connection: Connection) -> list[Task]:
    """A runner takes a read by deleting its item, so two runners never get the same one."""
    tasks, size = [], 0
    for item in state.table.query(_read(connection, PREFIX), f"{PREFIX}~"):
        if _remove(state, _read(connection, item["sk"])) and state.now.timestamp() < item["until"]:
            text = zlib.decompress(item["task"])
            tasks.append(Task.model_validate(json.loads(text)))
            if (size := size + len(text)) > _POLL_BYTES:
                break
    return tasks


def answer(state: Context, connection: Connection, report: Report) -> None:
    packed = zlib.compress(report.reply.model_dump_json().encode(), 1)
    parts = [packed[at : at + PART_BYTES] for at in range(0, len(packed), PART_BYTES)]
    # The first part goes last, so that whoever finds it finds them all.
    for number, part in reversed(list(enumerate(parts))):
        item = {"part": part, "parts": len(parts), **_expiring(state)}
        state.table.write(Put(_part(connection, report.task, number), item))


def _collect(state: Context, connection: Connection, id: str, first: Item) -> Reply:
    keys = [_part(connection, id, number) for number in range(first["parts"])]
    items = {keys[0]: first} | state.table.get_many(keys[1:])
    # Delete the reply once it is read: the results of reads are never kept.
    state.table.write_many(map(Delete, keys))
    text = zlib.decompress(b"".join(items[key]["part"] for key in keys))
    return Reply.model_validate(json.loads(text))


def _remove(state: Context, key: Key) -> bool:
    with suppress(Conflict):
        state.table.write(Delete(key, condition="attribute_exists(#task)"))
        return True
    return False


def _read(connection: Connection, id: str) -> Key:
    return Key(f"runner-reads#{connection.id}", id)


def _part(connection: Connection, id: str, number: int) -> Key:
    return Key(f"runner-replies#{connection.id}", f"{id}#{number}")


def _expiring(state: Context) -> Item:
    return {"ttl": int((state.now + _KEPT).timestamp())}
