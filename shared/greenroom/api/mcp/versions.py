"""Which revision of MCP a request speaks, and what that revision requires of it."""

import base64
from collections.abc import Mapping
from typing import NamedTuple

from greenroom.api.mcp.jsonrpc import Code, Message, ProtocolError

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
