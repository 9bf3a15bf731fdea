"""One run: a fresh deployment, a story played on it under faults, and the checks afterwards."""

import json
import logging
import random
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from datetime import timedelta
from io import StringIO
from unittest.mock import patch

from greenroom.base.clock import millis
from greenroom.base.errors import Busy
from greenroom.base.net.http import Response
from greenroom.testing.stack import Stack
from tests.faults import invariants
from tests.faults.callers import Callers
from tests.faults.cloud import Cloud
from tests.faults.functions import Functions
from tests.faults.payments import Bank
from tests.faults.sources import DELAYS, Sources
from tests.harness.world import FakeClock, World

# Jobs due this soon count as outstanding. It is longer than a claim or a retry's wait.
HORIZON = timedelta(seconds=130)
OVERDUE = timedelta(hours=4)
PACKS = ["board", "outreach", "payments"]
# When a workspace opts in to lanes.
LANES = ("never", "midway", "at once", "at once")


class Deployment(World):
    """A world that does not count its calls, for which it would have to start botocore."""

    def __init__(self, config, clock):
        Stack.__init__(self, config, clock)
        self.gate = self.app.gate


class Run(Callers):
    def __init__(self, dice, clock, cloud):
        config = replace(cloud.config, model="stand-in", packs=("tests.faults.payments",))
        self.world, self.clock, self.cloud = Deployment(config, clock), clock, cloud
        functions = Functions(self.world.app, self.cloud, dice)
        super().__init__(functions, Sources(functions), "studio")
        self.workspace = self.world.workspace("studio", PACKS)
        self.token = self.world.token(self.workspace)
        self.chat_token = self.world.token(self.workspace, role="chat")
        self._lanes = dice.random.choice(LANES)
        self.bank = Bank(dice)
        url = f"http://127.0.0.1:{cloud.listen(self.bank.answer)}/"
        self.world.app.workspaces.change(self.workspace, {"bank_url": url})
        self.expect("workspace.create", "token.issue", "token.issue", "workspace.set")
        self.announced, self.crashes = [], cloud.crashes
        # The outside systems, and the story's own checks of the run's history.
        self.systems, self.checks = [self.bank], []

    @property
    def office(self):
        return self.cloud.office

    @property
    def mail(self):
        return self.cloud.mail + self.office.inbox

    def begin(self):
        # A link opens one session, so whoever loses that reply needs another link.
        signed_in = False
        while not signed_in:
            body = {"secret": self.world.app.people.owner_link().url.partition("#login=")[2]}
            url = "/api/console/session"
            signed_in = self.owner("sign in", "POST", url, body, logged=False).accepted
        self.functions.rival = self._rival
        self.owner("webhook.set", "PUT", "webhook", {"url": "https://hooks.example.com/in"})
        if self._lanes == "at once":
            self.open_lanes()

    def open_lanes(self):
        self._lanes = "open"
        self.configure(lanes=True)

    def maybe_open_lanes(self):
        """A run that opts in midway does so in the middle of someone else's call."""
        if self._lanes == "midway" and self.functions.dice.random.random() < 0.1:
            self.open_lanes()

    def configure(self, **changes):
        assert self.owner("workspace.set", "PATCH", "settings", {"changes": changes}).accepted

    def set_policy(self, *rules):
        source = json.dumps({"rules": [*rules]})
        assert self.owner("policy.set", "PUT", "policy", {"source": source}).accepted

    def wait_until(self, moment):
        self.sources.run(max(0, (moment - self.clock.now()).total_seconds()))

    def settle(self):
        """Leave the system to itself until it has no work outstanding."""
        limit = self.clock.now() + OVERDUE
        self.sources.run()
        while self.sources.streaming or any(
            alarm.due_at <= millis(self.clock.now() + HORIZON) for alarm in self.world.alarms()
        ):
            assert self.clock.now() < limit, "a deadline was not acted on"
            self.sources.run(30)

    def logged(self, tool):
        return [row for row in self.world.audit(self.workspace) if row.tool == tool]

    def _rival(self):
        self.maybe_open_lanes()
        # Setting the name that it has would be no change, and would not be logged.
        self.configure(name=f"Studio {len(self.account)}")
        self.sources.run()

    def _webhook(self, method, url, body, headers, **_):
        self.announced += [each["id"] for each in json.loads(body)["data"]["proposals"]]
        return Response(200, {}, b"")

    def _crashed(self, error, **_):
        # The bank's hanging up is logged too.
        self.crashes += [] if isinstance(error, Busy | ConnectionError) else [error]


@contextmanager
def quiet():
    """Each dead process would fill the logs."""
    logging.disable()
    try:
        with redirect_stdout(StringIO()):
            yield
    finally:
        logging.disable(logging.NOTSET)


def play(story, dice, cloud=Cloud):
    random.seed(dice.random.random())  # For the jitter in the pauses between attempts.
    clock, earlier, rate = FakeClock(), len(dice.injected), dice.rate
    with (
        cloud(clock, dice) as around,
        quiet(),
    ):
        run = Run(dice, clock, around)
        with (
            patch("greenroom.notifications.messages.request", run._webhook),
            patch("greenroom.base.telemetry.fault", run._crashed),
        ):
            try:
                run.begin()
                story(run)
                run.settle()
                # So that every repeated or delayed delivery that was counted has also arrived.
                dice.rate = 0
                run.sources.run(max(DELAYS))
                run.settle()
                invariants.check(run)
            except Exception as failure:
                last = "\n".join(map(str, dice.injected[earlier:][-12:]))
                failure.add_note(f"Crashes: {run.crashes!r}\nThe last faults:\n{last}")
                raise
            finally:
                dice.rate = rate
    return run
