"""The DynamoDB table, as one workspace sees it. Reads are strongly consistent."""

import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from greenroom.base.aws.clients import Aws, AwsError
from greenroom.base.aws.items import (
    RANGE,
    SHARED,
    Check,
    Delete,
    Item,
    Key,
    Put,
    Update,
    Write,
    decode,
    encode,
    locate,
    request,
    stored_key,
)
from greenroom.base.errors import Busy, Refusal

TRANSACTION_ITEMS = 100
BATCH_KEYS = 100
BATCH_WRITES = 25

_ACTIONS = {Put: "Put", Update: "Update", Delete: "Delete", Check: "ConditionCheck"}
# The reasons for a cancelled transaction that are temporary, so that it is worth resending.
_PASSING = {"None", "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded"}


class Conflict(Exception):
    """Conditions failed. `found` has each such item as it stands, or None if it is absent."""

    def __init__(self, found: dict[Key, Item | None] | None = None) -> None:
        self.found = found or {}


class Table:
    def __init__(self, aws: Aws, scope: str = SHARED) -> None:
        self.aws = aws
        self.scope = scope

    def get(self, key: Key) -> Item | None:
        return _item(self._call("get_item", Key=stored_key(self.scope, key), ConsistentRead=True))

    def get_many(self, keys: Iterable[Key]) -> dict[Key, Item]:
        name, found = self.aws.config.table, {}
        wanted = [stored_key(self.scope, key) for key in dict.fromkeys(keys)]
        for start in range(0, len(wanted), BATCH_KEYS):
            left = {name: {"Keys": wanted[start : start + BATCH_KEYS], "ConsistentRead": True}}
            for _ in self.aws.clock.attempts():
                reply = self.aws.call("dynamodb", "batch_get_item", RequestItems=left)
                for item in map(decode, reply["Responses"].get(name, ())):
                    found[locate(item)[1]] = item
                if not (left := reply.get("UnprocessedKeys", {})):
                    break
        return found

    def query(
        self, first: Key, last: str, *, reverse: bool = False, page: int | None = None
    ) -> Iterator[Item]:
        """Items of one partition from `first` to the sort key `last`, read as they are used."""
        if first.sk > last:
            return iter(())
        low, high = stored_key(self.scope, first), stored_key(self.scope, first._replace(sk=last))
        return self._pages(
            "query",
            KeyConditionExpression=RANGE,
            ExpressionAttributeValues={":pk": low["pk"], ":first": low["sk"], ":last": high["sk"]},
            ScanIndexForward=not reverse,
            ConsistentRead=True,
            **({"Limit": page} if page else {}),
        )

    def due(self, shard: str, until: int) -> Iterator[Item]:
        """Keys of every workspace's items that are due. The index may lag: it only gives hints."""
        return self._pages(
            "query",
            IndexName="due",
            KeyConditionExpression="due_shard = :shard AND due_at <= :until",
            ExpressionAttributeValues={":shard": encode(shard), ":until": encode(until)},
        )

    def scan(self) -> Iterator[Item]:
        """All of the workspace's items. It reads the whole table, so no request may use it."""
        return self._pages(
            "scan",
            FilterExpression="begins_with(pk, :scope)",
            ExpressionAttributeValues={":scope": encode(f"{self.scope}#")},
            ConsistentRead=True,
        )

    def write(self, write: Write) -> Item:
        """Write one item; an update returns it. A lost reply repeats the write."""
        operation = f"{_ACTIONS[type(write)].lower()}_item"
        returns = "ALL_NEW" if isinstance(write, Update) else "NONE"
        for _ in self.aws.clock.attempts():
            try:
                reply = self._call(operation, **request(self.scope, write), ReturnValues=returns)
            except AwsError as error:
                if error.code == "ConditionalCheckFailedException":
                    raise Conflict({write.key: _item(error.response)}) from None
                if error.code != "TransactionConflictException":
                    raise
            else:
                return decode(reply.get("Attributes", {}))
        raise Busy

    def write_many(self, writes: Iterable[Put | Delete]) -> None:
        """Unconditional writes, a batch at a time. A failure leaves some of them done."""
        requests = ({f"{_ACTIONS[type(w)]}Request": request(self.scope, w)} for w in writes)
        while batch := list(islice(requests, BATCH_WRITES)):
            left = {self.aws.config.table: batch}
            for _ in self.aws.clock.attempts():
                reply = self.aws.call("dynamodb", "batch_write_item", RequestItems=left)
                if not (left := reply.get("UnprocessedItems", {})):
                    break

    def commit(self, writes: Sequence[Write], *, wait: bool = True) -> None:
        """Write all or nothing, once: a resend carries the same token and has no second effect.

        Without `wait`, meeting another transaction is a `Conflict`, and not a reason to resend.
        """
        if len(writes) > TRANSACTION_ITEMS:
            raise _too_large()
        name = {"TableName": self.aws.config.table}
        actions = [{_ACTIONS[type(each)]: name | request(self.scope, each)} for each in writes]
        token = secrets.token_hex(16)
        for _ in self.aws.clock.attempts():
            try:
                self.aws.call(
                    "dynamodb",
                    "transact_write_items",
                    TransactItems=actions,
                    ClientRequestToken=token,
                )
            except AwsError as error:
                _raise_unless_passing(error, writes)
                if not wait and error.code == "TransactionCanceledException":
                    raise Conflict from None
            else:
                return

    def _call(self, operation: str, **parameters: Any) -> dict[str, Any]:
        return self.aws.call("dynamodb", operation, TableName=self.aws.config.table, **parameters)

    def _pages(self, operation: str, **parameters: Any) -> Iterator[Item]:
        while True:
            reply = self._call(operation, **parameters)
            yield from map(decode, reply["Items"])
            if "LastEvaluatedKey" not in reply:
                return
            parameters["ExclusiveStartKey"] = reply["LastEvaluatedKey"]


def _item(reply: dict[str, Any]) -> Item | None:
    return decode(reply["Item"]) if reply.get("Item") else None


def _too_large() -> Refusal:
    return Refusal("too_large", "This change is too large to commit at once. Split it up.")


def _raise_unless_passing(error: AwsError, writes: Sequence[Write]) -> None:
    reasons = error.response.get("CancellationReasons", [])
    if failed := {
        write.key: _item(reason)
        for write, reason in zip(writes, reasons, strict=False)
        if reason.get("Code") == "ConditionalCheckFailed"
    }:
        raise Conflict(failed) from None
    if reasons and all(reason.get("Code", "None") in _PASSING for reason in reasons):
        return
    # Only a resend more than 5 s after the first send revives a transaction that has stalled.
    if error.code == "TransactionInProgressException":
        return
    # An item over 400 KB and a transaction over 4 MB have no error code of their own.
    if re.search("size|larger than", f"{error} {reasons}", re.IGNORECASE):
        raise _too_large() from None
    raise error
