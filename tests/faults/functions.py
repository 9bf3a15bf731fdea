"""Invoking the handlers as Lambda does, with faults in the AWS calls that they make."""

import json
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, partial

from botocore.exceptions import ChecksumError, ClientError, ConnectionClosedError, ReadTimeoutError

from greenroom.access.tokens import Tokens
from greenroom.base.errors import Busy
from tests.faults.cloud import outside_any_event_loop
from tests.harness.memory.errors import cancelled, error

TRANSACTION = "transact_write_items"
# The call that hands a claimed write to the connections function.
SEND = "invoke with a write"
READS = ("get_", "batch_get_", "query", "list_")
ITEM_WRITES = ("put_item", "update_item", "delete_item")
BATCHES = ("batch_get_item", "put_events")
# After this many failures in a row a call or a job is left in peace, so that every run ends.
PATIENCE = 6
# Past this, calls of one kind in one invocation are one site, as a ballot's 16 seals are.
NUMBERED = 3
THROTTLES = {
    "dynamodb": [
        ("ProvisionedThroughputExceededException", 400),
        ("RequestLimitExceeded", 400),
        ("ThrottlingException", 400),
    ],
    "ssm": [("ThrottlingException", 400)],
    "sqs": [("RequestThrottled", 400)],
    "scheduler": [("ThrottlingException", 429)],
    "events": [("ThrottlingException", 400)],
    "lambda": [("TooManyRequestsException", 429)],
    "sesv2": [("TooManyRequestsException", 429)],
    "bedrock-runtime": [("ThrottlingException", 429)],
}


@cache
def faults_of(operation):
    faults = ["throttle", "outage", "lost reply", "death before", "twin", "rival"]
    if not operation.startswith(READS):
        faults += ["death after", "lost reply, then outage", "late arrival"]
    if operation in (TRANSACTION, *ITEM_WRITES):
        faults.append("conflict")
    # Between a call's last read and its commit is where a missing guard shows.
    faults += ["rival"] * 2 * (operation == TRANSACTION)
    return faults + ["unprocessed"] * (operation in BATCHES)


def target_of(operation, request):
    """The operation and, for one on a single item or partition, what kind of record that is."""
    if operation == "invoke" and json.loads(request["Payload"]).get("write"):
        return SEND
    key = request.get("Key", {}).get("pk") or request.get("ExpressionAttributeValues", {}).get(
        ":pk"
    )
    return f"{operation} {key['S'].split('#')[1]}" if key else operation


def is_own_send(site):
    """Whether a request, and not a job, sends a write here that it has claimed."""
    path, call = site
    return call.startswith(SEND) and not path.startswith("job")


class Killed(BaseException):
    """Unwinds a dead process. Whatever cleanup it passes through reaches nothing."""


@dataclass
class Invocation:
    path: str
    # The call or job that it is an attempt at, and how to make another attempt.
    subject: object
    again: Callable
    started: datetime
    timeout: int
    calm: bool
    dead: bool = False
    stalled: bool = False
    paid: bool = False
    made: dict = field(default_factory=dict)
    down: set = field(default_factory=set)
    in_progress: set = field(default_factory=set)
    late: list = field(default_factory=list)
    # A rival's commit, and for each of the next reads, those of its items that are not yet visible.
    commit: dict | None = None
    unseen: list = field(default_factory=list)


