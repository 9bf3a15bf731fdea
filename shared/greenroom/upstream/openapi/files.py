"""Files in a request's body. An agent gives one as base64, alone or with its name and type."""

import base64
import hashlib
import re
from dataclasses import dataclass
from typing import Any

from greenroom.upstream.messages import ANY_PART, Json, Operation, Part, Unsent

FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
BYTES = "application/octet-stream"
_TOKEN = r"[A-Za-z0-9!#$&^_.+-]+"
MEDIA_TYPE = rf"{_TOKEN}/{_TOKEN}"


@dataclass(frozen=True)
class File:
    content: bytes
    filename: str | None
    media_type: str | None


def file_schema(media_types: list[str], *, named: bool) -> Json:
    """`media_types` are those that the API takes, and may be ranges such as `image/*`."""
    content = {"type": "string", "contentEncoding": "base64"}
    label: Json = {"type": "string", "enum": media_types}
    if any("*" in each for each in media_types):
        literal = (it.replace(".", r"\.").replace("+", r"\+") for it in media_types)
        choices = "|".join(each.replace("*", _TOKEN) for each in literal)
        label = {"type": "string", "pattern": f"^({choices})$"}
    fields = {"content": content, "content_type": label}
    fields |= {"filename": {"type": "string", "minLength": 1, "maxLength": 255}} if named else {}
    whole = {"properties": fields, "required": ["content"], "additionalProperties": False}
    return {"anyOf": [content, {"type": "object"} | whole]}


def file_of(value: Any, where: str) -> File:
    given = value if isinstance(value, dict) else {"content": value}
    try:
        # Many programs break base64 into lines.
        content = base64.b64decode(re.sub(r"[\r\n]", "", given["content"]), validate=True)
    except (KeyError, TypeError, ValueError):
        raise Unsent("invalid_arguments", f"{where:.100}: a file is given in base64.") from None
    return File(content, given.get("filename"), given.get("content_type"))


def part_of(operation: Operation, name: str) -> Part | None:
    return next((it for it in operation.parts if it.name in (name, ANY_PART)), None)


def readable(operation: Operation | None, arguments: Json) -> Json:
    """The arguments as a reviewer sees them: a file is its text, or else its size and digest."""
    if operation is None or (body := arguments.get("body")) is None:
        return arguments
    if operation.raw == "file":
        return arguments | {"body": _shown(body)}
    if not (operation.parts and isinstance(body, dict)):
        return arguments
    files = [name for name in body if (part := part_of(operation, name)) and part.is_file]
    return arguments | {"body": body | {name: _shown(body[name]) for name in files}}


def _shown(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_shown, value))
    try:
        content = file_of(value, "").content
    except Unsent:
        return value
    about = {k: it for k, it in value.items() if k != "content"} if isinstance(value, dict) else {}
    text = content.decode(errors="replace")
    if text.encode() == content and "\0" not in text:
        return about | {"text": text}
    return about | {"bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}
