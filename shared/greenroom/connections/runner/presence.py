"""Which of a connection's runners are online."""

from datetime import datetime, timedelta

from greenroom.base.aws.items import Delete, Item, Put
from greenroom.connections.records import Connection
from greenroom.gate.context import Context
from greenroom.gate.storage.records import Record
from greenroom.upstream.runner.protocol import OFFLINE_SECONDS

_OFFLINE = timedelta(seconds=OFFLINE_SECONDS)


class Presence(Record):
    """One for each runner's process, so that no two write the same item."""

    partition = "runner-presence#{connection}"
    sort = "{runner}"
    guarded = False

    connection: str
    # For a person's own runner, it begins with their part of the connection's id.
    runner: str
    seen_at: datetime
    left: bool = False

    def attributes(self) -> Item:
        return {"ttl": int((self.seen_at + timedelta(days=30)).timestamp())}

    def is_online(self, now: datetime) -> bool:
        return not self.left and now - self.seen_at < _OFFLINE


def runners(state: Context, connection: Connection) -> list[Presence]:
    span = Presence.within(connection=connection.shared_id, runner=_whose(connection))
    return list(state.query(span))


def offline_since(
    state: Context, connection: Connection, among: list[Presence] | None = None
) -> str | None:
    """A sentence, or None while a runner is online. `among` is everyone's, if they were read."""
    known = runners(state, connection) if among is None else among
    known = [each for each in known if each.runner.startswith(_whose(connection))]
    which = f"runner of {connection.person}" if connection.person else "runner"
    if any(each.is_online(state.clock.now()) for each in known):
        return None
    if not known:
        return f"No {which} is online. Start `greenroom runner`."
    last = max(each.seen_at for each in known)
    return f"No {which} has been online since {last:%Y-%m-%d %H:%M:%S}Z."


def notice(state: Context, connection: Connection, runner: str, *, left: bool = False) -> None:
    """Record that a runner is online. Writes cost money, so a recent record is left as it is."""
    runner = _whose(connection) + runner
    now = Presence(connection=connection.shared_id, runner=runner, seen_at=state.now, left=left)
    known = state.peek(now.ref)
    if left or not (known and known.is_online(state.now + _OFFLINE / 2)):
        state.table.write(Put(now.ref.key, now.to_item()))


def forget_offline(state: Context, connection: Connection) -> None:
    """Each restart has a new id, so without this a crash loop would fill the list."""
    for each in runners(state, connection):
        if not each.is_online(state.now):
            state.table.write(Delete(each.ref.key))


def presume_gone(state: Context, connection: Connection) -> None:
    """Mark the runners offline after an unanswered read, so the next fails fast. A poll
    undoes it.
    """
    for each in runners(state, connection):
        state.table.write(Put(each.ref.key, each.model_copy(update={"left": True}).to_item()))


def _whose(connection: Connection) -> str:
    return connection.id.partition("~")[2]
