"""The console: a web app and the routes behind it. They translate, and hold no rules."""

from collections.abc import Iterator
from importlib import import_module

from fastapi import APIRouter

# Each is imported when a request reaches it, so those that a first page needs come first.
AREAS = (
    "sessions",
    "live",
    "inbox",
    "proposals",
    "insights",
    "tokens",
    "people",
    "settings",
    "policy",
    "sso",
    "consent",
    "slack",
    "connections",
    "my_connections",
    "rules",
)


def routers() -> Iterator[APIRouter]:
    for area in AREAS:
        yield import_module(f"{__name__}.{area}").router
    yield import_module(f"{__name__}.connections").public_router
