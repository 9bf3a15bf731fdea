"""A loopback HTTP server that keeps what is posted to it."""

import json
import ssl
from collections import deque
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@dataclass
class Post:
    path: str
    headers: dict
    body: bytes
    method: str

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Receiver:
    port: int = 0
    posts: list = field(default_factory=list)
    # Statuses and headers to answer with first. None hangs up without an answer.
    script: deque = field(default_factory=deque)

    def answer(self, post):
        return self.script.popleft() if self.script else (200, {})


def tls_for(authority, host):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(host).configure_cert(context)
    return context


@contextmanager
def receiving(tls=None):
    receiver = Receiver()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            receiver.posts.append(post := Post(self.path, dict(self.headers), body, self.command))
            if answer := receiver.answer(post):
                status, headers, *content = answer
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(b"".join(content))

        do_GET = do_PUT = do_PATCH = do_DELETE = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        receiver.port = server.server_port
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield receiver
        finally:
            server.shutdown()
