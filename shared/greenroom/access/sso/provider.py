"""OpenID Connect's code flow, as a client. joserfc checks the ID token.

The provider's metadata and keys are read afresh for each sign-in, so rotated keys need no care.
"""

import base64
import secrets
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self
from urllib.parse import quote

from joserfc import jws, jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from oauthlib.common import add_params_to_uri
from oauthlib.oauth2 import WebApplicationClient
from pydantic import ValidationError
from pydantic_core import from_json

from greenroom.base.errors import Refusal
from greenroom.base.net import http
from greenroom.gate.values.arguments import Model

DISCOVERY = "/.well-known/openid-configuration"
REPLY_BYTES = 512 * 1024
CLOCK_SKEW_SECONDS = 60
# No HMAC: its key would be the client secret, which is not the provider's alone.
ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]
GOOGLE = "https://accounts.google.com"
# Cognito can send its answer as text, and Entra ID as a digit.
_YES = (True, "true", "1")

Claims = dict[str, Any]


class Metadata(Model):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str | None = None
    scopes_supported: tuple[str, ...] = ()
    token_endpoint_auth_methods_supported: tuple[str, ...] = ("client_secret_basic",)


@dataclass(frozen=True)
class Attempt:
    """What the browser keeps between leaving for the provider and coming back."""

    state: str = field(default_factory=secrets.token_urlsafe)
    nonce: str = field(default_factory=secrets.token_urlsafe)
    verifier: str = field(default_factory=secrets.token_urlsafe)


@dataclass(frozen=True)
class Account:
    """A person, by the provider's word."""

    subject: str
    email: str
    # None if they are in too many for the provider to list.
    groups: list[str] | None


