"""Removing credentials from a reply: some upstreams quote a refused key, or echo the request."""

import base64
import html
import json
import re
from collections.abc import Collection
from typing import Any

from greenroom.base.exact_json import dumps
from greenroom.upstream.messages import Reply

# No way of quoting a text changes these characters.
_PLAIN = re.compile("[A-Za-z0-9]+")


def redacted(reply: Reply, secrets: Collection[str]) -> Reply:
    if not secrets:
        return reply
    binary = _binary_body(reply)
    # Not the whole reply, in which a long list of tools is compressed.
    text = dumps([reply.problem, reply.result, reply.tools, reply.etag]).decode() + binary
    likely = [it for it in secrets if all(part in text for part in _PLAIN.findall(it))]
    if not likely:
        return reply
    patterns = [re.compile(_spellings(it)) for it in sorted(likely, key=len, reverse=True)]

    def clean(value: Any) -> Any:
        match value:
            case str():
                for pattern in patterns:
                    value = pattern.sub("[credential]", value)
                return value
            case dict():
                return {clean(name): clean(each) for name, each in value.items()}
            case list() | tuple():
                return [clean(each) for each in value]
        return value

    cleaned = clean(reply.model_dump(include={"problem", "result", "tools", "etag"}))
    if (without := clean(binary)) != binary:
        cleaned["result"]["body"] = base64.b64encode(without.encode("latin-1")).decode()
    return Reply.model_validate(reply.model_dump() | cleaned)


def _binary_body(reply: Reply) -> str:
    """A character for each byte. An error page in an old encoding is passed on as base64 too."""
    if not reply.result or reply.result.get("encoding") != "base64":
        return ""
    body = reply.result["body"]  # It may have been cut anywhere.
    return base64.b64decode(body[: len(body) // 4 * 4]).decode("latin-1")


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
