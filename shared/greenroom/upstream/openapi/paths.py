"""A description's paths and operations, wherever they are written."""

from collections.abc import Iterator
from typing import Any

from greenroom.upstream.messages import Json, Unsupported
from greenroom.upstream.references import followed, resolved

METHODS = ("get", "head", "post", "put", "patch", "delete", "options", "trace")
# In a path or an operation, the reason that it cannot be read.
BROKEN = "x-greenroom-broken"


def path_items(document: Json) -> Iterator[tuple[str, Json]]:
    """Each path, with its operations, their parameters and their responses in place."""
    paths = _in_place(document, document.get("paths"))
    for path, given in paths.items():
        if path.startswith("/") or not path.startswith(("x-", "$ref")):
            item = _in_place(document, given)
            methods = [method for method in METHODS if isinstance(item.get(method), dict)]
            rest = {word: each for word, each in item.items() if word not in METHODS}
            yield path, rest | {method: _in_place(document, item[method]) for method in methods}


def _in_place(document: Json, given: Any) -> Json:
    """OpenAPI allows a reference in few of these places, but split descriptions use them all."""
    try:
        found: Json = resolved(document, given) | given
        lists = found.keys() & {"parameters", "responses"}
        found |= {word: followed(document, found[word]) for word in lists}
    except Unsupported as error:
        return (given if isinstance(given, dict) else {}) | {BROKEN: str(error)}
    return {word: each for word, each in found.items() if word != "$ref"}
