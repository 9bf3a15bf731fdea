"""How late one hanging upstream makes another workspace's approved write and a vote's end."""

from functools import partial
from math import inf

from tests.bench.report import Figure, table
from tests.bench.simulated_account import Account

WRITES, QUOTA, VOTE_SECONDS = 40, 10, 10
# The seconds between the writes, and from the first of them until the others' work falls due.
APART, MOMENTS = 0.2, (0.1, 0.5, 1, 3, 9, 25)
AUTOMATIC = "rules: [{name: all, effect: auto_approve}]"
# Which tool the agents call, and whether it was quick until the outage.
CASES = {
    "A write that was quick": ("add", True),
    "A write that was never sent before": ("add", False),
    "A write with a preview": ("replace", True),
}


class Outage:
    """No write waits for an earlier one's answer. Others' work falls due `after` some seconds."""

    def __init__(
        self, tool, was_quick, after, *, apart=APART, writes=WRITES, charged=True, hangs=True
    ):
        self.account = account = Account(QUOTA, charged=charged)
        self.tool, self.was_quick, self.after = f"slow_{tool}", was_quick, after
        self.apart, self.writes, self.hangs = apart, writes, hangs
        self.clock, app = account.clock, account.app
        app.workspaces.create("noisy", [], AUTOMATIC)
        app.workspaces.create("quiet", ["board"], "strict")
        account.connect("noisy", "slow")
        account.connect("quiet", "fine")
        self.noisy, self.quiet = map(app.workspaces.owner, ("noisy", "quiet"))
        self.tokens = [
            app.tokens.issue(each, rate_limit=100_000)[1] for each in (self.noisy, self.quiet)
        ]
        self.starts, self.answers = self.clock.seconds + 2 * VOTE_SECONDS, []

    def run(self):
        """The seconds that the approved write and the vote's end took."""
        agents = [partial(self._write, number) for number in range(self.writes)]
        tasks = [self._approve, self._vote, self._break, *agents, *self.account.triggers()]
        self._left = 2
        return self.clock.together(tasks)[:2]

    def _sleep_until(self, seconds):
        self.clock.sleep(max(0, self.starts + seconds - self.clock.seconds))

    def _break(self):
        if self.was_quick:
            self.account.agent(self.tokens[0])(self.tool, name="before", text="Hello")
        self._sleep_until(-0.1)
        self.account.slow |= {"slow": inf} if self.hangs else {}

    def _write(self, number):
        call = self.account.agent(self.tokens[0])
        self._sleep_until(number * self.apart)
        self.answers.append(call(self.tool, name=str(number), text="Hello"))

    def _approve(self):
        account, gate = self.account, self.account.container().gate
        agent = account.app.tokens.authenticate(f"Bearer {self.tokens[1]}")
        pending = gate.call(agent, "fine_add", {"name": "approved"})
        self._sleep_until(self.after)
        account.when_there_is_room(lambda: gate.approve(self.quiet, pending["proposal_id"]))
        return self._seconds_until(lambda: any(it[1] == "approved" for it in account.arrived))

    def _vote(self):
        gate = self.account.container().gate
        call = partial(gate.call, self.quiet)
        call("set_submissions", {"open": True})
        ideas = [{"text": f"Stunt {n} in 60s", "authorDisplayName": "Ana"} for n in range(3)]
        ids = [call("create_challenge", each)["id"] for each in ideas]
        self._sleep_until(self.after - VOTE_SECONDS)
        call("open_vote", {"challengeIds": ids, "durationSeconds": VOTE_SECONDS, "winnersCount": 1})
        jobs = {key for key in self.account.memory.table.items if key[0].endswith("#jobs")}
        [timer] = (
            key for key in jobs if "close_vote" in self.account.memory.table.items[key]["data"]["S"]
        )
        self._sleep_until(self.after)
        return self._seconds_until(lambda: timer not in self.account.memory.table.items)

    def _seconds_until(self, has_happened):
        while not has_happened() and self.clock.seconds < self.starts + 300:
            self.clock.sleep(0.02)
        self._left -= 1
        self.account.is_open = self._left > 0
        return self.clock.seconds - self.starts - self.after


def lateness(case, **options):
    """The worst of several moments, beyond what the same work takes in an idle account."""
    idle = Outage(*CASES[case], 0, writes=0).run()
    during = [Outage(*CASES[case], after, **options).run() for after in MOMENTS]
    return [max(0, max(each[n] for each in during) - idle[n]) for n in range(2)]


def measure():
    paced, at_once = ({it: lateness(it, apart=apart) for it in CASES} for apart in (APART, 0))
    # This tells the harm of the outage from that of the burst.
    healthy = {it: lateness(it, apart=0, hangs=False) for it in CASES}
    titles = "five a second", "all at once", "all at once to a healthy upstream"
    for title, worst in zip(titles, (paced, at_once, healthy), strict=True):
        table(
            [f"{WRITES} writes, {title}", "Another's write, s late", "A vote's end, s late"],
            [(case, *(f"{each:.1f}" for each in late)) for case, late in worst.items()],
        )
    return [
        Figure(f"How late a hanging upstream makes others, {title}", max(map(max, it)), 2, " s")
        for title, it in (("paced", paced.values()), ("in a burst", at_once.values()))
    ]
