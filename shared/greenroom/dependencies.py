"""Public: what a pack's FastAPI routes are written with."""

from greenroom.api.dependencies import *  # noqa: F403
from greenroom.api.dependencies import __all__ as __all__
