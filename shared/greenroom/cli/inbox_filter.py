"""Filling `inbox list`. Lists are kept by status alone, so the rest is found by reading on."""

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


def filtered(gate: Gate, caller: Principal, query: Json, wanted: Filter) -> tuple[list[Json], bool]:
    """Up to the query's `limit` of the wanted proposals, and whether the list goes on.

    `list_inbox` ends a page early if its proposals are large, so this follows its pages.
    """
    found: list[Json] = []
    narrowed, limit, asked, more = wanted != (None, None, None), query["limit"], query, True
    while more and len(found) < limit + narrowed:
        if not (page := gate.call(caller, "list_inbox", asked)):
            return found, False
        more, last = page[-1].pop("more", False), page[-1]["id"]
        if narrowed:
            stored = gate.view(caller).get_many(StoredProposal.key(id=each["id"]) for each in page)
            matching = {each.id for each in stored if wanted.matches(each)}
            page = [each for each in page if each["id"] in matching]
            more &= query["status"] in _NOT_BY_AGE or not any(map(wanted.is_after, stored))
        found += page
        asked = query | {"limit": _PAGE if narrowed else limit - len(found), "before": last}
    return found[:limit], more or len(found) > limit
