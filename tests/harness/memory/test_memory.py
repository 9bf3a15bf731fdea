"""The stand-in must answer as MiniStack does, to the same random calls through `Table`."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from greenroom.base.aws.clients import Aws, AwsError
from greenroom.base.aws.items import Check, Delete, Key, Put, Update, encode
from greenroom.base.aws.parameters import Parameters
from greenroom.base.aws.table import Conflict, Table
from greenroom.base.aws.vault import ParameterVault
from greenroom.base.errors import Refusal
from tests.harness import in_process
from tests.harness.memory.aws import CONFIG, Memory, directly
from tests.harness.world import FakeClock

SORT_KEYS = ["-", "a", "a#1", "b", "é", "가"]
KEYS = [Key(pk, sk, shared) for pk, shared in (("p", False), ("q", True)) for sk in SORT_KEYS]
CONDITIONS = [
    "attribute_exists(#n)",
    "attribute_not_exists(#n)",
    "#n = :n",
    "#n <> :n",
    "#text = :text",
    "#text > :n",
    "NOT #n >= :n",
    "begins_with(#text, :text)",
    "attribute_not_exists(#text) OR #n <= :n OR #text = :text",
    "attribute_exists(#text) AND (attribute_not_exists(#n) OR #n < :n)",
    "#n > :n AND #text < :text OR attribute_exists(#flag)",
]
UPDATES = [
    "SET #text = :text, #flag = :yes",
    "SET #n = if_not_exists(#n, :n) + :n",
    "ADD #n :n, #other :n",
    "ADD #names :names",
    "REMOVE #text, #due_at",
    "SET #due_at = :n ADD #n :n REMOVE #flag",
]
# Invalid on some items. They go alone, since nothing says whether a failed condition is told first.
RISKY = ["SET #n = #n - :n", "ADD #text :n"]


def in_memory(around=directly):
    memory, aws = Memory(clock := FakeClock()), Aws(CONFIG, clock)
    memory.attach(aws, around)
    return memory, Table(aws, "show")


@pytest.fixture
def tables(emulator_config):
    return *in_memory(), Table(Aws(emulator_config, FakeClock()), "show")


def some_write(random, key, kinds):
    text, n = random.choice(["x", "xy", "가"]), random.choice([-1, 0, 2, 10])
    values = {"text": text, "n": n, "yes": True, "names": {text}}
    kind = random.choice(kinds)
    guarded = kind is Check or random.random() < 0.5
    guard = {"condition": random.choice(CONDITIONS) if guarded else "", "values": values}
    if kind is Put:
        item = {"text": text, "n": n, "due_shard": "0", "due_at": n, "nested": {"list": [n, text]}}
        return Put(key, dict(random.sample(sorted(item.items()), 4)), **guard)
    return Update(key, random.choice(UPDATES), **guard) if kind is Update else kind(key, **guard)


def some_call(random):
    keys = random.sample(KEYS, random.randint(1, 3))
    one = some_write(random, keys[0], [Put, Put, Update, Update, Delete])
    several = [some_write(random, key, [Put, Put, Update, Delete, Check]) for key in keys]
    batch = [Put(keys[0], {"n": 1}), *map(Delete, keys[1:2])]
    risky = Update(keys[0], random.choice(RISKY), values={"n": 1})
    last, until = random.choice(SORT_KEYS), random.randint(-1, 10)
    paging = {"reverse": random.random() < 0.5, "page": random.choice([None, 1, 2])}
    return random.choice(
        [
            *[lambda table: table.write(one), lambda table: table.commit(several)] * 3,
            lambda table: table.write(risky),
            lambda table: table.write_many(batch),
            lambda table: table.get(keys[0]),
            lambda table: table.get_many(keys),
            lambda table: list(table.query(keys[0], last, **paging)),
            # Neither has an order that DynamoDB promises, but for the index's `due_at`.
            lambda table: {(each["pk"], each["sk"]): each for each in table.scan()},
            lambda table: {(each["pk"], each["sk"]): each for each in table.due("0", until)},
            lambda table: [each["due_at"] for each in table.due("0", until)],
        ]
    )


def outcome(call, table):
    try:
        return "done", call(table)
    except Conflict as conflict:
        return "conflict", conflict.found
    except Refusal as refusal:
        return "refused", refusal.code
    except AwsError:
        return "invalid", None


def changes(records):
    """Each key's history, without the writes that change nothing, which only MiniStack streams."""
    histories = {}
    for record in records:
        change = record["dynamodb"]
        history = histories.setdefault(str(sorted(change["Keys"].items())), [(None, None)])
        image = change.get("NewImage")
        if image and "names" in image:
            image = image | {"names": set(image["names"]["SS"])}
        if image != history[-1][1]:
            history.append((record["eventName"], image))
    return {key: history for key, history in histories.items() if history[1:]}


