"""What a doctor check is handed: a scratch workspace, and the stack as an agent meets it."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from greenroom.app import App
from greenroom.base.aws.account import Account
from greenroom.base.net import http
from greenroom.gate.storage.principal import Principal


class Concern(Exception):
    """It works, but the operator should know."""


class Fault(Exception):
    """It does not work."""


@dataclass(frozen=True)
class Checkup:
    app: App
    owner: Principal
    token: str

    def committed_at(self) -> datetime:
        """When the workspace last changed, by the clock of the function that changed it."""
        return self.app.gate.view(self.owner).head.at

    def call(self, tool: str, /, **arguments: Any) -> Any:
        """Call a tool over MCP, as an agent."""
        result = self.rpc("tools/call", name=tool, arguments=arguments)
        if result["isError"]:
            raise Fault(f"{tool} failed: {result['content'][0]['text']}")
        return result["structuredContent"]

    def rpc(self, method: str, /, **params: Any) -> Any:
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self.post("/mcp", message)["result"]

    def post(self, path: str, body: Any) -> Any:
        """Post JSON to the stack with the agent's token."""
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {self.token}"}
        return json.loads(fetch(self.app, path, json.dumps(body).encode(), headers))

    def schedules(self) -> set[str]:
        """The names of the schedules that the worker has set for jobs."""
        return set(Account(self.app.aws).schedules(self.app.config.schedule_group))


def fetch(
    app: App, path: str, body: bytes | None = None, headers: dict[str, str] | None = None
) -> bytes:
    reply = send(app, path, body, headers)
    if reply.status >= 300 or reply.incomplete:
        said = reply.incomplete or reply.received[:300].decode(errors="replace")
        raise Fault(f"{path} answered {reply.status}: {said}")
    return reply.body


def send(
    app: App, path: str, body: bytes | None, headers: dict[str, str] | None = None
) -> http.Response:
    method, url = "GET" if body is None else "POST", f"{app.config.url}{path}"
    try:
        return http.request(
            method, url, body, headers, destinations="any", timeout=35, proxied=True
        )
    except ConnectionError as error:
        raise Fault(f"Cannot reach {url}: {error}") from None
