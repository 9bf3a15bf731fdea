"""What a doctor check is handed: a scratch workspace, and the stack as an agent meets it."""

import json
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from greenroom.app import App
from greenroom.base.aws.account import Account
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
        request = Request(f"{self.app.config.url}{path}", json.dumps(body).encode())
        request.add_header("Content-Type", "application/json")
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        return json.loads(fetch(request))

    def schedules(self) -> set[str]:
        """The names of the schedules that the worker has set for jobs."""
        return set(Account(self.app.aws).schedules(self.app.config.schedule_group))


def fetch(request: Request) -> bytes:
    try:
        with send(request) as reply:
            return bytes(reply.read())
    except HTTPError as refusal:
        with refusal:
            said = refusal.read(300).decode(errors="replace")
            raise Fault(f"{request.selector} answered {refusal.code}: {said}") from None


def send(request: Request) -> Any:
    try:
        return urlopen(request, timeout=35)
    except HTTPError:
        raise
    except (OSError, HTTPException) as error:
        raise Fault(f"Cannot reach {request.full_url}: {error}") from None
