"""Whose word is taken, and what a sign-in gives."""

from dataclasses import replace

import pytest
from joserfc.jwk import ECKey, OctKey

from greenroom.access.sso import mappings
from greenroom.app import App
from greenroom.base.errors import Refusal
from tests.access.oauth.application import parameters
from tests.access.sso.conftest import CLIENT
from tests.api.console.visitors import SESSION, Browser, signed_in

OPS = "/api/console/workspaces/ops"


@pytest.fixture
def ana(world, ops):
    return world.app.members.add(ops, "ana@example.com", "admin")


def refusal(browser):
    assert browser.get(SESSION).status == 401
    return browser.page.text


def test_a_person_gets_twelve_hours_and_a_row_in_the_log(world, ops, provider, ana):
    browser = provider.sign_in("Ana@Example.com")
    assert (browser.page.status, browser.page.headers["location"]) == (302, "/")
    assert browser.workspaces() == ["ops"]
    row = world.audit(ops)[-1]
    assert (row.actor, row.reason) == ("ana@example.com", "Signed in by single sign-on.")
    world.clock.advance(hours=12)
    assert browser.get(SESSION).status == 401


def test_signing_in_grants_nothing_by_itself_and_leaves_nothing(world, provider):
    def items():
        return world.app.aws.client("dynamodb").scan(TableName=world.app.config.table)["Items"]

    before = items()
    assert "Ask an admin" in refusal(provider.sign_in("stranger@example.com", groups=["Any"]))
    assert items() == before


def test_an_id_token_that_fails_any_check_is_refused(world, provider, ana):
    for changes, why in [
        ({"key": ECKey.generate_key("P-256")}, "bad_signature"),
        ({"key": OctKey.import_key("made-up" * 5), "alg": "HS256"}, "not valid"),
        ({"iss": "https://else.example"}, "iss"),
        ({"aud": "another"}, "aud"),
        ({"aud": ["greenroom", "another"], "azp": "another"}, "azp"),
        ({"nonce": "another"}, "nonce"),
        ({"nonce": None}, "nonce"),
        ({"exp": int(world.clock.now().timestamp()) - 61}, "expired"),
        ({"exp": None}, "exp"),
        ({"state": "another"}, "not started in this browser"),
        ({"email_verified": False}, "verified"),
        ({"email_verified": "false"}, "verified"),
        ({"email_verified": None}, "verified"),
    ]:
        assert why in refusal(provider.sign_in(**changes)).partition("alert")[2], changes


def test_each_providers_way_of_vouching_is_understood(provider, ana):
    entra, cognito = {"email_verified": None, "xms_edov": True}, {"email_verified": "true"}
    assert [provider.sign_in(**each).workspaces() for each in (entra, cognito)] == [["ops"]] * 2

    provider.user_info |= {"email": "ana@example.com", "email_verified": True}
    assert provider.sign_in(email_verified=None).workspaces() == ["ops"]
    provider.user_info["sub"] = "someone else"
    assert "someone other" in refusal(provider.sign_in(email_verified=None))


def test_entra_may_answer_with_a_digit(provider, ana):
    assert provider.sign_in(email_verified=None, xms_edov="1").workspaces() == ["ops"]
    assert "verified" in refusal(provider.sign_in(email_verified=None, xms_edov="0"))


def test_the_owner_names_domains_whose_addresses_need_no_verifying(world, ops, provider, ana):
    assert "--domain" in refusal(provider.sign_in(email_verified=False))
    world.app.sso.set(ops, issuer=provider.issuer, domains=["Example.com"], **CLIENT)
    assert 'domains from [] to ["example.com"]' in world.audit(ops)[-1].reason
    assert provider.sign_in("Ana@EXAMPLE.com", email_verified=False).workspaces() == ["ops"]

    for other in ("ana@sub.example.com", "ana@notexample.com"):
        world.app.members.add(ops, other, "admin")
        assert "verified" in refusal(
            provider.sign_in(other, sub="ana@example.com", email_verified=False)
        )
    provider.user_info["email"] = "ana@example.com"
    assert "verified" in refusal(provider.sign_in(email_verified=None, xms_edov=False))
    with pytest.raises(Refusal, match="no wildcard"):
        world.app.sso.set(ops, issuer=provider.issuer, domains=["*.example.com"], **CLIENT)


