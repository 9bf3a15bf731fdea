"""Tokens: issued once, kept as a hash in SSM, and checked against DynamoDB on every request."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from greenroom.access.meter import Counted, Exhausted, Meter
from greenroom.base.aws.items import Item, Key, Update
from greenroom.base.aws.parameters import Parameters
from greenroom.base.aws.table import Table
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import Sponsored, allows, authorize, own
from greenroom.gate.context import Context, Store
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.policy import token_names
from greenroom.gate.policy.rules import is_named
from greenroom.gate.storage.principal import Address, Principal
from greenroom.gate.storage.recent_reads import RecentReads
from greenroom.gate.storage.records import Record, claim_partition
from greenroom.gate.values.arguments import Input, validate

WEBMCP = "webmcp"
RATE_LIMITS = {"agent": 120, "chat": 30_000}
# Of one member or reviewer, in one workspace.
MOST_OWN_TOKENS = 25

# By then, every call that a token began before it was revoked has ended.
_CALLS_END = timedelta(minutes=2)
# The label is the id and the secret's first digits, which tell one secret of a token from the next.
_BEARER = re.compile(
    r"\s*(?i:bearer)\s+(?P<text>(?P<label>grn_(?P<id>[0-9a-f]{16})_[0-9a-f]{8})[0-9a-f]{56})\s*"
)
_TOOL_NAME = re.compile(r"[\w.-]{1,64}", re.ASCII)

claim_partition("meter", __name__)

ToolPattern = Annotated[str, Field(min_length=1, max_length=64)]


class TokenRequest(Input):
    name: str = Field("agent", min_length=1, max_length=64, pattern=r"^\P{C}*$")
    role: Literal["agent", "chat"] = "agent"
    allowed_agent_types: Annotated[list[str], Field(max_length=50)] | None = None
    allowed_tools: Annotated[list[ToolPattern], Field(max_length=50)] | None = None
    read_only: bool = False
    rate_limit: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    expires_in_days: Annotated[float, Field(gt=0, le=3650)] | None = None
    sponsor: str | None = None

    def expires_at(self, now: datetime) -> datetime | None:
        return now + timedelta(days=self.expires_in_days) if self.expires_in_days else None


class Token(Record):
    partition = "tokens"
    sort = "{id}"
    _logged_as = (("token_id", "id"), ("sponsor", "sponsor"))

    id: str
    name: str
    last_four: str
    role: Literal["agent", "chat"]
    allowed_agent_types: list[str] | None
    allowed_tools: list[str] | None = None
    read_only: bool
    rate_limit: int
    created_at: datetime
    expires_at: datetime | None
    last_used_at: datetime | None = None
    revoked_at: datetime | None = None
    rotated_at: datetime | None = None
    # The address of the person who answers for it.
    sponsor: str | None = None
    # Whether its sponsor issued it as a member or a reviewer, so that no admin chose its terms.
    self_issued: bool = Field(False, exclude_if=lambda self_issued: not self_issued)
    # The OAuth client that it was granted to, if it was.
    client: str | None = None
    # When that client's secrets were ended, until its sponsor consents again.
    signed_out_at: datetime | None = None
    # Who was shown its present secret, if that is known.
    shown_to: str | None = None


class RunnerKey(Record):
    """The hash of the token with which a connection's runners authenticate."""

    partition = "runner-keys"
    sort = "{name}"
    _logged_as = (("connection", "connection"),)

    # The connection's name or, for a person's own runner, their account's.
    name: str
    hash: str
    shown_to: str | None = None

    @property
    def connection(self) -> str:
        return self.name.partition("~")[0]


