"""Figures beside their targets, and tables in the form of docs/operators/performance.md."""

import sys
from dataclasses import dataclass
from math import inf


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float
    at_most: float = inf
    unit: str = ""
    at_least: float = -inf

    @property
    def met(self):
        return self.at_least <= self.value <= self.at_most

    def row(self):
        value = f"{self.value:.3g}{self.unit}"
        bound = f"≥ {self.at_least:g}" if self.at_most == inf else f"≤ {self.at_most:g}"
        return self.measure, f"{bound}{self.unit}", value, "met" if self.met else "MISSED"


def table(headings, rows):
    for cells in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(map(str, cells))} |", file=sys.__stdout__)
    print(file=sys.__stdout__, flush=True)
