"""Narrowing `inbox list`. Lists are kept by status alone, so the rest is found by reading on."""

from datetime import datetime
from typing import Any, NamedTuple

from greenroom.gate.gate import Gate
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy.rules import is_named
from greenroom.gate.storage.principal import Principal

Json = dict[str, Any]

_PAGE = 200
# These are in the order in which proposals joined them, so an old one can come first.
_NOT_BY_AGE = ("pending", "attention", "expired", "escalated")


class Filter(NamedTuple):
    token: str | None
    tool: str | None
    since: datetime | None

    def matches(self, proposal: StoredProposal) -> bool:
        tools = proposal.call.tool, *proposal.tools
        return (
            self.token in (None, proposal.token_id, proposal.token_name)
            and (self.tool is None or any(is_named(each, [self.tool]) for each in tools))
            and not self.is_after(proposal)
        )

    def is_after(self, proposal: StoredProposal) -> bool:
        return self.since is not None and proposal.created_at < self.since


def filtered(gate: Gate, caller: Principal, query: Json, wanted: Filter) -> list[Json]:
    """What `list_inbox` would give for the query, if there were only the wanted proposals."""
    page: list[Json] = gate.call(caller, "list_inbox", query)
    if wanted == (None, None, None):
        return page
    found: list[Json] = []
    while page:
        stored = gate.view(caller).get_many(StoredProposal.key(id=each["id"]) for each in page)
        matching = {each.id for each in stored if wanted.matches(each)}
        found += [each for each in page if each["id"] in matching]
        too_old = query["status"] not in _NOT_BY_AGE and any(map(wanted.is_after, stored))
        if too_old or len(found) >= query["limit"]:
            break
        page = gate.call(caller, "list_inbox", query | {"limit": _PAGE, "before": page[-1]["id"]})
    return found[: query["limit"]]
