"""JSON-RPC messages. Results are bytes throughout, so that a cached one is never encoded again."""

from enum import IntEnum
from typing import Any, NamedTuple, Self

from pydantic_core import to_json

Json = dict[str, Any]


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
