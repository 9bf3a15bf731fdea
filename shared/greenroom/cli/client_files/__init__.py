"""Importing the servers in an MCP client's file, and the runner's file that comes of it."""
