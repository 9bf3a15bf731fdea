"""What the local stack has on disk when it is killed, runs out of room, or meets another's file."""

import json
import os
import resource
import shutil
import sqlite3
import sys
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import pytest

from greenroom.base.aws.clients import Aws
from greenroom.base.aws.parameters import Parameters
from greenroom.base.clock import Clock
from greenroom.base.config import Config
from greenroom.base.errors import Busy
from greenroom.cli.local.data_file import DataFile, Row
from greenroom.cli.local.emulator import emulator, storage_problem
from greenroom.cli.local.resources import create_resources, stack_environment
from greenroom.testing.stack import Stack
from tests.cli.local.processes import emulator_of, kill, refused_start
from tests.compatibility.samples import stored
from tests.harness.running import eventually, running_dev
from tests.harness.world import FakeClock, World
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import JSON, Api, serving

FOLDERS = Path(__file__).with_name("folders")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It uses prlimit and /proc.")


@dataclass
class Bank(Api):
    """Calls `on_payment` when a payment has arrived and has yet to be answered."""

    payments: list = field(default_factory=list)
    on_payment: object = lambda: None
    on_read: object = lambda: None

    def answer(self, request):
        if request.method == "PUT":
            self.payments.append(request.json["cents"])
            self.on_payment()
        else:
            self.on_read()
        return 200, JSON, {"cents": 0}


@pytest.fixture
def bank():
    with serving(Bank()) as running:
        yield running


def connect(dev, bank):
    """Returns a token that can propose payments."""
    pay = {"get": {}, "put": {"operationId": "pay", **json_body({"type": "object"})}}
    (file := dev.data / "bank.json").write_text(json.dumps(document({"/payment": pay})))
    dev.cli("workspace", "create", "ops", "--pack", "board")
    dev.cli("connection", "add", "ops", "bank", "--openapi", str(file), "--base-url", bank.url)
    return dev.cli("token", "issue", "ops")["token"]


def propose(dev, cents):
    """Each with a token of its own, so that none is previewed on top of another."""
    token = dev.app.tokens.issue(dev.app.workspaces.owner("ops"))[1]
    return dev.call(token, "bank_pay", body={"cents": cents})


def status(dev, proposal_id):
    owner = dev.app.workspaces.owner("ops")
    proposal = dev.app.gate.call(owner, "get_proposal", {"proposal_id": proposal_id})
    return proposal["status"]


def approve(dev, proposal_id):
    dev.app.gate.approve(dev.app.workspaces.owner("ops"), proposal_id)


