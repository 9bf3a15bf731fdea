"""Records of older storage formats, upgraded as they are read. Nothing else knows those formats.

Each step takes a record's data from the format before its number. Format 2 only added to format 1.
"""

from collections.abc import Callable
from typing import Any

Data = dict[str, Any]


def _proposal_to_3(flat: Data) -> Data:
    """A proposal was one flat record. It has since been divided into a review and a call."""

    def take(names: str) -> Data:
        return {name: flat.pop(name) for name in names.split() if name in flat}

    def card(preview: Data | None) -> Data | None:
        connected = flat["tool"].startswith(f"{flat['agent_type']}_")
        if not (preview and connected and "fingerprint" in preview["proposal_data"]):
            return preview
        # The basis was a part of the preview, and the preview could be a wrong guess.
        basis = preview["proposal_data"].pop("fingerprint").partition(":")[2] or None
        kind = "context" if basis else "none"
        return preview | {"snapshot": {"kind": kind, "basis": basis, "outdated": True}}

    payload = take("arguments justification held_because edits overrides answer edit_answer result")
    payload |= {
        "card": card(take("summary proposal_data")),
        "original": card(flat.pop("original", None)),
        "approved": card(flat.pop("approved_preview", None)),
    }
    spent = flat.pop("spent", None)
    call = take("tool bases job_id undone error delay")
    call |= {"payload": payload, "spent": [spent] if spent else []}
    review = take("sponsor routing signatures comments printed escalated")
    review |= take("decision decided_by decided_at reason")
    return flat | {"review": review, "call": call}


def _credential_to_3(data: Data) -> Data:
    """A person's address was kept as a moderator's name, and marked as `named`."""
    if data.pop("named", False):
        data["address"] = data.pop("moderator")
    return data


# By a record's partition, and then by the format that the step leads to.
STEPS: dict[str, dict[int, Callable[[Data], Data]]] = {
    "proposals": {3: _proposal_to_3},
    "links": {3: _credential_to_3},
    "sessions": {3: _credential_to_3},
}


def upgraded(partition: str, stored_format: int, data: Data) -> Data:
    for number, step in sorted(STEPS[partition].items()):
        data = step(data) if number > stored_format else data
    return data
