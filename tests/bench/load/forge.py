"""The personal connection: a flaky issue tracker that notes whose key each request has."""

from dataclasses import dataclass, field

from greenroom.upstream.address_keys import DECOY
from tests.bench.load.shop import Shop
from tests.connections.sets.tracker import issue
from tests.upstream.fakes import JSON

SPONSORS = 8
# An issue's number, divided by this, is the number of the only agent that changes it.
ISSUES_EACH = 1_000_000


def sponsor_of(agent):
    return f"m{agent % SPONSORS}@example.com"


@dataclass
class Forge(Shop):
    """Only its writes fail. Each person's key is their address."""

    issues: dict = field(default_factory=dict)
    # The number and the new title of each write that took effect, in order.
    written: list = field(default_factory=list)
    # Each request about an issue that had a key other than that of its agent's sponsor.
    as_others: list = field(default_factory=list)

    def answer(self, request):
        if not request.path.startswith("/issues/"):
            return 200, JSON, {}
        number, holder = int(request.path.split("/")[2]), request.headers.get("authorization")
        # A read is repeated with a made-up key, to learn whether the system checks keys.
        if holder == f"Bearer {DECOY}" and not request.body:
            return 401, JSON, {}
        if holder != f"Bearer {sponsor_of(number // ISSUES_EACH)}":
            self.as_others.append(f"{request.method} {request.path} was made as {holder}.")
        found = self.issues.setdefault(number, issue(number))
        if request.method != "PATCH":
            return 200, JSON, found
        acts, answer = self.manner()
        if acts:
            found |= request.json
            self.written.append((number, found["title"]))
        return answer
