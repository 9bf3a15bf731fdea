"""The bar that an agent's record must reach before a rule approves its calls."""

import math

from pydantic import Field

from greenroom.gate.values.arguments import Input

# How many of a token's latest verdicts on a tool count as evidence.
WINDOW = 100
_Z = 1.959964  # 95%, two-sided


def wilson(approved: int, reviews: int) -> float:
    """The lower bound of the Wilson score interval for the share approved."""
    if not reviews:
        return 0.0
    spread = _Z * math.sqrt(approved * (reviews - approved) / reviews + _Z**2 / 4)
    return max(0.0, (approved + _Z**2 / 2 - spread) / (reviews + _Z**2))


class Earned(Input):
    min_reviews: int = Field(35, ge=1, le=WINDOW)
    min_ratio: float = Field(0.9, gt=0, le=1)
    spot_check: float = Field(0.1, ge=0, le=1)

    def met_by(self, verdicts: str) -> bool:
        """`verdicts` has a `1` for each approved unchanged and a `0` for each of the others."""
        bound = wilson(verdicts.count("1"), len(verdicts))
        return len(verdicts) >= self.min_reviews and bound >= self.min_ratio
