"""A loopback HTTP server that gives scripted JSON replies and keeps the requests."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

SILENCE = object()


def answer(fields, stop="tool_use"):
    """A Converse reply from a model that thinks first."""
    content = [
        {"reasoningContent": {"reasoningText": {"text": "Let me see.", "signature": "s"}}},
        {"toolUse": {"toolUseId": "t1", "name": "answer", "input": fields}},
    ]
    message = {"role": "assistant", "content": content}
    return 200, {"output": {"message": message}, "stopReason": stop}


@contextmanager
def stand_in():
    script, closing = SimpleNamespace(replies=[], requests=[]), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            script.requests.append(json.loads(body or "{}") | {"path": self.path})
            reply = script.replies.pop(0)
            if reply is SILENCE:
                closing.wait()
                return
            status, content = reply
            self.send_response(status)
            self.end_headers()
            self.wfile.write(
                content if isinstance(content, bytes) else json.dumps(content).encode()
            )

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        script.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield script
        finally:
            closing.set()
            server.shutdown()


@pytest.fixture
def server():
    with stand_in() as running:
        yield running
