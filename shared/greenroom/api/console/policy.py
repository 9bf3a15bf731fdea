"""The policy, its history, permits and budgets, and the stop switch."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field

from greenroom.access import freeze as freezing
from greenroom.api.console.proposals import Reader, Reviewer
from greenroom.api.dependencies import (
    Admin,
    CurrentApp,
    FromBody,
    FromQuery,
    requires,
    workspace_router,
)
from greenroom.gate import reads
from greenroom.gate.limits.budget_use import BudgetUse, budget_use
from greenroom.gate.model.proposal import Proposal
from greenroom.gate.policy.rules import PRESETS, preset
from greenroom.gate.reports.backtest import Backtest, backtest
from greenroom.gate.review import permits
from greenroom.gate.review.permits import PermitPreview, ShownPermit, Terms
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.workspace import Freeze
from greenroom.gate.values.arguments import Input

Analyst = Annotated[Principal, requires("insights.read")]
Version = Annotated[int, Field(ge=1, le=999_999_998)]

PAGE = 20
READS_PAGE = 100

router = workspace_router()


class Draft(Input):
    # Indentation means something in YAML, on the first line too.
    model_config = ConfigDict(str_strip_whitespace=False)

    source: str
    days: Annotated[int, Field(ge=1, le=3650)] | None = None
    based_on: Version | None = None


class Restoration(Input):
    version: Version
    based_on: Version | None = None


class VersionsPage(Input):
    before: Version | None = None


class ReadsPage(Input):
    before: Annotated[str, Field(max_length=64)] | None = None


@router.get("/policy")
def policy(app: CurrentApp, principal: Admin) -> dict[str, Any]:
    # These keep YAML out of the function's cold start.
    from greenroom.access import policies
    from greenroom.gate.policy.parser import as_yaml

    presets = {name: as_yaml(preset(name)) for name in PRESETS}
    return {**dict(policies.current(app.gate.view(principal))), "presets": presets}


@router.put("/policy")
def save_policy(app: CurrentApp, principal: Admin, draft: FromBody[Draft]) -> dict[str, int]:
    saved = app.workspaces.set_policy(principal, draft.source, draft.based_on)
    return {"version": saved.policy_version}


@router.get("/policy/versions")
def versions(app: CurrentApp, principal: Admin, page: FromQuery[VersionsPage]) -> list[Any]:
    from greenroom.access import policies

    return list(policies.history(app.gate.view(principal), PAGE, page.before))


@router.post("/policy/restore")
def restore(app: CurrentApp, principal: Admin, wanted: FromBody[Restoration]) -> dict[str, int]:
    from greenroom.access import policies

    saved = policies.restore(app.gate, principal, wanted.version, wanted.based_on)
    return {"version": saved.policy_version}


@router.post("/policy/backtest")
def backtest_policy(app: CurrentApp, principal: Admin, draft: FromBody[Draft]) -> Backtest:
    policy = app.workspaces.read_policy(draft.source, principal)
    return backtest(app.gate.view(principal), policy, draft.days)


@router.post("/proposals/{id}/permit/preview")
def preview_permit(
    app: CurrentApp, principal: Reviewer, id: str, terms: FromBody[Terms]
) -> PermitPreview:
    return permits.preview(app.gate.view(principal), id, terms)


@router.post("/proposals/{id}/permit")
def approve_and_permit(
    app: CurrentApp,
    principal: Reviewer,
    id: str,
    terms: FromBody[Terms],
    digest: str | None = None,
    unchecked: bool = False,
) -> Proposal:
    return app.gate.approve(principal, id, None, digest, unchecked=unchecked, permit=terms)


@router.get("/permits")
def live_permits(app: CurrentApp, principal: Reader) -> list[ShownPermit]:
    return list(permits.live(app.gate.view(principal)))


@router.delete("/permits/{id}")
def revoke_permit(app: CurrentApp, principal: Reviewer, id: str) -> None:
    permits.revoke(app.gate, principal, id)


@router.get("/budgets")
def budgets(app: CurrentApp, principal: Analyst) -> list[BudgetUse]:
    return list(budget_use(app.gate.view(principal)))


@router.get("/audit/reads")
def audited_reads(app: CurrentApp, principal: Analyst, page: FromQuery[ReadsPage]) -> list[Any]:
    return list(reads.latest(app.gate.view(principal), READS_PAGE, page.before))


@router.put("/freeze")
def freeze(
    app: CurrentApp, principal: Admin, wanted: FromBody[freezing.FreezeRequest]
) -> Freeze | None:
    return freezing.freeze(app.gate, principal, wanted).freeze


@router.delete("/freeze")
def unfreeze(app: CurrentApp, principal: Admin) -> None:
    freezing.unfreeze(app.gate, principal)
