"""A function imports this before anything else, and calls `finish` once it has its handler."""

import gc
import sys
from importlib.util import find_spec, module_from_spec

# Nothing that is loaded at start-up becomes garbage, so looking for any only delays it.
gc.disable()


def finish() -> None:
    gc.freeze()
    # Seldom enough that the first request can import a pack undisturbed.
    gc.set_threshold(50_000)
    gc.enable()


def put_off(name: str) -> None:
    """Run this package's `__init__.py` only when something asks for a name that it defines.

    `importlib.util.LazyLoader` would also run it when one of the package's modules is imported.
    """
    if name in sys.modules:
        return
    spec = find_spec(name)
    if not (spec and (loader := spec.loader)):
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    package = sys.modules[name] = module_from_spec(spec)

    def run_and_get(attribute: str) -> object:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = run_and_get
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, package)
