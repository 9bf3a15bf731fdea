"""A call of a tool, from validated arguments to its result."""
