"""The MCP endpoint: stateless JSON-RPC over Streamable HTTP, straight from the Lambda event."""

from greenroom.api.mcp.transport import handler

__all__ = ["handler"]
