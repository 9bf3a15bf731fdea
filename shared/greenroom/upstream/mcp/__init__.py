"""MCP servers, over Streamable HTTP, HTTP+SSE or stdio, through the official client.

The SDK's `mcp/__init__.py` and `mcp/client/__init__.py` import its whole server, with Starlette and
uvicorn. So they are put off until something asks for a name that they define, and the modules here
import each name from the module that holds it.
"""

import sys
from importlib.util import find_spec, module_from_spec
from typing import Any


def _import_lazily(name: str) -> None:
    """As `importlib.util.LazyLoader` does, except that importing a submodule does not run it."""
    if name in sys.modules:
        return
    spec = find_spec(name)
    if not (spec and (loader := spec.loader)):
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    package = sys.modules[name] = module_from_spec(spec)

    def run_and_get(attribute: str) -> Any:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = run_and_get
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, package)


_import_lazily("mcp")
_import_lazily("mcp.client")
