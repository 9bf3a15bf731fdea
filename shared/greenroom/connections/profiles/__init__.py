"""Profiles: files that say of a server's tools what their schemas do not."""
