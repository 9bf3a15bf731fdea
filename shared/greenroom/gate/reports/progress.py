"""How far each agent is from the bar for autonomy."""

from collections.abc import Iterator
from itertools import count

from greenroom.gate.context import Context
from greenroom.gate.policy.earned import WINDOW, Earned, wilson
from greenroom.gate.proposals.autonomy import Evidence
from greenroom.gate.proposals.replans import Revocation
from greenroom.gate.values.arguments import Model


class Progress(Model):
    token_id: str
    token_name: str
    tool: str
    # None if no earned rule covers this token and tool. The bar is then the default one.
    rule: str | None
    reviews: int
    approved: int
    lower_bound: float
    min_reviews: int
    min_ratio: float
    spot_check: float
    autonomous: bool
    # How many unchanged approvals in a row would reach the bar.
    approvals_needed: int
    # Whether History can list the proposal behind each of the reviews.
    listed: bool


def autonomy_progress(state: Context) -> list[Progress]:
    """One for each earned rule over each token and tool that people have given verdicts on."""
    evidence = list(state.query(Evidence.within()))
    revocations = state.get_many({Revocation.key(token_id=each.token_id) for each in evidence})
    revoked = {each.token_id for each in revocations}
    current = (each for each in evidence if each.token_id not in revoked)
    found = [progress for each in current for progress in _measure(state, each)]
    return sorted(found, key=lambda each: (each.token_name, each.token_id, each.tool))


def _measure(state: Context, evidence: Evidence) -> Iterator[Progress]:
    tool = state.tool(evidence.tool)
    if tool is None:
        return
    rules = state.workspace.policy.covering(tool, evidence.token_id, evidence.token_name)
    bars: dict[str | None, Earned] = {rule.name: rule.earned for rule in rules if rule.earned}
    verdicts = evidence.verdicts
    for rule, bar in (bars or {None: Earned()}).items():
        # This search ends, because a policy is refused if even a perfect record misses its bar.
        needed = next(n for n in count() if bar.met_by((verdicts + "1" * n)[-WINDOW:]))
        yield Progress(
            **evidence.model_dump(include={"token_id", "token_name", "tool"}),
            **bar.model_dump(),
            rule=rule,
            reviews=len(verdicts),
            approved=verdicts.count("1"),
            lower_bound=round(wilson(verdicts.count("1"), len(verdicts)), 4),
            autonomous=rule is not None and not needed,
            approvals_needed=needed,
            listed=evidence.listed >= len(verdicts),
        )