@contextmanager
def no_room(*pids, beyond=0):
    """The system refuses these processes any write to a file past its first `beyond` bytes."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (beyond, usual[1]))
    try:
        yield
    finally:
        for pid in pids:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)


def test_a_write_that_arrives_as_both_processes_are_killed_is_not_sent_again(tmp_path, bank):
    with running_dev(tmp_path, "--no-demo") as dev:
        connect(dev, bank)
        pid, killed = emulator_of(dev), Event()
        first, second = (propose(dev, cents) for cents in (1, 2))
        bank.on_payment = lambda: (kill(dev, pid), killed.set())
        approve(dev, first["proposal_id"])
        assert killed.wait(30)
    bank.on_payment = lambda: None

    with running_dev(tmp_path, "--no-demo") as dev:
        # Writes leave in order, so the second can only go once the first has been dealt with.
        assert status(dev, first["proposal_id"]) == "approved"
        approve(dev, second["proposal_id"])
        later = World(dev.app.config, FakeClock(dev.app.clock.now()))
        later.run_jobs(minutes=5)

        owner = later.app.workspaces.owner("ops")
        ended = later.call(owner, "get_proposal", proposal_id=first["proposal_id"])
        assert (bank.payments, ended["error"]["code"]) == ([1, 2], "delivery_unknown")


@on_linux
def test_with_no_room_nothing_is_sent_or_accepted_and_it_carries_on_once_there_is(tmp_path, bank):
    with running_dev(tmp_path, "--no-demo") as dev:
        token, processes = connect(dev, bank), (dev.process.pid, emulator_of(dev))
        ids = [propose(dev, cents)["proposal_id"] for cents in (1, 2, 3)]
        with ExitStack() as full:

            def fill_the_disk_just_before_the_claim():
                if status(dev, ids[0]) == "approved":
                    bank.on_read = lambda: None
                    full.enter_context(no_room(*processes))
                    filled.set()

            bank.on_read, filled = fill_the_disk_just_before_the_claim, Event()
            approve(dev, ids[0])
            assert filled.wait(30)

            health = dev.http.get("/api/health")
            refused = dev.post(token, "/api/v1/tools/bank_pay", {"body": {"cents": 4}})
            assert (health.status_code, refused.status_code) == (503, 503)
            assert "cannot save its data" in health.json()["error"]
            assert "cannot save its data" in refused.json()["error"]
            assert "cannot save its data" in dev.run("inbox", "approve", "ops", ids[1]).stderr
            with pytest.raises(Busy):
                Stack(dev.app.config, FakeClock(dev.app.clock.now())).run_jobs()
            assert (bank.payments, status(dev, ids[1])) == ([], "pending")

        assert dev.http.get("/api/health").status_code == 200
        eventually(lambda: status(dev, ids[0]) == "executed")
        approve(dev, ids[2])
        eventually(lambda: status(dev, ids[2]) == "executed")
        kill(dev, processes[1])

    with running_dev(tmp_path, "--no-demo") as dev:
        assert [status(dev, id) for id in ids] == ["executed", "pending", "executed"]
        assert (bank.payments, dev.run("audit", "verify", "ops").returncode) == ([1, 3], 0)


class Storage:
    """The emulator alone, on a folder."""

    def __init__(self, endpoint):
        self.endpoint = endpoint
        self.aws = Aws(Config.from_env(stack_environment(endpoint, "kept", "")), Clock())
        self.parameters = Parameters(self.aws)
        create_resources(self.aws.config, self.aws)

    def call(self, operation, **request):
        return self.aws.call("dynamodb", operation, TableName="kept", **request)

    def put(self, name, **more):
        self.call("put_item", Item=key(name) | more)

    def contents(self):
        items = {item["pk"]["S"]: item.get("n") for item in self.call("scan")["Items"]}
        return items, {name: self.parameters.get(name) for name in self.parameters.names()}

    def streamed(self):
        streams, arn = "dynamodbstreams", self.call("describe_table")["Table"]["LatestStreamArn"]
        stream = self.aws.call(streams, "describe_stream", StreamArn=arn)["StreamDescription"]
        shard = {"StreamArn": arn, "ShardId": stream["Shards"][0]["ShardId"]}
        start = self.aws.call(
            streams, "get_shard_iterator", **shard, ShardIteratorType="TRIM_HORIZON"
        )
        page = self.aws.call(streams, "get_records", ShardIterator=start["ShardIterator"])
        return [each["dynamodb"]["Keys"]["pk"]["S"] for each in page["Records"]]

    @property
    def pid(self):
        """The newest child of this thread."""
        return int(Path("/proc/thread-self/children").read_text().split()[-1])


@contextmanager
def storage(folder):
    with emulator(folder) as endpoint:
        yield Storage(endpoint)


def key(name):
    return {"pk": {"S": name}, "sk": {"S": "-"}}


def every_kind_of_write(kept):
    add = {"UpdateExpression": "ADD n :one", "ExpressionAttributeValues": {":one": {"N": "1"}}}
    together = [
        {"Update": {"TableName": "kept", "Key": key("counted"), **add}},
        {"Put": {"TableName": "kept", "Item": key("together")}},
    ]
    batch = {"kept": [{"PutRequest": {"Item": key("batched")}}]}
    return [
        lambda: kept.put("new"),
        lambda: kept.call("update_item", Key=key("counted"), **add),
        lambda: kept.call("delete_item", Key=key("old")),
        lambda: kept.aws.call("dynamodb", "batch_write_item", RequestItems=batch),
        lambda: kept.aws.call(
            "dynamodb", "transact_write_items", TransactItems=together, ClientRequestToken="same"
        ),
        lambda: kept.parameters.put("replaced", "new", secret=True),
        lambda: kept.parameters.delete("old"),
    ]


@on_linux
def test_a_write_that_cannot_be_saved_leaves_no_trace_and_can_be_made_again(tmp_path):
    with storage(tmp_path) as kept:
        kept.put("old"), kept.put("counted", n={"N": "1"})
        kept.parameters.put("old", "old"), kept.parameters.put("replaced", "old", secret=True)
        before = kept.contents(), kept.streamed()

        with no_room(kept.pid):
            for write in [*every_kind_of_write(kept), lambda: kept.call("delete_table")]:
                with pytest.raises(Busy, match="cannot save"):
                    write()
            assert (kept.contents(), kept.streamed()) == before
        for write in every_kind_of_write(kept):
            write()

    with storage(tmp_path) as kept:
        items = dict.fromkeys(["new", "batched", "together"]) | {"counted": {"N": "3"}}
        assert kept.contents() == (items, {"replaced": "new"})


@on_linux
def test_after_a_failure_a_little_room_is_not_enough(tmp_path):
    with storage(tmp_path) as kept:
        with no_room(kept.pid, beyond=100_000):
            kept.put("small")
            assert storage_problem(kept.endpoint, "test") is None
            for name, size in ("large", 300_000), ("small", 1):
                with pytest.raises(Busy):
                    kept.put(name, text={"S": "x" * size})
            assert "cannot save" in storage_problem(kept.endpoint, "test")
        assert storage_problem(kept.endpoint, "test") is None


@on_linux
def test_a_write_moves_as_few_bytes_among_many_items_as_among_few(tmp_path):
    def bytes_moved():
        def so_far():
            lines = Path(f"/proc/{kept.pid}/io").read_text().splitlines()
            return sum(int(line.split()[1]) for line in lines if line[1:5] == "char")

        start = so_far()
        for _ in range(20):
            kept.put(os.urandom(8).hex())
        return so_far() - start

    with storage(tmp_path) as kept:
        kept.put("first")
        among_few, arn = bytes_moved(), kept.call("describe_table")["Table"]["TableArn"]
    list((file := DataFile(tmp_path / "data.sqlite")).open())
    file.save(Row(arn, (str(n), "-"), key(str(n)) | {"t": {"S": "x" * 300}}) for n in range(20_000))
    file.close()

    with storage(tmp_path) as kept:
        kept.put("first")
        assert kept.call("describe_table")["Table"]["ItemCount"] == 20_021
        assert bytes_moved() < 3 * among_few


def test_what_is_deleted_is_in_no_file_and_a_deleted_table_stays_empty(tmp_path):
    with storage(tmp_path) as kept:
        kept.put("erased", text={"S": "marker " * 2000})
        kept.parameters.put("replaced", "marker")
        kept.put("dropped with its table")
        kept.call("delete_item", Key=key("erased"))
        kept.parameters.put("replaced", "other")
        assert not [file for file in tmp_path.iterdir() if b"marker" in file.read_bytes()]
        kept.call("delete_table")

    with storage(tmp_path) as kept:
        assert kept.contents() == ({}, {"replaced": "other"})


@pytest.mark.parametrize("release", ["a3242da", "e797803"])
def test_an_earlier_releases_folder_opens_whole_and_its_file_is_set_aside(tmp_path, release):
    known = json.loads((FOLDERS / release / "known.json").read_text())
    shutil.copy(original := FOLDERS / release / "data.json", tmp_path)
    [table] = json.loads(original.read_text())["dynamodb"]["tables"]["data"].values()
    items = [item for partition in table["items"].values() for item in partition.values()]
    with storage(tmp_path) as kept:
        found = kept.aws.call("dynamodb", "scan", TableName="greenroom")["Items"]
    assert sorted(found, key=repr) == sorted(map(stored, map(json.dumps, items)), key=repr)

    with running_dev(tmp_path) as dev:
        again = dev.call(
            known["token"], "set_round_name", name="지난 라운드", idempotency_key="kept"
        )
        assert (again["proposal_id"], again["replayed"]) == (known["proposal_id"], True)
        assert [each["id"] for each in dev.cli("workspace", "list")] == ["show"]
        assert dev.run("audit", "verify", "show").returncode == 0

    [aside] = tmp_path.glob("data*.json")
    assert (aside.name != "data.json", aside.read_bytes()) == (True, original.read_bytes())


def our_file(path, *statements):
    (file := DataFile(path)).save(
        [Row("parameters", ("0", "here", str(n)), {}) for n in range(500)]
    )
    file.close()
    with closing(sqlite3.connect(path)) as database:
        database.executescript(";".join(statements))


def cut_short(path):
    our_file(path)
    os.truncate(path, path.stat().st_size // 2)


def beside_our_file(path):
    our_file(path.with_suffix(".sqlite"))
    shutil.copy(FOLDERS / "e797803" / "data.json", path)


NOT_UNDERSTOOD = {
    "cut JSON": ("data.json", lambda path: path.write_text('{"dynamodb": ')),
    "other JSON": ("data.json", lambda path: path.write_text('{"dynamodb": {"a": 1}, "ssm": {}}')),
    "both files": ("data.json", beside_our_file),
    "empty": ("data.sqlite", Path.touch),
    "text": ("data.sqlite", lambda path: path.write_text("Notes to self. " * 100)),
    "cut short": ("data.sqlite", cut_short),
    "another program's": ("data.sqlite", lambda path: our_file(path, "PRAGMA application_id = 7")),
    "a later version's": ("data.sqlite", lambda path: our_file(path, "PRAGMA user_version = 2")),
    "unknown rows": (
        "data.sqlite",
        lambda path: our_file(path, """INSERT INTO records VALUES ('x', '["a", "b"]', '{}')"""),
    ),
}


@pytest.mark.parametrize(("name", "make"), NOT_UNDERSTOOD.values(), ids=NOT_UNDERSTOOD)
def test_a_file_that_is_not_understood_is_named_and_left_as_it_is(tmp_path, name, make):
    make(tmp_path / name)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}

    with pytest.raises(OSError, match=f"{name} .*[Mm]ove"), emulator(tmp_path):
        pass

    after = {file: file.read_bytes() for file in tmp_path.iterdir() if file.suffix != ".lock"}
    assert after == before


@pytest.mark.parametrize("name", ["data.json", "demo-api.json"])
def test_the_command_says_so_in_one_line(tmp_path, name):
    (tmp_path / name).write_text('{"mine": 1}')

    assert f"{name} is damaged" in refused_start("--port", "0", "--data", tmp_path)
    assert (tmp_path / name).read_text() == '{"mine": 1}'
