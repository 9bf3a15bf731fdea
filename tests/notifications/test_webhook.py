"""Deliveries to a TLS server on loopback, which stands in for `hooks.example`."""

import socket
from datetime import datetime
from unittest.mock import patch

import pytest
import standardwebhooks
import trustme

from greenroom.base.aws.parameters import Parameters
from greenroom.base.net import addresses
from greenroom.notifications import webhooks
from tests.harness.receiver import receiving, tls_for

AUTHORITY = trustme.CA()
HOSTILE = "@everyone <!channel> <@U123> ``` [pay](https://x.example)"


@pytest.fixture
def receiver(monkeypatch, tmp_path):
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: look_up("127.0.0.1", *a, **k))
    monkeypatch.setattr(addresses, "is_public", "127.0.0.1".__eq__)
    AUTHORITY.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with receiving(tls_for(AUTHORITY, "hooks.example")) as receiver:
        yield receiver


class Hook:
    def __init__(self, world, stream, receiver):
        self.world, self.stream, self.receiver = world, stream, receiver
        self.owner = world.workspace("desk", ["notes"])
        self.agent = world.agent(self.owner, name=HOSTILE)
        self.calls = 0

    def verified(self, secret, post):
        """The body, as the reference library accepts it at the time on the test's clock."""
        with patch("standardwebhooks.webhooks.datetime", wraps=datetime) as clock:
            clock.now.return_value = self.world.clock.now()
            return standardwebhooks.Webhook(secret).verify(post.body, post.headers)

    def connect(self, format=None, host="hooks.example"):
        url = f"https://{host}:{self.receiver.port}/hush?key=1"
        connected = webhooks.connect(self.world.gate, self.owner, url, format)
        self.world.run_jobs()
        return connected

    def propose(self):
        self.calls += 1
        return self.world.call(self.agent, "write_note", text=str(self.calls))["proposal_id"]

    def wait(self, **delta):
        """The bodies that are posted in this time."""
        before = len(self.receiver.posts)
        assert self.stream() == []
        self.world.run_jobs(**delta)
        return [post.json for post in self.receiver.posts[before:]]

    def ids(self, **delta):
        return [[each["id"] for each in body["data"]["proposals"]] for body in self.wait(**delta)]

    @property
    def status(self):
        return webhooks.get(self.world.gate, self.owner)


@pytest.fixture
def hook(world, stream, receiver):
    return Hook(world, stream, receiver)


def test_json_is_signed_as_the_reference_library_expects(hook, receiver):
    secret = hook.connect().signing_secret
    proposal_id = hook.propose()
    hook.wait(seconds=2)
    [post] = receiver.posts
    body = hook.verified(secret, post)
    [proposal] = body["data"]["proposals"]
    assert (post.path, body["type"]) == ("/hush?key=1", "proposals.pending")
    assert proposal["review_url"] == f"http://127.0.0.1:3000/#/desk/review/{proposal_id}"


def test_a_burst_is_one_message_and_the_next_keeps_its_distance(hook):
    hook.connect()
    burst = [hook.propose() for _ in range(3)]
    assert hook.ids(seconds=2) == [burst]
    later = hook.propose()
    assert (hook.ids(seconds=9), hook.ids(seconds=1), hook.ids(hours=1)) == ([], [[later]], [])


def test_a_flood_is_announced_in_full_in_batches(hook):
    hook.connect()
    flood = [hook.propose() for _ in range(52)]
    assert hook.ids(seconds=12) == [flood[:50], flood[50:]]


def test_only_what_is_still_pending_is_announced(hook):
    hook.connect()
    hook.world.call(hook.agent, "like")
    hook.world.gate.approve(hook.owner, hook.propose())
    assert hook.wait(minutes=1) == []


def test_a_proposal_made_during_a_delivery_is_not_forgotten(hook, receiver):
    hook.connect()
    first, during = hook.propose(), []

    def answer(_):
        if not during:
            during.append(hook.propose())
            hook.stream()
        return 200, {}

    receiver.answer = answer
    assert hook.ids(seconds=12) == [[first], during]


@pytest.mark.parametrize("format", ["slack", "discord"])
def test_a_chat_message_links_to_the_review_and_mentions_nobody(hook, format):
    assert hook.connect(format).signing_secret is None
    for _ in range(9):
        hook.propose()
    [body] = hook.wait(seconds=2)
    assert all(part in str(body) for part in ("9 proposals are", "/#/desk/review", "and 1 more"))
    assert "@" not in str(body)
    if format == "slack":
        assert "<!" not in str(body)
        assert body["blocks"][1]["text"]["type"] == "plain_text"
    else:
        assert (body["allowed_mentions"], body["content"].count("```")) == ({"parse": []}, 2)


def test_a_failing_webhook_is_retried_ever_more_slowly_and_never_redirected(hook, receiver):
    hook.connect()
    elsewhere = {"Location": f"https://hooks.example:{receiver.port}/elsewhere"}
    receiver.script += [(500, {}), None, (307, elsewhere)]
    held = [[hook.propose()]]
    assert (hook.ids(seconds=2), hook.status.error) == (held, "The webhook answered 500.")
    assert [hook.ids(seconds=s) for s in (29, 1, 119, 1)] == [[], held, [], held]
    assert (hook.status.failures, "not followed" in hook.status.error) == (3, True)
    assert (hook.ids(hours=2), hook.status.error) == (held, None)
    assert len({(post.path, post.headers["webhook-id"]) for post in receiver.posts}) == 1


def test_nothing_is_sent_to_a_wrong_certificate_or_a_name_that_turned_private(hook, monkeypatch):
    hook.connect(host="other.example")
    hook.propose()
    assert (hook.wait(seconds=2), "SSLCertVerificationError" in hook.status.error) == ([], True)
    monkeypatch.setattr(addresses, "is_public", lambda _: False)
    hook.connect()
    assert (hook.receiver.posts, "private network" in hook.status.error) == ([], True)


def test_the_secrets_stay_out_of_the_table_and_go_when_it_is_cleared(hook, receiver):
    secret = hook.connect().signing_secret
    hook.propose()
    hook.stream()
    stored = str(list(hook.world.gate.view(hook.owner).table.scan()))
    assert ("hush" in stored, secret in stored) == (False, False)
    webhooks.clear(hook.world.gate, hook.owner)
    assert (hook.wait(minutes=1), hook.status) == ([], None)
    assert Parameters(hook.world.app.aws).get(webhooks.secret_name(hook.owner)) is None


def test_an_escalation_is_announced_once_with_whom_it_is_for(hook):
    world = hook.world
    world.app.members.add(hook.owner, "lee@example.com", "reviewer", ["leads"])
    escalate = {"after_seconds": 60, "to": ["leads"]}
    rule = {"name": "slow", "effect": "review", "escalate": escalate}
    world.app.workspaces.set_policy(hook.owner, {"rules": [rule]})
    hook.connect()
    id = hook.propose()
    assert len(hook.wait(seconds=61)) == 1

    [body] = hook.wait(minutes=5)

    [proposal] = body["data"]["proposals"]
    assert (body["type"], proposal["id"]) == ("proposals.escalated", id)
    assert proposal["routing"]["escalates_to"] == ["leads"]
    assert hook.wait(minutes=5) == []
