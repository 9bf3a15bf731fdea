"""A send's place among its connection's others. `gate/proposals/lines.py` keeps the order."""

from greenroom.gate.context import Context
from greenroom.gate.jobs.final_check import Behind
from greenroom.gate.model.jobs import StoredJob
from greenroom.gate.proposals import lines

PAGE = 20


def job_id(state: Context, connection: str, *, in_order: bool) -> str:
    return lines.place(state, prefix(connection), lines.APPROVED if in_order else lines.NO_LINE)


def prefix(connection: str) -> str:
    return f"send.{connection}."


def wait_for_turn(state: Context, job: StoredJob) -> None:
    if lines.is_behind(state, job):
        raise Behind


def ready(state: Context, connection: str) -> list[StoredJob]:
    """What a runner could claim now, oldest first."""
    span, turn = StoredJob.within(id=prefix(connection)), list[StoredJob]()
    page = list(state.query(span, limit=PAGE))
    while page:
        ahead = [None, *map(lines.line_of, page)]
        turn += [it for at, it in enumerate(page) if not ahead[at] or ahead[at] != ahead[at + 1]]
        # A long line must not hide the others, so a full page goes on from past its last group.
        past = f"{page[-1].id.rpartition('.')[0]}.~"
        page = list(state.query(span, after=past, limit=PAGE)) if len(page) == PAGE else []
    free = (job for job in turn if not job.claimed)
    free = (job for job in free if (job.held and not job.behind) or job.due <= state.now)
    return sorted(free, key=lambda job: job.id.rpartition(".")[2])
