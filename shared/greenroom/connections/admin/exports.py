"""What an export keeps of a connection: everything but the way to its credential."""

from collections.abc import Callable

from greenroom.base.aws.items import Item
from greenroom.connections.admin.logins import stored_names, stowed
from greenroom.connections.records import Connection
from greenroom.upstream.messages import NOT_STORED, Target

LEFT_BEHIND = {
    "connection-accounts",
    "connection-health",
    "runner-keys",
    "runner-presence",
    "runner-reads",
    "runner-replies",
}


def without_credential(item: Item) -> Item:
    def forgotten(target: Target) -> Target:
        return target.model_copy(update=dict.fromkeys(stored_names(target), NOT_STORED))

    return _with_target(item, forgotten)


def without_address_keys(item: Item) -> Item:
    """For a connection whose keys have not been moved out of its addresses yet."""
    return _with_target(item, lambda target: stowed(target, lambda _: NOT_STORED))


def _with_target(item: Item, change: Callable[[Target], Target]) -> Item:
    if item["pk"] != Connection.partition:
        return item
    connection = Connection.from_item(item)
    connection.target = connection.target and change(connection.target)
    return item | connection.to_item()
