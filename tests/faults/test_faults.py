import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from unittest.mock import patch

import pytest

from greenroom.access.tokens import Tokens
from greenroom.base.aws import table
from greenroom.gate.calls.writes import WriteCall
from greenroom.gate.jobs.timers import Timers
from greenroom.gate.jobs.work import JobRun
from tests.faults import connected, fleet, stories
from tests.faults.__main__ import replay
from tests.faults.campaign import play_seed, seeds, story_of
from tests.faults.dice import Dice, Thorough
from tests.faults.repertoire import SCRIPTED
from tests.faults.run import PACKS, play
from tests.faults.wire import Wired


def name_of(path):
    """A job's kind, or the tool that a request calls."""
    return path if path.startswith("job") else path.split()[-1]


def test_every_write_tool_and_job_keeps_the_guarantees_under_faults():
    dice, reached = Thorough(seed=1), {}

    for story in SCRIPTED:
        run = play(story, dice)
        reached[story] = {name_of(call.path) for call in run.account}
        reached[story] |= {f"job {kind}" for kind in run.sources.kinds.values()}

    catalogue = run.world.app.catalogue
    packs = list(catalogue.packs(PACKS))
    tools = {tool.name for pack in packs for tool in pack.tools.values() if tool.writes}
    kinds = {kind for pack in (*packs, *catalogue.job_packs()) for kind in pack.runners}
    # No story has a Slack. Its job's faults are in tests/api/slack.
    # Nor does one sign in to an upstream, which tests/connections/admin does.
    jobs = {f"job {kind}" for kind in kinds - {"slack.refresh", "connection.forget-sign-in"}}

    def spared():
        return (tools | jobs) - {name_of(path) for (path, _), _ in dice.injected}

    # By chance a path can get through one run untouched, and any edit rolls the dice anew.
    for story in SCRIPTED * 10:
        if spared() & reached[story]:
            play(story, dice)
    assert not spared()


def test_the_guarantees_also_hold_through_botocore_and_real_servers():
    def story(run):
        send_an_email(run)
        connected.a_direct_connection(run)

    assert play(story, Thorough(seed=1), Wired).functions.dice.injected


@pytest.mark.parametrize("story", [fleet.a_fleet, fleet.a_fleet_that_sends_mail])
def test_a_fleet_keeps_the_guarantees_and_gets_its_work_done(story):
    assert any(play(story, Dice(seed)).bank.paid.total() for seed in range(1, 4))


def test_a_seed_gives_the_same_run_again():
    first, second = (play(fleet.a_fleet_behind_a_connection, Dice(seed=2)) for _ in range(2))
    assert first.functions.dice.injected == second.functions.dice.injected
    assert first.sources.changes == second.sources.changes


def test_a_seed_gives_the_same_run_again_in_another_process():
    seed = next(each for each in seeds(1) if story_of(each) is fleet.a_fleet_behind_a_connection)
    command = [sys.executable, "-m", "tests.faults", "--replay", str(seed)]

    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": each}, text=True)
        for each in "12"
    )

    assert first == second
    assert first.count("\n") > 50


def test_a_failure_is_reported_under_a_seed_that_replays_it():
    seed = next(each for each in seeds(1) if story_of(each) is stories.access)

    with patch.object(Tokens, "revoke", lambda tokens, *token: tokens.find(*token)):
        tally = play_seed(seed)
        with pytest.raises(KeyError):
            replay(seed)

    assert ([*tally.failures], tally.faults) == ([seed], 0)
    assert not play_seed(seed).failures


def test_a_rival_who_does_nothing_is_not_counted():
    def story(run):
        run.functions.rival = lambda: None
        create_a_campaign(run)

    class Rivals(Dice):
        def choose(self, site, faults):
            return "rival" if site == COMMIT else None

    assert COMMIT in play(story, dice := Rivals()).functions.dice.possible
    assert not dice.injected
    assert play(create_a_campaign, Rivals()).functions.dice.injected


class Loaded(Dice):
    """Strikes once, where it is told to."""

    def __init__(self, path, call, fault):
        super().__init__()
        self.blow = (path, call), fault

    def roll(self, site, faults):
        if site == self.blow[0] and not self.injected:
            self.injected.append(self.blow)
            return self.blow[1]
        return None


def create_a_campaign(run):
    stories.done(run.agent("create_campaign", name="Fall", brief="Flasks."))


def send_an_email(run):
    run.owner("mail.connect", "PUT", "mailbox", {"provider": "ses", "address": "us@example.com"})
    campaign = run.person("create_campaign", name="Fall", brief="Flasks.")["campaign"]
    ana = run.person("upsert_influencer", handle="ana", email="ana@example.com")["influencer"]
    pair = {"campaignId": campaign["id"], "influencerId": ana["id"]}
    run.person("enroll_influencer", **pair)
    run.person("generate_dm", **pair)


def open_a_vote(run):
    run.person("open_vote", challengeIds=stories.ideas(run, "Jump", "Duck"), durationSeconds=10)


def unguarded(scope, write, request=table.request):
    always = "attribute_exists(#rev) OR attribute_not_exists(#rev)"
    return request(scope, replace(write, condition=always))


def forgiving(self, writes, commit=table.Table.commit, **options):
    with patch.object(table, "_raise_unless_passing", side_effect=EOFError), suppress(EOFError):
        commit(self, writes, **options)


COMMIT = "agent create_campaign", "transact_write_items 1"
BREAKAGES = {
    "no replay of a key": (
        (WriteCall, "_replay", lambda *_: None),
        (create_a_campaign, *COMMIT, "death after"),
        "a write exists that nobody was told of",
    ),
    "no conditions on writes": (
        (table, "request", unguarded),
        (create_a_campaign, *COMMIT, "twin"),
        "answered with several proposals",
    ),
    "a cancelled transaction taken for a success": (
        (table.Table, "commit", forgiving),
        (create_a_campaign, *COMMIT, "conflict"),
        "was told executed, which the log lacks",
    ),
    "no claim before sending": (
        (JobRun, "claim", lambda *_: None),
        (send_an_email, "job send_email", "send_email 1", "death after"),
        "a message was sent twice",
    ),
    "no sweeper": (
        (Timers, "sweep", lambda _: 0),
        (open_a_vote, "stream record", "close_vote", "dropped"),
        "a deadline was not acted on",
    ),
}


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_the_harness_fails_when_a_guard_is_broken(breakage, monkeypatch):
    broken, (story, *blow), complaint = BREAKAGES[breakage]
    play(story, Loaded(*blow))

    monkeypatch.setattr(*broken)

    with pytest.raises(AssertionError, match=complaint):
        play(story, Loaded(*blow))
