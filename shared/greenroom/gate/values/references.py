"""`{"$step": N, "path": P}` in a step's arguments: a value in an earlier step's result."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

STEP = "$step"
Place = tuple[str | int, ...]


class Reference(NamedTuple):
    step: int
    # JMESPath, over that step's result.
    path: str

    def __str__(self) -> str:
        return f"\u2039{self.path} from step {self.step}\u203a"


def references_in(value: Any, place: Place = ()) -> Iterator[tuple[Place, Reference]]:
    """Raises `ValueError` for an object that has `$step` and is not a well-formed reference."""
    if isinstance(value, dict) and STEP in value:
        yield place, _read(value)
    elif isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from references_in(each, (*place, key))


def replaced(value: Any, replace: Callable[[Reference], Any]) -> Any:
    if isinstance(value, list):
        return [replaced(each, replace) for each in value]
    if not isinstance(value, dict):
        return value
    if STEP in value:
        return replace(_read(value))
    return {name: replaced(each, replace) for name, each in value.items()}


def _read(value: dict[str, Any]) -> Reference:
    step, path = value[STEP], value.get("path")
    if not (len(value) == 2 and type(step) is int and isinstance(path, str) and path):
        raise ValueError('A reference is written {"$step": 1, "path": "body.id"}.')
    return Reference(step, path)
