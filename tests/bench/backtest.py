"""`greenroom policy test` over ever longer histories: python -m tests.bench.backtest

The command runs in a fresh process, and only its own CPU time and peak memory count. Linux only.
The emulator examines a whole partition for each page, and times out on 100,000 items. So a
stand-in in front of it answers that one query, with copies of a real, reviewed proposal.
"""

import json
import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

import httpx

from greenroom.base.aws.items import Put, request
from greenroom.base.config import Config
from greenroom.cli.local.emulator import emulator, enter
from greenroom.cli.local.folder import DataFolder
from greenroom.cli.local.resources import create_resources, stack_environment
from greenroom.gate.proposals import lists as proposals
from tests.harness.receiver import receiving
from tests.harness.world import World

SIZES = (1_000, 10_000, 100_000)
PAGE_BYTES = 1_000_000
POLICY = """
rules:
  - {name: no-cancel, tools: [cancel_round], effect: deny}
  - name: trusted
    when: "length(arguments.text) <= `200`"
    effect: auto_approve
    earned: {min_reviews: 35, min_ratio: 0.9, spot_check: 0.1}
"""
MEASURED = """
import re, sys, time
from greenroom.cli.main import main
start = time.process_time()
assert main(sys.argv[1:]) == 0
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(time.process_time() - start, int(peak) / 1024, file=sys.stderr)
"""


def pages(world, sample, count):
    """A proposal a minute, each reviewed ten minutes later. One in fifty was rejected."""
    items, size = [], 0
    for number in range(count):
        world.clock.advance(minutes=1)
        now = world.clock.now()
        fields = {"id": world.gate.new_id(), "created_at": now}
        fields["decided_at"] = now + timedelta(minutes=10)
        copy = sample.model_copy(update=fields | ({} if number % 50 else {"decision": "rejected"}))
        items.append(item := request("scope", Put(copy.ref.key, copy.to_item()))["Item"])
        size += len(item["data"]["S"])
        if size >= PAGE_BYTES:
            yield {"Items": items, "LastEvaluatedKey": {"pk": item["pk"], "sk": item["sk"]}}
            items, size = [], 0
    yield {"Items": items}


def answering(history, endpoint):
    def answer(post):
        if post.headers["X-Amz-Target"].endswith(".Query"):
            return 200, {}, json.dumps(next(history)).encode()
        reply = httpx.post(endpoint, content=post.body, headers=post.headers, trust_env=False)
        return reply.status_code, {}, reply.content

    return answer


def main():
    with emulator() as endpoint, receiving() as stand_in, tempfile.TemporaryDirectory() as folder:
        environment = stack_environment(endpoint, "bench", "http://127.0.0.1:3000")
        enter(environment)
        create_resources(config := Config.from_env(environment))
        world = World(config)
        owner = world.workspace("show", policy="strict")
        idea = {"text": "Win a round in 60s with no jumping", "authorDisplayName": "Viewer"}
        pending = world.call(world.agent(owner), "create_challenge", **idea)["proposal_id"]
        world.gate.approve(owner, pending)
        sample = proposals.find(world.gate.view(owner), pending)
        (policy := Path(folder, "policy.yaml")).write_text(POLICY)
        words = ["policy", "test", "show", str(policy), "--json", "--data", folder]
        environment["AWS_ENDPOINT_URL"] = f"http://127.0.0.1:{stand_in.port}"

        print("| Proposals | Misses listed | CPU, s | µs each | Peak memory, MiB |")
        with DataFolder(Path(folder)).publishing(environment):
            for size in SIZES:
                stand_in.answer = answering(pages(world, sample, size), endpoint)
                done = subprocess.run([sys.executable, "-c", MEASURED, *words], capture_output=True)
                assert done.returncode == 0, done.stderr
                report, (cpu, peak) = json.loads(done.stdout), map(float, done.stderr.split())
                counts = f"{report['proposals']:,} | {len(report['misses']):,}"
                print(f"| {counts} | {cpu:.2f} | {cpu / size * 1e6:.0f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