def test_google_vouches_only_for_addresses_that_it_hosts(world, ops, provider, ana, monkeypatch):
    monkeypatch.setattr("greenroom.access.sso.provider.GOOGLE", provider.issuer)
    world.app.sso.set(ops, issuer=provider.issuer, domains=["example.com"], **CLIENT)
    world.app.members.add(ops, "made.up@gmail.com", "viewer")

    assert "Google does not host" in refusal(provider.sign_in())
    assert provider.sign_in(hd="example.com").workspaces() == ["ops"]
    assert provider.sign_in("made.up@gmail.com").workspaces() == ["ops"]


@pytest.mark.parametrize("overage", [{"_claim_names": {"groups": "src1"}}, {"hasgroups": True}])
def test_too_many_groups_neither_remove_a_person_nor_let_them_in(world, ops, provider, overage):
    assert "too many groups" in refusal(provider.sign_in(**overage))
    mappings.add(world.gate, ops, "Staff", "admin")
    provider.sign_in(groups=["Staff"])
    before = world.app.members.list(ops)

    assert "too many groups" in refusal(provider.sign_in(**overage))
    assert world.app.members.list(ops) == before != []
    world.app.members.add(ops, "ana@example.com", "admin")
    assert provider.sign_in(**overage).workspaces() == ["ops"]


def test_the_secret_goes_in_the_form_only_if_the_provider_takes_no_header(provider, ana):
    provider.sign_in()
    form, headers = provider.exchange
    assert ("client_secret" in form, headers["Authorization"][:6]) == (False, "Basic ")
    provider.metadata["token_endpoint_auth_methods_supported"] = ["client_secret_post"]
    provider.sign_in()
    assert CLIENT.items() <= provider.exchange[0].items()


def test_the_groups_scope_is_asked_only_of_a_provider_that_has_it(world, provider):
    def scope():
        return parameters(Browser(world).get("/auth/sso").headers["location"])["scope"]

    assert scope() == "openid email"
    provider.metadata["scopes_supported"] = ["openid", "groups"]
    assert scope() == "openid email groups"


def test_an_address_stays_with_its_first_account_until_it_is_forgotten(world, ops, provider, ana):
    provider.sign_in()
    assert "sso forget" in refusal(provider.sign_in(sub="its next holder"))
    world.app.sso.forget(ops, "ANA@example.com")
    assert provider.sign_in(sub="its next holder").workspaces() == ["ops"]
    assert "another account" in refusal(provider.sign_in())


def test_only_the_command_line_makes_links_for_people_while_it_is_on(world, ops, provider, ana):
    owner = signed_in(world, world.app.people.owner_link())

    def statuses():
        person = owner.post(f"{OPS}/people/link", {"address": "ana@example.com"})
        return [person.status, owner.post(f"{OPS}/moderators", {"name": "Sam"}).status]

    assert statuses() == [409, 409]
    assert signed_in(world, world.app.people.link_for(ops, "ana@example.com")).workspaces()
    world.app.sso.clear(ops)
    assert statuses() == [200, 200]
    assert "Single sign-on is off" in owner.get("/auth/sso").text
    assert {"sso.set", "sso.clear"} <= {row.tool for row in world.audit(ops)}


def test_a_mistaken_issuer_is_refused_and_changes_nothing(world, ops, provider):
    with pytest.raises(Refusal, match="answered 404"):
        world.app.sso.set(ops, issuer=f"{provider.issuer}/oauth2", **CLIENT)
    provider.metadata["issuer"] = "https://else.example"
    with pytest.raises(Refusal, match=r"calls itself https://else\.example"):
        world.app.sso.set(ops, issuer=provider.issuer, **CLIENT)
    assert world.app.sso.settings().issuer == provider.issuer


def test_a_deployed_stack_takes_no_provider_on_loopback(world, ops, provider):
    deployed = App(replace(world.app.config, url="https://ops.example"))
    with pytest.raises(Refusal, match="must begin with https"):
        deployed.sso.set(ops, issuer=provider.issuer, **CLIENT)


def test_an_issuer_without_its_scheme_is_a_mistake_and_not_an_outage(world, ops, provider):
    with pytest.raises(Refusal, match="issuer: give its whole address"):
        world.app.sso.set(ops, issuer=provider.issuer.removeprefix("http://"), **CLIENT)


def test_an_answer_that_is_too_large_is_refused_for_its_size(provider):
    provider.metadata["padding"] = "x" * 512 * 1024

    with pytest.raises(Refusal, match="more than 512 KB"):
        provider.world.app.sso.set(
            provider.world.workspace("other", []), issuer=provider.issuer, **CLIENT
        )
