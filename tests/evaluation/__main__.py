"""Runs the tools that ask a model, with one and without: python -m tests.evaluation [TASK...].

MODEL_URL names an OpenAI-compatible server. Without it, llama.cpp serves the file in MODEL_FILE.
"""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from unittest.mock import patch
from urllib.request import urlopen

from greenroom.base.aws.model import Model
from greenroom.base.config import Config
from greenroom.cli.local import model_bridge
from greenroom.cli.local.emulator import SEALED
from tests.evaluation.cases import TASKS
from tests.harness.emulator import new_stack
from tests.harness.running import eventually
from tests.harness.world import World
from tests.packs.outreach.post_office import free_port

# The answers are what is judged here. On a slow processor, the usual 18 s would hide them all.
PATIENCE_SECONDS = 1800
# Room for three messages. A small model that starts repeating itself would fill the usual 4,096.
MAX_TOKENS = 320


@contextmanager
def llama_server(file):
    url = f"http://127.0.0.1:{(port := free_port())}"
    where = ["--host", "127.0.0.1", "--port", str(port), "--offline"]
    # The same answers on every run.
    how = ["--temp", "0", "--parallel", "1", "--ctx-size", "2048", "--threads", "1"]
    command = [".tools/llama/bin/llama-server", "--model", file, *where, *how]

    def ready():
        assert server.poll() is None, "llama-server stopped."
        with suppress(OSError), urlopen(f"{url}/health", timeout=5):
            return True

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            eventually(ready, seconds=PATIENCE_SECONDS, pause=1)
            yield url
        finally:
            server.terminate()


def results(task, **model):
    config = Config.from_env(new_stack())
    plain, world = World(config), World(replace(config, **model))
    owner = world.workspace(packs=["board", "outreach"])

    def call(tool, by_parser=False, **arguments):
        return (plain if by_parser else world).call(owner, tool, **arguments)

    for valid, right, output in task(call):
        if model:
            print(
                f"  {'valid' if valid else 'FALLBACK'}, {'right' if right else 'WRONG'}: {output}"
            )
        yield valid, right


def row(name, **model):
    fallback, started = list(results(TASKS[name])), time.monotonic()
    answers = list(results(TASKS[name], **model))
    seconds = (time.monotonic() - started) / len(answers)
    valid = [right for from_model, right in answers if from_model]
    counts = (len(answers), len(valid), sum(valid), sum(right for _, right in fallback))
    return f"| {name} | {' | '.join(map(str, counts))} | {seconds:.0f} |"


def patiently(model, instructions, prompt, schema, _, ask=Model.ask):
    answer = ask(model, instructions, prompt, schema, PATIENCE_SECONDS)
    print(f"The model said: {answer}")
    return answer


def main(names):
    os.environ.update(SEALED)
    sys.stdout.reconfigure(line_buffering=True)
    with ExitStack() as held:
        url = os.environ.get("MODEL_URL")
        url = url or held.enter_context(llama_server(os.environ["MODEL_FILE"]))
        held.enter_context(patch.object(model_bridge, "TIMEOUT_SECONDS", PATIENCE_SECONDS))
        held.enter_context(patch.object(Model, "ask", patiently))
        if not os.environ.get("MODEL_URL"):
            held.enter_context(patch("greenroom.base.aws.model.MAX_TOKENS", MAX_TOKENS))
        endpoint, model = held.enter_context(model_bridge.model_bridge(url))
        rows = [row(name, model=model, model_endpoint=endpoint) for name in names or TASKS]
    print(f"\n{model}\n| Task | Cases | Valid | Valid and right | Fallback right | Seconds each |")
    print("| --- " * 6 + "|", *rows, sep="\n")


main(sys.argv[1:])
