"""An MCP server with its own OAuth authorization server, whose refresh tokens work once."""

import base64
import hashlib
from dataclasses import dataclass, field
from threading import Lock, Thread
from urllib.parse import parse_qsl, urlencode, urlsplit
from uuid import uuid4

import httpx

from tests.upstream.fakes import JSON, Mcp


def browse(url):
    options = {"follow_redirects": True, "trust_env": False}
    Thread(target=httpx.get, args=[url], kwargs=options).start()


@dataclass
class Protected(Mcp):
    access: set = field(default_factory=set)
    refresh: set = field(default_factory=set)
    grants: list = field(default_factory=list)
    challenge: str = ""
    is_down: bool = False
    # The redirect of the one app that was registered by hand. No client can then register itself.
    app_redirect: str | None = None
    lock: Lock = field(default_factory=Lock)

    def answer(self, request):
        url = urlsplit(request.path)
        if url.path == "/.well-known/oauth-protected-resource/mcp":
            return 200, JSON, {"resource": f"{self.url}/mcp", "authorization_servers": [self.url]}
        if url.path == "/.well-known/oauth-authorization-server":
            names = ("authorization", "token", *["registration"] * (not self.app_redirect))
            endpoints = {f"{name}_endpoint": f"{self.url}/{name}" for name in names}
            about = {"issuer": self.url, "code_challenge_methods_supported": ["S256"]}
            about["token_endpoint_auth_methods_supported"] = ["none", "client_secret_post"]
            return 200, JSON, about | endpoints
        if url.path == "/registration":
            return 201, JSON, request.json | {"client_id": "registered"}
        if url.path == "/authorization":
            asked = dict(parse_qsl(url.query))
            if self.app_redirect not in (None, asked["redirect_uri"]):
                return 400, {}, b"Wrong redirect"
            self.challenge = asked["code_challenge"]
            answer = urlencode({"code": "granted", "state": asked["state"]})
            return 302, {"Location": f"{asked['redirect_uri']}?{answer}"}, b""
        if url.path == "/token":
            with self.lock:
                return self.token(dict(parse_qsl(request.body.decode())))
        if request.headers.get("authorization", "").removeprefix("Bearer ") not in self.access:
            return 401, {}, b""
        return super().answer(request)

    def token(self, form):
        if self.is_down:
            return 503, {}, b""
        self.grants.append(grant := form["grant_type"])
        is_known = (form.get("client_id"), form.get("client_secret")) == ("robot", "robot-secret")
        if (grant == "client_credentials" or self.app_redirect) and not is_known:
            return 401, JSON, {"error": "invalid_client"}
        if grant == "authorization_code":
            digest = hashlib.sha256(form["code_verifier"].encode()).digest()
            assert base64.urlsafe_b64encode(digest).decode().rstrip("=") == self.challenge
        elif grant == "refresh_token" and form["refresh_token"] not in self.refresh:
            # A second use is taken for theft, and ends the whole sign-in.
            self.access.clear(), self.refresh.clear()
            return 400, JSON, {"error": "invalid_grant"}
        tokens = {"access_token": uuid4().hex, "refresh_token": uuid4().hex, "expires_in": 3600}
        self.access.add(tokens["access_token"])
        self.refresh = {tokens["refresh_token"]}
        return 200, JSON, tokens | {"token_type": "Bearer"}
