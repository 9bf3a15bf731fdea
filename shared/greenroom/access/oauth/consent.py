"""The authorization endpoint: a client's request is checked, and a person answers it."""

import re
import secrets
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from oauthlib.common import Request, add_params_to_uri
from oauthlib.oauth2 import AuthorizationCodeGrant, OAuth2Error, RequestValidator
from oauthlib.oauth2.rfc6749.errors import CustomOAuth2Error, FatalClientError, InvalidRequestError

from greenroom.access.members import MOST_GRANTS, live_grants
from greenroom.access.oauth import clients
from greenroom.access.oauth.credentials import Credentials
from greenroom.access.oauth.metadata import is_our_resource
from greenroom.access.token_plans import as_issued_by, check_may_hold, checked, may_hold
from greenroom.access.token_records import RATE_LIMITS, Grant, Token, hash_of
from greenroom.access.tokens import Tokens
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import own
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import Principal

QUERY_LENGTH = 8000

# oauthlib makes an attribute of every parameter, so it is given only those that we use.
_PARAMETERS = {
    *("client_id", "redirect_uri", "response_type", "state", "resource"),
    *("code_challenge", "code_challenge_method"),
}


@dataclass(frozen=True)
class Authorization:
    """A request that is fit to put to a person."""

    issuer: str
    client_id: str
    client_name: str
    redirect_uri: str
    state: str | None
    code_challenge: str

    def allow(self, tokens: Tokens, person: Principal, **scope: Any) -> str:
        """Make the grant, and return where the browser goes. `scope` is as for `TokenRequest`."""
        # Policy rules can name a token, so a client must not choose the whole of its name.
        host = host_of(self.redirect_uri)[-36:]
        name = f"{self.client_name[:25].strip() or 'Client'} ({host})"
        request = checked(tokens.gate, person, scope | {"name": name, "sponsor": person.name})
        id, now = secrets.token_hex(8), tokens.gate.aws.clock.now()
        token = Token(
            **request.model_dump(exclude={"rate_limit", "expires_in_days"}),
            id=id,
            last_four="",
            rate_limit=RATE_LIMITS["agent"],
            created_at=now,
            expires_at=None,
            client=host,
        )
        token = as_issued_by(person, token)
        plan = partial(plan_grant, asked=self, token=token, secret=secrets.token_hex(32))
        code = tokens.gate.commit(
            person, "token.grant", plan, needs="tokens.manage", on=own(person)
        )
        return _answer(self.issuer, self.redirect_uri, self.state, code=code)

    def deny(self) -> str:
        return _answer(self.issuer, self.redirect_uri, self.state, error="access_denied")


def plan_grant(state: Context, asked: Authorization, token: Token, secret: str) -> Plan:
    """Its result is the authorization code."""
    check_may_hold(state, token)
    earlier = resumable(state, asked.client_id)
    id = earlier.id if earlier else token.id
    code = f"grc_{id}_{secret}"
    credentials = Credentials(
        token_id=id,
        client_id=asked.client_id,
        redirect_uri=asked.redirect_uri,
        code_challenge=asked.code_challenge,
        code=hash_of(code),
        issued_at=state.now,
        resumable=earlier is not None,
    )
    if earlier:
        # The person's new choices hold, and so does whatever else an admin has set on it.
        chosen = token.model_dump(include={"allowed_agent_types", "read_only"})
        earlier.token = earlier.token.model_copy(update={**chosen, "signed_out_at": None})
        summary = f"Resumed the access of {earlier.token.name} ({id})."
        save, writes = [earlier.token, credentials], [earlier.rewrite(state)]
        return Plan(result=code, summary=summary, save=save, writes=writes)
    _check_room(state, state.caller.name)
    grant = Grant(id=id, token=token, workspace=state.caller.workspace, hashes={})
    summary = f"Granted access to {token.name} ({id})."
    return Plan(result=code, summary=summary, save=[token, grant, credentials])


def resumable(state: Context, client_id: str) -> Grant | None:
    """The caller's latest grant to this client whose secrets were ended because one was reused."""
    theirs = [
        Credentials.key(token_id=each.id)
        for each in live_grants(state)
        if each.sponsor == state.caller.name
        and may_hold(state.caller, each)
        and not (each.expires_at and each.expires_at <= state.now)
    ]
    found = [
        it
        for it in state.get_many(theirs)
        if it.resumable and clients.are_same(it.client_id, client_id)
    ]
    latest = max(found, key=lambda each: each.issued_at, default=None)
    return state.get(Grant.key(id=latest.token_id)) if latest else None


