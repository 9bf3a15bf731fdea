"""MCP servers, over Streamable HTTP, HTTP+SSE or stdio, through the official client.

Import each of the SDK's names from the module that holds it. Taking one from `mcp` or `mcp.client`
would load the SDK's whole server, which the connections function's entry point puts off.
"""
