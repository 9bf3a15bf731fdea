"""The jobs that keep a connection's tools current. Their code loads only in the worker."""

from greenroom.connections.jobs import pack
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.plans import Job

__all__ = ["Refresh", "TellOwner", "pack"]


class Refresh(Job):
    kind = "connection.refresh"

    name: str


class TellOwner(Job):
    kind = "connection.tell"
    external = True
    marks_start = False

    name: str


@pack.job(Refresh)
def refresh(work: JobRun, job: Refresh) -> None:
    from greenroom.connections.admin.refresh import daily

    daily(work, job)


@pack.job(TellOwner)
def tell_owner(work: JobRun, job: TellOwner) -> None:
    from greenroom.connections.admin.change_notice import tell

    tell(work, job)
