"""Public: what a pack's tools are written with. gate/public.py lists the names.

They are imported on first use, so that `greenroom.client` loads nothing of the server.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from greenroom.gate.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        # `from greenroom import client` asks here first, before it imports that module.
        if name != "__all__" and (name.startswith("_") or find_spec(f"greenroom.{name}")):
            raise AttributeError(f"module 'greenroom' has no attribute {name!r}")
        return getattr(import_module("greenroom.gate.public"), name)
