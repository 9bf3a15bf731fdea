"""Tokens: issued once, kept as a hash in SSM, and checked against DynamoDB on every request."""

import hmac
import re
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

from greenroom.access.meter import Counted, Exhausted, Meter
from greenroom.access.token_plans import (
    check_room,
    check_tools,
    checked,
    new_token,
    plan_issue,
    plan_revocation,
)
from greenroom.access.token_records import (
    RATE_LIMITS,
    WEBMCP,
    Grant,
    Token,
    hash_of,
    hash_parameter,
)
from greenroom.base.aws.items import Key
from greenroom.base.aws.parameters import Parameters
from greenroom.base.aws.table import Table
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import Sponsored, allows, authorize, own
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import Address, Principal
from greenroom.gate.storage.records import claim_partition

# The label is the id and the secret's first digits, which tell one secret of a token from the next.
_BEARER = re.compile(
    r"\s*(?i:bearer)\s+(?P<text>(?P<label>grn_(?P<id>[0-9a-f]{16})_[0-9a-f]{8})[0-9a-f]{56})\s*"
)
_TOOL_NAME = re.compile(r"[\w.-]{1,64}", re.ASCII)

claim_partition("meter", __name__)


class _Known(NamedTuple):
    """A secret that this container has seen work. Whether it still does is read each time."""

    hash: str
    meter: Meter
    workspace: Address


