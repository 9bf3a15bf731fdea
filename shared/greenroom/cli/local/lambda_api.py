"""Lambda's API on loopback, through which the local run calls the connections function."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from greenroom.base.config import Config
from greenroom.cli.local.loopback import TEST_KEY, shows_key

if TYPE_CHECKING:
    from greenroom.api.connections_function import ConnectionsFunction

Handler = Callable[[Any, Any], Any]


@dataclass
class Context:
    """What Lambda hands a function besides its event, as far as Greenroom uses it."""

    function_name: str
    aws_request_id: str = field(default_factory=lambda: str(uuid4()))


@contextmanager
def lambda_api(handler: Handler, key: str = TEST_KEY, quota: int = 1000) -> Iterator[str]:
    """Yields the endpoint. The handler finds the function's name in its context."""

    class Invoke(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            self.send_response(200)
            self.answer({"AccountLimit": {"UnreservedConcurrentExecutions": quota}})

        def do_POST(self) -> None:
            # The function sends whatever it is asked to, with the connections' credentials.
            if not shows_key(self.headers.get("Authorization", ""), key):
                self.send_error(403)
                return
            event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            try:
                answer = handler(event, Context(self.path.split("/")[-2]))
            except Exception as error:
                self.send_header("X-Amz-Function-Error", "Unhandled")
                answer = {"errorType": type(error).__name__}
            self.answer(answer)

        def answer(self, answer: Any) -> None:
            content = json.dumps(answer).encode()
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def handle(self) -> None:
            with suppress(ConnectionError):  # The caller's time limit may have passed.
                super().handle()

        def log_message(self, *_: Any) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Invoke) as server:
        Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class ColdFunction:
    """The connections function, loaded by its first invocation, since that takes a second."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._lock = Lock()
        self._function: ConnectionsFunction | None = None

    def __call__(self, event: Any, context: object) -> Any:
        with self._lock:
            if not self._function:
                from greenroom.api.connections_function import ConnectionsFunction

                self._function = ConnectionsFunction(self._config)
        return self._function.handle(event, context)
