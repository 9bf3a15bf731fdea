"""Calls to other people's systems: MCP servers and HTTP APIs. It knows nothing of the gate.

`messages` and `runner.protocol` are light, and any function may import them. The rest runs only
in the connections function and in `greenroom runner`. The MCP SDK is slow to import, so only `mcp`,
`oauth` and the runner may import it, and `service` loads them when a request needs them.
"""
