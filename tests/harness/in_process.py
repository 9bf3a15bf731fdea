"""MiniStack inside the test process, and a short path to it from botocore.

A call still passes botocore's validation, serialiser, event hooks and parser. It skips what cost
most of a test's time and proves nothing here: the signature, which MiniStack never checks, and
the socket. Other processes reach the same data at the same endpoint, over HTTP.
"""

import os
import pickle
import select
from functools import cache, lru_cache
from io import BytesIO
from threading import Lock, Thread
from unittest.mock import patch
from urllib.parse import parse_qs, urlsplit

import uvicorn
from botocore.awsrequest import AWSPreparedRequest, AWSResponse
from botocore.client import BaseClient
from botocore.endpoint import Endpoint

from greenroom.cli.local.loopback import TEST_KEY, address, listen
from tests.harness import warm_botocore

# As it is imported, MiniStack obeys variables such as AUTH, and sends every log to standard error.
with patch.dict(os.environ, clear=True), patch("logging.basicConfig"):
    from ministack.services import dynamodb, eventbridge, scheduler, ses, sqs, ssm

    from greenroom.cli.local.emulator_server import Emulator, speed_up_ranges

SERVICES = {
    "dynamodb": dynamodb,
    "events": eventbridge,
    "scheduler": scheduler,
    "sqs": sqs,
    "ssm": ssm,
}


class Body(BytesIO):
    def stream(self):
        yield self.read()


class DirectRequest(AWSPreparedRequest):
    service: str


def answer(service, method, url, headers, body):
    """What one of `SERVICES` replies to an HTTP request."""
    parts = urlsplit(url)
    headers = {name.lower(): value for name, value in headers.items()} | {"host": parts.netloc}
    handling = SERVICES[service].handle_request(
        method, parts.path, headers, body, parse_qs(parts.query)
    )
    try:
        handling.send(None)
    except StopIteration as done:
        status, headers, content = done.value
        content = content if isinstance(content, bytes) else content.encode()
        return AWSResponse(url, status, headers, Body(content))
    raise AssertionError(f"{service} waited for something, which only its server can do.")


def snapshot(name):
    """Returns a function that puts the table's items back as they are now."""
    table = dynamodb._tables[name]
    saved = pickle.dumps(table["items"])

    def restore():
        table["items"] = pickle.loads(saved)
        dynamodb._items_replaced(table)

    return restore


def _is_direct(host, operation):
    # A long poll has to wait, so it goes to the server.
    service = operation.service_model.service_name
    return host == start() and service in SERVICES and operation.name != "ReceiveMessage"


def _resolve(client, operation, *args, usual=BaseClient._resolve_endpoint_ruleset, **options):
    if _is_direct(client.meta.endpoint_url, operation):
        return start(), {}, {}
    return usual(client, operation, *args, **options)


def _create_request(endpoint, params, operation, usual=Endpoint.create_request):
    if not _is_direct(endpoint.host, operation):
        return usual(endpoint, params, operation)
    request = DirectRequest(
        params["method"], params["url"], params["headers"], params["body"], stream_output=False
    )
    request.service = operation.service_model.service_name
    return request


def _send(endpoint, request, usual=Endpoint._send):
    if not isinstance(request, DirectRequest):
        return usual(endpoint, request)
    return answer(request.service, request.method, request.url, request.headers, request.body)


def _one_at_a_time(handle):
    """MiniStack counts on its event loop for this, and here any thread may call it."""
    lock = Lock()

    async def handle_alone(*request):
        with lock:
            return await handle(*request)

    return handle_alone


def _serve(listener):
    select.select([listener], [], [])  # Most test runs never connect.
    options = {"lifespan": "off", "ws": "none", "log_config": None, "timeout_keep_alive": 3600}
    uvicorn.Server(uvicorn.Config(Emulator(TEST_KEY), **options)).run([listener])


@cache
def start():
    """Returns the endpoint. It lasts as long as the process."""
    warm_botocore.install()
    speed_up_ranges()
    for parse in "_tokenize", "_condition_syntax_error":
        setattr(dynamodb, parse, cache(getattr(dynamodb, parse)))
    for read in "_number_size_bytes", "_number_error", "_ddb_canonicalize_number":
        setattr(dynamodb, read, lru_cache(4096, typed=True)(getattr(dynamodb, read)))
    # Each test deletes a table, whose stream MiniStack would keep for a day and keep searching.
    dynamodb._sweep_closed_streams = dynamodb._closed_streams.clear
    ses._identity_verified = lambda *_, **__: True
    for service in dynamodb, eventbridge, scheduler, ssm:
        service.handle_request = _one_at_a_time(service.handle_request)
    BaseClient._resolve_endpoint_ruleset = _resolve
    Endpoint.create_request, Endpoint._send = _create_request, _send
    listener = listen(0)
    Thread(target=_serve, args=[listener], daemon=True).start()
    return address(listener)
