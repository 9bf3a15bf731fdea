"""What measured requests would cost on AWS, and how many it would allow. All of it is modelled."""

from collections import Counter

from greenroom.access.token_records import RATE_LIMITS
from greenroom.cli.local.template import properties, template
from greenroom.gate.storage.head import LANES
from greenroom.upstream.runner.protocol import IDLE_SECONDS
from tests.bench.report import table

READ, WRITE, VOTES = "`get_board`", "Keyed `adjust_attempts`", "100 votes"
LANED = "Keyed write in a lane"
HEARD = "Keyed `adjust_attempts`, with a rule for every event"
FORWARDED, SENT, POLL = "Forwarded read", "Connected write, approved", "Runner's poll"
AUTOMATIC = "Connected write, automatic"
APPROVED_WRITES = "A million connected writes, each approved"
OWN_POLL, FOUR_POLLS = "Personal runner's poll", "The same, for four connections"
PEOPLE = 40
TEAM_IDLE = f"An idle month of {PEOPLE} people's runners, each serving one connection"
TEAM_IDLE_FOUR = "The same, each serving four"
SIGN_IN, REFRESH = "OAuth sign-in", "OAuth refresh"
POSTED, CLICK = "Proposal posted to Slack", "Slack click"
HOUR, MONTH = 3600, 730 * 3600

# Assumed, since nothing here reaches AWS: the wait for a call, and what a transaction adds.
CALL_SECONDS, TRANSACTION_SECONDS = 0.005, 0.010
# Assumed too: the wait for Slack, or for a connected system.
OUTSIDE_SECONDS = 0.1
# The template gives a function 1,024 MB, and Lambda gives a whole processor at 1,769.
GIGABYTES, PROCESSORS = 1, 1024 / 1769
PARTITION_WRITE_UNITS = 1_000
# Lambda's own three lines for an invocation, and the API's access log line.
PLATFORM_LOG_BYTES, ACCESS_LOG_BYTES = 350, 250
# Dollars each: list prices in US East on arm64, with no free tier.
PRICES = {
    "API": {"requests": 1e-6},
    "Lambda": {"invocations": 0.2e-6, "gb_seconds": 0.0000133},
    "DynamoDB": {"write_units": 0.625e-6, "read_units": 0.125e-6},
    "Events and queue": {"events": 1e-6, "schedules": 1e-6, "queue_requests": 0.4e-6},
    "CloudWatch": {"log_bytes": 0.5e-9, "alarms": 0.1, "dashboards": 3},
}
ALARMS = sum(each["Type"] == "AWS::CloudWatch::Alarm" for each in template()["Resources"].values())
DASHBOARDS = int(template()["Parameters"]["WithDashboard"]["Default"] == "true")
IDLE, WRITES = "An idle month", "A million keyed writes"
# Each scenario's requests, and then what it pays for besides.
SCENARIOS = {
    IDLE: (
        {"Sweep": MONTH / 300},
        # Lambda keeps five 20-second polls open on the queue.
        Counter(
            schedules=MONTH / 300,
            queue_requests=5 * MONTH / 20,
            alarms=ALARMS,
            dashboards=DASHBOARDS,
        ),
    ),
    "A three-hour show": (
        {
            VOTES: 250,
            "100 ideas": 50,
            READ: 1_000,
            WRITE: 1_000,
            # Two consoles and an overlay poll each second, and one poll in four finds a change.
            "Poll, unchanged": 3 * 3 * HOUR * 0.75,
            "Poll, changed": 3 * 3 * HOUR * 0.25,
        },
        Counter(),
    ),
    "A million reads": ({READ: 1e6}, Counter()),
    WRITES: ({WRITE: 1e6}, Counter()),
    "The same, with a rule for every bus event": ({HEARD: 1e6}, Counter()),
    "A million keyed writes in lanes": ({LANED: 1e6}, Counter()),
    "A million forwarded reads": ({FORWARDED: 1e6}, Counter()),
    "A million connected writes, automatic": ({AUTOMATIC: 1e6}, Counter()),
    APPROVED_WRITES: ({SENT: 1e6}, Counter()),
    "An idle runner's month": ({POLL: MONTH / IDLE_SECONDS}, Counter()),
    TEAM_IDLE: ({OWN_POLL: PEOPLE * MONTH / IDLE_SECONDS}, Counter()),
    TEAM_IDLE_FOUR: ({FOUR_POLLS: PEOPLE * MONTH / IDLE_SECONDS}, Counter()),
    "A million OAuth sign-ins": ({SIGN_IN: 1e6}, Counter()),
    "A million OAuth refreshes": ({REFRESH: 1e6}, Counter()),
    "A million proposals posted to Slack": ({POSTED: 1e6}, Counter()),
    "A million Slack clicks": ({CLICK: 1e6}, Counter()),
}


