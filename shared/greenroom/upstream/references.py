"""`$ref`s, followed inside their own document and nowhere else."""

from typing import Any
from urllib.parse import unquote

from greenroom.upstream.messages import Json, Unsupported


def target(document: Any, reference: str) -> Any:
    if reference != "#" and not reference.startswith("#/"):
        raise Unsupported(f"It refers to {reference:.100}, which is not a path in its own file.")
    node = document
    try:
        for step in unquote(reference).split("/")[1:]:
            name = step.replace("~1", "/").replace("~0", "~")
            node = node[int(name) if isinstance(node, list) else name]
    except (LookupError, TypeError, ValueError):
        raise Unsupported(f"It refers to {reference:.100}, which does not exist.") from None
    return node


def resolved(document: Any, node: Any) -> Json:
    """An OpenAPI object that may be given by reference."""
    followed = set()
    while isinstance(node, dict) and isinstance(reference := node.get("$ref"), str):
        if reference in followed:
            raise Unsupported(f"Its reference {reference:.100} leads back to itself.")
        followed.add(reference)
        node = target(document, reference)
    if not isinstance(node, dict):
        raise Unsupported("Its description has something else where an object belongs.")
    return node
