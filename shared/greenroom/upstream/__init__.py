"""Calls to other people's systems: MCP servers and HTTP APIs. It knows nothing of the gate.

`messages` and `runner.protocol` are light, and any function may import them. The rest needs the
MCP client, and runs only in the connections function and in `greenroom runner`.
"""
