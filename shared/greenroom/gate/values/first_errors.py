"""A model's validator that stops early, for input with room for very many mistakes."""

from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic_core import SchemaValidator

_COLLECTIONS = ("list", "tuple", "set", "frozenset", "dict")
_NO_FORM = {
    "custom_error_type": "union",
    "custom_error_message": "Input should have one of the forms that the schema lists",
}


@cache
def failing_fast(model: type[BaseModel]) -> SchemaValidator:
    """It accepts the same values. Of each list, it reports only the first wrong item."""
    model.model_rebuild()
    # Otherwise pydantic would use each model's own validator in place of its changed schema.
    return SchemaValidator(_changed(model.__pydantic_core_schema__), _use_prebuilt=False)


def _changed(node: Any) -> Any:
    if type(node) in (list, tuple):
        return type(node)(map(_changed, node))
    if not isinstance(node, dict):
        return node
    # A default is a value, however much it looks like a schema.
    kind = node.get("type")
    copy = {key: each if key == kind == "default" else _changed(each) for key, each in node.items()}
    if kind in _COLLECTIONS:
        return copy | {"fail_fast": True}
    # Each form of a union would report all that it finds wrong.
    return _NO_FORM | copy if kind == "union" and len(node["choices"]) > 2 else copy
