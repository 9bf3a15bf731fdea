"""HTTP requests to the real handlers, as API Gateway's payload 2.0 events."""

import base64
import json as jsonlib
from dataclasses import dataclass, field

from greenroom.api import mcp, rest
from greenroom.api.slack import interactions
from greenroom.cli.local.lambda_api import Context

MODERN = "2026-07-28"


@dataclass
class Reply:
    status: int
    headers: dict
    content: bytes
    cookies: list = field(default_factory=list)

    @property
    def text(self):
        return self.content.decode()

    @property
    def json(self):
        return jsonlib.loads(self.content)

    @property
    def refusal(self):
        """The status and the error body's code."""
        return self.status, self.json["code"]


def event(method, url, body=b"", headers=None, cookies=()):
    path, _, query = url.partition("?")
    return {
        "version": "2.0",
        "rawPath": path,
        "rawQueryString": query,
        "headers": {
            name.lower(): each for name, each in (headers or {}).items() if each is not None
        },
        "cookies": list(cookies),
        "requestContext": {"http": {"method": method, "path": path, "sourceIp": "192.0.2.1"}},
        "body": base64.b64encode(body).decode(),
        "isBase64Encoded": True,
    }


class Client:
    """Sends `token`, `headers` and `cookies` every time. Headers set to None are omitted."""

    def __init__(self, app, token=None, headers=None, cookies=()):
        self.headers = {"host": "127.0.0.1:3000", "authorization": token and f"Bearer {token}"}
        self.headers |= headers or {}
        self.cookies = list(cookies)
        self._mcp, self._rest = mcp.handler(app), rest.handler(app)
        self._slack = interactions.handler(app)

    def send(self, event):
        reply = self._handler(event["rawPath"])(event, Context("test"))
        body = reply.get("body", "")
        content = base64.b64decode(body) if reply.get("isBase64Encoded") else body.encode()
        return Reply(reply["statusCode"], reply["headers"], content, reply.get("cookies", []))

    def _handler(self, path):
        if path == "/slack/interactions":
            return self._slack
        return self._mcp if path.removeprefix("/api").startswith("/mcp") else self._rest

    def request(self, method, url, json=None, *, body=b"", headers=None):
        body = body if json is None else jsonlib.dumps(json).encode()
        typed = {"content-type": "application/json"} if body else {}
        headers = typed | self.headers | (headers or {})
        return self.send(event(method, url, body, headers, self.cookies))

    def get(self, url, **options):
        return self.request("GET", url, **options)

    def post(self, url, json=None, **options):
        return self.request("POST", url, json, **options)

    def tool(self, name, /, **arguments):
        """Call a tool over REST."""
        return self.post(f"/api/v1/tools/{name}", arguments)

    def rpc(self, method, params=None, **options):
        """Send an MCP request with no handshake and no version."""
        return self.post("/mcp", message(method, params), **options)

    def modern(self, method, params=None, *, capabilities=None, version=MODERN, headers=None):
        """Send an MCP request with the metadata and headers of 2026-07-28."""
        params = params or {}
        meta = {
            "io.modelcontextprotocol/protocolVersion": version,
            "io.modelcontextprotocol/clientCapabilities": capabilities or {},
        }
        name = params.get("name", params.get("taskId"))
        mirrors = {"mcp-protocol-version": version, "mcp-method": method, "mcp-name": name}
        return self.rpc(method, {"_meta": meta} | params, headers=mirrors | (headers or {}))

    def call(self, name, /, **arguments):
        """Call a tool over MCP, and return the JSON-RPC result."""
        return self.rpc("tools/call", {"name": name, "arguments": arguments}).json["result"]


def message(method, params=None, id=1):
    return {"jsonrpc": "2.0", "id": id, "method": method} | ({"params": params} if params else {})
