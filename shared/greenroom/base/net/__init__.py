"""Requests to addresses outside AWS."""
