"""A connected write: its plan, its place in line, and its send."""
