"""A tool's outcome as MCP carries it."""

from typing import Any

from greenroom.api.mcp.protocol import Json
from greenroom.base.errors import Refusal
from greenroom.base.exact_json import dumps
from greenroom.gate.values.sizes import TRUNCATED

_SUCCEEDED = b'{"content":[{"type":"text","text":%b}],"structuredContent":%b,"isError":false}'


def succeeded(result: Any) -> Json:
    """The result goes out twice, because some clients show the model only one half."""
    structured = result if isinstance(result, dict) else {"result": result}
    return {"content": _text(result), "structuredContent": structured, "isError": False}


def encoded(result: Any) -> bytes:
    """`succeeded` as JSON. Encoding is most of a large answer's cost, so both halves share it."""
    text = dumps(result)
    structured = text if isinstance(result, dict) else b'{"result":%b}' % text
    return _SUCCEEDED % (dumps(text.decode()), structured)


def relayed(result: Json) -> Json:
    """A connected tool's result, with an MCP server's own content as it was."""
    if "content" not in result:
        return succeeded(result)
    if "proposal_status" not in result:
        return {"isError": False} | result
    ours = {name: result[name] for name in ("proposal_id", "proposal_status", "replayed")}
    blocks = [] if result.get(TRUNCATED) else result["content"]
    # The server's own fields are where its clients look for them, and give way only to the gate's.
    theirs = result.get("structuredContent")
    whole = succeeded(theirs | result if isinstance(theirs, dict) else result)
    return whole | ({"content": [*blocks, *_text(ours)]} if blocks else {})


def failed(refusal: Refusal) -> Json:
    if refusal.code == "upstream_error" and refusal.details:
        return relayed(refusal.details) | {"isError": True}
    body = refusal.body
    # A result has no Retry-After header.
    if refusal.retry_after:
        body["details"] = {**body.get("details", {}), "retry_after": refusal.retry_after}
    return {"content": _text(body), "isError": True}


def _text(value: Any) -> list[Json]:
    return [{"type": "text", "text": dumps(value).decode()}]
