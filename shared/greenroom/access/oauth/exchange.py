"""The token and revocation endpoints. oauthlib runs the protocol, and asks us about the secrets."""

import hmac
import json
import re
import secrets
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from oauthlib.common import Request
from oauthlib.oauth2 import (
    AuthorizationCodeGrant,
    BearerToken,
    InvalidGrantError,
    InvalidRequestError,
    OAuth2Error,
    RefreshTokenGrant,
    RequestValidator,
    RevocationEndpoint,
    UnsupportedGrantTypeError,
)

from greenroom.access.oauth.consent import check_resources
from greenroom.access.oauth.credentials import ACCESS_LIFE, MOST_TOKENS, Credentials
from greenroom.access.token_plans import plan_revocation
from greenroom.access.token_records import Grant, Token, hash_of, new_secret
from greenroom.base.aws.items import Update
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import OUTSIDE, Principal

# A code, an access token or a refresh token. Each names its grant.
_SECRET = re.compile(r"gr[cnr]_([0-9a-f]{16})_[0-9a-f_]+")
_PARAMETERS = {
    *("grant_type", "client_id", "resource", "refresh_token", "token"),
    *("code", "code_verifier", "redirect_uri"),
}
_GRANTS = {"authorization_code": AuthorizationCodeGrant, "refresh_token": RefreshTokenGrant}


class Answer(NamedTuple):
    status: int
    body: dict[str, Any]


def token(gate: Gate, form: str) -> Answer:
    sent = _parameters(form)
    request, validator = Request("", "POST", urlencode(sent)), _Validator(gate)
    bearer = BearerToken(
        validator,
        validator.new_access_token,
        int(ACCESS_LIFE.total_seconds()),
        validator.new_refresh_token,
    )
    try:
        if not request.grant_type:
            raise InvalidRequestError("Send a form, not JSON, with a grant_type.")
        if request.grant_type not in _GRANTS:
            raise UnsupportedGrantTypeError
        check_resources(gate.aws.config.url, sent)
        grant = _GRANTS[request.grant_type](validator)
        _, body, status = grant.create_token_response(request, bearer)
    except OAuth2Error as error:
        body, status = error.json, error.status_code
    # oauthlib would report the empty scope of a refresh, which is not a valid one.
    return Answer(status, {name: value for name, value in json.loads(body).items() if value})


def revoke(gate: Gate, form: str) -> Answer:
    endpoint = RevocationEndpoint(_Validator(gate))
    _, body, status = endpoint.create_revocation_response("", body=urlencode(_parameters(form)))
    return Answer(status, json.loads(body or "{}"))


def _parameters(form: str) -> list[tuple[str, str]]:
    return [pair for pair in parse_qsl(form) if pair[0] in _PARAMETERS]