def check(gate: Gate, query: str) -> Authorization:
    """A refusal's details hold `redirect`, if the client can be told of it.

    The browser is never sent there unasked: anyone can register, so that would be an open redirect.
    """
    issuer = gate.aws.config.url
    if len(query) > QUERY_LENGTH:
        raise Refusal("too_large", f"The request is longer than {QUERY_LENGTH} characters.")
    sent = [pair for pair in parse_qsl(query) if pair[0] in _PARAMETERS]
    if any(len(value) > clients.ID_LENGTH for _, value in sent):
        raise Refusal("too_large", f"A parameter is longer than {clients.ID_LENGTH} characters.")
    request, validator = Request(f"?{urlencode(sent)}"), _Validator(gate)

    def our_rules(request: Request) -> dict[str, Any]:
        if request.code_challenge_method != "S256":
            raise InvalidRequestError("code_challenge_method must be S256.")
        if not re.fullmatch(r"[\w-]{43}", str(request.code_challenge), re.ASCII):
            raise InvalidRequestError("code_challenge is not a SHA-256 hash in base64url.")
        check_resources(issuer, sent)
        return {}

    try:
        grant = AuthorizationCodeGrant(validator, post_auth=[our_rules])
        grant.validate_authorization_request(request)
    except FatalClientError as error:
        raise Refusal("invalid_input", error.description) from None
    except OAuth2Error as error:
        problem = error.description or "response_type must be code."
        told = {"error": str(error.error), "error_description": problem}
        redirect = _answer(issuer, str(request.redirect_uri), request.state, **told)
        raise Refusal("invalid_input", problem, details={"redirect": redirect}) from None
    return Authorization(
        issuer,
        str(request.client_id),
        validator.client.client_name,
        str(request.redirect_uri),
        request.state,
        str(request.code_challenge),
    )


def host_of(uri: str) -> str:
    parts = urlsplit(uri)
    web = parts.scheme in ("http", "https")
    return str(parts.hostname) if web else f"{parts.scheme}://{parts.netloc}"


def check_resources(issuer: str, sent: list[tuple[str, str]]) -> None:
    if not all(is_our_resource(issuer, value) for name, value in sent if name == "resource"):
        raise CustomOAuth2Error("invalid_target", f"The resource must be {issuer}/mcp.")


def _check_room(state: Context, sponsor: str) -> None:
    """Removing a person ends all their grants in one transaction, which holds only so many."""
    if sum(each.sponsor == sponsor for each in live_grants(state)) >= MOST_GRANTS:
        message = f"You have connected {MOST_GRANTS} applications to this workspace."
        raise Refusal("conflict", f"{message} Revoke one under Settings, API / MCP.")


def _answer(issuer: str, redirect_uri: str, state: str | None, **parameters: str) -> str:
    parameters |= {"iss": issuer} | ({"state": state} if state else {})
    return str(add_params_to_uri(redirect_uri, parameters.items()))


class _Validator(RequestValidator):
    client: clients.Client

    def __init__(self, gate: Gate) -> None:
        self._gate = gate

    def validate_client_id(self, client_id: str, *_: Any, **__: Any) -> bool:
        self.client = clients.find(self._gate, client_id)
        return True

    def validate_redirect_uri(self, client_id: str, redirect_uri: str, *_: Any, **__: Any) -> bool:
        return self.client.redirects_to(redirect_uri)

    def get_default_redirect_uri(self, *_: Any, **__: Any) -> str:
        return self.client.redirect_uris[0] if len(self.client.redirect_uris) == 1 else ""

    def validate_response_type(
        self, client_id: str, response_type: str, *_: Any, **__: Any
    ) -> bool:
        return response_type == "code"

    def is_pkce_required(self, *_: Any, **__: Any) -> bool:
        return True

    # There are no scopes to ask for: the person chooses what the client may do.

    def get_default_scopes(self, *_: Any, **__: Any) -> list[str]:
        return []

    def validate_scopes(self, *_: Any, **__: Any) -> bool:
        return True