class Grant(Record):
    """Finds a token's workspace from its id, and carries its meter. Revoking deletes it."""

    partition = "grant#{id}"
    shared = True

    id: str
    token: Token
    workspace: Address
    # The hash of each secret, and when it stops working. None until the first rotation, while the
    # only hash is the one in SSM.
    hashes: dict[str, datetime | None] | None = None
    # Who was shown each secret that a rotation replaced, by its hash.
    shown_to: dict[str, str] = Field(default_factory=dict, exclude_if=lambda each: not each)

    @staticmethod
    def last_use(item: Item | None) -> datetime | None:
        used_at = item and item.get("used_at")
        return datetime.fromtimestamp(used_at / 1000, UTC) if used_at else None

    def accepts(self, hashed: str, now: datetime) -> bool:
        """Whether a secret that was once this token's still works."""
        ends = [self.token.expires_at]
        ends += [] if self.hashes is None else [self.hashes.get(hashed, now)]
        return all(end is None or now < end for end in ends)

    def earlier_secrets(self, person: str, now: datetime) -> set[str]:
        """The hashes of the replaced secrets that this person was shown, and that still work."""
        ends = self.hashes or {}
        return {h for h, to in self.shown_to.items() if to == person and now < (ends.get(h) or now)}

    def rewrite(self, state: Context) -> Update:
        """Saving it whole would lose its count and its recent reads, which lie beside its data."""
        values = self.to_item() | {"before": (state.seen[self.ref.key] or {})["data"]}
        return Update(self.ref.key, "SET #data = :data", condition="#data = :before", values=values)

    def caller(self, reads: RecentReads | None = None) -> Principal:
        token, types = self.token, self.token.allowed_agent_types
        return Principal.of(
            self.workspace,
            token.role,
            token.name,
            token_id=token.id,
            agent_types=tuple(types) if types else None,
            tools=tuple(token.allowed_tools) if token.allowed_tools else None,
            read_only=token.read_only,
            sponsor=token.sponsor,
            self_issued=token.self_issued,
            reads=reads,
        )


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
        _check_room(self.gate.view(caller), token)  # Here too, so that a refusal stores no hash.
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


def checked(store: Store, caller: Principal, fields: dict[str, Any]) -> TokenRequest:
    request = validate(TokenRequest, fields)
    request.allowed_agent_types = request.allowed_agent_types or None
    request.allowed_tools = request.allowed_tools or None
    if request.sponsor not in (None, "owner"):
        from greenroom.gate.storage.people import email_address  # No agent's call needs it.

        request.sponsor = email_address(str(request.sponsor))
    asked = request.allowed_agent_types or []
    known = store.catalogue.agent_types_of(caller.workspace) if asked else []
    if unknown := [each for each in asked if each not in known]:
        message = f"There is no agent type {unknown[0][:60]!r}; choose from {', '.join(known)}."
        raise Refusal("invalid_input", message)
    if request.name == WEBMCP:
        raise Refusal("invalid_input", f"name: {WEBMCP} is kept for the agent in the browser.")
    narrowed = request.read_only or request.allowed_agent_types or request.allowed_tools
    if request.role == "chat" and narrowed:
        message = "A chat token has no agent types or tools, and cannot be read-only."
        raise Refusal("invalid_input", message)
    return request


def check_tools(store: Store, caller: Principal, patterns: list[str]) -> None:
    """Refuse a pattern that matches nothing, which is most likely a slip."""
    tools = store.offered(Principal.owner(caller.workspace)) if patterns else []
    for pattern in patterns:
        if not any(is_named(tool.name, [pattern]) for tool in tools if not tool.people_only):
            message = f"No tool here matches {pattern!r}."
            hint = "A connection's tools begin with its name, as in docs_*."
            raise Refusal("invalid_input", f"{message} {hint}")


def _plan_address(state: Context, token_id: str) -> Plan:
    if (grant := state.get(Grant.key(id=token_id))) is None:
        return Plan()
    grant.workspace = state.caller.workspace
    return Plan(writes=[grant.rewrite(state)])


def plan_revocation(state: Context, found: Token, why: str = "") -> Plan:
    token = state.get(found.ref)
    if token is None or token.revoked_at:
        return Plan(result=token or found)
    plan = revocation(state, token)
    return replace(plan, summary=f"{plan.summary} {why}".strip())


