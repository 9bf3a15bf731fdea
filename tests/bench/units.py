"""Counts what requests use, from the AWS calls that they make and DynamoDB's billing rules.

The units are worked out here, from item sizes, so that they do not rest on the emulator's.
"""

import json
import time
from collections import Counter
from contextlib import redirect_stdout
from io import StringIO
from math import ceil

from greenroom.api import mcp, rest, worker

WRITE_UNIT, READ_UNIT = 1024, 4096


def size(item):
    return sum(len(name.encode()) + _size(value) for name, value in (item or {}).items())


def _size(attribute):
    [(kind, value)] = attribute.items()
    match kind:
        case "S":
            return len(value.encode())
        case "B":
            return len(value)
        case "N":
            return ceil(len(value) / 2) + 1
        case "BOOL":
            return 1
        case "SS":
            return sum(len(each.encode()) for each in value)
        case "M":
            return 3 + len(value) + size(value)
    return 3 + sum(1 + _size(each) for each in value)


def _units(bytes_, unit):
    return max(1, ceil(bytes_ / unit))


class Meter:
    """Make it before the world's first call: a write is billed on the item that it replaces too."""

    def __init__(self, world):
        self.used, self.stream, self._stored = Counter(), [], {}
        self._handlers = {each: each.handler(world.app) for each in (mcp, rest, worker)}
        session = world.app.aws.session
        session.register("before-parameter-build", self._keep_request)
        session.register("after-call", self._bill)

    def send(self, event):
        """Hand an event to its function. Returns what that used, and the reply."""
        path = event.get("rawPath")
        handle = self._handler(path)
        self.used, self.stream = Counter(invocations=1, requests=bool(path)), []
        with redirect_stdout(StringIO()) as log:
            started = time.thread_time()
            reply = handle(event, None)
            self.used["cpu"] += time.thread_time() - started
        self.used["log_bytes"] = len(log.getvalue())
        assert reply.get("statusCode", 200) < 400, reply
        assert not reply.get("batchItemFailures")
        assert path != "/mcp" or not json.loads(reply["body"])["result"].get("isError"), reply
        return self.used.copy(), reply

    def drain(self):
        """What the worker uses for the stream records that the last event caused."""
        images = [{"dynamodb": {"NewImage": item, "SequenceNumber": "1"}} for item in self.stream]
        return self.send({"Records": images})[0] if images else Counter()

    def _handler(self, path):
        return self._handlers[worker if path is None else mcp if path == "/mcp" else rest]

    def _keep_request(self, params, context, **_):
        context["request"] = params

    def _bill(self, model, parsed, context, **_):
        started, request = time.thread_time(), context["request"]
        self.used["calls"] += 1
        match model.name:
            case "GetItem":
                self._read(request, [parsed.get("Item")])
            case "Query":
                self._read(request, parsed["Items"])
            case "BatchGetItem":
                [(table, wanted)] = request["RequestItems"].items()
                found = parsed["Responses"].get(table, [])
                for item in found + [None] * (len(wanted["Keys"]) - len(found)):
                    self._read(wanted, [item])
            case "PutItem" | "DeleteItem" | "UpdateItem":
                self._write(request, parsed.get("Attributes"), times=1)
            case "TransactWriteItems":
                self.used["transactions"] += 1
                for action in request["TransactItems"]:
                    if check := action.get("ConditionCheck"):
                        self._check(check["Key"])
                    else:
                        self._write(*action.values(), None, times=2)
            case "PutEvents":
                self.used["events"] += len(request["Entries"])
        self.used["cpu"] -= time.thread_time() - started

    def _read(self, request, items):
        units = _units(sum(map(size, items)), READ_UNIT)
        self.used["read_units"] += units if request.get("ConsistentRead") else units / 2

    def _check(self, key):
        """It is billed as a transactional write of the item, which it leaves as it is."""
        item = self._stored.get((key["pk"]["S"], key["sk"]["S"]))
        self.used["write_units"] += 2 * _units(size(item), WRITE_UNIT)

    def _write(self, request, returned, times):
        key = request.get("Key") or request["Item"]
        before = self._stored.pop(place := (key["pk"]["S"], key["sk"]["S"]), {})
        after = request.get("Item") or returned or {}
        if "UpdateExpression" in request and not returned:
            after = before | key | request["ExpressionAttributeValues"]
        self._stored[place] = after
        units = times * _units(max(size(before), size(after)), WRITE_UNIT)
        # The index holds only keys. Moving an entry is a delete and a put.
        if before.get("due_at") != after.get("due_at"):
            units += ("due_at" in before) + ("due_at" in after)
        self.used["write_units"] += units
        if "kind" in after:
            self.stream.append(after)