@dataclass(frozen=True)
class Provider:
    metadata: Metadata
    client_id: str
    groups_claim: str
    # Those whose addresses count as verified, whatever `email_verified` says.
    domains: list[str]
    redirect_uri: str
    # Whether the provider may be on this machine.
    loopback: bool

    @classmethod
    def discover(cls, issuer: str, loopback: bool, **fields: Any) -> Self:
        issuer = issuer.removesuffix(DISCOVERY).rstrip("/")
        if not http.is_well_formed("GET", issuer, {}):
            raise Refusal("invalid_input", "issuer: give its whole address, beginning https://.")
        try:
            metadata = Metadata.model_validate(_fetch(f"{issuer}{DISCOVERY}", loopback))
        except ValidationError:
            raise _failed("does not describe itself as an OpenID Connect provider") from None
        if metadata.issuer.rstrip("/") != issuer:
            raise _failed(f"calls itself {metadata.issuer[:200]}, not {issuer}")
        return cls(metadata, loopback=loopback, **fields)

    def authorization_url(self, attempt: Attempt) -> str:
        # Okta sends groups only under this scope, and Cognito refuses a scope that it lacks.
        groups = " groups" if "groups" in self.metadata.scopes_supported else ""
        client = WebApplicationClient(self.client_id)
        parameters = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": self.redirect_uri,
            "scope": f"openid email{groups}",
            "state": attempt.state,
            "nonce": attempt.nonce,
            "code_challenge": client.create_code_challenge(attempt.verifier, "S256"),
            "code_challenge_method": "S256",
        }
        return str(add_params_to_uri(self.metadata.authorization_endpoint, parameters.items()))

    def account(self, code: str, attempt: Attempt, secret: str, now: datetime) -> Account:
        tokens = self._exchange(code, attempt, secret)
        claims = self._verified(str(tokens.get("id_token")), attempt, now)
        email, more = self._vouched_email(claims), {}
        # Some providers, Okta among them, keep the ID token short and give the rest on request.
        if not email or ("groups" in self.metadata.scopes_supported and not self._groups(claims)):
            more = self._user_info(str(tokens.get("access_token")), claims["sub"])
        # Entra ID's verdict is only in the ID token, and holds for its user info too.
        verdict = {"xms_edov": claims["xms_edov"]} if "xms_edov" in claims else {}
        if not (email := email or self._vouched_email(more | verdict)):
            raise Refusal("forbidden", self._why_unvouched())
        groups = self._groups(claims) or self._groups(more)
        # This is what Entra ID sends in place of more than 200 groups.
        left_out = self.groups_claim in claims.get("_claim_names", ()) or claims.get("hasgroups")
        return Account(claims["sub"], email, None if left_out and not groups else groups)

    def _vouched_email(self, claims: Claims) -> str | None:
        email = str(claims.get("email") or "")
        domain = email.rpartition("@")[2].lower()
        verified = claims.get("email_verified") in _YES
        if self.metadata.issuer == GOOGLE:
            # A private Google account keeps a work address, as verified, after its holder has left.
            vouched = verified and (domain == "gmail.com" or bool(claims.get("hd")))
        elif "xms_edov" in claims:
            # Entra ID's own claim. If it is false, another tenant's admin may have typed this in.
            vouched = claims["xms_edov"] in _YES
        else:
            vouched = verified or domain in self.domains
        return email if vouched else None

    def _why_unvouched(self) -> str:
        if self.metadata.issuer == GOOGLE:
            return (
                "Google does not host this account's email address, so it is not verified. "
                "Sign in with a Google Workspace or Gmail account."
            )
        return (
            "The identity provider does not say that your email address is verified. Verify it "
            "there. If it comes from your company's directory, ask Greenroom's owner to name its "
            "domain with greenroom sso set --domain."
        )

    def _exchange(self, code: str, attempt: Attempt, secret: str) -> Claims:
        basic = "client_secret_basic" in self.metadata.token_endpoint_auth_methods_supported
        body = WebApplicationClient(self.client_id).prepare_request_body(
            code,
            self.redirect_uri,
            include_client_id=not basic,
            code_verifier=attempt.verifier,
            client_secret=None if basic else secret,
        )
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        if basic:
            pair = f"{quote(self.client_id, safe='')}:{quote(secret, safe='')}"
            headers["Authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
        return _fetch(self.metadata.token_endpoint, self.loopback, body.encode(), headers)

    def _verified(self, id_token: str, attempt: Attempt, now: datetime) -> Claims:
        keys: Any = _fetch(self.metadata.jwks_uri, self.loopback)
        expected = jwt.JWTClaimsRegistry(
            int(now.timestamp()),
            CLOCK_SKEW_SECONDS,
            iss={"essential": True, "value": self.metadata.issuer},
            aud={"essential": True, "value": self.client_id},
            azp={"value": self.client_id},
            nonce={"essential": True, "value": attempt.nonce},
            sub={"essential": True},
            exp={"essential": True},
        )
        # Providers add headers of their own, which are to be ignored.
        registry = jws.JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
        try:
            claims = jwt.decode(id_token, KeySet.import_key_set(keys), registry=registry).claims
            expected.validate(claims)
        except (JoseError, ValueError, KeyError) as error:
            raise _failed(f"sent an ID token that is not valid ({error})") from None
        return claims

    def _user_info(self, access_token: str, subject: str) -> Claims:
        if self.metadata.userinfo_endpoint is None:
            return {}
        bearer = {"Authorization": f"Bearer {access_token}"}
        claims = _fetch(self.metadata.userinfo_endpoint, self.loopback, headers=bearer)
        if claims.get("sub") != subject:
            raise _failed("described someone other than the person who signed in")
        return claims

    def _groups(self, claims: Claims) -> list[str]:
        groups = claims.get(self.groups_claim) or []
        return [str(each) for each in groups] if isinstance(groups, list) else [str(groups)]


def _fetch(
    url: str, loopback: bool, body: bytes | None = None, headers: dict[str, str] | None = None
) -> Claims:
    headers = {"Accept": "application/json", **(headers or {})}
    try:
        reply = http.request(
            "GET" if body is None else "POST",
            url,
            body,
            headers,
            destinations="loopback" if loopback else "public",
            subject="The identity provider's address",
            most=REPLY_BYTES + 1,
        )
    except ConnectionError:
        raise Refusal("busy", "The identity provider could not be reached. Try again.") from None
    if len(reply.received) > REPLY_BYTES:
        raise _failed(f"answered with more than {REPLY_BYTES // 1024} KB")
    try:
        answer = dict(from_json(reply.received))
    except (ValueError, TypeError):
        raise _failed(f"answered {reply.status}, and not in JSON") from None
    if reply.status != 200:
        raise _failed(f"answered {reply.status} ({str(answer.get('error', 'no reason'))[:100]})")
    return answer


def _failed(what: str) -> Refusal:
    return Refusal("failed", f"The identity provider {what}.")