def test_random_calls_get_the_answers_and_the_stream_that_ministack_gives(tables):
    (memory, ours, theirs), random, seen = tables, Random(1), set()

    for step in range(1000):
        call = some_call(random)
        answer = outcome(call, ours)
        assert answer == outcome(call, theirs), f"at step {step}"
        seen.add(answer[0])

    assert seen == {"done", "conflict", "invalid"}
    stream = in_process.dynamodb.stream_records_since(theirs.aws.config.table, 0, 10_000)
    assert changes(memory.table.take_stream()) == changes(stream)


def puts(count, length):
    return [Put(Key("p", str(n)), {"data": "x" * length}) for n in range(count)]


@pytest.mark.parametrize(
    ("writes", "expected"),
    [
        (puts(100, 1), "done"),
        (puts(101, 1), "refused"),
        # The key, the format and the names take the other 18 bytes.
        (puts(1, 400 * 1024 - 18), "done"),
        (puts(1, 400 * 1024 - 17), "refused"),
        (puts(10, 400_000), "done"),
        (puts(11, 400_000), "refused"),
        (puts(1, 1) * 2, "invalid"),
    ],
)
def test_the_limits_of_a_transaction_are_ministacks(tables, writes, expected):
    for table in tables[1:]:
        assert outcome(lambda table: table.commit(writes), table)[0] == expected
        stored = list(table.query(Key("p"), "~"))
        assert len(stored) == len(writes) * (expected == "done")


def test_a_resent_transaction_has_no_second_effect_for_ten_minutes(tables):
    def add(table):
        action = {
            "TableName": table.aws.config.table,
            "Key": {"pk": encode("show#p"), "sk": encode("-")},
            "UpdateExpression": "ADD n :one",
            "ExpressionAttributeValues": {":one": encode(1)},
        }
        request = {"TransactItems": [{"Update": action}], "ClientRequestToken": "the same"}
        table.aws.call("dynamodb", "transact_write_items", **request)
        return table.get(Key("p"))["n"]

    _, ours, theirs = tables
    assert [add(ours), add(ours)] == [add(theirs), add(theirs)] == [1, 1]
    ours.aws.clock.advance(minutes=10)
    assert add(ours) == 2


def test_parameters_are_kept_as_ministack_keeps_them(tables):
    def use(aws):
        parameters, vault = Parameters(aws), ParameterVault(aws)
        for name in "a/one", "a/one", "a/two", "ab":
            parameters.put(name, name)
        parameters.delete("a/two")
        parameters.delete("a/two")
        found = parameters.get("a/one"), parameters.get("a/two"), parameters.names("a")
        return *found, vault.create("lock", "1"), vault.create("lock", "2")

    assert use(tables[1].aws) == use(tables[2].aws) == ("a/one", None, ["a/one"], True, False)


def test_threads_share_it_and_each_call_passes_the_hook():
    calls = []

    def around(service, operation, request, send):
        calls.append(operation)
        return send(request)

    _, table = in_memory(around)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(table.write, [Update(Key("p"), "ADD #n :one", values={"one": 1})] * 400))

    assert (table.get(Key("p"))["n"], calls.count("update_item")) == (400, 400)
