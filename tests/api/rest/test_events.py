"""Each sample in events/, replayed through the function that it is named for."""

import gc
import json
import runpy
from pathlib import Path

import pytest

from tests.packs.board.show import Show

ROOT = Path(__file__).parents[3]
# What each sample's reply holds, when a vote is open and has just fallen due.
REPLIES = {
    "mcp-initialize": '"protocolVersion":"2025-11-25"',
    "mcp-tools-list": '"name":"open_vote"',
    "mcp-tools-call": '"phase":"voting"',
    "rest-tool": '"proposal_status":"executed"',
    "rest-public-state": '"phase":"voting"',
    "worker-stream": '{"batchItemFailures": []}',
    "worker-queue": '{"batchItemFailures": []}',
    "worker-sweep": '{"queued": 1}',
}


@pytest.mark.parametrize("path", sorted(ROOT.glob("events/*.json")), ids=lambda path: path.stem)
def test_a_sample_event_does_what_its_name_says(world, monkeypatch, path):
    show = Show(world, "demo")
    show.voting()
    (alarm,), text = world.alarms(), path.read_text()
    for name, value in {
        "TOKEN": world.token(show.owner),
        "SCOPE": alarm.scope,
        "JOB": alarm.job,
    }.items():
        text = text.replace(name, value)
    function = path.stem.partition("-")[0]
    world.clock.advance(seconds=60 if function == "worker" else 0)
    monkeypatch.setenv("GREENROOM_TABLE", world.app.config.table)
    monkeypatch.setattr("greenroom.app.App", lambda _: world.app)
    handle = runpy.run_path(ROOT / "functions" / function / "handler.py")["handle"]
    gc.unfreeze()
    world.calls.clear()

    reply = handle(json.loads(text), None)

    assert REPLIES[path.stem] in reply.get("body", json.dumps(reply))
    assert ("SendMessage" in world.calls) == (path.stem in ("worker-stream", "worker-sweep"))
    assert (alarm not in world.alarms()) == (path.stem == "worker-queue")
