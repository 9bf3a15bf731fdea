"""A shorter path still, for the reads and writes of items that are most of a test's AWS calls.

botocore validates and serialises the request, and MiniStack answers it. The retry, checksum and
event machinery between them is left out, and a success is read as plain JSON. A call that a test
has hooked into takes the whole of botocore's path, so every hook sees what it would on AWS.
"""

import json
from base64 import b64decode
from contextlib import contextmanager

from botocore.client import BaseClient
from botocore.parsers import JSONParser

from tests.harness import in_process
from tests.harness.world import Counting

OPERATIONS = {
    *("GetItem", "BatchGetItem", "Query", "Scan"),
    *("PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem", "TransactWriteItems"),
}
EVENTS = (
    *("provide-client-params", "before-parameter-build", "before-call", "before-send"),
    *("before-parse", "response-received", "needs-retry", "after-call", "after-call-error"),
)
_whole_call = BaseClient._make_api_call


def _hooks(client, operation):
    """Those that are not botocore's own. The emitter empties its cache when one comes or goes."""
    emitter, key = client.meta.events._emitter, (__name__, operation)
    known = emitter._lookup_cache
    if key not in known:
        known[key] = [
            hook
            for event in EVENTS
            for hook in emitter._handlers.prefix_search(f"{event}.dynamodb.{operation}")
            if not getattr(getattr(hook, "func", hook), "__module__", "").startswith("botocore.")
        ]
    return known[key]


def _with_bytes(value):
    return {"B": b64decode(value["B"])} if isinstance(value.get("B"), str) else value


def _call(client, operation, request):
    url = client.meta.endpoint_url
    if (
        operation not in OPERATIONS
        or url != in_process.start()
        or not all(isinstance(hook, Counting) for hook in _hooks(client, operation))
    ):
        return _whole_call(client, operation, request)
    model = client.meta.service_model.operation_model(operation)
    sent = client._serializer.serialize_to_request(request, model)
    for count in _hooks(client, operation):
        count(model=model)
    reply = in_process.answer("dynamodb", "POST", f"{url}/", sent["headers"], sent["body"])
    if reply.status_code == 200:
        return json.loads(reply.content, object_hook=_with_bytes)
    received = {"status_code": reply.status_code, "headers": reply.headers, "body": reply.content}
    refusal = JSONParser().parse(received, model.output_shape)
    client._endpoint._add_modeled_error_fields(received, refusal, model, JSONParser())
    raise client.exceptions.from_code(refusal["Error"]["Code"])(refusal, operation)


@contextmanager
def short_calls():
    BaseClient._make_api_call = _call
    try:
        yield
    finally:
        BaseClient._make_api_call = _whole_call
