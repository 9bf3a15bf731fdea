"""The routes that a runner calls. Its token opens these, for one connection, and nothing else."""

import json
from contextlib import suppress
from typing import Annotated, TypeVar

from fastapi import Depends
from pydantic import BaseModel

from greenroom.api.dependencies import CurrentApp, Incoming, json_router
from greenroom.base import telemetry
from greenroom.base.errors import Refusal
from greenroom.connections.runner_service import RunnerService
from greenroom.upstream.runner import protocol

M = TypeVar("M", bound=BaseModel)

router = json_router(protocol.PREFIX)


async def _service(app: CurrentApp, request: Incoming) -> RunnerService:
    service = RunnerService.of(app.gate, request.headers.get("authorization"))
    telemetry.note(workspace=service.state.caller.workspace.id)
    return service


Service = Annotated[RunnerService, Depends(_service)]


@router.post("/hello")
def hello(service: Service, request: Incoming) -> protocol.Assignment:
    _read(protocol.Hello, request.body)
    return service.hello()


@router.post("/tools")
def tools(service: Service, request: Incoming) -> None:
    service.tools(_read(protocol.Tools, request.body))


@router.post("/poll")
def poll(service: Service, request: Incoming) -> protocol.Tasks:
    return service.poll(_read(protocol.Poll, request.body))


@router.post("/polls")
def polls(_: Service, app: CurrentApp, request: Incoming) -> protocol.TasksOfEach:
    answers = {}
    for runner, token in _read(protocol.Polls, request.body).tokens.items():
        # A runner that is left out polls by itself, and is told the reason then.
        with suppress(Refusal):
            service = RunnerService.of(app.gate, f"Bearer {token}")
            answers[runner] = service.poll(protocol.Poll(runner=runner))
            # One connection's tasks can fill a function's answer.
            if answers[runner].tasks:
                break
    return protocol.TasksOfEach(runners=answers)


@router.post("/claim")
def claim(service: Service, request: Incoming) -> protocol.Grant:
    return service.claim(_read(protocol.Claim, request.body))


@router.post("/outcome")
def outcome(service: Service, request: Incoming) -> None:
    service.outcome(_read(protocol.Report, request.body))


def _read(model: type[M], body: bytes) -> M:
    """Parse without the limits and corrections for arguments: a result must arrive unchanged."""
    try:
        return model.model_validate(json.loads(body))
    except (ValueError, RecursionError):
        message = f"This is not a runner's {model.__name__}. Use a runner of the gate's version."
        raise Refusal("invalid_input", message) from None
