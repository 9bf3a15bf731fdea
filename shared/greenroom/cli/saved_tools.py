"""A connection's tools, read from what `connection show --json` printed, for use with no stack."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from greenroom.base.errors import Refusal
from greenroom.base.plain_yaml import as_text
from greenroom.connections.calls.tools import ConnectionPack, Untouched
from greenroom.gate.policy.facts import CARD_SCHEMA, RuledTool
from greenroom.gate.values.arguments import Model


class _Printed(Model):
    name: str
    access: str
    destructive: bool | None
    # None for a tool that is hidden or not yet accepted.
    input_schema: dict[str, Any] | None


class _Connection(Model):
    name: str
    tools: list[_Printed]


class _SavedTool:
    input, external, people_only = Untouched, True, False
    preview_schema = CARD_SCHEMA

    def __init__(self, connection: str, printed: _Printed) -> None:
        self.name, self.pack = printed.name, ConnectionPack(name=connection)
        self.writes = self.consequential = printed.access == "write"
        self.agent_type = connection if self.writes else None
        self.destructive = bool(printed.destructive)
        self.arguments_schema: dict[str, Any] = {"properties": {}} | (printed.input_schema or {})
        self.editable = list(self.arguments_schema["properties"])


def saved_tools(file: Path) -> list[RuledTool]:
    try:
        saved = _Connection.model_validate_json(as_text(file.expanduser().read_bytes()))
    except (ValidationError, UnicodeError):
        message = f"{file} is not what `greenroom connection show WS NAME --json` prints."
        raise Refusal("invalid_input", f"{message} Save that again.") from None
    return [_SavedTool(saved.name, it) for it in saved.tools if it.input_schema is not None]
