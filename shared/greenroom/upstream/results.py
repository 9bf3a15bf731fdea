"""Results as they go to an agent, within the size limit."""

import base64
import codecs
import re
from contextlib import suppress

import httpx2

from greenroom.base.exact_json import dumps, formatted, loads
from greenroom.base.nesting import is_deeper
from greenroom.upstream.messages import CUT, RESULT_BYTES, Json

# Room for the note, and for the JSON around the text.
_ROOM = RESULT_BYTES - 1000
# The headers that say where a new thing or the next page is, and how many there are in all.
# No other is passed on, so that no cookie or credential can be.
_HEADERS = re.compile(
    r"link|(content-|operation-)?location|content-range|retry-after"
    r"|(x-)?(wp-)?(pagination-?)?total-?(count|pages|items|results|records)?"
    r"|(x-)?(pagination-)?((next|prev|per|current)-)?page(-?(count|size))?"
    r"|x-(has-?more|next-cursor|pagination)"
)
_HEADER_BYTES = 16_000


def mcp_result(raw: Json) -> Json:
    result: Json = {
        name: raw[name] for name in ("content", "structuredContent", "isError") if name in raw
    }
    if not isinstance(result.get("content"), list):
        result["content"] = []
    if is_deeper(result):
        result = {"content": [text_block(formatted(raw))], "isError": raw.get("isError") is True}
    if len(dumps(result)) <= RESULT_BYTES:
        return result
    blocks = result["content"] or [text_block(dumps(result.get("structuredContent")).decode())]
    kept, room = [], _ROOM
    for block in blocks:
        if (size := len(dumps(block)) + 1) > room:
            if isinstance(block, dict) and isinstance(block.get("text"), str):
                kept.append(text_block(_clipped(block["text"], room)))
            break
        kept.append(block)
        room -= size
    return {"content": [*kept, text_block(CUT)], "isError": result.get("isError") is True}


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def http_result(response: httpx2.Response, content: bytes) -> Json:
    """`content` is the body, or if that is longer than `RESULT_BYTES`, the start of it."""
    result: Json = {"status": response.status_code, "body": None}
    result |= {"headers": headers} if (headers := _headers(response)) else {}
    whole = len(content) <= RESULT_BYTES
    media_type = response.headers.get("content-type", "application/json")
    if not content:
        return result
    try:
        text = codecs.getincrementaldecoder(response.encoding or "utf-8")().decode(content, whole)
    except UnicodeError:
        text = base64.b64encode(content).decode()
        result |= {"encoding": "base64", "content_type": media_type[:200]}
    else:
        if whole and "json" in media_type:
            with suppress(ValueError):
                body = loads(text.removeprefix("\ufeff"))
                if not is_deeper(body) and len(dumps(body)) <= RESULT_BYTES:
                    return result | {"body": body}
    if whole and len(dumps(text)) <= RESULT_BYTES:
        return result | {"body": text}
    return result | {"body": _clipped(text, _ROOM - len(dumps(headers))), "cut": CUT}


def _headers(response: httpx2.Response) -> dict[str, str]:
    """One that does not fit is left out, since half of an address leads elsewhere."""
    kept, room = {}, _HEADER_BYTES
    for name, value in response.headers.items():
        if _HEADERS.fullmatch(name) and (size := len(dumps([name, value]))) <= room:
            kept[name], room = value, room - size
    return kept


def _clipped(text: str, room: int) -> str:
    """The start of `text` that fits `room` bytes of JSON, where one character can take six."""
    text = text[:room]
    while text and (size := len(dumps(text)) - 2) > room:
        text = text[: len(text) * room // size]
    return text
