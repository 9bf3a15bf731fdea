"""Measure against the targets, and fail on a miss: make bench [ARGS="race costs history crowd"]"""

import sys
from contextlib import redirect_stdout
from io import StringIO

from tests.bench import (
    backlog,
    change_sets,
    connections,
    costs,
    crowd,
    first_read,
    history,
    isolation,
    lanes,
    limits,
    load,
    personal,
    policies,
    previews,
    published,
    race,
)
from tests.bench.report import table

PARTS = {
    "race": [race, first_read],
    "costs": [costs],
    "lanes": [lanes],
    "isolation": [isolation],
    "history": [history],
    "crowd": [crowd],
    "connections": [connections],
    "backlog": [backlog],
    "personal": [personal],
    "change-sets": [change_sets],
    "previews": [previews],
    "policies": [policies],
    "published": [published],
    "limits": [limits],
    "load": [load],
}

if unknown := {*sys.argv[1:]} - PARTS.keys():
    sys.exit(f"There is no benchmark {unknown.pop()}. Choose from {', '.join(PARTS)}.")
# The handlers' logs are no part of the report.
with redirect_stdout(StringIO()):
    modules = [module for name in sys.argv[1:] or PARTS for module in PARTS[name]]
    figures = [figure for module in modules for figure in module.measure()]
table(["Measure", "Bound", "Measured", "Target"], [figure.row() for figure in figures])
sys.exit(not all(figure.met for figure in figures))
