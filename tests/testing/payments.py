"""The guide's example pack, and a payment service on loopback for it to call."""

import json
import re
import sys
import types
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.machinery import ModuleSpec
from pathlib import Path
from threading import Thread

GUIDE = Path("docs/engineers/packs.md").read_text()
EXAMPLE = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[0]
ORDER_CENTS = 200_000


class Payments:
    def __init__(self):
        self.paid, self.headers = [], []
        # Statuses to answer refunds with first. None pays, and then hangs up.
        self.script = []
        self.while_paying = lambda: None

    def refundable(self, order_id):
        return ORDER_CENTS - sum(cents for order, cents in self.paid if order == order_id)


@contextmanager
def payment_service():
    service = Payments()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(200, {"refundable_cents": service.refundable(self.path.split("/")[-1])})

        def do_POST(self):
            refund = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            service.headers.append(dict(self.headers))
            service.while_paying()
            status = service.script.pop(0) if service.script else 200
            if status in (200, None):
                service.paid.append((refund["order_id"], refund["cents"]))
            if status:
                self.answer(status, {"said": f"status {status}"})

        def answer(self, status, body):
            self.send_response(status)
            self.send_header("Retry-After", "45")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        service.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield service
        finally:
            server.shutdown()


@cache
def guides_pack():
    """Makes the guide's example importable, and returns its module's name."""
    name = "tests.testing.refunds"
    module = sys.modules[name] = types.ModuleType(name)
    module.__spec__ = ModuleSpec(name, None)
    exec(EXAMPLE, vars(module))
    return name
