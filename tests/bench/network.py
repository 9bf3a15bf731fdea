"""What the emulators leave out of DynamoDB: its latency, its conflicts and its throttling."""

from collections import Counter
from math import ceil
from random import Random

from tests.bench.model import CALL_SECONDS, PARTITION_WRITE_UNITS, PROCESSORS, TRANSACTION_SECONDS
from tests.bench.units import WRITE_UNIT
from tests.harness.memory.dynamodb import key_of, size
from tests.harness.memory.errors import cancelled

# botocore's processor time for a call, which `Memory` replaces: rounded up from what `costs` finds.
BOTOCORE_SECONDS = 0.0025


class Network:
    """Stands between the functions and `Memory`."""

    def __init__(self, clock, table):
        self.counted = Counter()
        self._clock, self._table, self._random = clock, table, Random(1)
        self._held, self._spent = set(), Counter()

    def __call__(self, service, operation, request, send):
        each_way = (CALL_SECONDS + BOTOCORE_SECONDS / PROCESSORS) / 2
        self._wait(each_way)
        try:
            if operation == "transact_write_items":
                return self._transact(request, send)
            return send(request)
        finally:
            self._wait(each_way)

    def _wait(self, mean):
        # A long tail: one wait in a hundred is nearly three times the mean.
        self._clock.sleep(mean * self._random.lognormvariate(-0.125, 0.5))

    def _transact(self, request, send):
        """Each item that accepts it is held until it ends, even if another item has refused it."""
        actions = {key_of(a): a for each in request["TransactItems"] for a in each.values()}
        reasons = {key: self._prepare(key, action) for key, action in actions.items()}
        accepted = {key for key, reason in reasons.items() if reason["Code"] == "None"}
        self.counted.update({"transactions", *(reason["Code"] for reason in reasons.values())})
        self._held |= accepted
        self._wait(TRANSACTION_SECONDS)
        self._held -= accepted
        if len(accepted) < len(actions):
            raise cancelled(list(reasons.values()))
        return send(request)

    def _prepare(self, key, action):
        """Each partition key is taken for a partition. A cancelled transaction is billed too."""
        units = 2 * max(1, ceil(size(action.get("Item", {})) / WRITE_UNIT))
        second = key[0], int(self._clock.seconds)
        if self._spent[second] + units > PARTITION_WRITE_UNITS:
            return {"Code": "ThrottlingError"}
        self._spent[second] += units
        self.counted["write_units"] += units
        if key in self._held:
            return {"Code": "TransactionConflict"}
        failure = self._table._failure(key, action)
        return {"Code": "None"} if failure is None else {"Code": "ConditionalCheckFailed"} | failure
