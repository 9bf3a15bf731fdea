"""The stop switch. It sits beside the policy, so lifting it brings back exactly what was there."""

from functools import partial
from typing import Annotated

from pydantic import Field

from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.jobs import Resume
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.workspace import Freeze, Workspace
from greenroom.gate.values.arguments import Input


class FreezeRequest(Input):
    reads: bool = False
    reason: Annotated[str, Field(max_length=500)] | None = None


def freeze(gate: Gate, caller: Principal, request: FreezeRequest) -> Workspace:
    """Freezing again never lifts anything: reads that are stopped stay stopped."""
    plan = partial(plan_freeze, wanted=request)
    workspace: Workspace = gate.commit(
        caller, "workspace.freeze", plan, sealed=bool(request.reason)
    )
    return workspace


def plan_freeze(state: Context, wanted: FreezeRequest) -> Plan:
    earlier = state.workspace.freeze
    switch = Freeze(
        by=state.caller.actor,
        at=state.now,
        reason=wanted.reason or (earlier.reason if earlier else None),
        reads=wanted.reads or (earlier is not None and earlier.reads),
    )
    saved = state.workspace.model_copy(update={"freeze": switch})
    summary = f"Froze {'writes and reads' if switch.reads else 'writes'}. {wanted.reason or ''}"
    return Plan(result=saved, summary=summary.strip(), save=[saved])


def unfreeze(gate: Gate, caller: Principal) -> Workspace:
    workspace: Workspace = gate.commit(caller, "workspace.unfreeze", plan_unfreeze)
    return workspace


def plan_unfreeze(state: Context) -> Plan:
    if state.workspace.freeze is None:
        return Plan(result=state.workspace)
    saved = state.workspace.model_copy(update={"freeze": None})
    jobs = [] if saved.frozen else [Resume()]
    return Plan(result=saved, summary="Lifted the freeze.", save=[saved], jobs=jobs)
