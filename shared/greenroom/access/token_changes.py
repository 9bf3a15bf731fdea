"""Giving a token a new secret, name, scope or limits, while it keeps its id and its history."""

from datetime import timedelta
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from greenroom.access.token_plans import check_may_hold, check_tools, checked
from greenroom.access.token_records import (
    RATE_LIMITS,
    Grant,
    Token,
    TokenRequest,
    hash_of,
    hash_parameter,
    new_secret,
)
from greenroom.access.tokens import Tokens
from greenroom.base.aws.parameters import Parameters
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import authorize, own
from greenroom.gate.context import Context
from greenroom.gate.model.plans import Plan
from greenroom.gate.policy import token_names
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import Clearable, Input, validate
from greenroom.gate.values.settings import from_to

# Each earlier secret is in the item that every request reads, so they are bounded.
MOST_SECRETS = 5


class Rotation(Input):
    overlap_minutes: int = Field(60, ge=0, le=30 * 24 * 60)


class TokenUpdate(Input):
    """What is left out stays as it is, and null is what a new token has if it is not given.

    `TokenRequest` has the bounds.
    """

    name: str | None = None
    allowed_agent_types: Clearable[list[str]] = None
    allowed_tools: Clearable[list[str]] = None
    read_only: bool | None = None
    rate_limit: Clearable[int] = None
    expires_in_days: Clearable[float] = None
    sponsor: Clearable[Annotated[str, Field(min_length=1)]] = None


def rotate(tokens: Tokens, caller: Principal, token_id: str, **fields: Any) -> tuple[Token, str]:
    """Return the token and its new secret. Earlier secrets work until the overlap ends."""
    authorize(caller, "tokens.manage", own(caller))
    minutes = validate(Rotation, fields).overlap_minutes
    token_id = tokens.find(caller, token_id).id
    text = new_secret(token_id)
    plan = partial(plan_rotation, token_id=token_id, minutes=minutes, text=text)
    token: Token = tokens.gate.commit(
        caller, "token.rotate", plan, needs="tokens.manage", on=own(caller)
    )
    # So that a table restored from before the rotation does not bring the old secret back.
    Parameters(tokens.gate.aws).put(hash_parameter(token_id), hash_of(text))
    return token, text


def plan_rotation(state: Context, token_id: str, minutes: int, text: str) -> Plan:
    token, grant = _live(state, token_id)
    check_may_hold(state, token)
    if token.client:
        message = f"{token.name} is connected by OAuth, and renews its own secret."
        raise Refusal("conflict", message)
    if token.expires_at and state.now >= token.expires_at:
        message = f"{token.name} has expired. Give it a later expiry first, or issue another."
        raise Refusal("conflict", message)
    end = state.now + timedelta(minutes=minutes)
    earlier = grant.hashes or {Parameters(state.aws).get(hash_parameter(token_id)) or "": None}
    ends = {each: min(until or end, end) for each, until in earlier.items()}
    grant.hashes = {each: until for each, until in ends.items() if state.now < until}
    if len(grant.hashes) >= MOST_SECRETS:
        message = f"{token.name} already has {MOST_SECRETS} working secrets."
        raise Refusal("conflict", f"{message} Wait for one to end, or rotate with no overlap.")
    holders = {h: grant.shown_to.get(h) if earlier[h] else token.shown_to for h in grant.hashes}
    grant.shown_to = {each: holder for each, holder in holders.items() if holder}
    grant.hashes[hash_of(text)] = None
    token.last_four, token.rotated_at, token.shown_to = text[-4:], state.now, state.caller.name
    summary = f"Rotated {token.name} ({token_id}), with an overlap of {minutes} minutes."
    return _saving(state, token, grant, summary)


def update(tokens: Tokens, admin: Principal, token_id: str, **fields: Any) -> Token:
    """Change the fields of `TokenUpdate`. The change holds from the token's next request."""
    wanted = validate(TokenUpdate, fields)
    plan = partial(plan_update, token_id=tokens.find(admin, token_id).id, wanted=wanted)
    token: Token = tokens.gate.commit(admin, "token.update", plan)
    return token


def plan_update(state: Context, token_id: str, wanted: TokenUpdate) -> Plan:
    given = wanted.model_dump(exclude_unset=True)
    before, grant = _live(state, token_id)
    current = before.model_dump(include=set(TokenRequest.model_fields))
    # An admin changes only the label, since the policy knows such a token by the rest.
    prefix = token_names.self_issued(str(before.sponsor), "") if before.self_issued else ""
    fields = current | given
    fields["name"] = fields["name"] and fields["name"].removeprefix(prefix)
    request = checked(state.store, state.caller, fields)
    request.name = prefix + request.name
    values = request.model_dump(include=given.keys() - {"expires_in_days"})
    if "expires_in_days" in given:
        values["expires_at"] = request.expires_at(state.now)
    if "rate_limit" in given:
        values["rate_limit"] = request.rate_limit or RATE_LIMITS[before.role]
    changed = {name: new for name, new in values.items() if new != getattr(before, name)}
    if not changed:
        return Plan(result=before)
    added = {*(request.allowed_tools or ())} - {*(before.allowed_tools or ())}
    check_tools(state.store, state.caller, sorted(added))
    if "name" in changed:
        _check_rename(state, before)
    if before.client and "sponsor" in changed:
        message = f"sponsor: {before.name} is connected by OAuth, on its sponsor's consent."
        raise Refusal("conflict", message)
    if before.self_issued and "sponsor" in changed:
        message = f"sponsor: {before.sponsor} issued this token for themselves. Issue another."
        raise Refusal("conflict", message)
    words = from_to(before.model_dump(include=set(changed)), changed)
    summary = f"Changed {before.name} ({token_id}): {words}."
    return _saving(state, before.model_copy(update=changed), grant, summary)


def _live(state: Context, token_id: str) -> tuple[Token, Grant]:
    state.load([Token.key(id=token_id), Grant.key(id=token_id)])
    token, grant = state.get(Token.key(id=token_id)), state.get(Grant.key(id=token_id))
    if token is None or grant is None:
        raise Refusal("conflict", f"The token {token_id} was revoked. Issue another.")
    token.last_used_at = Grant.last_use(state.seen[grant.ref.key]) or token.last_used_at
    grant.workspace.packs = state.workspace.packs
    return token, grant


def _saving(state: Context, token: Token, grant: Grant, summary: str) -> Plan:
    grant.token = token
    return Plan(result=token, summary=summary, save=[token], writes=[grant.rewrite(state)])


def _check_rename(state: Context, token: Token) -> None:
    """Refuse a new name that would take the token out of a policy rule that names it."""
    for rule in state.workspace.policy.rules:
        if token.name in (rule.tokens or ()):
            message = f"name: the policy rule {rule.name} names this token as {token.name}."
            raise Refusal("conflict", f"{message} Put its id, {token.id}, in that rule first.")
