"""A stdio server's pipes, with numbers that keep their digits.

The official client owns the process, and would round numbers. The one say that it gives in what
crosses the pipes is their encoding, so this is UTF-8 that also marks and unmarks numbers.
"""

import codecs
from typing import Any

from mcp.client.stdio import StdioServerParameters, stdio_client

from greenroom.base.exact_json import marked_text, unmarked_text

_ENCODING = "greenroom_exact_json"


def connect(command: StdioServerParameters) -> Any:
    return stdio_client(command.model_copy(update={"encoding": _ENCODING}))


def _encode(text: str, errors: str = "strict") -> tuple[bytes, int]:
    return unmarked_text(text).encode(errors=errors), len(text)


def _decode(data: Any, errors: str = "strict") -> tuple[str, int]:
    return marked_text(str(data, "utf-8", errors)), len(data)


class _LineDecoder(codecs.IncrementalDecoder):
    """It gives out whole lines, each of which is one message."""

    def __init__(self, errors: str = "strict") -> None:
        super().__init__(errors)
        self._unfinished = bytearray()

    def decode(self, input: Any, final: bool = False) -> str:
        self._unfinished += input
        if b"\n" not in input:
            return ""
        *lines, self._unfinished = self._unfinished.split(b"\n")
        return "".join(f"{_decode(line, self.errors)[0]}\n" for line in lines)


_CODEC = codecs.CodecInfo(_encode, _decode, incrementaldecoder=_LineDecoder, name=_ENCODING)
codecs.register({_ENCODING: _CODEC}.get)
