"""Slack as a way in: its clicks are taken at once, and decided by the worker."""
