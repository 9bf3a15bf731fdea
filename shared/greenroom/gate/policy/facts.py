"""What a rule can see: the tool, the call, and what its token has read."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any, NamedTuple, Protocol

from greenroom.gate.policy import expressions
from greenroom.gate.values.arguments import Input

# A card lists what its token read in the first of these, and a rule can look back for the second.
READS_SHOWN, READS_KEPT = timedelta(minutes=30), timedelta(days=1)
# Stands for the reads of a token that has read more tools than are kept by name.
ANY_TOOL = "*"
# What a connected write's `proposal_data` can hold. A rule that reads any other name is refused.
CARD_SCHEMA: dict[str, Any] = {
    "properties": {
        "preview_kind": {"type": "string", "enum": ["exact", "context", "none", "unread"]},
        "undoable": {"type": "boolean"},
        **{name: {} for name in ("changes", "unchanged", "sent", "checked", "creates", "read")},
        **{name: {} for name in ("before", "record_path", "absent", "changed_since", "advice")},
        **{name: {} for name in ("notes", "warning", "not_shown", "possible_duplicate_of")},
        **{name: {} for name in ("undo_reason", "conflict", "on_top_of", "on_top_of_steps")},
        **{name: {} for name in ("not_yet_read", "acts_as")},
    }
}


class _Pack(Protocol):
    @property
    def agent_types(self) -> list[str]: ...


class RuledTool(Protocol):
    """What a policy can know of a tool."""

    @property
    def name(self) -> str: ...
    @property
    def pack(self) -> _Pack: ...
    @property
    def agent_type(self) -> str | None: ...
    @property
    def writes(self) -> bool: ...
    @property
    def consequential(self) -> bool: ...
    @property
    def external(self) -> bool: ...
    @property
    def destructive(self) -> bool: ...
    @property
    def people_only(self) -> bool: ...
    @property
    def editable(self) -> list[str]: ...
    @property
    def input(self) -> type[Input]: ...
    @property
    def arguments_schema(self) -> dict[str, Any]: ...
    @property
    def preview_schema(self) -> dict[str, Any]: ...


class Facts(NamedTuple):
    """What a rule can see of a call."""

    tool: RuledTool
    token_id: str
    token_name: str
    arguments: dict[str, Any]
    proposal_data: dict[str, Any]
    # How many seconds before the call its token last read each tool.
    reads: Mapping[str, int] | None = None
    # Paths in `call` whose values depend on an earlier step of a change set.
    unknown: tuple[tuple[str, ...], ...] = ()
    # A call is judged several times. With one of these for all of them, most rules are tried once.
    memo: dict[Any, Any] | None = None

    def cannot_answer(self, expression: str | None) -> bool:
        return bool(expression) and any(expressions.may_read(expression, it) for it in self.unknown)

    @property
    def preview_kind(self) -> str:
        return str(self.proposal_data.get("preview_kind", "none"))

    @property
    def undoable(self) -> bool:
        return self.proposal_data.get("undoable") is True

    @property
    def call(self) -> dict[str, Any]:
        """What a rule's expressions are evaluated on."""
        return {"arguments": self.arguments, "proposal_data": self.proposal_data}
