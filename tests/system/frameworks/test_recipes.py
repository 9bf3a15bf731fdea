"""The manual's recipes, as printed, each in a process with the frameworks' own environment."""

import json
import re
import subprocess
import time
from pathlib import Path

import pytest

from tests.harness import http
from tests.harness.served import served
from tests.system.frameworks.scripted import MODELS

ROOT = Path(__file__).parents[3]
PYTHON = ROOT / ".tools/frameworks/bin/python"
PAGE = (ROOT / "docs/agents/frameworks.md").read_text()
RECIPES = dict(re.findall(r"^### (.+?)\n.*?```python\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
CALLS = [("write_note", {"name": name, "text": "Hello"}) for name in ("slow", "edit", "reject")]
CALLS += [("like", {"times": 2}), ("read_note", {"name": "edit"})]
# Longer than the five seconds that OpenAI Agents gives a call.
SLOW_SECONDS = 6
QUIET = {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "OTEL_SDK_DISABLED": "true",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "AWS_EC2_METADATA_DISABLED": "true",
}


class Desk:
    """A stack with a reviewer, who answers when a verdict is waited for."""

    def __init__(self, world):
        self.world, self.owner = world, world.workspace("desk", ["notes"])
        self.token = world.token(self.owner, rate_limit=1000)
        self.stack = http.Client(world.app)
        self.limited = 0
        self.exhausted = False

    def answer(self, method, path, body, headers):
        if path.endswith("/get_proposal") and json.loads(body)["wait_seconds"]:
            self.review()
        if b'"like"' in body and not self.exhausted:
            self.exhaust_the_minute()
        reply = self.stack.request(method, path, body=body, headers=headers)
        if b"rate_limited" in reply.content:
            self.limited += 1
            self.world.clock.advance(seconds=1)
        return reply

    def review(self):
        for proposal in self.world.call(self.owner, "list_inbox"):
            gate, which = self.world.gate, (self.owner, proposal["id"])
            match proposal["arguments"]["name"]:
                case "slow":
                    time.sleep(SLOW_SECONDS)
                    gate.approve(*which)
                case "edit":
                    gate.approve(*which, {"text": "Edited"})
                case _:
                    gate.reject(*which, "Not this one.")

    def exhaust_the_minute(self):
        self.exhausted = True
        self.world.clock.advance(seconds=119 - self.world.clock.now().second)
        self.world.app.tokens.authenticate(f"Bearer {self.token}", cost=1000)


def test_every_framework_has_a_recipe():
    assert RECIPES.keys() == MODELS.keys()


@pytest.mark.parametrize("framework", MODELS)
def test_an_agent_gets_each_verdict_and_passes_the_rate_limit(framework, world, tmp_path):
    assert PYTHON.exists(), "Run these tests with `make test-frameworks`."
    desk, recipe = Desk(world), tmp_path / "recipe.py"
    recipe.write_text(RECIPES[framework])
    command = [PYTHON, "-P", Path(__file__).with_name("scripted.py"), framework, recipe]

    with served(desk.answer) as url:
        done = subprocess.run(
            [*command, url, desk.token, json.dumps(CALLS)],
            env=QUIET | {"PYTHONPATH": str(ROOT / "shared"), "HOME": str(tmp_path)},
            capture_output=True,
            text=True,
            timeout=240,
        )

    assert done.returncode == 0, done.stderr
    slow, edited, rejected, liked, note = map(json.loads, json.loads(done.stdout.splitlines()[-1]))
    assert (slow["status"], "edits" in slow) == ("executed", False)
    assert edited["edits"] == {"text": {"before": "Hello", "after": "Edited"}}
    assert (rejected["status"], rejected["reason"]) == ("rejected", "Not this one.")
    assert liked.get("result", liked)["likes"] == 2
    assert (note["text"], desk.limited) == ("Edited", 1)
    assert len(world.call(desk.owner, "list_inbox", status="all")) == 4
