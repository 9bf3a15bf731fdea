"""What runs each of the jobs that connections store."""

from greenroom.access.accounts import ForgetAccount
from greenroom.connections.jobs import (
    CheckSteps,
    ForgetAccounts,
    ForgetSignIn,
    Refresh,
    Send,
    TellOwner,
)
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.tools.declarations import Pack

# Each job imports its code when it runs, so that sending a write loads no administration.
pack = Pack()


@pack.job(Send)
def _send(work: JobRun, job: Send) -> None:
    from greenroom.connections.calls.sends import send

    send(work, job)


@pack.job(CheckSteps)
def _check_steps(work: JobRun, job: CheckSteps) -> None:
    from greenroom.connections.sets.plans import check_steps

    check_steps(work)


@pack.job(Refresh)
def _refresh(work: JobRun, job: Refresh) -> None:
    from greenroom.connections.admin.refresh import daily

    daily(work, job)


@pack.job(ForgetSignIn)
def _forget_sign_in(work: JobRun, job: ForgetSignIn) -> None:
    from greenroom.connections.admin.logins import forget_if_abandoned

    forget_if_abandoned(work, job)


@pack.job(ForgetAccount)
def _forget_account(work: JobRun, job: ForgetAccount) -> None:
    from greenroom.connections.admin.personal import forget_one

    forget_one(work, job)


@pack.job(ForgetAccounts)
def _forget_accounts(work: JobRun, job: ForgetAccounts) -> None:
    from greenroom.connections.admin.personal import forget_all

    forget_all(work, job)


@pack.job(TellOwner)
def _tell_owner(work: JobRun, job: TellOwner) -> None:
    from greenroom.connections.admin.change_notice import tell

    tell(work, job)
