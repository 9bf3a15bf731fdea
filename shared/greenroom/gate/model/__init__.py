"""Proposals, plans and jobs, as data. Nothing here does any I/O."""