def seconds(used):
    waiting = used["calls"] * CALL_SECONDS + used["transactions"] * TRANSACTION_SECONDS
    return used["cpu"] / PROCESSORS + waiting + used["outside_calls"] * OUTSIDE_SECONDS


def bill(kinds, scenario, standing):
    used = standing.copy()
    for kind, times in scenario.items():
        used.update({name: amount * times for name, amount in kinds[kind].items()})
    used["gb_seconds"] = seconds(used) * GIGABYTES
    used["log_bytes"] += used["invocations"] * PLATFORM_LOG_BYTES
    used["log_bytes"] += used["requests"] * ACCESS_LOG_BYTES
    parts = [sum(used[name] * price for name, price in each.items()) for each in PRICES.values()]
    return [*parts, sum(parts)]


def lanes_ceiling(kinds):
    """Agents use every lane but 0."""
    return (LANES - 1) / seconds(kinds[LANED])


def ceilings(kinds):
    """Each limit, and the reads, keyed writes and votes that it allows in a second."""
    read, write, votes = kinds[READ], kinds[WRITE], kinds[VOTES]

    def shared(capacity, need):
        return capacity / need(read), capacity / need(write), 100 * capacity / need(votes)

    def units(reads, writes):
        return shared(1, lambda used: max(used["read_units"] / reads, used["write_units"] / writes))

    agent, chat = RATE_LIMITS["agent"] / 60, RATE_LIMITS["chat"] / 60
    throttle = properties("Stage")["DefaultRouteSettings"]["ThrottlingRateLimit"]
    return {
        "Token: its default rate limit": (agent, agent, chat),
        "Token: its meter's partition, 1,000 write units": shared(
            PARTITION_WRITE_UNITS, lambda _: 1
        ),
        "Workspace: one commit at a time": (None, 1 / seconds(write), None),
        "Workspace with lanes: one at a time in each": (None, lanes_ceiling(kinds), None),
        # The heads share a partition key, as do the proposals and the lanes' audit entries.
        "Workspace with lanes: a partition": (None, PARTITION_WRITE_UNITS / 2, None),
        "Stack: the API's throttle": shared(throttle, lambda _: 1),
        "Stack: a new table, 12,000 read and 4,000 write units": units(12_000, 4_000),
        "Stack: the table's quota, 40,000 units of each": units(40_000, 40_000),
        # Lambda takes at most ten requests a second for each function that may run at once.
        "Account: 1,000 concurrent functions": shared(1_000, lambda used: max(seconds(used), 0.1)),
    }


def show_bills(bills):
    priced = [(name, *(f"${dollars:.2f}" for dollars in each)) for name, each in bills.items()]
    table(["Modelled cost", *PRICES, "Total"], priced)


def show(own, with_worker):
    """Prints the tables, and returns each scenario's total."""
    bills = {name: bill(with_worker, *each) for name, each in SCENARIOS.items()}
    show_bills(bills)
    rows = [
        (limit, *(f"{float(f'{rate:.2g}'):,.0f}" if rate else "" for rate in rates))
        for limit, rates in ceilings(own).items()
    ]
    table(["Modelled ceiling, a second", "Reads", "Keyed writes", "Votes"], rows)
    return {name: each[-1] for name, each in bills.items()}
