"""Making and configuring workspaces."""

import re
import secrets
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

from pydantic import Field, field_validator

from greenroom.access.tokens import Tokens
from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Refusal
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.jobs import Sweep
from greenroom.gate.model.plans import Plan
from greenroom.gate.policy.rules import Policy
from greenroom.gate.proposals.transaction import Transaction
from greenroom.gate.storage.head import Head
from greenroom.gate.storage.principal import OUTSIDE, Address, Principal
from greenroom.gate.storage.unit_of_work import UnitOfWork
from greenroom.gate.storage.workspace import Workspace
from greenroom.gate.tools.catalogue import Catalogue
from greenroom.gate.values.arguments import Input, as_sent, validate
from greenroom.gate.values.schemas import input_schema
from greenroom.gate.values.settings import from_to

SLUG = r"[a-z0-9][a-z0-9_-]{0,39}"

PolicySource = str | bytes | dict[str, Any]


class Basics(Input):
    """What every workspace has, beside its packs' settings."""

    name: str = Field(min_length=1, max_length=100)
    packs: list[Annotated[str, Field(max_length=64)]] = Field(max_length=20)
    daily_cap: int = Field(10_000, ge=0, le=10_000_000)
    daily_model_calls: int = Field(1_000, ge=0, le=1_000_000)
    audit_reads: bool = False
    lanes: bool = False
    retention_days: int = Field(0, ge=0, le=36_500)

    @field_validator("audit_reads", "lanes", mode="before")
    @classmethod
    def _switch(cls, value: Any) -> Any:
        return {"on": True, "off": False}.get(str(value).lower(), value)

    @field_validator("retention_days", mode="before")
    @classmethod
    def _off(cls, value: Any) -> Any:
        return 0 if str(value).lower() == "off" else value


def check_id(id: str) -> None:
    if not re.fullmatch(SLUG, id):
        message = "A workspace id is 1 to 40 lower-case letters, digits, - and _."
        raise Refusal("invalid_input", message)


def _retention(workspace: Workspace) -> list[Sweep]:
    """The job that applies the retention period. It replaces any earlier one."""
    return [Sweep(job_id="retention")] if workspace.retention_days else []


@dataclass(frozen=True)
class Workspaces:
    gate: Gate
    tokens: Tokens

    def create(
        self,
        id: str,
        packs: list[str],
        policy: PolicySource = "supervised",
        *,
        via: str | None = None,
        **basics: Any,
    ) -> Principal:
        """Make a workspace and return its owner. `basics` are the other fields of `Basics`."""
        from greenroom.access import policies  # Keeps YAML out of cold starts.

        check_id(id)
        given = basics | {"name": basics.get("name") or id, "packs": packs}
        chosen = _basics(self.gate.catalogue, given)
        owner = Principal.owner(Address(id=id, scope=secrets.token_hex(8), packs=chosen.packs))
        state = self.gate.view(replace(owner, via=via), writing=True)
        state.head = Head(at=state.now)
        state.seen[state.head.ref.key] = None
        # Marking the address as absent makes the commit fail if someone has taken this id.
        state.seen[owner.workspace.ref.key] = None
        rules = policies.read(state, policy, new=True)
        policies.check_staffed(state, rules)
        tx = Transaction(UnitOfWork(state))
        workspace = Workspace(id=id, policy=rules, created_at=state.now, **chosen.model_dump())
        workspace.has_webhook = workspace.has_slack = False
        owner = Principal.owner(workspace.address(owner.workspace.scope))
        tx.save(owner.workspace, workspace, policies.version_of(state, workspace, policy))
        tx.log("workspace.create", reason=f"Created with {', '.join(chosen.packs) or 'no packs'}.")
        tx.apply(Plan(jobs=_retention(workspace)))
        tx.audit.stage()
        try:
            tx.unit.commit()
        except Conflict:
            raise Refusal("conflict", f"There is already a workspace {id}.") from None
        return owner

    def addresses(self) -> list[Address]:
        return list(self.gate.view(OUTSIDE).query(Address.within()))

    def address(self, id: str) -> Address:
        plausible = re.fullmatch(SLUG, id)
        address = self.gate.view(OUTSIDE).get(Address.key(id=id)) if plausible else None
        if address is None:
            raise Refusal("not_found", f"There is no workspace {id[:60]!r}.")
        return address

    def owner(self, id: str) -> Principal:
        """The owner, in the workspace with this id."""
        return Principal.owner(self.address(id))

    def get(self, caller: Principal) -> Workspace:
        return self.gate.view(caller).workspace

    def settings(self, workspace: Workspace) -> dict[str, Any]:
        """Everything that `change` can set, as it stands."""
        return settings_of(self.gate.catalogue, workspace)

    def change(
        self, caller: Principal, changes: dict[str, Any], shown: dict[str, Any] | None = None
    ) -> Workspace:
        """A setting is not changed if it no longer has the value that `shown` gives for it."""
        plan = partial(plan_settings, changes=changes, shown=shown)
        # A pack's text setting can name someone, such as a signature, so it must be erasable.
        values, own = self.settings(self.get(caller)), changes.keys() - Basics.model_fields.keys()
        sealed = not all(isinstance(values.get(name), int | float) for name in own)
        workspace: Workspace = self.gate.commit(caller, "workspace.set", plan, sealed=sealed)
        if "packs" in changes:
            self.tokens.readdress(self.owner(workspace.id))
        return workspace

    def read_policy(self, source: PolicySource, caller: Principal = OUTSIDE) -> Policy:
        """Check a policy, against the caller's workspace if they are in one."""
        from greenroom.access import policies

        return policies.read(self.gate.view(caller), source, new=caller is OUTSIDE)

    def set_policy(
        self, caller: Principal, source: PolicySource, based_on: int | None = None
    ) -> Workspace:
        from greenroom.access import policies

        return policies.save(self.gate, caller, source, based_on)


