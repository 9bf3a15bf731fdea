"""A Slack on loopback, with one reviewer in it, for the benchmarks that click."""

from contextlib import contextmanager

from greenroom.notifications.slack import settings
from tests.api.slack.stand_in import BOT_TOKEN, MAIN, SIGNING_SECRET, Slack
from tests.bench.stack import stack
from tests.harness.http import event
from tests.harness.receiver import receiving


@contextmanager
def stack_with_slack(**variables):
    """As `stack`, and also yields the Slack that it calls."""
    with receiving() as server:
        api = f"http://127.0.0.1:{server.port}/api/"
        with stack(GREENROOM_SLACK_API=api, **variables) as (world, environment):
            slack = Slack(world.clock)
            server.answer = slack.answer
            yield world, environment, slack


def connect(world, owner, slack):
    """Returns the reviewer's id in Slack."""
    settings.connect(
        world.gate, owner, channel=MAIN, bot_token=BOT_TOKEN, signing_secret=SIGNING_SECRET
    )
    world.app.members.add(owner, "reviewer@example.com", "reviewer", [])
    return slack.member("reviewer@example.com")


def approval(slack, user):
    """The request that Slack sends when this person approves its latest message."""
    signed = slack.signed(slack.click(user, slack.messages[-1], "Approve"))
    return event("POST", "/slack/interactions", *signed)
