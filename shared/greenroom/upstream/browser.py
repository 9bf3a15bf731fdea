"""An OAuth sign-in from the command line: the browser comes back to a port on this machine."""

import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

from greenroom.upstream.messages import FinishSignIn, Reply, StartSignIn, Target, Unsent, Upstream

WAIT_SECONDS = 300


def sign_in(
    upstream: Upstream,
    target: Target,
    announce: Callable[[str], object],
    port: int | None = None,
    **app: Any,
) -> Reply:
    """`announce` gets the address to open, and must not wait. `app` is as in `StartSignIn`."""
    callbacks: list[str] = []

    class Callback(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            is_ours = _state(self.path) == _state(started.url or "")
            self.send_response(200 if is_ours else 404)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            if is_ours:
                self.wfile.write(b"You can close this page. The terminal says how it went.")
                callbacks.append(self.path)

        def log_message(self, *_: object) -> None:
            pass

    try:
        server = ThreadingHTTPServer(("127.0.0.1", port or 0), Callback)
    except OSError as error:
        problem = f"The port {port} cannot be used for the redirect: {error.strerror}."
        return Unsent("misconfigured", problem).reply
    with server:
        # The forms on which apps are registered by hand often take plain HTTP only for this name.
        host = "localhost" if port else "127.0.0.1"
        here, server.timeout = f"http://{host}:{server.server_port}", 0.1
        started = upstream.send(StartSignIn(target=target, redirect_uri=f"{here}/callback", **app))
        if not started.url:
            return started
        announce(started.url)
        end = time.monotonic() + WAIT_SECONDS
        while not callbacks and time.monotonic() < end:
            server.handle_request()
    if not callbacks:
        return Unsent("credential", f"Nobody signed in within {WAIT_SECONDS // 60} minutes.").reply
    return upstream.send(FinishSignIn(target=target, callback_url=here + callbacks[0]))


def _state(url: str) -> list[str] | None:
    return parse_qs(urlsplit(url).query).get("state")
