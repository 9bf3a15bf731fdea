"""The short path answers as botocore's whole path does."""

import json
from importlib import import_module

import pytest
from botocore.exceptions import ClientError, ParamValidationError

from tests.harness import short_calls
from tests.harness.request_shapes import validator
from tests.harness.world import World

KEY = {"pk": {"S": "a"}, "sk": {"S": "b"}}
ITEM = KEY | {"data": {"B": b"\x00\xff"}, "map": {"M": {"B": {"L": [{"B": b"1"}, {"N": "2"}]}}}}
ABSENT = {
    "Item": ITEM,
    "ConditionExpression": "attribute_not_exists(pk)",
    "ReturnValuesOnConditionCheckFailure": "ALL_OLD",
}


def outcome(call, client, operation, request):
    try:
        kind, reply = None, call(client, operation, request)
    except ClientError as error:
        kind, reply = (
            (type(error), error.response["ResponseMetadata"]["HTTPStatusCode"]),
            error.response,
        )
    return kind, {name: value for name, value in reply.items() if name != "ResponseMetadata"}


def test_replies_and_refusals_are_the_same_and_each_call_is_counted(world):
    client, table = world.app.aws.client("dynamodb"), {"TableName": world.app.config.table}
    requests = [
        ("PutItem", table | {"Item": ITEM}),
        ("PutItem", table | ABSENT),
        ("TransactWriteItems", {"TransactItems": [{"Put": table | ABSENT}]}),
        ("GetItem", table | {"Key": KEY}),
        ("GetItem", {"TableName": "missing", "Key": KEY}),
        ("BatchGetItem", {"RequestItems": {world.app.config.table: {"Keys": [KEY]}}}),
        ("Scan", table | {"Limit": 1}),
    ]

    for each in requests:
        whole = outcome(short_calls._whole_call, client, *each)
        assert outcome(short_calls._call, client, *each) == whole

    assert world.calls == [operation for operation, _ in requests for _ in range(2)]
    with pytest.raises(ParamValidationError):
        client.get_item(**table, Key={"pk": {"S": 1}})


def test_a_hook_is_obeyed_from_when_it_is_registered(emulator_config):
    import_module("moto.core.models")  # It hooks into every later session, as in any long run.
    client, seen = World(emulator_config).app.aws.client("dynamodb"), []
    request = {"TableName": emulator_config.table, "Key": KEY}
    assert "ResponseMetadata" not in client.get_item(**request)

    client.meta.events.register("before-send", lambda request, **_: seen.append(request.method))

    assert "ResponseMetadata" in client.get_item(**request)
    assert seen == ["POST"]


def broken(value):
    """The value with each of its parts, in turn, left out, renamed or replaced."""
    yield from (None, "", "text", b"bytes", 0, 1.5, True, [], {}, {"set"}, ("tuple",))
    if isinstance(value, list):
        yield from ([each, *value[1:]] for each in broken(value[0]))
    if isinstance(value, dict):
        for name, part in value.items():
            rest = {key: each for key, each in value.items() if key != name}
            yield from (rest, rest | {"Unknown": part}, rest | {7: part}, rest | {"": part})
            yield from (rest | {name: each} for each in broken(part))


@pytest.mark.parametrize(
    ("operation", "valid"),
    [
        ("TransactWriteItems", {"TransactItems": [{"Put": {"TableName": "table"} | ABSENT}]}),
        ("BatchGetItem", {"RequestItems": {"table": {"Keys": [KEY], "ConsistentRead": True}}}),
        ("Scan", {"TableName": "table", "Limit": 1, "IndexName": "due"}),
    ],
)
def test_it_takes_no_request_that_botocore_refuses_and_sends_the_same_json(world, operation, valid):
    client = world.app.aws.client("dynamodb")
    model = client.meta.service_model.operation_model(operation)
    is_taken = validator(model.input_shape).isinstance_python

    assert is_taken(valid)
    for request in filter(is_taken, [valid, *broken(valid)]):
        sent = client._serializer.serialize_to_request(request, model)["body"]
        assert json.loads(sent) == json.loads(short_calls._as_json(request))


@pytest.mark.parametrize(
    "event", [{"action": "unheard of"}, {"action": "forget", "credential": "a"}]
)
def test_an_invocation_ends_the_same_way(world, event):
    client, name = world.app.aws.client("lambda"), world.app.config.connections_function
    request = {"FunctionName": name, "Payload": json.dumps(event).encode()}

    whole, short = (
        outcome(call, client, "Invoke", request)[1]
        for call in (short_calls._whole_call, short_calls._call)
    )

    assert whole.pop("Payload").read() == short.pop("Payload").read()
    assert whole == short
    assert world.calls == ["Invoke"] * 2
