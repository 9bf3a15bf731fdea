"""Everything around the functions, in this process: AWS, a mail server and outside systems."""

import asyncio
import json
import random
from contextlib import ExitStack, contextmanager
from email import message_from_bytes
from functools import cache
from io import BytesIO
from unittest.mock import patch

from pydantic import TypeAdapter

from greenroom.base.aws.clients import Aws
from greenroom.base.aws.vault import ParameterVault
from greenroom.upstream.messages import Request
from greenroom.upstream.service import Service
from tests.faults.network import Network
from tests.harness.memory.aws import CONFIG, Memory

REQUEST = TypeAdapter(Request)
event_loop = cache(asyncio.new_event_loop)


@contextmanager
def outside_any_event_loop():
    """Another process has its own, though here it runs in the middle of a REST request."""
    loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(loop)


class Cloud(ExitStack):
    """With no botocore and no socket, which is what makes a long run fast."""

    def __init__(self, clock, dice):
        super().__init__()
        self.memory = Memory(clock)
        self.memory.services |= dict.fromkeys(("sesv2", "lambda", "bedrock-runtime"), self)
        self.mail, self.crashes, self.model_calls = [], [], 0
        self.start(clock, dice)

    def start(self, clock, dice):
        self.config, self.take_stream = CONFIG, self.memory.table.take_stream
        # So that ids and secrets follow from the seed too, and with them the order of items.
        for source in "os.urandom", "random._urandom":
            self.enter_context(patch(source, random.randbytes))
        network = self.enter_context(Network(dice))
        self.listen, self.office = network.listen, network.office
        Memory(clock).attach(vault := Aws(CONFIG, clock))
        self._service = Service(ParameterVault(vault), "loopback", self.crashes.append)
        self.callback(lambda: event_loop().run_until_complete(self._service.close()))

    def attach(self, aws, around):
        self.memory.attach(aws, around)

    def call_upstream(self, event):
        """The connections function's own code, down to the bytes of its HTTP."""
        with outside_any_event_loop():
            answer = self._service.answer(REQUEST.validate_python(event))
            return event_loop().run_until_complete(answer).model_dump(mode="json")

    def invoke(self, request):
        reply = self.call_upstream(json.loads(request["Payload"]))
        return {"Payload": BytesIO(json.dumps(reply).encode())}

    def get_account_settings(self, request):
        return {"AccountLimit": {"UnreservedConcurrentExecutions": 10}}

    def send_email(self, request):
        self.mail.append(message_from_bytes(request["Content"]["Raw"]["Data"]))
        return {"MessageId": "1"}

    def get_email_identity(self, request):
        return {"VerifiedForSendingStatus": True}

    def converse(self, request):
        self.model_calls += 1
        take = f"Take {self.model_calls}"
        known = {"title": take, "objective": take, "name": take}
        known["variants"] = [f"{take}, variant {number}" for number in range(3)]
        schema = request["toolConfig"]["tools"][0]["toolSpec"]["inputSchema"]["json"]
        fields = {name: known[name] for name in schema["required"]}
        call = {"toolUse": {"toolUseId": "1", "name": "answer", "input": fields}}
        message = {"role": "assistant", "content": [call]}
        return {"output": {"message": message}, "stopReason": "tool_use"}
