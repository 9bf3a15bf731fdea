"""One spelling for each JSON value, so that equal values have equal digests."""

import hashlib
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from greenroom import exact_json


def plain(value: Any) -> Any:
    """A value as it goes on the wire: JSON types only, and fields under their public names."""
    match value:
        case None | str() | int() | float():
            return value
        case BaseModel():
            return exact_json.model_fields(value, by_alias=True)
        case dict():
            return {name: plain(each) for name, each in value.items()}
        case list() | tuple():
            return [plain(each) for each in value]
    return to_jsonable_python(value)


def canonical(value: Any) -> str:
    """A number is spelled as it was written, since that is how it will be sent."""
    return exact_json.formatted(
        plain(value), sort_keys=True, separators=(",", ":"), ensure_ascii=False
    )


def digest(value: Any) -> str:
    return hashlib.sha256(canonical(value).encode()).hexdigest()
