"""Tokens, people, OAuth and Slack."""

import os
from unittest.mock import patch

import trustme

from greenroom.base.net import addresses
from tests.access.oauth.application import CALLBACK, Application
from tests.access.sso.conftest import CLIENT, Provider
from tests.api.console.visitors import member
from tests.api.slack.stand_in import BOT_TOKEN, FINANCE, MAIN, SIGNING_SECRET, Slack
from tests.bench.limits.case import limit
from tests.bench.limits.site import WIDE, padded
from tests.harness.http import Client
from tests.harness.receiver import receiving, tls_for

KB = 1024


@limit("Working secrets of one token", 5, "5 working secrets")
def _(site, count):
    id = site.console("POST", "/tokens", {})["id"]
    for _ in range(count - 1):
        token = site.console("POST", f"/tokens/{id}/rotate", {})["token"]
    site.rest("read_note", Client(site.app, token))


@limit("OAuth grants of one person, who is then removed", 25, "25 applications")
def _(site, count):
    application = Application(site.world)
    person = member(site.world, site.owner, "ana@example.com", "admin")
    for _ in range(count):
        grant = {"request": application.query()}
        site.send(person, "POST", "/api/console/workspaces/show/oauth/grants", grant)
    site.console("POST", "/people/remove", {"address": "ana@example.com"})


@limit("Characters in an authorization request", 8000, "8000 characters")
def _(site, size):
    query = f"{Application(site.world).query()}&more=".ljust(size, "x")
    site.console("POST", "/oauth/grants", {"request": query})


@limit("Characters in one OAuth parameter", 2000, "2000 characters")
def _(site, size):
    query = Application(site.world).query(state="x" * size)
    site.console("POST", "/oauth/grants", {"request": query})


@limit("Redirects of an OAuth client", 20, "at most 20")
def _(site, count):
    client = {"redirect_uris": [f"{CALLBACK}/{number}" for number in range(count)]}
    site.send(Client(site.app), "POST", "/oauth/register", client)


@limit("Redirects of 500 characters, in a client id of 2,000", 2, "2000 characters")
def _(site, count):
    client = {"redirect_uris": [f"{CALLBACK}/{n}".ljust(500, "x") for n in range(count)]}
    site.send(Client(site.app), "POST", "/oauth/register", client)


@limit("Bytes in a client's metadata document", 64 * KB, "over 64 KB")
def _(site, size):
    """From a TLS server on loopback, which is let pass for a public address."""
    authority, hold = trustme.CA(), site.held.enter_context
    os.environ["SSL_CERT_FILE"] = hold(authority.cert_pem.tempfile())
    hold(patch.object(addresses, "is_public", "127.0.0.1".__eq__))
    publisher = hold(receiving(tls_for(authority, "127.0.0.1")))
    id = f"https://127.0.0.1:{publisher.port}/client.json"
    document = padded({"client_id": id, "redirect_uris": [CALLBACK]}, size)
    publisher.answer = lambda _: (200, {}, document)
    query = Application(site.world, client_id=id).query()
    site.console("POST", "/oauth/grants", {"request": query})


@limit("Groups with a Slack channel of their own", 50, "At most 50 groups")
def _(site, count):
    server = site.held.enter_context(receiving())
    server.answer = Slack(site.clock).answer
    site.reconfigure(slack_api=f"http://127.0.0.1:{server.port}/api/")
    app = {"channel": MAIN, "bot_token": BOT_TOKEN, "signing_secret": SIGNING_SECRET}
    site.console("PUT", "/slack", app)
    for number in range(count):
        site.console(
            "PUT", "/slack/groups", {"group": f"{number:02}{WIDE * 62}", "channel": FINANCE}
        )


@limit("Bytes in an identity provider's answer", 512 * KB, "more than 512 KB")
def _(site, size):
    server = site.held.enter_context(receiving())
    provider = Provider(site.world, server)
    usual = server.answer
    server.answer = lambda request: (200, {}, usual(request)[2].ljust(size))
    site.send(site.browser, "PUT", "/api/console/sso", {"issuer": provider.issuer, **CLIENT})
