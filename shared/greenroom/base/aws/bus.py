"""The deployment's EventBridge bus. It charges for each event, even one that no rule matches."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from botocore.exceptions import BotoCoreError, ClientError

from greenroom.base.aws.clients import Aws

SOURCE = "greenroom"
BATCH_EVENTS = 10
# How long to go on sending everything without asking, which can waste events but lose none.
TRUSTED = timedelta(minutes=1)


class _Demand(NamedTuple):
    # The detail types that some rule could match. None means any.
    types: set[str] | None
    seen_at: datetime


class Bus:
    def __init__(self, aws: Aws) -> None:
        self.aws = aws
        self._demand: _Demand | None = None

    def start_batch(self) -> None:
        """Ask again before leaving anything out, so that a new rule misses nothing."""
        known = self._demand
        if known and (known.types is not None or self.aws.clock.now() - known.seen_at > TRUSTED):
            self._demand = None

    def publish(self, events: Sequence[tuple[str, dict[str, Any]]]) -> None:
        """Put each detail type and detail that a rule could match on the bus, at least once."""
        self._demand = demand = self._demand or _Demand(self._wanted(), self.aws.clock.now())
        common = {"EventBusName": self.aws.config.event_bus, "Source": SOURCE}
        entries = [
            common | {"DetailType": name, "Detail": json.dumps(detail)}
            for name, detail in events
            if demand.types is None or name in demand.types
        ]
        for start in range(0, len(entries), BATCH_EVENTS):
            left = entries[start : start + BATCH_EVENTS]
            for _ in self.aws.clock.attempts(most=4, pause=0.05):
                # A call succeeds even when some of its entries fail. Results keep their order.
                results = self.aws.call("events", "put_events", Entries=left)["Entries"]
                left = [e for e, result in zip(left, results, strict=True) if "ErrorCode" in result]
                if not left:
                    break

    def _wanted(self) -> set[str] | None:
        """Archives and schema discovery listen through rules too."""
        try:
            # No retry is needed: if the rules cannot be listed, every event is sent.
            listing = self.aws.client("events").list_rules(EventBusName=self.aws.config.event_bus)
        except (BotoCoreError, ClientError):
            return None
        types: set[str] = set()
        for rule in listing["Rules"]:
            if rule.get("State") == "DISABLED":
                continue
            named = json.loads(rule.get("EventPattern") or "{}").get("detail-type")
            # Anything but a list of names, such as a prefix, is for EventBridge to judge.
            if not (isinstance(named, list) and all(isinstance(each, str) for each in named)):
                return None
            types.update(named)
        return None if listing.get("NextToken") else types
