"""The connections function, as the other functions and the command line reach it."""

import json

from greenroom.base.aws.clients import Aws, NoAnswer, Unreachable
from greenroom.base.aws.function import invoke
from greenroom.upstream.messages import Call, FinishSignIn, Reply, Request, Unsent, seconds_for

EVENT_BYTES = 6_000_000


class RemoteUpstream:
    def __init__(self, aws: Aws) -> None:
        self._aws = aws

    def send(self, request: Request) -> Reply:
        write = isinstance(request, Call) and request.write
        try:
            event = request.model_dump_json().encode()
        except ValueError:
            return Unsent("invalid_arguments", "The request is not valid Unicode JSON.").reply
        if len(event) > EVENT_BYTES:
            return Unsent("misconfigured", "The request is larger than a function's 6 MB.").reply
        name = self._aws.config.connections_function
        repeatable = not (write or isinstance(request, FinishSignIn))
        try:
            answer = invoke(self._aws, name, event, seconds_for(request), repeatable=repeatable)
        except Unreachable as error:
            return Unsent("unavailable", f"The connections function did not run: {error}.").reply
        except NoAnswer as error:
            problem = f"The connections function did not answer: {error}."
            unknown = Reply(outcome="delivery_unknown", problem=problem)
            return unknown if write else Unsent("unavailable", problem).reply
        return Reply.model_validate(json.loads(answer))