class Tokens:
    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self._table = Table(gate.aws)
        self._parameters = Parameters(gate.aws)
        self._known: dict[str, _Known] = {}
        self._ssm_hashes: dict[str, str | None] = {}
        self._page_meters: dict[str, Meter] = {}

    def authenticate(
        self, authorization: str | None, cost: int = 1, calls: Iterable[str] = ()
    ) -> Principal:
        """Check the Authorization header, and spend `cost` of the token's minute.

        `calls` are the tools that the request names. Any read among them is noted at no cost.
        """
        if match := _BEARER.fullmatch(authorization or ""):
            label, hashed = match["label"], hash_of(match["text"])
            known = self._known.get(label) or self._look_up(label, match["id"], hashed)
            if known and hmac.compare_digest(known.hash, hashed):
                counted = _spend(known.meter, cost, self._reads(known.workspace, calls))
                grant = counted and Grant.from_item(counted.item)
                if counted and grant and grant.accepts(hashed, self.gate.aws.clock.now()):
                    known.meter.limit = grant.token.rate_limit
                    self._known[label] = known._replace(workspace=grant.workspace)
                    return grant.caller(counted.reads)
                # So that a secret which has ended cannot go on using up the token's minute.
                self._known.pop(label, None)
        message = "Send a valid token in the header `Authorization: Bearer <token>`."
        raise Refusal("unauthenticated", message)

    def page_agent(
        self, workspace: Address, sponsor: str | None = None, calls: Iterable[str] = ()
    ) -> Principal:
        """The agent in its sponsor's browser. It has no token, but is metered and gated as one."""
        table = Table(self.gate.aws, workspace.scope)
        meter = Meter(table, Key("meter", WEBMCP), RATE_LIMITS["agent"], must_exist=False)
        meter = self._page_meters.setdefault(workspace.scope, meter)
        counted = meter.spend(1, self._reads(workspace, calls))
        details = {"token_id": WEBMCP, "sponsor": sponsor, "reads": counted and counted.reads}
        return Principal.of(workspace, "agent", WEBMCP, **details)

    def issue(self, caller: Principal, **fields: Any) -> tuple[Token, str]:
        """Make a token from the fields of `TokenRequest`. Its text is returned only here."""
        authorize(caller, "tokens.manage", own(caller))
        request = checked(self.gate, caller, fields)
        check_tools(self.gate, caller, request.allowed_tools or [])
        token, text = new_token(caller, request, self.gate.aws.clock.now())
        self.store(caller, token, text)
        return token, text

    def store(self, caller: Principal, token: Token, text: str) -> None:
        """Make what `new_token` returned work."""
        check_room(self.gate.view(caller), token)  # Here too, so that a refusal stores no hash.
        # Store the hash first. If the commit then fails, the hash is useless without a grant.
        self._parameters.put(hash_parameter(token.id), hash_of(text))
        plan = partial(plan_issue, token=token)
        self.gate.commit(caller, "token.issue", plan, needs="tokens.manage", on=own(caller))

    def list(self, caller: Principal) -> list[Token]:
        every = self.gate.view(caller).query(Token.within())
        tokens = sorted(filter(partial(_may_see, caller), every), key=lambda t: t.created_at)
        grants = self._table.get_many(Grant.key(id=token.id).key for token in tokens)
        for token in tokens:
            used_at = Grant.last_use(grants.get(Grant.key(id=token.id).key))
            token.last_used_at = used_at or token.last_used_at
        return tokens

    def find(self, caller: Principal, token_id: str) -> Token:
        plausible = re.fullmatch("[0-9a-f]{16}", token_id)
        token = self.gate.view(caller).get(Token.key(id=token_id)) if plausible else None
        if token is None or not _may_see(caller, token):
            message = f"There is no token with the id {token_id[:60]!r} in this workspace."
            raise Refusal("not_found", message)
        return token

    def revoke(self, caller: Principal, token_id: str) -> Token:
        found = self.find(caller, token_id)
        plan = partial(plan_revocation, found=found)
        revoked: Token = self.gate.commit(
            caller,
            "token.revoke",
            plan,
            [found.ref],
            needs="tokens.manage",
            on=Sponsored(found.sponsor),
        )
        self._parameters.delete(hash_parameter(token_id))
        return revoked

    def readdress(self, caller: Principal) -> None:
        """Copy the workspace's address to each grant, which holds it to save a read per request."""
        state = self.gate.view(caller)
        for grant in state.get_many(Grant.key(id=each.id) for each in state.query(Token.within())):
            if grant.workspace != caller.workspace:
                self.gate.write_apart(caller, partial(_plan_address, token_id=grant.id))

    def _reads(self, workspace: Address, calls: Iterable[str]) -> set[str]:
        """Those of these tools that may be reads, as far as can be told without reading."""

        def may_be_read(name: str) -> bool:
            if name.partition("_")[0] not in workspace.connections:
                tool = self.gate.catalogue.find(workspace.packs, name)
                return tool is not None and not tool.writes
            tool = self.gate.connections().remembered(workspace, name)
            return not tool.writes if tool else bool(_TOOL_NAME.fullmatch(name))

        return set(filter(may_be_read, calls))

    def _look_up(self, label: str, token_id: str, hashed: str) -> _Known | None:
        # DynamoDB turns unknown ids away first, because SSM allows so few reads.
        key = Grant.key(id=token_id).key
        if (item := self._table.get(key)) is None:
            return None
        grant = Grant.from_item(item)
        if not grant.accepts(hashed, self.gate.aws.clock.now()):
            return None
        if not grant.token.client:
            if not self._ssm_hashes.get(token_id):
                self._ssm_hashes[token_id] = self._parameters.get(hash_parameter(token_id))
            # Revoking deletes this too, so that a restored table revives no token.
            stored = self._ssm_hashes[token_id]
            if not (stored and (grant.hashes or hmac.compare_digest(stored, hashed))):
                return None
        elif not grant.hashes:
            return None
        meter = Meter(self._table, key, grant.token.rate_limit, must_exist=True)
        meter.notice(item)
        return self._known.setdefault(label, _Known(hashed, meter, grant.workspace))


def _spend(meter: Meter, cost: int, reads: set[str]) -> Counted | None:
    """Count a request. The same update returns the grant, and with it any new rate limit."""
    try:
        return meter.spend(cost, reads)
    except Exhausted as exhausted:
        limit = Grant.from_item(exhausted.item).token.rate_limit
        if limit <= meter.limit:
            raise
        meter.limit = limit
        return meter.spend(cost, reads)


def _plan_address(state: Context, token_id: str) -> Plan:
    if (grant := state.get(Grant.key(id=token_id))) is None:
        return Plan()
    grant.workspace = state.caller.workspace
    return Plan(writes=[grant.rewrite(state)])


def _may_see(caller: Principal, token: Token) -> bool:
    return allows(caller, "tokens.manage", Sponsored(token.sponsor))
