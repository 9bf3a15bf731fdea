"""The jobs that connections run."""

from typing import Any

from greenroom.connections.calls import queue
from greenroom.gate.context import Context
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.plans import Effects, Job
from greenroom.gate.model.proposal import Failure
from greenroom.gate.tools.declarations import Pack

pack = Pack()


class Send(Job):
    kind = "connection.send"
    external = True
    marks_start = False
    awaited = True

    # What was approved: this definition, of this very connection.
    connection_id: str
    tool: str
    pinned: str
    # Only of a person's own call. A proposal holds its own.
    arguments: dict[str, Any]
    # The digest of what its preview found, if that was read.
    basis: str | None

    @property
    def connection(self) -> str:
        return self.tool.partition("_")[0]


def _make_way(state: Context, job: Send, _: Failure) -> Effects:
    return Effects(reschedule=queue.wake(state, job.connection))


@pack.job(Send, failed=_make_way)
def send(work: JobRun, job: Send) -> None:
    from greenroom.connections.calls import sends  # An agent's call does not need it.

    sends.send(work, job)
