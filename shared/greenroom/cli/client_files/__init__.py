"""Importing the servers in an MCP client's file, and the runner's file that comes of it."""

from typing import Literal

Client = Literal["claude-code", "claude-desktop", "cursor", "vscode", "codex", "gemini"]
