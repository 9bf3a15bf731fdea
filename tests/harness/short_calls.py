"""A shorter path still, for most of a test's AWS calls: those about items, and Lambda's Invoke.

A request is checked against botocore's model of it, and MiniStack or the connections function
answers it. The retry, checksum and event machinery between them is left out, and a success is read
as plain JSON. A request that fails the check takes the whole of botocore's path, which says what is
wrong. So does a call that a test has hooked into, so every hook sees what it would on AWS.
"""

import json
from base64 import b64decode, b64encode
from contextlib import contextmanager
from contextvars import Context
from io import BytesIO

from botocore.client import BaseClient
from botocore.parsers import JSONParser

from greenroom.cli.local import lambda_api
from tests.harness import connections_function, in_process
from tests.harness.request_shapes import validator
from tests.harness.world import Counting

OPERATIONS = {
    *("GetItem", "BatchGetItem", "Query", "Scan"),
    *("PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem", "TransactWriteItems"),
}
EVENTS = (
    *("provide-client-params", "before-parameter-build", "before-call", "before-send"),
    *("before-parse", "response-received", "needs-retry", "after-call", "after-call-error"),
)
# Once moto is imported, it hooks into every client, though it answers none of these addresses.
_LIBRARIES = ("botocore.", "moto.")
_whole_call = BaseClient._make_api_call


def _hooks(client, operation):
    """Those that are not a library's own. The emitter empties its cache when one comes or goes."""
    emitter, key = client.meta.events._emitter, (__name__, operation)
    known = emitter._lookup_cache
    if key not in known:
        service = client.meta.service_model.service_id.hyphenize()
        known[key] = [
            hook
            for event in EVENTS
            for hook in emitter._handlers.prefix_search(f"{event}.{service}.{operation}")
            if not getattr(getattr(hook, "func", hook), "__module__", "").startswith(_LIBRARIES)
        ]
    return known[key]


def _with_bytes(value):
    return {"B": b64decode(value["B"])} if isinstance(value.get("B"), str) else value


def _as_json(request):
    return json.dumps(request, default=lambda blob: b64encode(blob).decode()).encode()


def _ask_ministack(client, model, request):
    headers = {"x-amz-target": f"{model.metadata['targetPrefix']}.{model.name}"}
    reply = in_process.answer("dynamodb", "POST", in_process.start(), headers, _as_json(request))
    if reply.status_code == 200:
        has_bytes = b'"B":' in reply.content
        return json.loads(reply.content, object_hook=_with_bytes if has_bytes else None)
    received = {"status_code": reply.status_code, "headers": reply.headers, "body": reply.content}
    refusal = JSONParser().parse(received, model.output_shape)
    client._endpoint._add_modeled_error_fields(received, refusal, model, JSONParser())
    raise client.exceptions.from_code(refusal["Error"]["Code"])(refusal, model.name)


def _invoke(client, model, request):
    event, context = json.loads(request["Payload"]), lambda_api.Context(request["FunctionName"])
    reply = {"StatusCode": 200}
    try:
        # Another function sees none of its caller's context variables.
        answer = Context().run(connections_function.invoke, event, context)
    except Exception as error:
        reply["FunctionError"], answer = "Unhandled", {"errorType": type(error).__name__}
    return reply | {"Payload": BytesIO(json.dumps(answer).encode())}


def _short_path(client, operation):
    url = client.meta.endpoint_url
    if operation in OPERATIONS and url == in_process.start():
        return _ask_ministack
    if operation == "Invoke" and url == connections_function.endpoint():
        return _invoke
    return None


def _call(client, operation, request):
    model, path = (
        client.meta.service_model.operation_model(operation),
        _short_path(client, operation),
    )
    if not (
        path
        and all(isinstance(hook, Counting) for hook in _hooks(client, operation))
        and validator(model.input_shape).isinstance_python(request)
    ):
        return _whole_call(client, operation, request)
    for count in _hooks(client, operation):
        count(model=model)
    return path(client, model, request)


@contextmanager
def short_calls():
    BaseClient._make_api_call = _call
    try:
        yield
    finally:
        BaseClient._make_api_call = _whole_call