def plan_issue(state: Context, token: Token) -> Plan:
    check_may_hold(state, token)
    _check_room(state, token)
    address = state.workspace.address(state.caller.workspace.scope)
    grant = Grant(id=token.id, token=token, workspace=address)
    sponsored = f", sponsored by {token.sponsor}" if token.sponsor else ""
    return Plan(summary=f"Issued {token.name} ({token.id}){sponsored}.", save=[token, grant])


def new_token(caller: Principal, request: TokenRequest, now: datetime) -> tuple[Token, str]:
    token_id = secrets.token_hex(8)
    text = new_secret(token_id)
    token = Token(
        id=token_id,
        name=request.name,
        last_four=text[-4:],
        role=request.role,
        allowed_agent_types=request.allowed_agent_types,
        allowed_tools=request.allowed_tools,
        read_only=request.read_only,
        rate_limit=request.rate_limit or RATE_LIMITS[request.role],
        created_at=now,
        expires_at=request.expires_at(now),
        sponsor=request.sponsor,
        shown_to=caller.name,
    )
    return as_issued_by(caller, token), text


def as_issued_by(caller: Principal, token: Token) -> Token:
    """An admin's token as it is. Anyone else's is an agent's, under their own address."""
    if allows(caller, "tokens.manage"):
        return token
    for barred, why in (
        (token.sponsor not in (None, caller.name), "sponsor: you sponsor your own tokens"),
        (token.role != "agent", "role: only an admin can issue a chat token"),
        (token.rate_limit > RATE_LIMITS["agent"], "rate_limit: only an admin can raise it"),
    ):
        if barred:
            raise Refusal("forbidden", f"{why}.")
    name = token_names.self_issued(caller.name, token.name)
    return token.model_copy(update={"name": name, "sponsor": caller.name, "self_issued": True})


def may_hold(person: Principal | None, token: Token) -> bool:
    """Whether they may be given its secret. Sponsoring an admin's token does not give them that."""
    issuer = Sponsored(token.sponsor if token.self_issued else None)
    return person is not None and allows(person, "tokens.manage", issuer)


def _may_see(caller: Principal, token: Token) -> bool:
    return allows(caller, "tokens.manage", Sponsored(token.sponsor))


def _check_room(state: Context, token: Token) -> None:
    others = state.query(Token.within()) if token.self_issued else ()
    live = (it for it in others if it.self_issued and not (it.revoked_at or it.client))
    if sum(it.sponsor == token.sponsor and it.id != token.id for it in live) >= MOST_OWN_TOKENS:
        raise Refusal("conflict", f"You have {MOST_OWN_TOKENS} tokens here. Revoke one first.")


def check_may_hold(state: Context, token: Token) -> None:
    """Within the commit, so that no secret goes to someone who has just lost their role."""
    if not may_hold(check_present(state), token):
        raise Refusal("forbidden", f"Only an admin can be given a secret of {token.name}.")


def check_present(state: Context) -> Principal:
    """Refuse to show a new secret to someone who has just been removed from the workspace."""
    from greenroom.gate.storage.people import find_person  # No agent's call needs it.

    if (person := find_person(state, state.caller.name)[0]) is None:
        raise Refusal("forbidden", "You have been removed from this workspace.")
    return person


def revocation(state: Context, token: Token) -> Plan:
    from greenroom.gate.proposals.replans import Revocation  # No agent's read needs it.

    grant = Grant.key(id=token.id)
    state.load([grant])
    token.last_used_at = Grant.last_use(state.seen.get(grant.key)) or token.last_used_at
    token.revoked_at, workspace = state.now, state.workspace
    earlier = (workspace.recently_revoked or {}).items()
    recent = {id: at for id, at in earlier if state.now - at < _CALLS_END}
    workspace.recently_revoked = recent | {token.id: state.now}
    return Plan(
        result=token,
        summary=f"Revoked {token.name} ({token.id}).",
        save=[token, Revocation(token_id=token.id), workspace],
        delete=[grant],
    )


def new_secret(token_id: str) -> str:
    return f"grn_{token_id}_{secrets.token_hex(32)}"


def hash_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def hash_parameter(token_id: str) -> str:
    return f"tokens/{token_id}"
