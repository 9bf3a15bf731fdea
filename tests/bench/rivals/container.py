"""One handler behind Lambda's Invoke API, as a warm container: container.py MODULE

It prints its port. A GET answers with the processor time that invocations have taken so far, or
at /written with the monotonic time at which an upstream last answered a write.
"""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

handle = __import__(sys.argv[1]).handle
spent = written = 0.0


class Invoke(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        global spent, written
        event = self.rfile.read(int(self.headers["Content-Length"]))
        started = time.process_time()
        answer = json.dumps(handle(event := json.loads(event), None))
        spent += time.process_time() - started
        written = time.monotonic() if event.get("write") else written
        self.answer(answer.encode())

    def do_GET(self):
        self.answer(str(written if self.path == "/written" else spent).encode())

    def answer(self, content):
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Invoke)
print(server.server_port, file=sys.stderr, flush=True)
server.serve_forever()
