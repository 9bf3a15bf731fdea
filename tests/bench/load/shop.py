"""The flaky upstream: a payments API that ignores idempotency keys, and keeps its own record."""

import time
from collections import Counter, deque
from dataclasses import dataclass, field
from random import Random

from tests.upstream.connected import document, json_body
from tests.upstream.fakes import HANG_UP, JSON, Api

PAYMENT = {
    "type": "object",
    "properties": {"cents": {"type": "integer"}, "reference": {"type": "string"}},
}
DESCRIPTION = document(
    {
        "/rates": {"get": {"operationId": "rates"}},
        "/payments": {"post": {"operationId": "pay", **json_body(PAYMENT)}},
    }
)
WORKED = 200, JSON, {"ok": True}
# Each way of answering: how many times in a hundred, whether a payment is made, and the answer.
MANNERS = [
    (85, True, WORKED),
    (4, False, (429, {"Retry-After": "1"}, b"")),
    (3, False, (400, JSON, {"error": "Declined"})),
    (2, False, (503, {}, b"")),
    (2, True, (500, {}, b"")),
    (2, False, HANG_UP),
    (2, True, HANG_UP),
]


@dataclass
class Shop(Api):
    received: deque = field(default_factory=lambda: deque(maxlen=1))
    # How many times each reference was paid.
    paid: Counter = field(default_factory=Counter)
    is_flaky: bool = False
    random: Random = field(default_factory=lambda: Random(0))

    def manner(self):
        """Whether a request takes effect, and its answer."""
        if not self.is_flaky:
            return True, WORKED
        time.sleep(2 if self.random.random() < 0.02 else 0.02)
        return self.random.choices(MANNERS, [each[0] for each in MANNERS])[0][1:]

    def answer(self, request):
        pays, answer = self.manner()
        if pays and request.method == "POST":
            self.paid[request.json["reference"]] += 1
        return answer
