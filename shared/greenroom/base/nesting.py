"""How deeply a JSON value is nested."""

from typing import Any

# pydantic writes JSON that is nested deeper than the 200 levels that it can read back.
VALUE_DEPTH = 100


def is_deeper(value: Any, depth: int = VALUE_DEPTH) -> bool:
    """Whether its lists and objects are nested more than `depth` levels."""
    level = [value]
    for _ in range(depth + 1):
        nested = [each for each in level if isinstance(each, (dict, list))]
        if not nested:
            return False
        level = [x for each in nested for x in (each.values() if isinstance(each, dict) else each)]
    return True
