"""Items and the writes that change them, and their DynamoDB wire form."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from greenroom.base.errors import Busy, Refusal

FORMAT = 3
SHARED = "shared"
PARTITION_BYTES, SORT_BYTES = 2048, 1024
RANGE = "pk = :pk AND sk BETWEEN :first AND :last"

Item = dict[str, Any]


class Key(NamedTuple):
    """An item's place within a workspace or, if `shared`, outside all of them."""

    pk: str
    sk: str = "-"
    shared: bool = False


@dataclass(frozen=True)
class Write:
    """In an expression, `#name` is the attribute of that name and `:name` is `values[name]`."""

    key: Key
    condition: str = field(default="", kw_only=True)
    values: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    # For attributes whose names an expression cannot spell: `#name` is then `names[name]`.
    names: Mapping[str, str] = field(default_factory=dict, kw_only=True)


@dataclass(frozen=True)
class Put(Write):
    item: Item


@dataclass(frozen=True)
class Update(Write):
    expression: str


class Delete(Write):
    pass


class Check(Write):
    """A condition on an item that the transaction leaves as it is."""


def encode(value: Any) -> dict[str, Any]:
    match value:
        case str():
            return {"S": value}
        case bool():
            return {"BOOL": value}
        case int():
            return {"N": str(value)}
        case bytes():
            return {"B": value}
        case set():
            return {"SS": sorted(value)}
        case list():
            return {"L": [encode(each) for each in value]}
    return {"M": {name: encode(each) for name, each in value.items()}}


def _decode(attribute: dict[str, Any]) -> Any:
    ((kind, value),) = attribute.items()
    match kind:
        case "N":
            return int(value)
        case "SS":
            return set(value)
        case "L":
            return [_decode(each) for each in value]
        case "M":
            return {name: _decode(each) for name, each in value.items()}
    return value


def decode(stored: dict[str, Any]) -> Item:
    item: Item = _decode({"M": stored})
    if item.get("v", FORMAT) > FORMAT:
        raise Busy(
            f"The data is in storage format {item['v']}, and this Greenroom knows only "
            f"format {FORMAT}. Upgrade it."
        )
    if item.get("zip") and isinstance(item["data"], bytes):
        item["data"] = zlib.decompress(item["data"]).decode()
    return item


def locate(item: Item) -> tuple[str, Key]:
    """The workspace that a stored item belongs to, and its key there."""
    scope, _, pk = item["pk"].partition("#")
    return scope, Key(pk, item["sk"], scope == SHARED)


def stored_key(scope: str, key: Key) -> dict[str, Any]:
    pk = f"{SHARED if key.shared else scope}#{key.pk}"
    if len(pk.encode()) > PARTITION_BYTES or not 0 < len(key.sk.encode()) <= SORT_BYTES:
        raise Refusal("invalid_input", "An id or a cursor is empty, or too long to be one.")
    return {"pk": {"S": pk}, "sk": {"S": key.sk}}


def request(scope: str, write: Write) -> dict[str, Any]:
    """The parameters of a write. Whatever it stores is stamped with the format."""
    key = stored_key(scope, write.key)
    body: dict[str, Any] = {"Key": key}
    if isinstance(write, Put):
        item = {"v": FORMAT, **write.item}
        # DynamoDB bills a write by the KB.
        if item.get("zip"):
            item["data"] = zlib.compress(item["data"].encode())
        body = {"Item": encode(item)["M"] | key}
    if isinstance(write, Update):
        before, found, after = write.expression.partition("SET ")
        # An update keeps the item's format number, so that a newer item is never relabelled as
        # older.
        stamp = "#v = if_not_exists(#v, :v)" + (found and ", ")
        body["UpdateExpression"] = f"{before} SET {stamp}{after}".strip()
    if write.condition:
        body["ConditionExpression"] = write.condition
        body["ReturnValuesOnConditionCheckFailure"] = "ALL_OLD"
    # DynamoDB refuses names and values that the expressions leave unused, and empty maps of them.
    text = f"{body.get('UpdateExpression', '')} {write.condition}"
    values = {"v": FORMAT, **write.values}
    if names := re.findall(r"#(\w+)", text):
        body["ExpressionAttributeNames"] = {f"#{it}": write.names.get(it, it) for it in names}
    if used := re.findall(r":(\w+)", text):
        body["ExpressionAttributeValues"] = {f":{name}": encode(values[name]) for name in used}
    return body
