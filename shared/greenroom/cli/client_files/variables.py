"""The runner's syntax for variables, to which each client's own is translated.

`${NAME}` and `${NAME:-default}` are variables, and `$$` is a dollar sign.
"""

import re
from collections.abc import Callable

from greenroom.base.errors import Refusal

NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_REFERENCE = re.compile(rf"\$\$|\$\{{(?P<name>{NAME})(?::-(?P<default>[^}}]*))?\}}")


def literal(text: str) -> str:
    return text.replace("$", "$$")


def expanded(text: str, value_of: Callable[[str], str | None]) -> str:
    def value(found: re.Match[str]) -> str:
        name, default = found.group("name", "default")
        if not name:
            return "$"
        given = value_of(name)
        if given is None and default is None:
            raise Refusal("invalid_input", f"It needs the environment variable {name}.")
        return given or default or ""

    return _REFERENCE.sub(value, text)


def required(*texts: str) -> set[str]:
    """The variables that have no default."""
    found = (each for text in texts for each in _REFERENCE.finditer(text))
    return {each["name"] for each in found if each["name"] and each["default"] is None}
