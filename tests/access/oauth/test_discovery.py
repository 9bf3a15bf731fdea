"""From the first 401 to a client id."""

import json
import re
import socket

import pytest
import trustme

from greenroom.access.oauth import metadata
from greenroom.base.net import addresses
from tests.access.oauth.application import CALLBACK, URL, Application
from tests.harness.http import Client
from tests.harness.receiver import receiving, tls_for

AUTHORITY = trustme.CA()


@pytest.fixture
def stranger(world):
    return Client(world.app)


@pytest.mark.parametrize("path", ["/mcp", "/api/mcp"])
def test_a_401_leads_to_the_authorization_server(stranger, path):
    challenge = stranger.post(path, {}).headers["www-authenticate"]
    [named] = re.findall(r'^Bearer resource_metadata="(.+)"$', challenge)
    assert named == f"{URL}/.well-known/oauth-protected-resource{path}"

    resource = stranger.get(named.removeprefix(URL)).json
    assert (resource["resource"], resource["authorization_servers"]) == (URL + path, [URL])
    server = stranger.get("/.well-known/oauth-authorization-server").json
    assert (server["issuer"], server["code_challenge_methods_supported"]) == (URL, ["S256"])
    assert server["client_id_metadata_document_supported"]


def test_the_root_is_described_too_and_no_other_path(stranger):
    assert stranger.get("/.well-known/oauth-protected-resource").json["resource"] == URL
    assert stranger.get("/.well-known/oauth-protected-resource/other").status == 404


def test_a_client_in_a_browser_may_call_the_endpoints_that_need_no_cookie(stranger):
    for path in ("/.well-known/oauth-authorization-server", "/oauth/register", "/oauth/token"):
        preflight = stranger.request("OPTIONS", path)
        assert (preflight.status, preflight.headers["access-control-allow-origin"]) == (204, "*")
    assert stranger.post("/oauth/token").headers["access-control-allow-origin"] == "*"


def test_registering_stores_nothing_and_makes_a_public_client(world, stranger):
    asked = {
        "client_name": "Sample\n\u202eAssistant",
        "redirect_uris": [CALLBACK],
        "token_endpoint_auth_method": "client_secret_post",
        "logo_uri": None,
    }
    world.calls.clear()
    reply = stranger.post("/oauth/register", asked)

    assert (reply.status, world.calls) == (201, [])
    assert reply.json["client_name"] == "Sample Assistant"
    assert reply.json["token_endpoint_auth_method"] == "none"
    assert "client_secret" not in reply.json


@pytest.mark.parametrize(
    ("redirect", "host"),
    [
        ("https://claude.ai/api/mcp/auth_callback", "claude.ai"),
        ("https://chatgpt.com/connector_platform_oauth_redirect", "chatgpt.com"),
        ("https://vscode.dev/redirect", "vscode.dev"),
        ("http://localhost:8787/callback", "localhost"),
        ("http://[::1]:33418", "::1"),
        ("cursor://anysphere.cursor-mcp/oauth/callback", "cursor://anysphere.cursor-mcp"),
        ("com.example.app:/callback", "com.example.app://"),
    ],
)
def test_the_redirects_of_real_clients_are_accepted_and_named(world, owner, redirect, host):
    application = Application(world, redirect)
    assert application.shown_to(owner).json["redirect_host"] == host
    assert application.allowed_by(owner).json["redirect"].startswith(f"{redirect}?code=")


@pytest.mark.parametrize(
    "redirect",
    [
        "javascript://%0aalert(1)",
        "JavaScript://%0aalert(1)",
        "data:text/html,hello",
        "http://assistant.example/callback",
        "http://localhost.else.example/callback",
        "http://localhost:80@else.example/",
        "https://assistant.example@else.example/",
        "https://else.example\\.assistant.example/",
        "https:/else.example",
        "https://аssistant.example/",
        "https://assistant.example:port/",
        "https://assistant.example/#part",
        "/callback",
    ],
)
def test_a_redirect_that_could_run_or_mislead_is_refused(stranger, redirect):
    reply = stranger.post("/oauth/register", {"redirect_uris": [redirect]})
    assert (reply.status, reply.json["error"]) == (400, "invalid_redirect_uri")


def test_metadata_that_is_malformed_or_too_long_is_refused(stranger):
    for body in (b"", b"[]", json.dumps({"redirect_uris": [CALLBACK + "x" * 400] * 9}).encode()):
        reply = stranger.post("/oauth/register", body=body)
        assert (reply.status, reply.json["error"]) == (400, "invalid_client_metadata")


@pytest.fixture
def publisher(monkeypatch, tmp_path):
    """A TLS server on loopback, which stands in for `assistant.example`."""
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: look_up("127.0.0.1", *a, **k))
    AUTHORITY.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with receiving(tls_for(AUTHORITY, "assistant.example")) as server:
        server.id = f"https://assistant.example:{server.port}/client.json"
        yield server


def publish(server, monkeypatch, status=200, **changes):
    monkeypatch.setattr(addresses, "is_public", "127.0.0.1".__eq__)
    document = {"client_id": server.id, "client_name": "Published", "redirect_uris": [CALLBACK]}
    server.answer = lambda _: (status, {}, json.dumps(document | changes).encode())


def test_a_client_can_be_known_by_a_document_at_its_address(world, owner, publisher, monkeypatch):
    publish(publisher, monkeypatch, token_endpoint_auth_method="private_key_jwt")
    application = Application(world, client_id=publisher.id)

    shown = application.shown_to(owner).json
    assert (shown["client_name"], shown["publisher"]) == ("Published", publisher.id.split("/")[2])
    tokens = application.connect(owner)
    publisher.answer = lambda _: None
    assert application.works(application.refresh(tokens).json)


def test_a_document_is_fetched_once_for_a_consent(world, owner, publisher, monkeypatch):
    application = Application(world, client_id=publisher.id)
    publish(publisher, monkeypatch, status=403)
    assert "--no-client-documents" in application.authorize().text

    publish(publisher, monkeypatch)
    replies = application.authorize(), application.shown_to(owner), application.allowed_by(owner)
    assert ([each.status for each in replies], len(publisher.posts)) == ([302, 200, 200], 2)
    publish(publisher, monkeypatch, redirect_uris=["https://assistant.example/moved"])
    world.clock.advance(minutes=15)
    assert application.authorize().status == 400


def test_the_owner_can_have_clients_register_instead(world, ops, stranger):
    metadata.change(world.gate, ops, metadata.Settings(client_documents=False))
    told = stranger.get("/.well-known/oauth-authorization-server").json
    assert (told["client_id_metadata_document_supported"], "registration_endpoint" in told) == (
        False,
        True,
    )


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"client_id": "https://else.example/client.json"}, "another client_id"),
        ({"redirect_uris": ["https://else.example/"]}, "redirect URI"),
        ({"redirect_uris": ["javascript://x"]}, "not valid"),
        ({"padding": "x" * 70_000}, "over 64 KB"),
        ({"status": 302}, "answered 302"),
    ],
)
def test_a_faulty_document_is_refused(world, publisher, monkeypatch, changes, problem):
    publish(publisher, monkeypatch, **changes)
    reply = Application(world, client_id=publisher.id).authorize()
    assert reply.status == 400
    assert problem in reply.text


def test_a_document_is_not_fetched_from_a_private_address(world, publisher):
    for id in (publisher.id, f"http://127.0.0.1:{publisher.port}/client.json"):
        reply = Application(world, client_id=id).authorize()
        assert re.search("private network|must begin with https", reply.text)
    assert publisher.posts == []
