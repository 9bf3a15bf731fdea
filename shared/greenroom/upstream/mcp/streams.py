"""An MCP server's HTTP replies, labelled by what they hold and bounded in size.

The official client would round numbers, so they are marked on their way through it.
"""

import re
from collections.abc import AsyncIterator

import httpx2

from greenroom.base.exact_json import marked_text, unmarked_text
from greenroom.upstream.exchange import Exchange
from greenroom.upstream.messages import count_values
from greenroom.upstream.transport import Transport

# A reply must be read whole to learn whether it is an error. Only then is it cut.
REPLY_BYTES = 32_000_000
# In memory, an empty list takes fifty times its size in a reply.
REPLY_VALUES = 1_000_000
_WORDS_BYTES = 4000
_DATA = re.compile(r"(?<![^\r\n])data:[^\r\n]*")
_END_OF_EVENT = re.compile(rb"\n\r?\n|\r\r")


class McpTransport(Transport):
    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if request.method == "GET" and "last-event-id" not in request.headers:
            # The stream for a server's own messages, none of which is passed on.
            return httpx2.Response(405)
        response = await super().handle_async_request(await _with_numbers(request))
        return await _labelled(response, _Body(response))

    async def open_stream(self, request: httpx2.Request) -> httpx2.Response:
        """The one stream of an HTTP+SSE session."""
        response = await super().handle_async_request(request)
        labelled = await _labelled(response, body := _Body(response, is_endless=True))
        if response.is_success and not body.is_stream:
            # A web page, most likely, which is as much use as a refusal of the method.
            labelled.status_code = Exchange.current().status = 405
        return labelled


async def _labelled(response: httpx2.Response, body: "_Body") -> httpx2.Response:
    try:
        start = b"" if response.status_code == 202 else await body.start()
    except BaseException:
        await response.aclose()
        raise
    if response.status_code >= 400:
        Exchange.current().words = start[:_WORDS_BYTES].decode(errors="replace")
    headers = response.headers.copy()
    for name in "content-encoding", "content-length":
        headers.pop(name, None)
    headers["content-type"] = "text/event-stream" if body.is_stream else "application/json"
    return httpx2.Response(response.status_code, headers=headers, stream=body)


async def _with_numbers(request: httpx2.Request) -> httpx2.Request:
    marked = (await request.aread()).decode()
    if (text := unmarked_text(marked)) == marked:
        return request
    headers = {name: value for name, value in request.headers.items() if name != "content-length"}
    return httpx2.Request(
        request.method, request.url, headers=headers, content=text, extensions=request.extensions
    )


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: httpx2.Response, *, is_endless: bool = False) -> None:
        """An endless one holds many answers, so the limits apply to each of its events."""
        self._response = response
        self._is_endless = is_endless
        self._has_json = False
        self._chunks = self._bounded()
        self._start = b""

    async def start(self) -> bytes:
        """Enough to tell an event stream from JSON."""
        while len(self._start) < len("retry:") and (chunk := await anext(self._chunks, b"")):
            self._start = (self._start + chunk).removeprefix(b"\xef\xbb\xbf").lstrip()
        return self._start

    @property
    def is_stream(self) -> bool:
        return self._start.startswith((b"event:", b"data:", b"id:", b"retry:", b":"))

    async def __aiter__(self) -> AsyncIterator[bytes]:
        """Whole lines, since no number or string of JSON runs over the end of one."""
        unfinished = bytearray()
        chunk: bytes | None = self._start
        while chunk is not None:
            if end := max(chunk.rfind(b"\n"), chunk.rfind(b"\r")) + 1:
                yield self._marked(bytes(unfinished) + chunk[:end])
                unfinished.clear()
            unfinished += chunk[end:]
            chunk = await anext(self._chunks, None)
        yield self._marked(bytes(unfinished))

    def _marked(self, lines: bytes) -> bytes:
        # Latin-1 gives every byte back as it was.
        text = lines.decode("latin-1")
        marked = _DATA.sub(self._marked_data, text) if self.is_stream else marked_text(text)
        return marked.encode("latin-1")

    def _marked_data(self, line: re.Match[str]) -> str:
        # HTTP+SSE begins with an address, whose session id can look like a number.
        self._has_json |= "{" in line[0]
        return marked_text(line[0]) if self._has_json else line[0]

    async def aclose(self) -> None:
        await self._response.aclose()

    async def _bounded(self) -> AsyncIterator[bytes]:
        size = values = 0
        async for chunk in self._response.aiter_bytes():
            size += len(chunk)
            values += count_values(chunk)
            if size > REPLY_BYTES:
                _give_up(f"is larger than {REPLY_BYTES // 10**6} MB")
            if values > REPLY_VALUES:
                _give_up(f"has more than {REPLY_VALUES:,} values")
            if self._is_endless and _END_OF_EVENT.search(chunk):
                size = values = 0
            yield chunk


def _give_up(problem: str) -> None:
    Exchange.current().too_large = f"Its answer {problem}."
    raise httpx2.ReadError("The reply is too large.")
