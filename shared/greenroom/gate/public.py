"""The names that `greenroom` itself offers."""

from importlib import import_module
from typing import TYPE_CHECKING

from greenroom.base.aws.items import Item, Update
from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Refusal
from greenroom.gate.audit.events import Event
from greenroom.gate.model.plans import Change, Effects, Job, Move, Plan, Repeat, RetryPolicy
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.storage.workspace import Settings
from greenroom.gate.tools.declarations import Pack
from greenroom.gate.tools.interfaces import Question, State, Work
from greenroom.gate.values.arguments import Clearable, Input, Model, Verbatim
from greenroom.gate.values.canonical import digest

if TYPE_CHECKING:
    from greenroom.gate.jobs.final_check import Later
    from greenroom.gate.model.proposal import Failure, Proposal
else:
    # These bring in the whole write path, which a module of read tools can do without.
    _LATE = {
        "Failure": "model.proposal",
        "Proposal": "model.proposal",
        "Later": "jobs.final_check",
    }

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module 'greenroom' has no attribute {name!r}")
        return getattr(import_module(f"greenroom.gate.{_LATE[name]}"), name)


__all__ = [
    "Change",
    "Clearable",
    "Conflict",
    "Effects",
    "Event",
    "Failure",
    "Input",
    "Item",
    "Job",
    "Later",
    "Model",
    "Move",
    "Pack",
    "Plan",
    "Proposal",
    "Question",
    "Record",
    "Ref",
    "Refusal",
    "Repeat",
    "RetryPolicy",
    "Settings",
    "State",
    "Update",
    "Verbatim",
    "Work",
    "digest",
]
