"""A large pack's tools or jobs, whose modules are imported only as far as a call needs."""

from collections.abc import Callable, Iterator, MutableMapping, Sequence, ValuesView
from importlib import import_module
from typing import Any, Protocol, TypeVar


class _Declared(Protocol):
    @property
    def run(self) -> Callable[..., Any]: ...


D = TypeVar("D", bound=_Declared)


class OnDemand(MutableMapping[str, D]):
    """Importing a module adds its declarations. A reader cannot tell which were there before."""

    def __init__(self, modules: Sequence[str]) -> None:
        self._modules = list(modules)
        self._found: dict[str, D] = {}
        # Kept until the next declaration, because every `tools/list` asks for it.
        self._ordered: dict[str, D] | None = None

    def __getitem__(self, name: str) -> D:
        for module in self._modules:
            if name in self._found:
                break
            import_module(module)
        return self._found[name]

    def __setitem__(self, name: str, declared: D) -> None:
        self._found[name] = declared
        self._ordered = None

    def __delitem__(self, name: str) -> None:
        del self._found[name]
        self._ordered = None

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def values(self) -> ValuesView[D]:
        return self._all().values()

    def _all(self) -> dict[str, D]:
        """In the order of `modules`, whichever of them was imported first."""
        if self._ordered is None:
            for module in self._modules:
                import_module(module)
            names = sorted(self._found, key=self._place)
            self._ordered = {name: self._found[name] for name in names}
        return self._ordered

    def _place(self, name: str) -> tuple[int, str]:
        module, listed = self._found[name].run.__module__, self._modules
        return listed.index(module) if module in listed else len(listed), module
