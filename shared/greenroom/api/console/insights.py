"""Usage, agents' progress towards autonomy, and the audit log."""

from datetime import timedelta
from typing import Annotated, Any

from pydantic import Field

from greenroom.api.dependencies import CurrentApp, FromQuery, requires, workspace_router
from greenroom.gate.audit import log as audit
from greenroom.gate.audit.verification import Verification, verify
from greenroom.gate.limits.daily_limits import proposals_today
from greenroom.gate.proposals.model_calls import model_calls_today
from greenroom.gate.reports.counts import daily_figures
from greenroom.gate.reports.progress import Progress, autonomy_progress
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import Input

AUDIT_PAGE = 50

Viewer = Annotated[Principal, requires("insights.read")]

router = workspace_router()


class AuditPage(Input):
    before: Annotated[int, Field(ge=1, lt=2**53)] | None = None


class Period(Input):
    days: int = Field(30, ge=1, le=365)


@router.get("/metrics")
def metrics(app: CurrentApp, principal: Viewer, period: FromQuery[Period]) -> list[dict[str, Any]]:
    state = app.gate.view(principal)
    return daily_figures(state, state.now.date() - timedelta(days=period.days - 1))


@router.get("/usage")
def usage(app: CurrentApp, principal: Viewer) -> dict[str, Any]:
    state = app.gate.view(principal)
    return {
        "proposals": proposals_today(state),
        "daily_cap": state.workspace.daily_cap,
        "model_calls": model_calls_today(state),
        "daily_model_calls": state.workspace.daily_model_calls,
    }


@router.get("/standings")
def progress(app: CurrentApp, principal: Viewer) -> list[Progress]:
    return autonomy_progress(app.gate.view(principal))


@router.get("/audit")
def audit_rows(app: CurrentApp, principal: Viewer, page: FromQuery[AuditPage]) -> list[audit.Row]:
    return audit.latest(app.gate.view(principal), AUDIT_PAGE, page.before)


@router.get("/audit/verification")
def verify_audit(app: CurrentApp, principal: Viewer) -> Verification:
    return verify(app.gate.view(principal))
