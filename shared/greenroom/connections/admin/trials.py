"""Showing an admin the card that a write would get, with settings that are not saved yet."""

from typing import Any

from pydantic import Field

from greenroom.base.errors import Refusal
from greenroom.connections.admin.tool_settings import ToolChange, change_entry
from greenroom.connections.binding import Binding, bindings
from greenroom.connections.calls import plans
from greenroom.connections.previews.summaries import summary
from greenroom.connections.records import Connection
from greenroom.connections.revisions import check_previews, find_tool, load
from greenroom.gate.authorize import authorize
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import Input
from greenroom.gate.values.masks import Secrets
from greenroom.upstream.messages import Json
from greenroom.upstream.remote import RemoteUpstream


class Sample(Input):
    settings: ToolChange = Field(default_factory=ToolChange)
    arguments: dict[str, Any] = Field(default_factory=dict)


def sample_schema(state: Context, name: str, tool: str) -> Json:
    return _write(state, load(state, name), tool).definition.input_schema


def try_preview(gate: Gate, principal: Principal, name: str, tool: str, sample: Sample) -> Json:
    authorize(principal, "workspace.manage")
    state = gate.view(principal)
    connection = load(state, name).model_copy(deep=True)
    change_entry(state, connection, find_tool(connection, tool), sample.settings)
    check_previews(state, connection)
    write = _write(state, connection, tool).as_sponsor(state)
    if write.entry.dry_run_with:
        why = "Its preview is a dry run of the write itself, and a trial calls only reads."
        raise Refusal("invalid_input", why)
    # It can show what only a hidden read returns, so it is audited before anything is read.
    said = f"Tried the preview of {write.entry.name}."
    gate.commit(principal, "connection.try", lambda _: Plan(summary=said))
    card, _ = plans.preview(write, state, sample.arguments, None)
    secrets = Secrets(sample.arguments, paths=write.secret_paths)
    return secrets.masked({"summary": summary(write, sample.arguments), "proposal_data": card})


def _write(state: Context, connection: Connection, tool: str) -> Binding:
    entry = find_tool(connection, tool)
    if not entry.pinned or entry.access != "write":
        raise Refusal("invalid_input", f"{entry.name} is not an accepted write, so has no preview.")
    [write] = bindings(RemoteUpstream(state.store.aws), state, connection, [entry])
    return write
