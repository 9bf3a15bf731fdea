"""Public: what a pack needs to add ways in of its own, and to reach AWS from them and its jobs."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from greenroom.app import App
from greenroom.base.aws.clients import Aws, AwsError, NoAnswer, Unreachable
from greenroom.base.aws.parameters import Parameters
from greenroom.gate.authorize import authorize
from greenroom.gate.gate import Gate
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.extensions import Extension
from greenroom.gate.values.arguments import parse_json, validate
from greenroom.gate.values.canonical import plain

__all__ = [
    "App",
    "Aws",
    "AwsError",
    "Extension",
    "Gate",
    "Live",
    "NoAnswer",
    "Operation",
    "Parameters",
    "Principal",
    "Unreachable",
    "authorize",
    "parse_json",
    "plain",
    "validate",
]


class Live(NamedTuple):
    """The answer to a poll, which is read again only after a commit."""

    value: Any
    # Whatever in it can change with no commit. While there is any, every poll reads it.
    uncommitted: Any = None


@dataclass(frozen=True)
class Operation:
    """One of a pack's routes, as the OpenAPI document describes it."""

    method: Literal["get", "post", "put", "delete"]
    path: str
    name: str
    summary: str
    result: Any
    body: type[BaseModel] | None = None
    description: str | None = None
    # Whether it takes no token, and so needs ?channel= to name the workspace.
    public: bool = False
    # Whether it answers 304 to a current If-None-Match.
    polled: bool = False
