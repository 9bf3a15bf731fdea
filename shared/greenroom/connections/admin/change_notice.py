"""Telling a workspace's webhook that a connection's tools have changed."""

import json
from typing import Any

from greenroom.base.aws.parameters import Parameters
from greenroom.base.net import addresses, https
from greenroom.connections.admin.pins import WAITING
from greenroom.connections.jobs import TellOwner
from greenroom.connections.records import Connection
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.values.canonical import plain
from greenroom.notifications.messages import signature
from greenroom.notifications.webhooks import Secret, secret_name


def tell(work: JobRun, job: TellOwner) -> None:
    """If this raises, the job is tried again, a few times."""
    state = work.state()
    connection = state.get(Connection.key(name=job.name))
    waiting = [each for each in connection.tools if each.state in WAITING] if connection else []
    stored = Parameters(state.store.aws).get(secret_name(state.caller)) if waiting else None
    if not (stored and connection):
        return
    secret, workspace = Secret.model_validate_json(stored), state.workspace.id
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
    body, headers = json.dumps(bodies[secret.format]).encode(), {"Content-Type": "application/json"}
    if secret.signing_secret:
        headers |= signature(secret.signing_secret, f"msg_{connection.revision}", state.now, body)
    status = https.request(secret.url, body, headers, subject=addresses.WEBHOOK).status
    if status == 429 or status >= 500:
        raise ConnectionError(f"The webhook answered {status}.")
