import time

import pytest
from mcp.client import oauth as official

from greenroom.upstream.oauth_records import Tokens

SERVER = official.AuthorizationServerMetadata(
    issuer="https://id.example.com", token_endpoint="https://id.example.com/token"
)
CLIENT = official.RegisteredClient(issuer=SERVER.issuer, client_id="app", client_secret="s3cret")


@pytest.mark.parametrize("life", [None, -5, 10, 59, 3600])
@pytest.mark.parametrize("age", [0, 4, 5, 10, 30, 3569, 3570, 3600])
def test_tokens_read_as_the_official_clients_do_and_go_back_whole(life, age, monkeypatch):
    theirs = official.Tokens(
        access_token="s3cret",
        issued_at=1000,
        expires_at=life and 1000 + life,
        scopes=("notes",),
        authorization_server=SERVER,
        client=CLIENT,
    )
    monkeypatch.setattr(time, "time", lambda: 1000 + age)

    ours = Tokens.model_validate_json(theirs.model_dump_json())

    assert (ours.expired, ours.expires_soon) == (theirs.expired, theirs.expires_soon)
    assert official.Tokens.model_validate_json(ours.model_dump_json()) == theirs
    assert "s3cret" not in f"{ours!r} {ours}"
