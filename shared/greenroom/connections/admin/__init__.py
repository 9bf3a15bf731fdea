"""What an admin does with a connection: adding it, pinning its tools, and its credential."""
