"""Which status of a proposal may follow which."""

from typing import Literal

from greenroom.gate.model.proposal import Status

# A status, or a special case of one that allows different transitions.
Stage = Literal[Status, "in doubt", "stale", "stopped set", "executed with no job"]

TRANSITIONS: dict[Stage, tuple[Status, ...]] = {
    "pending": ("approved", "edited", "auto_approved", "rejected", "expired"),
    "approved": ("executed", "failed"),
    "edited": ("executed", "failed"),
    "auto_approved": ("executed", "failed"),
    "failed": ("approved",),
    "in doubt": ("executed", "failed", "approved"),
    "stale": ("pending",),
    # A change set that failed for any other reason.
    "stopped set": ("approved", "pending"),
    # A pack may take back what it recorded, such as "this was sent by hand".
    "executed with no job": ("approved",),
    "executed": (),
    "rejected": (),
    "expired": (),
}