def rules_naming_removed(catalogue: Catalogue, before: Workspace, after: Workspace) -> list[str]:
    """The rules that name the tools of a pack which the workspace has lost."""
    lost = catalogue.installed(name for name in before.packs if name not in after.packs)
    packs = [pack for pack in catalogue.packs(lost) if pack.name in lost]
    tools = [name for pack in packs for name in pack.tools]
    return after.policy.rules_naming(tools, [it for pack in packs for it in pack.agent_types])


def plan_settings(
    state: Context, changes: dict[str, Any], shown: dict[str, Any] | None = None
) -> Plan:
    values = settings_of(state.catalogue, state.workspace)
    if shown and any(shown[name] != values.get(name) for name in shown.keys() & changes):
        message = "Someone else has changed these settings, so nothing was saved."
        raise Refusal("conflict", message, details={"values": values})
    workspace = _changed(state.catalogue, state.workspace, dict(changes))
    address = workspace.address(state.caller.workspace.scope)
    after = settings_of(state.catalogue, workspace)
    changed = from_to({it: values.get(it) for it in changes}, {it: after.get(it) for it in changes})
    summary = f"Set {changed or ', '.join(changes) + ' as before'}." if changes else ""
    jobs = _retention(workspace) if "retention_days" in changes else []
    return Plan(result=workspace, summary=summary, save=[workspace, address], jobs=jobs)


def settings_of(catalogue: Catalogue, workspace: Workspace) -> dict[str, Any]:
    values = workspace.model_dump(include=set(Basics.model_fields))
    for pack in catalogue.packs(catalogue.installed(workspace.packs)):
        values |= as_sent(pack.settings.of(workspace)) if pack.settings else {}
    return values


def _basics(catalogue: Catalogue, values: dict[str, Any]) -> Basics:
    basics, known = validate(Basics, values), catalogue.names
    if unknown := [name for name in basics.packs if name not in known]:
        message = f"packs: there is no pack {unknown[0]!r}; choose from {', '.join(known)}."
        raise Refusal("invalid_input", message)
    basics.packs = list(dict.fromkeys(basics.packs))
    return basics


def _changed(catalogue: Catalogue, workspace: Workspace, changes: dict[str, Any]) -> Workspace:
    known = list(Basics.model_fields)
    values = {name: changes.pop(name, getattr(workspace, name)) for name in known}
    basics = _basics(catalogue, values)
    if workspace.lanes and not basics.lanes:
        message = "lanes: they cannot be turned off, because each holds part of the audit log."
        raise Refusal("invalid_input", message)
    settings = dict(workspace.settings)
    for pack in catalogue.packs(basics.packs):
        names = input_schema(pack.settings)["properties"] if pack.settings else {}
        known += names
        own = {name: changes.pop(name) for name in names if name in changes}
        if pack.settings and own:
            settings |= as_sent(pack.settings.of(workspace).changed(own))
    if changes:
        message = f"There is no setting {next(iter(changes))[:60]!r}. The settings are "
        raise Refusal("invalid_input", f"{message}{', '.join(known)}.")
    return workspace.model_copy(update={**basics.model_dump(), "settings": settings})
