"""What the conformance suite needs around a server that takes tokens and has human reviewers."""

import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from greenroom import Refusal


@contextmanager
def bearer_proxy(url, token):
    """Yields a URL that stands for `url`, as an origin too, and adds the token to each request."""

    class Relay(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            upstream = HTTPConnection(url.removeprefix("http://"), timeout=30)
            headers = {name: url if each == own else each for name, each in self.headers.items()}
            headers["Authorization"] = f"Bearer {token}"
            upstream.request(self.command, self.path, body, headers)
            reply = upstream.getresponse()
            self.send_response_only(reply.status)
            for header in reply.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.read())
            upstream.close()

        do_GET = do_DELETE = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        own = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        try:
            yield own
        finally:
            server.shutdown()


@contextmanager
def reviewer(gate, owner):
    """Gives the verdicts that end the probes' tasks."""
    stopped = threading.Event()

    def review(proposal):
        waited = datetime.now(UTC) - datetime.fromisoformat(proposal["created_at"])
        if waited.total_seconds() < proposal["arguments"]["seconds"]:
            return
        if proposal["tool"] == "failing_job":
            gate.reject(owner, proposal["id"], "It always fails.")
        else:
            gate.approve(owner, proposal["id"])

    def watch():
        while not stopped.wait(0.3):
            for proposal in gate.call(owner, "list_inbox"):
                with suppress(Refusal):  # The suite cancelled it first.
                    review(proposal)

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
