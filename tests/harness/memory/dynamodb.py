"""The template's table: the operations that `Table` makes, with DynamoDB's limits.

A stored item is never changed in place, so replies and stream records share it without a copy.
"""

from bisect import bisect_left, bisect_right, insort
from collections import OrderedDict
from contextlib import contextmanager
from datetime import timedelta
from itertools import count

from tests.harness.memory.errors import cancelled, error
from tests.harness.memory.expressions import Invalid, condition, plain, update

ITEM_BYTES, PAGE_BYTES, TRANSACTION_BYTES = 400 * 1024, 1024 * 1024, 4 * 1024 * 1024
TOKEN_LIFE = timedelta(minutes=10)
RANGE = "pk = :pk AND sk BETWEEN :first AND :last"
DUE = "due_shard = :shard AND due_at <= :until"


def size(item):
    """In bytes, as DynamoDB counts them for its limits and its bill."""
    return sum([len(name) + _value_size(value) for name, value in item.items()])


def _value_size(value):
    if (text := value.get("S")) is not None:
        return len(text) if text.isascii() else len(text.encode())
    ((kind, content),) = value.items()
    match kind:
        case "N":
            return (len(content.strip("-0")) + 1) // 2 + 1
        case "B":
            return len(content)
        case "SS":
            return sum(len(each.encode()) for each in content)
        case "L":
            return 3 + len(content) + sum(map(_value_size, content))
        case "M":
            return 3 + len(content) + size(content)
    return 1


def key_of(request):
    """The partition and sort key that a read, a write or an action of a transaction names."""
    item = request.get("Key") or request["Item"]
    return item["pk"]["S"], item["sk"]["S"]


def _only(mapping):
    (entry,) = mapping.items()
    return entry


def _distinct(keys, most):
    if not 0 < len(keys) <= most:
        raise Invalid(f"A request takes 1 to {most} items")
    if len(set(keys)) < len(keys):
        raise Invalid("A request cannot include multiple operations on one item")


