"""The steps for `tokens`."""

from datetime import timedelta
from functools import partial
from typing import Any

from greenroom.access import token_changes
from greenroom.access.token_plans import check_tools, checked, new_token
from greenroom.access.token_records import RATE_LIMITS, Token, TokenRequest
from greenroom.base.errors import Refusal
from greenroom.cli.configuration import describe
from greenroom.cli.configuration.describe import Described
from greenroom.cli.configuration.draft import Draft
from greenroom.cli.configuration.model import TokenEntry
from greenroom.cli.configuration.steps import Session
from greenroom.gate.context import Context
from greenroom.gate.model.plans import Plan
from greenroom.gate.values.arguments import validate
from greenroom.gate.values.canonical import canonical

_FIELDS = TokenRequest.model_fields.keys() - {"expires_in_days"}


def add_removals(draft: Draft) -> None:
    if draft.source.wanted.tokens is None:
        return
    state, kept = draft.rehearsal.state(), {each.id for each in _matches(draft).values()}
    for token in describe.tokens(state):
        if token.id not in kept and not describe.has_expired(state, token):
            draft.remove(_subject(token), partial(_one, token.id), partial(_revoke, token.id))


def add_steps(draft: Draft) -> None:
    matches, state = _matches(draft), draft.rehearsal.state()
    for number, entry in enumerate(draft.source.wanted.tokens or ()):
        with draft.source.at("tokens", str(number)):
            if token := matches.get(number):
                _add_update(draft, token, entry)
            elif entry.expires_at and entry.expires_at <= state.now:
                draft.notes.append(f"The token {entry.name} is past its expiry, and is not issued.")
            else:
                waiting = tuple(f"{each}_" for each in draft.waiting)
                patterns = [it for it in entry.allowed_tools or () if not it.startswith(waiting)]
                with draft.source.at("tokens", str(number), "allowed_tools"):
                    check_tools(state.store, state.caller, patterns)
                draft.add(f"token {entry.name}", partial(_new, entry.name), partial(_issue, entry))


def note_orphaned_rules(draft: Draft) -> None:
    """A new name makes a new token, which a rule that has the old name would silently miss."""
    state = draft.rehearsal.state()
    every = list(state.query(Token.within()))
    ended = {it.name for it in every} - {it.name for it in every if not it.revoked_at}
    draft.notes += [
        f"The rule {rule.name} names the token {name}, which is revoked."
        for rule in state.workspace.policy.rules
        for name in rule.tokens or ()
        if name in ended
    ]


def _add_update(draft: Draft, token: Token, entry: TokenEntry) -> None:
    if entry.role != token.role:
        message = "role: a token's role cannot change. Give the new token another name."
        raise Refusal("invalid_input", message)
    if not _is(token, entry):
        draft.add(_subject(token), partial(_one, token.id), partial(_update, token, entry))


def _matches(draft: Draft) -> dict[int, Token]:
    """The token that each entry stands for: by its id, or else by its name.

    Of several with one name, those that are as the file says are paired first. Any other choice
    between them would be a guess at whose secret is meant, so it is refused.
    """
    entries = dict(enumerate(draft.source.wanted.tokens or ()))
    state = draft.rehearsal.state()
    free = {each.id: each for each in describe.tokens(state)}
    found = {n: free.pop(it.id) for n, it in entries.items() if it.id and it.id in free}
    unsure = {number: entry for number, entry in entries.items() if number not in found}
    for number, entry in unsure.items():
        if same := next((each for each in free.values() if _is(each, entry)), None):
            found[number] = free.pop(same.id)
    for number, entry in unsure.items():
        named = [each for each in free.values() if each.name == entry.name]
        live = [each for each in named if not describe.has_expired(state, each)]
        rivals = [n for n, it in unsure.items() if it.name == entry.name and n not in found]
        if number in found:
            is_unclear = draft.prune and any(_is(each, entry) for each in live)
        else:
            is_unclear = bool(live) and len(live) + len(rivals) > 2
            if live and not is_unclear:
                found[number] = free.pop(live[0].id)
        if is_unclear:
            with draft.source.at("tokens", str(number)):
                message = f"Several tokens are called {entry.name}. Say which this is, with `id`."
                raise Refusal("invalid_input", message)
    return found


def _is(token: Token, entry: TokenEntry) -> bool:
    if token.name != entry.name:
        return False
    values = entry.model_dump(include={*_FIELDS, "expires_at"})
    values["sponsor"] = entry.sponsor and entry.sponsor.lower()
    values["rate_limit"] = entry.rate_limit or RATE_LIMITS[token.role]
    return describe.token(token) == describe.token(token.model_copy(update=values))


def _subject(token: Token) -> str:
    return f"token {token.name} ({token.id})"


def _one(id: str, state: Context) -> Described | None:
    token = state.get(Token.key(id=id))
    return describe.token(token) if token and not token.revoked_at else None


def _new(name: str, state: Context) -> list[Described] | None:
    """All of this name, so that two applies at once do not both issue it."""
    named = [describe.token(each) for each in describe.tokens(state) if each.name == name]
    return sorted(named, key=canonical) or None


def _issue(entry: TokenEntry, session: Session) -> None:
    owner = session.owner
    request = checked(session.gate, owner, entry.model_dump(include=_FIELDS))
    token, text = new_token(owner, request, session.gate.aws.clock.now())
    token.expires_at = entry.expires_at
    # Shown before it is stored, so that no token can exist whose secret nobody saw.
    session.reveal(f"token {entry.name}", text)
    session.tokens.store(owner, token, text)


def _update(token: Token, entry: TokenEntry, session: Session) -> None:
    def plan(state: Context) -> Plan:
        given: dict[str, Any] = entry.model_dump(include=_FIELDS - {"role"})
        ending = token.model_copy(update={"expires_at": entry.expires_at})
        if describe.token(ending) != describe.token(token):
            left = entry.expires_at - state.now if entry.expires_at else None
            if left is not None and not timedelta(0) < left <= timedelta(days=3650):
                raise Refusal("invalid_input", "expires_at: it must be in the next ten years.")
            given["expires_in_days"] = left and left / timedelta(days=1)
        wanted = validate(token_changes.TokenUpdate, given)
        return token_changes.plan_update(state, token.id, wanted)

    session.gate.commit(session.owner, "token.update", plan)


def _revoke(id: str, session: Session) -> None:
    session.tokens.revoke(session.owner, id)
