"""A provider that says whatever a test wants. The browser tests use a real one."""

import json
from urllib.parse import parse_qsl, urlencode

import pytest
from joserfc import jwt
from joserfc.jwk import ECKey

from tests.access.oauth.application import parameters
from tests.api.console.visitors import Browser
from tests.harness.receiver import receiving

KEY = ECKey.generate_key("P-256", auto_kid=True)
CLIENT = {"client_id": "greenroom", "client_secret": "made-up"}


class Provider:
    def __init__(self, world, server):
        self.world, self.issuer = world, f"http://127.0.0.1:{server.port}"
        self.metadata = {
            "issuer": self.issuer,
            "jwks_uri": f"{self.issuer}/keys",
            **{
                f"{n}_endpoint": f"{self.issuer}/{n}"
                for n in ("authorization", "token", "userinfo")
            },
        }
        self.id_token, self.user_info, self.exchange = "", {}, None
        server.answer = self._answer

    def _answer(self, request):
        if request.path == "/token":
            self.exchange = dict(parse_qsl(request.body.decode())), request.headers
        documents = {
            "/.well-known/openid-configuration": self.metadata,
            "/keys": {"keys": [KEY.as_dict()]},
            "/token": {"id_token": self.id_token, "access_token": "opaque"},
            "/userinfo": self.user_info,
        }
        found = documents.get(request.path)
        return (404, {}) if found is None else (200, {}, json.dumps(found).encode())

    def sign_in(self, email="ana@example.com", key=KEY, alg="ES256", state=None, **changes):
        """A browser, whose `page` is the callback's reply. A claim set to None is left out."""
        browser = Browser(self.world)
        started = browser.get("/auth/sso")
        asked = parameters(started.headers["location"])
        claims = {
            "iss": self.issuer,
            "aud": "greenroom",
            "sub": email.lower(),
            "nonce": asked["nonce"],
            "exp": int(self.world.clock.now().timestamp()) + 300,
            "email": email,
            "email_verified": True,
        } | changes
        given = {name: value for name, value in claims.items() if value is not None}
        self.id_token = jwt.encode({"alg": alg, "kid": KEY.kid}, given, key, algorithms=[alg])
        self.user_info.setdefault("sub", claims["sub"])
        browser.cookies = [cookie.partition(";")[0] for cookie in started.cookies]
        query = urlencode({"code": "a-code", "state": state or asked["state"]})
        browser.page = browser.get(f"/auth/sso/callback?{query}")
        browser.cookies = [cookie.partition(";")[0] for cookie in browser.page.cookies]
        return browser


@pytest.fixture
def ops(world):
    return world.workspace("ops", ["notes"])


@pytest.fixture
def provider(world, ops):
    with receiving() as server:
        provider = Provider(world, server)
        world.app.sso.set(ops, issuer=provider.issuer, **CLIENT)
        yield provider
