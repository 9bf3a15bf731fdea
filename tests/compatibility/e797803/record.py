"""How the workspaces here were stored.

It runs only in a checkout of e797803, with this folder copied in and two imports in systems.py
changed to that release's `greenroom.upstream.runner_protocol` and `tests.http`:
PYTHONPATH=shared .venv/bin/python -m tests.compatibility.e797803.record
"""

import json
from base64 import b64encode
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from greenroom.aws.parameters import Parameters
from greenroom.config import Config
from greenroom.connections.logins import Login
from greenroom.connections.setup import NewConnection, Setup
from greenroom.local.emulator import enter
from tests.board.show import Show
from tests.emulator import new_stack
from tests.outreach.brand import Brand
from tests.world import World

from greenroom.access.members import Members
from greenroom.cli.main import main
from greenroom.gate.audit.verification import verify
from greenroom.upstream.messages import packed
from tests.compatibility.e797803.systems import API_KEY, NotesApi, NotesMcp, Runner
from tests.upstream.fakes import serving

POLICY = """\
rules:
  - {name: two, when: "arguments.id == 'EDITED'", effect: review, approvals: 2}
"""
NOTES = ["DONE", "STALE", "UNKNOWN", "CLAIMED", "WAITING", "PREVIEWED", "UNREAD", "EDITED"]


def connected(world, id, system, connection, *, lanes):
    """Each proposal is named after the note that it writes, or the topic that it announces."""
    app, ids = world.app, {}
    owner = world.workspace(id, [], lanes=lanes)
    _, runner_token = Setup(world.gate, app.tokens, app.upstream).add(owner, connection)
    runner = runner_token and Runner(world, runner_token, system.url)
    if runner:
        runner.start()
    is_api = isinstance(system, NotesApi)
    if not is_api:
        rule = ["--preview", "read", "--with", "{id: id}", "--after", "text"]
        with patch("greenroom.cli.connection.as_owner", lambda id: (app, app.workspaces.owner(id))):
            assert not main(["connection", "tool", id, "notes", "write", *rule])
    owner, members = app.workspaces.owner(id), Members(world.gate)
    for name in "ana", "bo":
        members.add(owner, f"{name}@example.com", "reviewer")
    app.workspaces.set_policy(owner, POLICY)
    token = world.token(owner)
    agent = app.tokens.authenticate(f"Bearer {token}")
    system.notes |= dict.fromkeys(NOTES, "old")

    def body(**given):
        return {"body": given} if is_api else given

    def propose(name, **more):
        if name in NOTES:
            held = world.call(agent, "notes_write", id=name, **body(text="new"), **more)
        else:
            held = world.call(agent, "notes_announce", **body(topic=name, **more))
        ids[name] = held["proposal_id"]
        return ids[name]

    def send(proposal_id):
        world.gate.approve(owner, proposal_id)
        world.run_jobs()
        if runner:
            runner.step()

    send(propose("DONE", idempotency_key="done"))
    propose("STALE")
    system.notes["STALE"] = "theirs"
    send(ids["STALE"])
    system.silent = {"write"}
    send(propose("UNKNOWN"))
    system.silent = {"read"}
    propose("UNREAD")
    system.silent = set()
    propose("PREVIEWED")
    propose("BLIND")
    propose("SECRET", api_key="made-up-argument-key")
    ana = members.principal(owner.workspace, "ana@example.com", "console")
    world.gate.approve(ana, propose("EDITED"), body(text="edited"))

    def die_at_a_write(request, usual=app.upstream.send):
        if getattr(request, "write", False):
            raise SystemExit
        return usual(request)

    with patch.object(app.upstream, "send", die_at_a_write), suppress(SystemExit):
        send(propose("CLAIMED"))
    for name in "WAITING", "WAITING_BLIND":
        world.gate.approve(owner, propose(name))
    outside = {"url": system.url, "notes": system.notes, "runner_token": runner_token}
    # The tokens open nothing but a table loaded from this file.
    return ids, {"token": token, "system": outside}


def api(world, id):
    with serving(NotesApi()) as system:
        connection = NewConnection(
            name="notes",
            description=packed(system.description()),
            base_url=system.url,
            login=Login(headers={"X-Api-Key": API_KEY}),
        )
        return connected(world, id, system, connection, lanes=True)


def mcp(world, id):
    with serving(NotesMcp()) as system:
        connection = NewConnection(name="notes", mcp=system.url)
        return connected(world, id, system, connection, lanes=False)


def runner(world, id):
    with serving(NotesMcp()) as system:
        return connected(world, id, system, NewConnection(name="notes", runner=True), lanes=True)


def lanes(world, id):
    owner = world.workspace(id, ["orders"], "open", lanes=True)
    agent = world.agent(owner)
    ids = {order: world.call(agent, "pay", order=order)["proposal_id"] for order in "abcdef"}
    world.app.workspaces.set_policy(owner, "strict")
    ids["PENDING"] = world.call(agent, "pay", order="a", amount=5)["proposal_id"]
    ids["WAITING"] = world.call(agent, "pay_with_receipt", order="g")["proposal_id"]
    world.gate.approve(owner, ids["WAITING"])
    return ids, {}


def mail(world, id):
    brand = Brand(world, id)
    brand.connect()
    draft = brand.propose(brand.enrolled("made_up_hiker"))
    return {"DRAFT": draft, "QUEUED": brand.approved(brand.enrolled("made_up_cook"))}, {}


def board(world, id):
    """One round has been played, and the next is being voted on."""
    show = Show(world, id)
    show.play_round("chat_won")
    show.start_next_round()
    show.vote(show.voting(2, winners=1, seconds=600)[1], "viewer")
    show.hold_every_call()
    return {"CLOSE": show.agent("close_vote", ballotId=show.ballot)["proposal_id"]}, {}


def record(story):
    id, environment = story.__name__, new_stack()
    enter(environment)
    config = replace(Config.from_env(environment), packs=("tests.lanes.orders",))
    world = World(config)
    ids, more = story(world, id)
    owner, parameters = world.app.workspaces.owner(id), Parameters(world.app.aws)
    return more | {
        "now": world.clock.now().isoformat(),
        "items": world.app.aws.client("dynamodb").scan(TableName=config.table)["Items"],
        "parameters": {name: parameters.get(name) for name in parameters.names()},
        "proposals": {n: world.call(owner, "get_proposal", proposal_id=i) for n, i in ids.items()},
        "checkpoint": verify(world.gate.view(owner)).checkpoint,
    }


if __name__ == "__main__":
    for story in api, mcp, runner, lanes, mail, board:
        stored = json.dumps(record(story), default=lambda data: b64encode(data).decode())
        Path(__file__).with_name(f"{story.__name__}.json").write_text(f"{stored}\n")
