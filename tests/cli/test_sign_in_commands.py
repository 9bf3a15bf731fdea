"""`greenroom sso`, `person map` and `slack`."""

import io
import json
from dataclasses import replace

import pytest

from greenroom.base.clock import Clock
from greenroom.base.config import Config
from tests.api.slack.stand_in import BOT_TOKEN, FINANCE, MAIN, SIGNING_SECRET, Slack
from tests.harness.receiver import receiving


@pytest.fixture
def server(stack):
    stack.workspaces.create("ops", ["board"])
    with receiving() as server:
        server.url = f"http://127.0.0.1:{server.port}"
        yield server


def test_single_sign_on_is_set_shown_and_cleared(greenroom, server, monkeypatch):
    endpoints = dict.fromkeys(("authorization_endpoint", "token_endpoint", "jwks_uri"), server.url)
    server.answer = lambda _: (200, {}, json.dumps({"issuer": server.url, **endpoints}).encode())
    monkeypatch.setattr("sys.stdin", io.StringIO("hush\r\n"))
    pasted = f"{server.url}/.well-known/openid-configuration"
    greenroom(
        "sso",
        "set",
        "--issuer",
        pasted,
        "--client-id",
        "abc",
        "--groups-claim",
        "teams",
        "--domain",
        "@Example.com, b.example",
    )

    assert greenroom.json("sso", "show") == {
        "issuer": server.url,
        "client_id": "abc",
        "groups_claim": "teams",
        "domains": ["b.example", "example.com"],
        "redirect_uri": "http://127.0.0.1:3000/auth/sso/callback",
    }
    assert "has not signed in" in greenroom.fails("sso", "forget", "ana@example.com")
    greenroom("sso", "clear")
    assert greenroom.json("sso", "show") is None


def test_client_documents_are_turned_off_and_on(greenroom):
    greenroom("token", "oauth", "--no-client-documents")
    assert greenroom.json("token", "oauth") == {"client_documents": False}
    assert "metadata document" in greenroom("token", "oauth", "--client-documents")


def test_groups_are_mapped_listed_and_unmapped(greenroom, server):
    greenroom("person", "map", "ops", "Finance team", "--role", "reviewer", "--group", "finance")
    assert greenroom.json("person", "mappings", "ops") == [
        {"provider_group": "Finance team", "role": "reviewer", "groups": ["finance"]}
    ]
    greenroom("person", "unmap", "ops", "Finance team")
    assert greenroom.json("person", "mappings", "ops") == []


def test_slack_is_connected_with_its_secrets_in_either_order(greenroom, server, monkeypatch):
    server.answer, usual = Slack(Clock()).answer, Config.from_env
    monkeypatch.setattr(
        Config, "from_env", lambda e: replace(usual(e), slack_api=f"{server.url}/api/")
    )
    manifest = greenroom.json("slack", "manifest")
    assert manifest["settings"]["interactivity"]["request_url"].endswith(":3000/slack/interactions")

    monkeypatch.setattr("sys.stdin", io.StringIO(BOT_TOKEN))
    assert "two lines" in greenroom.fails("slack", "connect", "ops", "--channel", MAIN)
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{SIGNING_SECRET}\r\n{BOT_TOKEN}\r\n"))
    greenroom("slack", "connect", "ops", "--channel", MAIN)
    greenroom("slack", "group", "ops", "Finance", "--channel", FINANCE)
    assert greenroom.json("slack", "show", "ops")["groups"] == {"finance": FINANCE}
    greenroom("slack", "disconnect", "ops")
    assert greenroom.json("slack", "show", "ops") is None
