"""The real handlers behind a loopback port, with a place for a test to step in."""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@contextmanager
def served(answer):
    """`answer(method, path, body, headers)` returns a `Reply`, or None to hang up unanswered."""

    class Gateway(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            headers = {name.lower(): value for name, value in self.headers.items()}
            if reply := answer(self.command, self.path, body, headers):
                self.send_response_only(reply.status)
                for name, value in (reply.headers | {"content-length": len(reply.content)}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply.content)

        do_GET = do_DELETE = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), Gateway) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
