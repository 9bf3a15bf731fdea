"""What the worker does with an audit entry from the table's stream. It is all quick."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from greenroom.base.aws.bus import Bus
from greenroom.base.aws.items import Item, locate
from greenroom.gate.audit.log import Entry
from greenroom.gate.gate import Gate
from greenroom.gate.model.proposal import ENDINGS
from greenroom.gate.storage.principal import Address, Principal
from greenroom.gate.storage.workspace import Workspace
from greenroom.gate.values.canonical import plain
from greenroom.notifications import webhooks
from greenroom.notifications.slack import turns


def notify(store: Gate, bus: Bus, item: Item) -> None:
    entry, (scope, _) = Entry.from_item(item), locate(item)
    caller = Principal.timer(Address(id="", scope=scope, packs=[]))
    # A scope's workspace id never changes, so a container looks it up once.
    if (known := f"workspace-id#{scope}") not in store.cache:
        if (workspace := store.view(caller).get(Workspace.key())) is None:
            return
        store.cache[known] = workspace.id
    if entry.has_webhook is not False and (occasions := _occasions(entry)):
        store.write_apart(caller, partial(webhooks.wake, occasions))
    turns.follow(store, caller, entry)
    bus.publish(list(_events(store.cache[known], entry)))


def _occasions(entry: Entry) -> set[webhooks.Occasion]:
    latest = {row.proposal_id: row.transition for row in entry.rows if row.proposal_id}.values()
    steps: dict[webhooks.Occasion, tuple[str, ...]] = {
        "pending": ("proposed", "reopened", "escalated", "delayed", "failed", "expired"),
        "ended": ENDINGS,
    }
    return {occasion for occasion, among in steps.items() if any(each in among for each in latest)}


def _events(workspace: str, entry: Entry) -> Iterator[tuple[str, dict[str, Any]]]:
    for row in entry.rows:
        # Reasons are left out: they can quote people, and events often end up in logs.
        detail = {"workspace": workspace, **row.model_dump(mode="json", exclude={"reason"})}
        yield f"{'proposal' if row.proposal_id else 'action'}.{row.transition}", detail
    for event in entry.events or ():
        cause = entry.rows[-1].model_dump(
            mode="json", include={"v", "seq", "lane", "position", "at"}
        )
        yield event.name, {**plain(event.detail), "workspace": workspace, **cause}
