"""What an HTTP request brought back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from greenroom.base.errors import Refusal


@dataclass(frozen=True)
class Response:
    status: int
    # Names are in lower case.
    headers: Mapping[str, str]
    received: bytes = field(repr=False)
    # Why `received` is not the whole body, if it is not.
    incomplete: str | None = None

    @property
    def body(self) -> bytes:
        if self.incomplete:
            raise Refusal("upstream_error", self.incomplete)
        return self.received

    def json(self) -> Any:
        return from_json(self.body)
