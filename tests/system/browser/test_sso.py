"""Single sign-on against oidc-provider, on another site than the console's."""

import subprocess
from pathlib import Path

import httpx
import pytest

from greenroom.gate.storage.principal import NO_WORKSPACE, Principal

OWNER = Principal.owner(NO_WORKSPACE)
SECRET = "made up+secret"


@pytest.fixture(scope="module")
def issuer(dev):
    command = ["node", Path(__file__).with_name("provider.mjs"), f"{dev.url}/auth/sso/callback"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            # The provider prints notices of its own first.
            yield next(line.strip() for line in process.stdout if line.startswith("http://"))
        finally:
            process.terminate()


@pytest.fixture
def order(app, issuer):
    """Tells the provider what to do. Single sign-on is off again after the test."""

    def give(word):
        httpx.post(f"{issuer}/control/{word}", trust_env=False).raise_for_status()

    yield give
    give("behave")
    app.sso.clear(OWNER)


def log_in(console, email=None):
    console.page.get_by_role("link", name="single sign-on").click()
    if email:
        console.field("Email").fill(email)
        console.click("Log in")
    return console


def test_a_mapped_group_signs_in_to_the_linked_proposal_before_and_after_a_key_rotation(
    dev, space, visit, issuer, order
):
    desk, owner = space("notes"), visit()
    owner.go(desk, "sso")
    owner.click("Set a provider")
    owner.field("Verified domains").fill("a.example, b.example")
    owner.submit("Save", Issuer=f"{issuer}/", Client_id="greenroom", Client_secret=SECRET)
    owner.sees(issuer)
    owner.sees("b.example")
    owner.click("Map a group")
    owner.field("Role").select_option("reviewer")
    owner.submit("Save", **{"Provider's group": "Finance team"})
    owner.sees("Finance team")

    desk.propose("write_note", text="Another")
    for email in ("finance-1@example.com", "finance-2@example.com"):
        link = (
            f"{dev.url}/#/{desk.id}/review/{desk.propose('write_note', name=email[:9], text='Hi')}"
        )
        console = log_in(visit(link), email)
        console.reads("Rewrite it")
        assert console.page.url == link
        console.sees(email)
        order("rotate")


def test_each_refusal_says_why_and_leaves_no_session(dev, app, space, visit, issuer, order):
    desk = space("notes")
    app.sso.set(OWNER, issuer=issuer, client_id="greenroom", client_secret=SECRET)
    for email in ("unverified@example.com", "ana@example.com"):
        app.members.add(desk.owner, email, "viewer", [])

    def refused(console, why):
        console.sees(why)
        cookies = [cookie["name"] for cookie in console.page.context.cookies()]
        assert "__Host-greenroom" not in cookies

    refused(log_in(visit(dev.url), "unverified@example.com"), "email address is verified")
    order("down")
    console = log_in(visit(dev.url))
    refused(console, "could not be reached")
    assert console.serious_findings() == []

    order("audience")
    console.page.get_by_role("link", name="Try again").click()
    console.field("Email").fill("ana@example.com")
    kept = [cookie for cookie in console.page.context.cookies() if "-sso-" in cookie["name"]]
    console.click("Log in")
    refused(console, "Invalid claim: 'aud'")

    # The provider has redeemed that code. Even with its cookie put back, it is of no more use.
    order("behave")
    console.page.reload()
    refused(console, "was not started in this browser")
    console.page.context.add_cookies(kept)
    console.page.reload()
    refused(console, "invalid_grant")

    console.page.context.clear_cookies()
    console.page.goto(dev.url)
    log_in(console, "ana@example.com").sees("ana@example.com")
