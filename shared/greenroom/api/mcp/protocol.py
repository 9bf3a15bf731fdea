"""JSON-RPC messages, the revisions of MCP, and what each revision requires of a request.

Results are bytes throughout, so that a cached one is never encoded again.
"""

import base64
from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple, Self

from pydantic_core import to_json

Json = dict[str, Any]

MODERN = "2026-07-28"
# The revisions that begin with `initialize`, newest first.
LEGACY = ("2025-11-25", "2025-06-18", "2025-03-26")
SUPPORTED = (MODERN, *LEGACY)
# The only one with batches, and the one to assume when there is no version header.
OLDEST = LEGACY[-1]

VERSION_HEADER = "mcp-protocol-version"
TASKS = "io.modelcontextprotocol/tasks"
_VERSION = "io.modelcontextprotocol/protocolVersion"
_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
# The parameter that the Mcp-Name header repeats.
_NAMED_BY = {"tools/call": "name"} | dict.fromkeys(
    ("tasks/get", "tasks/update", "tasks/cancel"), "taskId"
)


class Code(IntEnum):
    PARSE_ERROR = -32700
    INVALID_REQUEST = -32600
    METHOD_NOT_FOUND = -32601
    INVALID_PARAMS = -32602
    INTERNAL_ERROR = -32603
    HEADER_MISMATCH = -32020
    MISSING_CAPABILITY = -32021
    UNSUPPORTED_VERSION = -32022


class ProtocolError(Exception):
    """The message itself is at fault. A tool's refusal is a result instead."""

    def __init__(self, code: Code, message: str, *, status: int = 400, data: Any = None) -> None:
        super().__init__(message)
        self.status = status
        self.error = {"code": code, "message": message} | ({"data": data} if data else {})

    def answering(self, sent: Any, *, null_id: bool) -> bytes:
        """`null_id` says whether an id that cannot be read is given as null, or left out."""
        named = {"id": _id(sent)} if null_id or _id(sent) is not None else {}
        return to_json({"jsonrpc": "2.0", **named, "error": self.error})


class Message(NamedTuple):
    """A request, which is the only kind of message that gets an answer."""

    id: str | int
    method: str
    params: Json

    @classmethod
    def read(cls, sent: Any) -> Self | None:
        """None for a notification or a client's response."""
        match sent:
            case {"jsonrpc": "2.0", "method": str()} if "id" not in sent:
                return None
            case {"jsonrpc": "2.0", "method": str(method)} if _id(sent) is not None:
                params = sent.get("params")
                if not isinstance(params, dict | None):
                    raise ProtocolError(Code.INVALID_PARAMS, "params must be an object.")
                return cls(sent["id"], method, params or {})
            case {"jsonrpc": "2.0"} if "method" not in sent and sent.keys() & {"result", "error"}:
                return None
        message = 'Send an object with jsonrpc "2.0", a method, and a string or integer id.'
        raise ProtocolError(Code.INVALID_REQUEST, message)

    def text(self, name: str) -> str:
        value = self.params.get(name)
        if not isinstance(value, str):
            raise ProtocolError(Code.INVALID_PARAMS, f"params.{name} must be a string.", status=200)
        return value

    def answer(self, result: bytes) -> bytes:
        return b'{"jsonrpc":"2.0","id":%b,"result":%b}' % (to_json(self.id), result)


def _id(sent: Any) -> str | int | None:
    given = sent.get("id") if isinstance(sent, dict) else None
    return given if type(given) in (str, int) else None


class Dialect(NamedTuple):
    modern: bool = False
    tasks: bool = False


def dialect_of(message: Message, headers: Mapping[str, str]) -> Dialect:
    meta = message.params.get("_meta")
    meta = meta if isinstance(meta, dict) else {}
    declared, mirrored = meta.get(_VERSION), headers.get(VERSION_HEADER)
    if message.method == "initialize" and (declared is None or mirrored in (None, *LEGACY)):
        return Dialect()
    if message.method == "server/discover" and mirrored in LEGACY:
        # The header's version has no such method. A 2026 error would tell the client that it has
        # reached a 2026 server, and must not fall back.
        sentence = f"Version {mirrored} has no server/discover. Begin with initialize."
        raise ProtocolError(Code.METHOD_NOT_FOUND, sentence, status=400 if declared else 200)
    if declared is not None:
        _check_mirror(headers, VERSION_HEADER, declared)
    version = mirrored or (MODERN if message.method == "server/discover" else OLDEST)
    if version in LEGACY:
        return Dialect()
    if version != MODERN:
        data = {"supported": SUPPORTED, "requested": version}
        raise ProtocolError(Code.UNSUPPORTED_VERSION, "Unsupported protocol version.", data=data)
    capabilities = meta.get(_CAPABILITIES)
    if declared is None or not isinstance(capabilities, dict):
        sentence = f"params._meta must hold {_VERSION} and {_CAPABILITIES}."
        raise ProtocolError(Code.INVALID_PARAMS, sentence)
    _check_mirror(headers, "mcp-method", message.method)
    if name := _NAMED_BY.get(message.method):
        _check_mirror(headers, "mcp-name", message.text(name))
    extensions = capabilities.get("extensions")
    tasks = isinstance(extensions, dict) and isinstance(extensions.get(TASKS), dict)
    return Dialect(modern=True, tasks=tasks)


def has_null_ids(headers: Mapping[str, str]) -> bool:
    """Plain JSON-RPC answers an unreadable id with null. From 2025-11-25, MCP leaves it out."""
    return headers.get(VERSION_HEADER, OLDEST) in LEGACY[1:]


def _check_mirror(headers: Mapping[str, str], header: str, value: object) -> None:
    spellings = [value]
    if header == "mcp-name":
        spellings.append(f"=?base64?{base64.b64encode(str(value).encode()).decode()}?=")
    if header not in headers or headers[header].strip() not in spellings:
        sentence = f"The {header} header is missing, or differs from the body."
        raise ProtocolError(Code.HEADER_MISMATCH, sentence)