class Functions:
    def __init__(self, app, cloud, dice):
        self.app, self.clock, self.cloud, self.dice = app, app.clock, cloud, dice
        # What others do while an invocation is held up.
        self.rival = lambda: None
        # How many invocations, each in the middle of the one before, can meet faults.
        self.depth = 1
        # By subject: model calls paid for, and how many of those died with their process.
        self.paid, self.wasted = Counter(), Counter()
        self.torn = self._calls = 0
        self._setbacks = Counter()
        self._running, self._cold = [], False
        cloud.attach(app.aws, self.around)

    def invoke(self, path, subject, handle, again, timeout):
        """What `handle` returns, or None if its process died or raised."""
        calm = len(self._running) >= self.depth or self._setbacks[subject] >= PATIENCE
        call = Invocation(path, subject, again, self.clock.now(), timeout, calm)
        self._running.append(call)
        reply = None
        try:
            with suppress(Killed, Busy):
                reply = handle()
        finally:
            self._running.pop()
        for arrive in call.late:
            arrive()
        # They all share one app, so its caches must outlast any invocation that is held up.
        self._cold |= call.dead
        if self._cold and not self._running:
            self._cold = False
            self.app.gate.cache.clear()
            self.app.tokens = Tokens(self.app.gate)
        # One that can store neither the model's answer nor its commit is as good as dead.
        cut_off = "update_item" in call.down and len(call.down) > 1
        self.wasted[subject] += call.paid and (call.dead or call.stalled or cut_off)
        self._setbacks[subject] = self._setbacks[subject] + 1 if call.dead or call.down else 0
        return None if call.dead else reply

    def around(self, service, operation, request, send):
        """Each AWS call passes here on its way out."""
        self._calls += 1
        if not self._running:
            return send(request)
        call = self._running[-1]
        self._check_alive(call)
        if operation in call.down:
            raise error("InternalServerError", self.dice.random.choice((500, 503)))
        if operation in call.in_progress:
            call.in_progress.remove(operation)
            raise error("TransactionInProgressException")
        if operation == "converse":
            send = partial(self._pay, call, send)
        if service == "dynamodb" and operation.startswith(READS):
            send = partial(self._read, call, send)
        else:
            call.unseen.clear()
        if call.calm:
            return send(request)
        target = target_of(operation, request)
        made = call.made.get(target, 0)
        # The stream's batches and the sweeper's finds vary, so their calls are not numbered.
        nth = 1 if call.path in ("stream", "sweep") else min(made + 1, NUMBERED)
        fault = self.dice.roll((call.path, f"{target} {nth}"), faults_of(operation))
        if fault in (None, "twin", "rival"):
            call.made[target] = made + 1
        if fault is None:
            return send(request)
        return self._suffer(fault, call, service, operation, request, send)

    def _pay(self, call, send, request):
        call.paid = True
        self.paid[call.subject] += 1
        return send(request)

    def _suffer(self, fault, call, service, operation, request, send):
        def arrive_unheard():
            with suppress(ClientError):
                send(request)

        random = self.dice.random
        match fault:
            case "throttle" if operation == TRANSACTION and random.random() < 0.5:
                raise self._cancelled(request, "ThrottlingError")
            case "throttle":
                raise error(*random.choice(THROTTLES[service]))
            case "conflict" if operation == TRANSACTION:
                raise self._cancelled(request, "TransactionConflict")
            case "conflict":
                raise error("TransactionConflictException")
            case "unprocessed":
                return self._partly(request, send)
            case "outage":
                call.down.add(operation)
                raise error("InternalServerError", 500)
            case "death before" | "death after":
                if fault == "death after":
                    arrive_unheard()
                call.dead = True
                raise Killed
            case "twin" | "rival":
                earlier = self.cloud.memory.table.replaced
                self._meanwhile(call, call.again if fault == "twin" else self.rival)
                if operation.startswith(READS) and random.random() < 0.5:
                    self._tear(call, earlier)
                return send(request)
            case "late arrival":
                call.late.append(arrive_unheard)
            case "lost reply" if service == "dynamodb" and random.random() < 0.2:
                arrive_unheard()
                raise ChecksumError(checksum_type="crc32", expected_checksum=0, actual_checksum=1)
            case "lost reply":
                arrive_unheard()
                if operation == TRANSACTION and random.random() < 0.5:
                    call.in_progress.add(operation)
                # What fails at once may be sent again where what timed out would not be.
                if random.random() < 0.6:
                    closed = ConnectionClosedError(endpoint_url=service)
                    raise random.choice([closed, error("InternalServerError", 500)])
            case "lost reply, then outage":
                arrive_unheard()
                call.down.add(operation)
        self.clock.sleep(3)
        raise ReadTimeoutError(endpoint_url=service)

    def _meanwhile(self, call, others):
        # They need their own event loop and deadline. Another thread would bring both, but on
        # Python 3.11 it would wait for ever on any `cached_property` that this one is inside.
        calls, faults = self._calls, len(self.dice.injected)
        with outside_any_event_loop():
            Context().run(others)
        if (calls, faults) == (self._calls, len(self.dice.injected)):
            self.dice.retract()  # No job was due, so nobody came between.
        # Held up until its lease is nearly over, it cannot be told from a dead process.
        call.stalled |= (self.clock.now() - call.started).total_seconds() > 20
        self._check_alive(call)

    def _tear(self, call, earlier):
        """A transaction's items become readable one by one, and the next reads come in between."""
        commit, random = self.cloud.memory.table.replaced, self.dice.random
        if commit is not earlier and len(commit) > 1:
            unseen = random.sample([*commit.items()], random.randrange(1, len(commit)))
            call.commit, call.unseen = commit, [dict(unseen)] * random.randint(1, 4)
            self.torn += 1

    def _read(self, call, send, request):
        table = self.cloud.memory.table
        if not (call.unseen and call.commit is table.replaced):
            return send(request)
        with table.showing(call.unseen.pop()):
            return send(request)

    def _check_alive(self, call):
        call.dead |= (self.clock.now() - call.started).total_seconds() > call.timeout
        if call.dead:
            raise Killed

    def _cancelled(self, request, code):
        reasons = [{"Code": "None"} for _ in request["TransactItems"]]
        self.dice.random.choice(reasons)["Code"] = code
        return cancelled(reasons)

    def _partly(self, request, send):
        """Do the first part of a batch, and hand back the rest."""
        if entries := request.get("Entries"):
            done = self.dice.random.randrange(len(entries))
            results = send({"Entries": entries[:done]})["Entries"]
            failed = [{"ErrorCode": "ThrottlingException"}] * (len(entries) - done)
            return {"Entries": results + failed, "FailedEntryCount": len(failed)}
        ((table, asked),) = request["RequestItems"].items()
        if len(keys := asked["Keys"]) == 1:
            raise error("ProvisionedThroughputExceededException")  # When it could read none.
        done = self.dice.random.randrange(1, len(keys))
        reply = send({"RequestItems": {table: asked | {"Keys": keys[:done]}}})
        return reply | {"UnprocessedKeys": {table: asked | {"Keys": keys[done:]}}}
