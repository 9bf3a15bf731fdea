"""Records a small stack in the current storage format, for every later version to open.

For a new format only: .venv/bin/python -m tests.compatibility.samples
"""

import base64
import json
from dataclasses import replace
from pathlib import Path

from greenroom.base.aws.items import FORMAT
from greenroom.base.aws.parameters import Parameters
from greenroom.base.config import Config
from greenroom.cli.local.emulator import emulator, enter
from greenroom.cli.local.resources import create_resources, stack_environment
from greenroom.cli.operations.exports import export_workspace
from greenroom.gate.audit.verification import verify
from tests.harness.world import World
from tests.packs.board.show import Show
from tests.packs.outreach.brand import Brand

HERE = Path(__file__).parent
READS = {
    "show": ["get_board", "list_challenges", "list_rounds", "get_agent_first_metrics"],
    "brand": ["list_influencers", "list_campaigns", "get_agent_first_metrics"],
    "shop": ["list_orders", "get_agent_first_metrics"],
}
PACKS = ("tests.gate.storage.lanes.orders",)
KEYED_CALL = {"name": "Second round", "idempotency_key": "sample"}


def answers(world, workspace):
    owner = world.app.workspaces.owner(workspace)
    return {tool: world.call(owner, tool) for tool in READS[workspace]}


def _base64(data):
    return base64.b64encode(data).decode()


def stored(line):
    """A line of `items.jsonl`, as botocore takes it."""
    return {
        name: {"B": base64.b64decode(value["B"])} if "B" in value else value
        for name, value in json.loads(line).items()
    }


def record(world, folder):
    """One round played and one being voted on; a draft waiting, an email queued; lanes."""
    show, brand, people = Show(world), Brand(world), world.app.people
    token = world.token(show.owner)
    agent = world.app.tokens.authenticate(f"Bearer {token}")
    show.play_round("chat_won")
    show.start_next_round()
    world.call(agent, "set_round_name", **KEYED_CALL)
    show.vote(show.voting(2, winners=1)[1], "viewer")
    cancellation = world.call(agent, "cancel_round")["proposal_id"]
    brand.connect()
    draft = brand.propose(brand.enrolled("made_up_hiker", name="산행 예시", followers=12_500))
    email = brand.approved(brand.enrolled("made_up_cook"), variant=2)
    cookie = people.redeem(people.invite(show.owner, "Sam").url.partition("#login=")[2])
    shop = world.workspace("shop", ["orders"], "open", lanes=True)
    payer = world.agent(shop)
    for order in "abc":
        world.call(payer, "pay", order=order)

    aws, parameters = world.app.aws, Parameters(world.app.aws)
    known = {
        "now": world.clock.now().isoformat(),
        # They open nothing but a table loaded from these files.
        "token": token,
        "cookie": cookie,
        "parameters": {name: parameters.get(name) for name in parameters.names()},
        "proposals": {"cancellation": cancellation, "draft": draft, "email": email},
        "checkpoints": {},
        "answers": {workspace: answers(world, workspace) for workspace in READS},
    }
    for owner in (show.owner, brand.owner, shop):
        known["checkpoints"][owner.workspace.id] = verify(world.gate.view(owner)).checkpoint
        export_workspace(world.gate, owner, folder / f"{owner.workspace.id}.export.jsonl")
    items = aws.client("dynamodb").scan(TableName=aws.config.table)["Items"]
    (folder / "items.jsonl").write_text(
        "".join(f"{json.dumps(item, default=_base64)}\n" for item in items)
    )
    (folder / "known.json").write_text(f"{json.dumps(known)}\n")


if __name__ == "__main__":
    with emulator() as endpoint:
        environment = stack_environment(endpoint, "sample", "http://127.0.0.1:3000")
        enter(environment)
        config, folder = Config.from_env(environment), HERE / f"format-{FORMAT}"
        create_resources(config)
        folder.mkdir(exist_ok=True)
        record(World(replace(config, packs=PACKS)), folder)
