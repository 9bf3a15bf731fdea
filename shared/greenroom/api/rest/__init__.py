"""The REST function: FastAPI behind Mangum."""

from greenroom.api.rest.api import handler

__all__ = ["handler"]
