"""The shapes of the replies that belong to no pack."""

from typing import Any, Literal

from pydantic import Field

from greenroom.base.config import VERSION
from greenroom.gate.values.arguments import Model


class Health(Model):
    status: Literal["ok"] = "ok"
    version: str = VERSION


class Offer(Model):
    """Each entry is as in MCP's tools/list, with `consequential` added."""

    instructions: str
    tools: list[dict[str, Any]]
    # Present if there are more tools. Send it as `?cursor=`.
    next_cursor: str | None = Field(None, exclude_if=lambda cursor: cursor is None)
