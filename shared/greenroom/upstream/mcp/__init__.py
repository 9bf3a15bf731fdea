"""MCP servers, over Streamable HTTP, HTTP+SSE or stdio, through the official client."""
