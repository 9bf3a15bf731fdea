"""Configuration that connects each MCP client, ready to paste."""

import json
import shlex
from typing import Any

from pydantic import BaseModel


class ClientConfiguration(BaseModel):
    client: str
    where: str
    text: str

    def __str__(self) -> str:
        return f"{self.client}, in {self.where}:\n{self.text}"


def client_configurations(
    mcp_url: str, token: str, name: str = "greenroom"
) -> list[ClientConfiguration]:
    """`name` is what the client will call this server."""
    header = ["--header", f"Authorization: Bearer {token}"]
    entry, bridge = direct(mcp_url, token), bridged(mcp_url, token)
    inspector = ["npx", "-y", "@modelcontextprotocol/inspector", "--cli", mcp_url]
    return [
        _command(
            "Claude Code", "claude", "mcp", "add", "--transport", "http", name, mcp_url, *header
        ),
        _file("Claude Desktop", "claude_desktop_config.json", {"mcpServers": {name: bridge}}),
        _file("Cursor", "~/.cursor/mcp.json", {"mcpServers": {name: entry}}),
        _file("VS Code", ".vscode/mcp.json", {"servers": {name: {"type": "http", **entry}}}),
        _command("Inspector", *inspector, "--transport", "http", "--method", "tools/list", *header),
    ]


def direct(mcp_url: str, token: str) -> dict[str, Any]:
    return {"url": mcp_url, "headers": {"Authorization": f"Bearer {token}"}}


def bridged(mcp_url: str, token: str) -> dict[str, Any]:
    """For a client whose file can only start programs."""
    return {
        "command": "npx",
        # The value comes from the environment because some clients split arguments at spaces.
        "args": ["-y", "mcp-remote", mcp_url, "--header", "Authorization:${GREENROOM_AUTH}"],
        "env": {"GREENROOM_AUTH": f"Bearer {token}"},
    }


def _command(client: str, *words: str) -> ClientConfiguration:
    return ClientConfiguration(client=client, where="a terminal", text=shlex.join(words))


def _file(client: str, path: str, content: dict[str, Any]) -> ClientConfiguration:
    return ClientConfiguration(client=client, where=path, text=json.dumps(content, indent=2))