class DynamoDB:
    """It is not thread-safe itself: `Memory` lets in one call at a time."""

    def __init__(self, clock):
        self.clock = clock
        # By partition and sort key. `_due` has the index's entry for each item that is in it.
        self.items, self._due = {}, {}
        self._sort_keys, self._tokens = {}, OrderedDict()
        self._stream, self._sequence = [], count(1)
        # The items as they were before the latest write. Each write makes a new dictionary.
        self.replaced = {}

    def take_stream(self):
        """The records since the last call, as Lambda hands them to the worker."""
        records, self._stream = self._stream, []
        return records

    @contextmanager
    def showing(self, items):
        """Let reads see these for a moment, as they do while a transaction is half applied."""
        actual = {key: self.items.get(key) for key in items}
        for key, item in items.items():
            self._set(key, item)
        try:
            yield
        finally:
            for key, item in actual.items():
                self._set(key, item)

    def get_item(self, request):
        item = self.items.get(key_of(request))
        return {"Item": item} if item else {}

    def batch_get_item(self, request):
        table, asked = _only(request["RequestItems"])
        _distinct(keys := [(key["pk"]["S"], key["sk"]["S"]) for key in asked["Keys"]], 100)
        found = [self.items[key] for key in keys if key in self.items]
        return {"Responses": {table: found}, "UnprocessedKeys": {}}

    def query(self, request):
        values = {name: plain(v) for name, v in request["ExpressionAttributeValues"].items()}
        if request["KeyConditionExpression"] == DUE:
            due = [
                entry
                for entry in self._due.values()
                if entry["due_shard"]["S"] == values[":shard"]
                and plain(entry["due_at"]) <= values[":until"]
            ]
            return {"Items": sorted(due, key=lambda entry: plain(entry["due_at"]))}
        if request["KeyConditionExpression"] != RANGE:
            raise NotImplementedError(request["KeyConditionExpression"])
        pk, forward = values[":pk"], request.get("ScanIndexForward", True)
        keys = self._sort_keys.get(pk, ())
        low, high = bisect_left(keys, values[":first"]), bisect_right(keys, values[":last"])
        if (start := request.get("ExclusiveStartKey")) and forward:
            low = bisect_right(keys, start["sk"]["S"])
        elif start:
            high = bisect_left(keys, start["sk"]["S"])
        places = range(low, high) if forward else range(high - 1, low - 1, -1)
        return self._page(((pk, keys[place]) for place in places), request)

    def scan(self, request):
        if "IndexName" in request:
            return {"Items": list(self._due.values())}
        keys = sorted(self.items)
        if start := request.get("ExclusiveStartKey"):
            keys = keys[bisect_right(keys, key_of({"Key": start})) :]
        page = self._page(keys, request)
        if text := request.get("FilterExpression"):
            page["Items"] = [each for each in page["Items"] if condition(text)(each, *_on(request))]
        return page

    def put_item(self, request):
        return self._write("Put", request)

    def update_item(self, request):
        return self._write("Update", request)

    def delete_item(self, request):
        return self._write("Delete", request)

    def batch_write_item(self, request):
        writes = [_only(each) for each in _only(request["RequestItems"])[1]]
        _distinct(keys := [key_of(write) for _, write in writes], 25)
        items = [self._after(kind.removesuffix("Request"), write)[0] for kind, write in writes]
        self._store(zip(keys, items, strict=True))
        return {"UnprocessedItems": {}}

    def transact_write_items(self, request):
        now, token = self.clock.now(), request.get("ClientRequestToken")
        while self._tokens and next(iter(self._tokens.values())) <= now:
            self._tokens.popitem(last=False)
        if token in self._tokens:
            return {}
        actions = [_only(each) for each in request["TransactItems"]]
        _distinct(keys := [key_of(action) for _, action in actions], 100)
        failures = [self._failure(k, action) for k, (_, action) in zip(keys, actions, strict=True)]
        if failures.count(None) < len(failures):
            failed = {"Code": "ConditionalCheckFailed"}
            raise cancelled([{"Code": "None"} if f is None else failed | f for f in failures])
        outcomes = [self._after(kind, action) for kind, action in actions]
        if sum(length for _, length in outcomes) > TRANSACTION_BYTES:
            raise Invalid("Transaction request cannot be larger than 4 MB")
        self._store(zip(keys, (item for item, _ in outcomes), strict=True))
        if token:
            self._tokens[token] = now + TOKEN_LIFE
        return {}

    def _page(self, keys, request):
        items, room, limit = [], PAGE_BYTES, request.get("Limit")
        for key in keys:
            items.append(item := self.items[key])
            room -= size(item)
            if room <= 0 or len(items) == limit:
                return {"Items": items, "LastEvaluatedKey": {"pk": item["pk"], "sk": item["sk"]}}
        return {"Items": items}

    def _write(self, kind, request):
        key = key_of(request)
        if (failure := self._failure(key, request)) is not None:
            raise error("ConditionalCheckFailedException", **failure)
        item, _ = self._after(kind, request)
        self._store([(key, item)])
        return {"Attributes": item} if request.get("ReturnValues") == "ALL_NEW" else {}

    def _failure(self, key, request):
        """What the caller is told of an item that fails its condition, or None if it holds."""
        text, item = request.get("ConditionExpression"), self.items.get(key, {})
        if not text or condition(text)(item, *_on(request)):
            return None
        told = item and request.get("ReturnValuesOnConditionCheckFailure") == "ALL_OLD"
        return {"Item": item} if told else {}

    def _after(self, kind, request):
        """The item as this write would leave it, and its size."""
        if kind == "Delete":
            return None, 0
        item = request["Item"] if kind == "Put" else self.items.get(key_of(request))
        if kind == "Update":
            item = update(request["UpdateExpression"])(item or request["Key"], *_on(request))
        if (length := size(item or {})) > ITEM_BYTES:
            raise Invalid("Item size has exceeded the maximum allowed size")
        return item, length

    def _store(self, items):
        self.replaced = {}
        for key, item in items:
            # DynamoDB streams only what changes.
            if item != (before := self.items.get(key)):
                self.replaced[key] = before
                self._set(key, item)
                change = {"Keys": {"pk": {"S": key[0]}, "sk": {"S": key[1]}}}
                change["SequenceNumber"] = str(next(self._sequence))
                change |= {"NewImage": item} if item else {}
                event = "REMOVE" if not item else "MODIFY" if before else "INSERT"
                self._stream.append({"eventName": event, "dynamodb": change})

    def _set(self, key, item):
        pk, sk = key
        self._due.pop(key, None)
        if item:
            if key not in self.items:
                insort(self._sort_keys.setdefault(pk, []), sk)
            self.items[key] = item
            if "due_shard" in item and "due_at" in item:
                self._due[key] = {name: item[name] for name in ("pk", "sk", "due_shard", "due_at")}
        else:
            keys = self._sort_keys[pk]
            del self.items[key], keys[bisect_left(keys, sk)]
            if not keys:
                del self._sort_keys[pk]


def _on(request):
    return request.get("ExpressionAttributeNames"), request.get("ExpressionAttributeValues")
