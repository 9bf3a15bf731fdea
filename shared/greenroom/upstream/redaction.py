"""Removing credentials from a reply: some upstreams quote a refused key, or echo the request."""

import base64
import html
import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from greenroom.base.exact_json import dumps
from greenroom.upstream.messages import Reply

# No way of quoting a text changes these characters.
_PLAIN = re.compile("[A-Za-z0-9]+")


def redacted(reply: Reply, secrets: Collection[str], shape: re.Pattern[str] | None = None) -> Reply:
    """Whatever has the `shape` is a secret too."""
    if not (secrets or shape):
        return reply
    binaries = dict(_binaries(reply))
    # Not the whole reply, in which a long list of tools is compressed.
    text = dumps([reply.problem, reply.result, reply.tools, reply.etag]).decode()
    text += " ".join(binaries.values())
    secrets = {*secrets, *(shape.findall(text) if shape else ())}
    likely = [it for it in secrets if all(part in text for part in _PLAIN.findall(it))]
    if not likely:
        return reply
    patterns = [re.compile(_spellings(it)) for it in sorted(likely, key=len, reverse=True)]

    def struck(text: str) -> str:
        for pattern in patterns:
            text = pattern.sub("[credential]", text)
        return text

    def clean(value: Any) -> Any:
        match value:
            case str():
                if (binary := binaries.get(value)) and (without := struck(binary)) != binary:
                    return base64.b64encode(without.encode("latin-1")).decode()
                return struck(value)
            case dict():
                return {clean(name): clean(each) for name, each in value.items()}
            case list() | tuple():
                return [clean(each) for each in value]
        return value

    cleaned = clean(reply.model_dump(include={"problem", "result", "tools", "etag"}))
    return Reply.model_validate(reply.model_dump() | cleaned)


def _binaries(reply: Reply) -> Iterator[tuple[str, str]]:
    """Each base64 text in the result, with a character for each of its bytes.

    An MCP server can answer with any file in this form, and an error page in an old encoding is
    passed on in it too.
    """
    match reply.result:
        case {"encoding": "base64", "body": body}:
            texts = [body]
        case {"content": list(blocks)}:
            texts = [_encoded(each) for each in blocks]
        case _:
            return
    for text in filter(None, texts):
        # It may have been cut anywhere, or not be base64 after all.
        with suppress(ValueError):
            yield text, base64.b64decode(text[: len(text) // 4 * 4]).decode("latin-1")


def _encoded(block: Any) -> str | None:
    match block:
        case {"data": str(text)} | {"resource": {"blob": str(text)}}:
            return text
    return None


def _spellings(secret: str) -> str:
    """Encoders disagree on which characters to escape, so each may be in any of its forms."""
    return "".join(it if _PLAIN.match(it) else f"(?i:{'|'.join(_forms(it))})" for it in secret)


def _forms(character: str) -> list[str]:
    """As in an address, in an address inside another, in HTML, in JSON text, and as it is."""
    code = ord(character)
    in_address = "".join(f"%(?:25){{0,2}}{byte:02x}" for byte in character.encode())
    as_text = html.escape(character), json.dumps(character)[1:-1], f"\\u{code:04x}"
    forms = [in_address, f"&#0*{code};", f"&#x0*{code:x};"]
    forms += map(re.escape, dict.fromkeys([*as_text, f"\\{character}", character]))
    return forms + _forms("+") if character == " " else forms
