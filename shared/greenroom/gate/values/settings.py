"""Saying in the audit log how settings changed."""

from collections.abc import Mapping
from typing import Any

from greenroom.gate.values.canonical import canonical

_LONGEST = 200


def from_to(before: Mapping[str, Any], after: Mapping[str, Any]) -> str:
    """Such as `daily_cap from 100 to 50; lanes from false to true`. Empty if nothing differs."""
    return "; ".join(
        f"{name} from {_short(before.get(name))} to {_short(after.get(name))}"
        for name in {**before, **after}
        if before.get(name) != after.get(name)
    )


def _short(value: Any) -> str:
    text = "unset" if value is None else canonical(value)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
