"""Public: what a pack's commands, doctor checks and demo are written with."""

from greenroom.cli.local.demo import Demo
from greenroom.cli.operations.checkup import Checkup, Concern, Fault
from greenroom.cli.options import options
from greenroom.cli.output import fields, printable, report, table
from greenroom.cli.secret import read_secret
from greenroom.cli.session import WorkspaceId, as_owner

__all__ = [
    "Checkup",
    "Concern",
    "Demo",
    "Fault",
    "WorkspaceId",
    "as_owner",
    "fields",
    "options",
    "printable",
    "read_secret",
    "report",
    "table",
]
