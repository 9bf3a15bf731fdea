"""The short path answers as botocore's whole path does."""

import pytest
from botocore.exceptions import ClientError, ParamValidationError

from tests.harness import short_calls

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


def test_a_hook_is_obeyed_from_when_it_is_registered(world):
    client, seen = world.app.aws.client("dynamodb"), []
    request = {"TableName": world.app.config.table, "Key": KEY}
    assert "ResponseMetadata" not in client.get_item(**request)

    client.meta.events.register("before-send", lambda request, **_: seen.append(request.method))

    assert "ResponseMetadata" in client.get_item(**request)
    assert seen == ["POST"]
