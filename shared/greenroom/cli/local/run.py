"""Put the local stack together: the emulator, the functions and what invokes them."""

import os
import secrets
import signal
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial
from threading import Event

import uvicorn

from greenroom.api import mcp, rest, worker
from greenroom.api.slack import interactions
from greenroom.app import App
from greenroom.base.config import Config
from greenroom.base.errors import Refusal
from greenroom.cli.local.demo_api import demo_api
from greenroom.cli.local.emulator import emulator, enter, storage_problem
from greenroom.cli.local.folder import DataFolder
from greenroom.cli.local.gateway import Gateway
from greenroom.cli.local.lambda_api import ColdFunction, lambda_api
from greenroom.cli.local.loopback import address, listen
from greenroom.cli.local.model_bridge import model_bridge
from greenroom.cli.local.resources import create_resources, stack_environment
from greenroom.cli.local.triggers import Triggers
from greenroom.gate.tools.extensions import OPERATED


@dataclass
class Run:
    app: App
    listener: socket.socket
    gateway: Gateway
    emulator_gone: Event
    demo_api: str

    def serve(self) -> None:
        """Answer requests until a signal says to stop."""

        async def watch() -> None:
            server.should_exit |= self.emulator_gone.is_set()

        server = uvicorn.Server(
            uvicorn.Config(
                self.gateway,
                lifespan="off",
                ws="none",
                log_config=None,
                # A request line can hold a token that was put in the URL by mistake.
                access_log=False,
                timeout_keep_alive=120,
                timeout_graceful_shutdown=2,
                callback_notify=watch,
                timeout_notify=0,
            )
        )
        server.run([self.listener])
        if self.emulator_gone.is_set():
            raise OSError("The emulator stopped. Start again: every acknowledged write was saved.")


@contextmanager
def local_run(folder: DataFolder, port: int, model_url: str | None = None) -> Iterator[Run]:
    """Everything is running on entry. Requests wait until `serve` is called."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, _leave)
    with ExitStack() as held:
        held.enter_context(folder.owned())
        listener = held.enter_context(_listen(port))
        model = {}
        if model_url:
            endpoint, model_id = held.enter_context(model_bridge(model_url))
            model = {"AWS_ENDPOINT_URL_BEDROCK_RUNTIME": endpoint, "GREENROOM_MODEL": model_id}
        gone, key = Event(), secrets.token_hex(16)
        endpoint = held.enter_context(emulator(folder.path, key, on_exit=gone.set))
        problem = partial(storage_problem, endpoint, key)
        environment = stack_environment(endpoint, "greenroom", address(listener), key) | model
        for name in ("GREENROOM_PACKS", "GREENROOM_SLACK_API"):
            environment[name] = os.environ.get(name, "")
        connections = ColdFunction(Config.from_env(environment))
        environment["AWS_ENDPOINT_URL_LAMBDA"] = held.enter_context(lambda_api(connections, key))
        enter(environment)
        app = App(Config.from_env(environment))
        if app.config.packs:
            app.check_packs()
            app.extensions.check(OPERATED)
        create_resources(app.config, app.aws)

        # Functions write logs and metrics to standard output, which would bury the welcome.
        log = held.enter_context(folder.open_log())
        held.enter_context(redirect_stdout(log))

        gateway = Gateway(
            {
                "McpFunction": mcp.handler(app),
                "RestFunction": rest.handler(app),
                "SlackFunction": interactions.handler(app),
            },
            problem,
        )
        shop = held.enter_context(demo_api(folder.path / "demo-api.json"))
        held.enter_context(Triggers(app, worker.handler(app), problem).running())
        held.enter_context(folder.publishing(environment))
        yield Run(app, listener, gateway, gone, shop)


def _listen(port: int) -> socket.socket:
    try:
        return listen(port)
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        message = f"Cannot listen on port {port}: {cause}. Choose another with --port."
        raise Refusal("conflict", message) from None


def _leave(*_: object) -> None:
    raise SystemExit
