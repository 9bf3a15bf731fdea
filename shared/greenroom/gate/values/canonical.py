"""One spelling for each JSON value, so that equal values have equal digests."""

import hashlib
import json
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from greenroom.base import exact_json


def plain(value: Any, *, marked: bool = False) -> Any:
    """A value as it goes on the wire: JSON types only, and fields under their public names."""
    match value:
        case None | str() | int():
            return value
        case dict():
            return {name: plain(each, marked=marked) for name, each in value.items()}
        case list() | tuple():
            return [plain(each, marked=marked) for each in value]
        case float():
            return exact_json.marked(value) if marked else value
        case BaseModel():
            return exact_json.model_fields(value, marked=marked, by_alias=True)
    return to_jsonable_python(value)


def canonical(value: Any) -> str:
    """A number is spelled as it was written, since that is how it will be sent."""
    simple = plain(value, marked=True)
    text = json.dumps(simple, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return exact_json.unmarked_text(text)


def digest(value: Any) -> str:
    return hashlib.sha256(canonical(value).encode()).hexdigest()
