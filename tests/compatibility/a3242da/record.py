"""How the workspaces here were stored. `refunds.py` is the example in that release's manual.

It runs only in a checkout of a3242da, with this folder copied in:
.venv/bin/python -m tests.compatibility.a3242da.record
"""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from greenroom.aws.parameters import Parameters
from greenroom.config import Config
from greenroom.gate.verification import verify
from greenroom.gate.work import secret_parameter
from greenroom.local.emulator import emulator, enter
from greenroom.local.resources import create_resources, stack_environment
from tests.board.show import Show
from tests.outreach.brand import Brand
from tests.receiver import receiving
from tests.world import World

PACK = "tests.compatibility.a3242da.refunds"
POLICY = """\
# Small refunds need nobody.
rules:
  - {name: small, tools: [refund_order], when: "arguments.cents <= `500`", effect: auto_approve}
"""


def hold(show, **calls):
    show.hold_every_call()
    return {tool: show.agent(tool, **given)["proposal_id"] for tool, given in calls.items()}


def gathering(world, id):
    show = Show(world, id)
    first, second = show.candidates(2)
    return hold(
        show,
        set_submissions={"open": False},
        create_challenge={"text": "Win in 90s", "authorDisplayName": "Ana"},
        set_challenge_status={"challengeId": first, "status": "approved"},
        update_challenge={"challengeId": first, "updates": {"title": "Leap"}},
        open_vote={"challengeIds": [first, second], "durationSeconds": 60, "winnersCount": 1},
        set_round_name={"name": "Leap year"},
        cancel_round={},
    )


def voting(world, id):
    show = Show(world, id)
    show.vote(show.voting(seconds=600)[2], "viewer")
    return hold(show, close_vote={"ballotId": show.ballot})


def ready(world, id):
    show = Show(world, id)
    first, _ = show.lineup()
    return hold(
        show,
        start_challenge={"challengeId": first},
        reopen_vote={"durationSeconds": 60},
        generate_round_name={},
    )


def playing(world, id):
    show = Show(world, id)
    first, second = show.lineup()
    show.play(first, "chat_won")
    show.start_challenge(challengeId=second)
    world.clock.advance(seconds=20)
    return hold(
        show,
        set_challenge_paused={"challengeId": second, "paused": True},
        adjust_attempts={"challengeId": second, "delta": 1},
        resolve_challenge={"challengeId": second, "result": "streamer_won"},
        correct_result={"challengeId": first, "result": "streamer_won"},
    )


def played(world, id):
    show = Show(world, id)
    show.play(*show.lineup(1), "chat_won")
    return hold(show, complete_round={})


def complete(world, id):
    show = Show(world, id)
    show.play_round("chat_won")
    return hold(show, start_next_round={})


def outreach(world, id):
    brand = Brand(world, id)
    brand.connect()
    pair, newcomer = brand.enrolled("made_up_hiker"), brand.add("made_up_cook")
    brand.set_policy("strict")
    calls = {
        "create_campaign": {"name": "Winter", "brief": "Show the flask in snow."},
        "update_campaign": {"campaignId": brand.campaign, "name": "Fall"},
        "upsert_influencer": {"handle": "made_up_cook", "followers": 900},
        "enroll_influencer": {"campaignId": brand.campaign, "influencerId": newcomer},
        "generate_dm": pair,
    }
    return {tool: brand.by_agent(tool, **given)["proposal_id"] for tool, given in calls.items()}


def shop(world, id):
    """Each proposal is named after its order."""
    owner, ids = world.workspace(id, ["refunds"]), {}
    world.app.workspaces.set_policy(owner, POLICY)
    Parameters(world.app.aws).put(secret_parameter(owner, "payments_key"), "made-up", secret=True)
    agent, leaver = world.agent(owner), world.agent(owner, name="leaver")

    def refund(order, cents=100, by=agent):
        ids[order] = world.call(by, "refund_order", order_id=order, cents=cents)["proposal_id"]

    with receiving() as payments:
        world.app.workspaces.change(owner, {"payments_url": f"http://127.0.0.1:{payments.port}/"})
        for order, status in ("PAID", 200), ("DECLINED", 402), ("UNKNOWN", 500):
            payments.script.append((status, {}))
            refund(order)
            world.run_jobs()
    refund("CLAIMED")
    with patch(f"{PACK}.urlopen", side_effect=SystemExit), suppress(SystemExit):
        world.run_jobs()
    refund("WAITING")
    refund("PENDING", 1999)
    refund("REVOKED", 1999, leaver)
    world.app.tokens.revoke(owner, leaver.token_id)
    return ids


def frozen(world, id):
    owner = world.workspace(id, ["refunds"])
    Parameters(world.app.aws).put(secret_parameter(owner, "payments_key"), "made-up", secret=True)
    held = world.call(world.agent(owner), "refund_order", order_id="WAITING", cents=700)
    world.gate.approve(owner, held["proposal_id"])
    world.app.workspaces.set_policy(owner, "frozen")
    return {"WAITING": held["proposal_id"]}


def record(story, endpoint):
    id = story.__name__
    environment = stack_environment(endpoint, id, "http://127.0.0.1:3000")
    enter(environment)
    config = replace(Config.from_env(environment), packs=(PACK,))
    create_resources(config)
    world = World(config)
    ids = story(world, id)
    owner, parameters = world.app.workspaces.owner(id), Parameters(world.app.aws)
    return {
        "now": world.clock.now().isoformat(),
        "proposals": {n: world.call(owner, "get_proposal", proposal_id=i) for n, i in ids.items()},
        "checkpoint": verify(world.gate.view(owner)).checkpoint,
        "parameters": {name: parameters.get(name) for name in parameters.names()},
        "items": world.app.aws.client("dynamodb").scan(TableName=id)["Items"],
    }


if __name__ == "__main__":
    stories = gathering, voting, ready, playing, played, complete, outreach, shop, frozen
    with emulator() as endpoint:
        for story in stories:
            stored = json.dumps(record(story, endpoint))
            Path(__file__).with_name(f"{story.__name__}.json").write_text(f"{stored}\n")
