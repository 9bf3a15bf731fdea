"""Codes, access tokens and refresh tokens."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from greenroom import Refusal
from greenroom.access import token_changes
from greenroom.access.oauth.consent import Authorization
from greenroom.cli.operations.deletion import delete_workspace
from greenroom.cli.operations.exports import export_workspace
from tests.access.oauth.application import CALLBACK, Application
from tests.api.console.visitors import signed_in
from tests.harness.http import Client
from tests.harness.world import World


def error(reply):
    return reply.status, reply.json["error"]


def stored(world):
    return str(world.app.aws.client("dynamodb").scan(TableName=world.app.config.table)["Items"])


def test_a_code_becomes_tokens_of_which_only_hashes_are_kept(world, owner, application):
    code = application.code(owner)
    reply = application.exchange(code)

    assert reply.headers["cache-control"] == "no-store"
    assert reply.json.keys() == {"access_token", "refresh_token", "token_type", "expires_in"}
    assert application.agent(reply.json).call("write_note", text="Hello")["structuredContent"]
    secrets = [code, reply.json["access_token"], reply.json["refresh_token"]]
    parts = [part for secret in secrets for part in secret.split("_")[2:]]
    assert not [part for part in parts if part in stored(world)]


def test_a_faulty_exchange_is_refused_and_spoils_nothing(owner, application):
    code = application.code(owner)
    for changes, expected in [
        ({"code_verifier": "x" * 43}, (400, "invalid_grant")),
        ({"code_verifier": None}, (400, "invalid_request")),
        ({"redirect_uri": f"{CALLBACK}/other"}, (400, "invalid_grant")),
        ({"client_id": "another"}, (400, "invalid_grant")),
        ({"client_id": None}, (401, "invalid_client")),
        ({"resource": "https://else.example/mcp"}, (400, "invalid_target")),
        ({"grant_type": "client_credentials"}, (400, "unsupported_grant_type")),
    ]:
        assert error(application.exchange(code, **changes)) == expected
    assert application.works(application.exchange(code).json)


def test_json_is_told_to_be_a_form(application):
    reply = application.http.post("/oauth/token", {"grant_type": "refresh_token"})
    assert "form" in reply.json["error_description"]


def test_a_code_lasts_five_minutes(world, owner, application):
    code = application.code(owner)
    world.clock.advance(minutes=5)
    assert error(application.exchange(code)) == (400, "invalid_grant")


def test_a_code_used_twice_ends_its_secrets(owner, application):
    code = application.code(owner)
    tokens = application.exchange(code).json
    assert error(application.exchange(code)) == (400, "invalid_grant")
    assert not application.works(tokens)


def test_no_secret_passes_for_another_kind(owner, application):
    code = application.code(owner)
    assert not application.works({"access_token": code.replace("grc", "grn")})
    tokens = application.exchange(code).json
    assert not application.works({"access_token": tokens["refresh_token"]})
    for other in (code, tokens["access_token"]):
        assert error(application.refresh({"refresh_token": other})) == (400, "invalid_grant")
    assert application.works(tokens)


def test_the_grant_keeps_its_identity_when_its_hour_is_up(world, ops, owner, application):
    first = application.connect(owner)
    call = {"text": "Hello", "idempotency_key": "once"}
    proposed = application.agent(first).tool("write_note", **call).json
    world.clock.advance(hours=1)
    assert not application.works(first)

    second = application.refresh(first).json
    assert second["refresh_token"] != first["refresh_token"]
    again = application.agent(second).tool("write_note", **call).json
    assert again["proposal_id"] == proposed["proposal_id"]
    assert len(world.app.tokens.list(ops)) == 1


def test_a_grant_past_its_expiry_tells_the_client_to_sign_in_again(world, ops, owner, application):
    tokens = application.connect(owner)
    token_changes.update(world.app.tokens, ops, world.app.tokens.list(ops)[0].id, expires_in_days=1)
    world.clock.advance(days=1)
    assert error(application.refresh(tokens)) == (400, "invalid_grant")


def test_an_admin_removed_while_consenting_gets_no_grant(world, ops):
    world.app.members.add(ops, "ana@example.com", "admin")
    ana = world.app.members.principal(ops.workspace, "ana@example.com", None)
    asked = Authorization(world.app.config.url, "client", "Client", CALLBACK, None, "x" * 43)
    world.app.members.remove(ops, ana.name)

    with pytest.raises(Refusal, match="have been removed"):
        asked.allow(world.app.tokens, ana)
    assert world.app.tokens.list(ops) == []


def test_a_lost_reply_can_be_asked_for_again(world, owner, application):
    first = application.connect(owner)
    application.refresh(first)
    world.clock.advance(seconds=59)
    second = application.refresh(first).json
    world.clock.advance(days=89)
    assert application.works(application.refresh(second).json)


def test_clients_that_refresh_at_once_all_get_working_tokens(owner, application):
    first = application.connect(owner)
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: application.refresh(first), range(6)))
    assert all(application.works(reply.json) for reply in replies)


@pytest.mark.parametrize(("refreshes", "seconds"), [(1, 60), (3, 0)])
def test_late_reuse_ends_the_secrets(world, ops, owner, application, refreshes, seconds):
    first = newest = application.connect(owner)
    for _ in range(refreshes):
        newest = application.refresh(newest).json
    assert application.works(newest)
    world.clock.advance(seconds=seconds)

    assert error(application.refresh(first)) == (400, "invalid_grant")
    assert error(application.refresh(newest)) == (400, "invalid_grant")
    assert not application.works(newest)
    assert "refresh token was used twice" in world.audit(ops)[-1].reason


def signed_out(world, application, person):
    """Returns the first tokens, which a second process has just presented too late."""
    first = application.connect(person)
    held = application.agent(first).tool("cancel_round").json["proposal_id"]
    application.refresh(first)
    world.clock.advance(minutes=2)
    assert error(application.refresh(first)) == (400, "invalid_grant")
    return first, held


def test_a_new_consent_resumes_the_grant_with_its_proposals(world, ops, owner):
    desktop = Application(world, "http://127.0.0.1:5001/callback")
    first, held = signed_out(world, desktop, owner)
    [before] = world.app.tokens.list(ops)
    token_changes.update(world.app.tokens, ops, before.id, rate_limit=50)
    restarted = Application(world, "http://127.0.0.1:5002/callback")
    assert restarted.shown_to(owner).json["workspaces"][0]["resumes"]

    restarted.code(owner)  # The client never collects this one.
    again = restarted.connect(owner, read_only=True)

    [after] = world.app.tokens.list(ops)
    assert (after.id, after.rate_limit, after.read_only) == (before.id, 50, True)
    assert (bool(before.signed_out_at), after.signed_out_at) == (True, None)
    assert world.gate.approve(ops, held).status == "executed"
    # The process that still has the old token cannot sign it out again.
    assert error(restarted.refresh(first)) == (400, "invalid_grant")
    assert (restarted.works(first), restarted.works(again)) == (False, True)
    restarted.connect(owner)
    assert len(world.app.tokens.list(ops)) == 2


@pytest.mark.parametrize("other", ["person", "client", "revoked", "expired"])
def test_any_other_consent_makes_a_new_grant(world, ops, owner, application, other):
    signed_out(world, application, owner)
    [old] = world.app.tokens.list(ops)
    if other == "person":
        world.app.members.add(ops, "ana@example.com", "admin")
        owner = signed_in(world, world.app.people.link_for(ops, "ana@example.com"))
    elif other == "client":
        application = Application(world, "https://else.example/callback")
    elif other == "revoked":
        world.app.tokens.revoke(ops, old.id)
    else:
        token_changes.update(world.app.tokens, ops, old.id, expires_in_days=0.001)
        world.clock.advance(minutes=2)

    tokens = application.connect(owner)
    assert application.works(tokens)
    assert old.id not in tokens["access_token"]


def test_a_copy_made_during_the_grace_is_found_later(world, owner, application):
    first = application.connect(owner)
    ours, theirs = (application.refresh(first).json for _ in range(2))
    ours = application.refresh(ours).json
    world.clock.advance(minutes=2)
    assert error(application.refresh(theirs)) == (400, "invalid_grant")
    assert not application.works(ours)


def test_knowing_a_grants_id_is_not_enough_to_end_it(world, ops, owner, application):
    tokens = application.connect(owner)
    guess = f"grr_{world.app.tokens.list(ops)[0].id}_{'0' * 32}_{'0' * 64}"
    assert error(application.refresh({"refresh_token": guess})) == (400, "invalid_grant")
    assert application.send("revoke", token=guess).status == 200
    other = Application(world, "https://else.example/")
    assert error(other.refresh(tokens)) == (400, "invalid_grant")
    assert application.works(application.refresh(tokens).json)


@pytest.mark.parametrize("ending", ["revoked", "access_token", "refresh_token", "idle", "deleted"])
def test_an_ended_grant_sends_the_client_to_sign_in_again(world, ops, owner, application, ending):
    tokens = application.connect(owner)
    assert application.works(tokens)
    if ending == "revoked":
        world.app.tokens.revoke(ops, world.app.tokens.list(ops)[0].id)
    elif ending == "idle":
        world.clock.advance(days=90)
    elif ending == "deleted":
        delete_workspace(world.app.workspaces, "ops")
        assert application.id not in stored(world)
    else:
        assert application.send("revoke", token=tokens[ending]).status == 200

    assert not application.works(tokens)
    assert error(application.refresh(tokens)) == (400, "invalid_grant")


def test_a_grant_is_not_exported(world, ops, owner, application, tmp_path):
    application.connect(owner)
    export_workspace(world.gate, ops, tmp_path / "export")
    assert application.id not in (tmp_path / "export").read_text()


def test_an_access_token_costs_no_more_than_a_bearer_token(world, ops, owner, application):
    def cold_and_warm(token):
        # Two containers with one seed and one time would make the same proposal id.
        world.clock.advance(seconds=1)
        container = World(world.app.config, world.clock)
        for text in "ab":
            container.calls.clear()
            assert not Client(container.app, token).call("write_note", text=text).get("isError")
            yield list(container.calls)

    bearer_cold, bearer_warm = cold_and_warm(world.token(ops))
    oauth_cold, oauth_warm = cold_and_warm(application.connect(owner)["access_token"])
    assert oauth_warm == bearer_warm
    assert len(oauth_cold) < len(bearer_cold)


def test_no_function_loads_a_sign_in_library_until_a_route_needs_it():
    modules = "greenroom.api.mcp, greenroom.api.rest, greenroom.api.worker"
    program = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"oauthlib", "joserfc", "cryptography", "slack_sdk"} & {*loaded}
