"""AWS in memory, in place of botocore's clients, for runs that make millions of calls.

Everything in `greenroom.base.aws` runs as it does in production, retries included:

    memory = Memory(clock)
    app = App(CONFIG, clock)
    memory.attach(app.aws, around)

`around(service, operation, request, send)` stands where the network would. It can wait, raise, or
return `send(request)`. Nothing expires by its time to live, and the index never lags.
"""

from functools import partial
from threading import RLock
from types import SimpleNamespace

from greenroom.base.config import Config
from greenroom.cli.local.resources import stack_environment
from tests.harness.memory.dynamodb import DynamoDB
from tests.harness.memory.errors import error
from tests.harness.memory.expressions import Invalid
from tests.harness.memory.services import Bus, Parameters, Queue

# Nothing connects to the endpoint. Having one tells the app that it is on an emulator.
CONFIG = Config.from_env(stack_environment("http://aws.invalid", "memory", "http://127.0.0.1:3000"))


def directly(service, operation, request, send):
    return send(request)


class Memory:
    """Threads may share it. Hold `lock` to take the stream, the messages or the events."""

    def __init__(self, clock):
        self.lock = RLock()
        self.table, self.parameters = DynamoDB(clock), Parameters()
        self.queue, self.bus = Queue(clock), Bus()
        # Each has a method for each operation, which takes the request. A test may add its own.
        self.services = {
            "dynamodb": self.table,
            "ssm": self.parameters,
            "sqs": self.queue,
            "scheduler": self.queue,
            "events": self.bus,
        }

    def attach(self, aws, around=directly):
        clients = {}

        def client(service, read_timeout=None):
            if service not in clients:
                clients[service] = Client(self, service, around)
            return clients[service]

        aws.client = client

    def answer(self, service, operation, request):
        with self.lock:
            try:
                return getattr(self.services[service], operation)(request)
            except Invalid as invalid:
                raise error("ValidationException", message=str(invalid)) from None


class Client:
    def __init__(self, memory, service, around):
        self._memory, self._service, self._around = memory, service, around

    def __getattr__(self, operation):
        send = partial(self._memory.answer, self._service, operation)

        def call(**request):
            return self._around(self._service, operation, request, send)

        setattr(self, operation, call)
        return call

    def get_paginator(self, operation):
        """For `Stack.alarms`, whose scan of the index is always one page."""
        return SimpleNamespace(paginate=lambda **request: [getattr(self, operation)(**request)])

    def close(self):
        pass
