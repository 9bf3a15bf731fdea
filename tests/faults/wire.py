"""The same cloud behind real botocore, with MiniStack's table and real servers on loopback.

It is several times slower. It shows that botocore turns each fault's bytes into the exception
that the fast runs raise directly.
"""

import base64
import json
import os
from functools import partial
from types import SimpleNamespace
from unittest.mock import patch

from botocore import xform_name
from botocore.awsrequest import AWSResponse
from botocore.exceptions import ChecksumError, ClientError

from greenroom.base.config import Config
from tests.faults.cloud import Cloud
from tests.harness import connections_function, in_process
from tests.harness.emulator import new_stack, remove_stack
from tests.harness.memory import errors
from tests.harness.receiver import receiving
from tests.packs.outreach.post_office import AUTHORITY, post_office


def response(body, status=200, headers=None):
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    return AWSResponse("", status, headers or {}, in_process.Body(content))


def error(code, status=400, **fields):
    """As the JSON protocols name an error in the body, and the REST ones in a header."""
    return response({"__type": code, **fields}, status, {"x-amzn-errortype": code})


def emulate(service, operation, request):
    headers = {"x-amz-target": f".{operation}"}
    reply = in_process.answer(service, "POST", "/", headers, json.dumps(request).encode())
    body = json.loads(reply.content)
    if reply.status_code >= 400:
        body.pop("message", None)
        raise errors.error(body.pop("__type").split("#")[-1], reply.status_code, **body)
    return body


def with_bytes(record):
    """Proposals are stored compressed, and MiniStack keeps that as base64."""
    image = record["dynamodb"].get("NewImage", {})
    if packed := image.get("data", {}).get("B"):
        image = image | {"data": {"B": base64.b64decode(packed)}}
        return record | {"dynamodb": record["dynamodb"] | {"NewImage": image}}
    return record


class Wired(Cloud):
    def start(self, clock, dice):
        self.config, self._position = Config.from_env(new_stack()), 0
        self.callback(remove_stack, self.config)
        authority = self.enter_context(AUTHORITY.cert_pem.tempfile())
        self.enter_context(patch.dict(os.environ, SSL_CERT_FILE=authority))
        self.office = self.enter_context(post_office())

    def listen(self, answer):
        server = self.enter_context(receiving())
        server.answer = answer
        return server.port

    def take_stream(self):
        table = self.config.table
        records = in_process.dynamodb.stream_records_since(table, self._position, 10_000)
        self._position += len(records)
        return [*map(with_bytes, records)]

    def attach(self, aws, around):
        aws.session.register("before-send", partial(self._send, around))

    def call_upstream(self, event):
        context = SimpleNamespace(function_name=self.config.connections_function)
        return connections_function.invoke(event, context)

    def _send(self, around, request, event_name, **_):
        _, service, name = event_name.replace("eventbridge", "events").split(".")
        operation = xform_name(name)
        body = {"Payload": request.body} if name == "Invoke" else json.loads(request.body or "{}")
        if name == "SendEmail":
            body["Content"]["Raw"]["Data"] = base64.b64decode(body["Content"]["Raw"]["Data"])
        send = partial(self.memory.answer, service, operation)
        if service in ("dynamodb", "ssm"):
            send = partial(emulate, service, name)
        try:
            reply = around(service, operation, body, send)
        except ChecksumError:
            return response({}, headers={"x-amz-crc32": "0"})
        except ClientError as refused:
            fields = dict(refused.response)
            status = fields.pop("ResponseMetadata")["HTTPStatusCode"]
            return error(fields.pop("Error")["Code"], status, **fields)
        return response(reply["Payload"].read() if name == "Invoke" else reply)
