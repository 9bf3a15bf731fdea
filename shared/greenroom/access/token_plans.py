"""Who may be issued which token, and the plans that issue and revoke one."""

import secrets
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from greenroom.access.token_records import (
    RATE_LIMITS,
    WEBMCP,
    Grant,
    Token,
    TokenRequest,
    new_secret,
)
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import Sponsored, allows
from greenroom.gate.context import Context, Store
from greenroom.gate.model.plans import Plan
from greenroom.gate.policy import token_names
from greenroom.gate.policy.rules import is_named
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import validate

# Of one member or reviewer, in one workspace.
MOST_OWN_TOKENS = 25

# By then, every call that a token began before it was revoked has ended.
_CALLS_END = timedelta(minutes=2)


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


def plan_revocation(state: Context, found: Token, why: str = "") -> Plan:
    token = state.get(found.ref)
    if token is None or token.revoked_at:
        return Plan(result=token or found)
    plan = revocation(state, token)
    return replace(plan, summary=f"{plan.summary} {why}".strip())


def plan_issue(state: Context, token: Token) -> Plan:
    check_may_hold(state, token)
    check_room(state, token)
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


def check_room(state: Context, token: Token) -> None:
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