class _Validator(RequestValidator):
    """For one request. `grant` and `credentials` are those that its secret names."""

    grant: Grant
    credentials: Credentials

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._family = secrets.token_hex(16)

    def client_authentication_required(self, *_: Any, **__: Any) -> bool:
        return False

    def authenticate_client_id(self, client_id: str, request: Request, *_: Any, **__: Any) -> bool:
        """Clients are public. What counts is that the grant was made to this one."""
        request.client = SimpleNamespace(client_id=client_id)
        return bool(client_id)

    def validate_grant_type(self, *_: Any, **__: Any) -> bool:
        return True

    def validate_code(self, client_id: str, code: str, *_: Any, **__: Any) -> bool:
        return self._load(code, client_id) and _matches(code, self.credentials.code)

    def get_code_challenge(self, *_: Any, **__: Any) -> str:
        return self.credentials.code_challenge

    def get_code_challenge_method(self, *_: Any, **__: Any) -> str:
        return "S256"

    def get_default_redirect_uri(self, *_: Any, **__: Any) -> str:
        return self.credentials.redirect_uri

    def confirm_redirect_uri(
        self, client_id: str, code: str, redirect_uri: str, *_: Any, **__: Any
    ) -> bool:
        if redirect_uri != self.credentials.redirect_uri:
            raise InvalidGrantError("redirect_uri is not the one that the code was issued for.")
        return True

    def invalidate_authorization_code(self, *_: Any, **__: Any) -> None:
        """`save_token` has done it, in the commit that stored the tokens."""

    def validate_refresh_token(self, refresh_token: str, client: Any, *_: Any, **__: Any) -> bool:
        if not self._load(refresh_token, client.client_id):
            return False
        self._family = refresh_token.split("_")[2]
        return _matches(self._family, self.credentials.family)

    def get_original_scopes(self, *_: Any, **__: Any) -> list[str]:
        return []

    def new_access_token(self, _: Request) -> str:
        return new_secret(self.grant.id)

    def new_refresh_token(self, _: Request) -> str:
        return f"grr_{self.credentials.token_id}_{self._family}_{secrets.token_hex(32)}"

    def save_token(self, token: Any, request: Request, *_: Any, **__: Any) -> None:
        refreshing = request.grant_type == "refresh_token"

        def plan(state: Context) -> Plan:
            state.load([self.credentials.ref, self.grant.ref])
            credentials, grant = state.get(self.credentials.ref), state.get(self.grant.ref)
            # Another code means that its secrets were ended after this request was checked.
            if not (credentials and grant and credentials.code == self.credentials.code):
                raise InvalidGrantError
            if refreshing:
                unused = credentials.rotate(str(request.refresh_token), state.now)
            else:
                unused = credentials.redeem(self._family, state.now)
            if not unused:
                return Plan(result=False)
            credentials.add(token["refresh_token"])
            admitting = _admitting(state, grant, token["access_token"])
            return Plan(result=True, save=[credentials], writes=[admitting])

        if not self._gate.write_apart(self._principal, plan):
            what = "refresh token" if refreshing else "code"
            ending = partial(plan_sign_out, used=self.credentials, what=what)
            self._gate.commit(self._principal, "token.sign_out", ending)
            raise InvalidGrantError(f"This {what} was used before. Sign in again.")

    def revoke_token(
        self, token: str, token_type_hint: str, request: Request, *_: Any, **__: Any
    ) -> None:
        if self._load(token, str(request.client_id)) and (
            hash_of(token) in (self.grant.hashes or {})
            or self.validate_refresh_token(token, request.client)
        ):
            plan = partial(plan_revocation, found=self.grant.token, why="The client gave it up.")
            self._gate.commit(self._principal, "token.revoke", plan)

    @property
    def _principal(self) -> Principal:
        return replace(Principal.timer(self.grant.workspace), name="oauth")

    def _load(self, secret: str, client_id: str) -> bool:
        named = _SECRET.fullmatch(secret)
        grant = named and self._gate.view(OUTSIDE).get(Grant.key(id=named[1]))
        if not grant:
            return False
        self.grant = grant
        state = self._gate.view(self._principal)
        if grant.token.expires_at and state.now >= grant.token.expires_at:
            return False
        if (credentials := state.get(Credentials.key(token_id=grant.id))) is None:
            return False
        self.credentials = credentials
        return credentials.client_id == client_id and not credentials.lapsed(state.now)


def plan_sign_out(state: Context, used: Credentials, what: str) -> Plan:
    """End a grant's secrets but keep the grant, since a client's own processes often cause this."""
    refs = Token.key(id=used.token_id), Grant.key(id=used.token_id)
    state.load([*refs, used.ref])
    token, grant, credentials = state.get(refs[0]), state.get(refs[1]), state.get(used.ref)
    if not (token and grant and credentials and credentials.code == used.code):
        return Plan()
    token.signed_out_at = state.now
    grant.token, grant.hashes = token, {}
    summary = (
        f"Ended the secrets of {token.name} ({token.id}). Its {what} was used twice, by another "
        "of the client's processes or by someone who copied it."
    )
    return Plan(summary=summary, save=[token, credentials.ended()], writes=[grant.rewrite(state)])


def _admitting(state: Context, grant: Grant, access_token: str) -> Update:
    hashes = {**(grant.hashes or {}), hash_of(access_token): state.now + ACCESS_LIFE}
    live = [(each, until) for each, until in hashes.items() if until and state.now < until]
    grant.hashes = dict(live[-MOST_TOKENS:])
    return grant.rewrite(state)


def _matches(secret: str, stored: str | None) -> bool:
    return hmac.compare_digest(hash_of(secret), stored or "")
