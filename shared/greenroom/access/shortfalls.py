"""Whether a workspace has enough people to satisfy each rule of a policy."""

from greenroom.gate.authorize import Routed, allows
from greenroom.gate.context import Context
from greenroom.gate.policy.routing import SPONSOR, in_words
from greenroom.gate.policy.rules import Policy
from greenroom.gate.storage.people import Moderator, Person
from greenroom.gate.storage.principal import Principal


def shortfalls(state: Context, policy: Policy) -> list[str]:
    """A sentence for each rule that asks for more approvals than there are people to give them."""
    if not policy.routes:
        return []
    workspace = state.caller.workspace
    people = [
        Principal.owner(workspace),
        *(each.principal(workspace) for each in state.query(Person.within())),
        *(each.principal(workspace) for each in state.query(Moderator.within())),
    ]
    # A member approves only their own agents' calls, so they count as `$sponsor` and no other way.
    people = [each for each in people if allows(each, "proposals.decide")]
    found = []
    for rule in policy.rules:
        named = rule.reviewers and [*rule.reviewers, *(rule.escalate.to if rule.escalate else ())]
        routed, needed = Routed(named, excluded=None, approving=True), rule.approvals or 1
        able = sum(allows(each, "proposals.decide", routed) for each in people)
        able += SPONSOR in (named or ())
        if able < needed:
            approvals = "an approval" if needed == 1 else f"{needed} approvals"
            source = f" from {' or '.join(in_words(named))}" if named else ""
            only = {0: "nobody", 1: "only 1 person"}.get(able, f"only {able} people")
            found.append(f"The rule {rule.name} needs {approvals}{source}, and {only} can approve.")
    return found
