"""Telling a workspace's webhook that a connection's tools have changed."""

from typing import Any

from greenroom.connections.admin.pins import WAITING
from greenroom.connections.jobs import TellOwner
from greenroom.connections.records import Connection
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.values.canonical import plain
from greenroom.notifications.messages import deliver
from greenroom.notifications.webhooks import Webhook


def tell(work: JobRun, job: TellOwner) -> None:
    """If this raises, the job is tried again, a few times."""
    state = work.state()
    connection = state.get(Connection.key(name=job.name))
    waiting = [each for each in connection.tools if each.state in WAITING] if connection else []
    if not (connection and waiting and state.get(Webhook.key())):
        return
    workspace = state.workspace.id
    link = f"{state.store.aws.config.url}/#/{workspace}/connections/{job.name}"
    # No words of the upstream's go to a chat, where they could mention people.
    text = (
        f"The tools of {job.name} in {workspace} have changed. "
        f"Agents cannot use {len(waiting)} of them until you accept that: {link}"
    )
    tools = [{"name": each.name, "state": each.state} for each in waiting]
    data = {"workspace": workspace, "connection": job.name, "tools": tools, "review_url": link}
    bodies: dict[str, Any] = {
        "slack": {"text": text},
        "discord": {"content": text},
        "json": {"type": "connection.changed", "timestamp": plain(state.now), "data": data},
    }
    if problem := deliver(state, f"msg_{connection.revision}", bodies.get):
        raise ConnectionError(problem)
