"""The gate's side of a runner."""
