"""The authorization request, and who may answer it."""

from urllib.parse import urlencode

import pytest

from tests.access.oauth.application import CALLBACK, URL, Application, parameters
from tests.api.console.visitors import signed_in


@pytest.fixture
def person(world, ops):
    def sign_in(email, role, workspace=ops):
        world.app.members.add(workspace, email, role, [])
        return signed_in(world, world.app.people.link_for(workspace, email))

    return sign_in


def test_a_good_request_leads_to_the_console_and_stores_nothing(world, application):
    world.calls.clear()
    reply = application.authorize(scope="anything")
    assert (reply.status, world.calls) == (302, [])
    assert reply.headers["location"] == f"/#connect?{application.query(scope='anything')}"
    assert "frame-ancestors 'none'" in application.http.get("/").headers["content-security-policy"]


def test_the_answer_carries_the_state_and_the_issuer(owner, application):
    allowed = parameters(application.allowed_by(owner).json["redirect"])
    denied = parameters(application.shown_to(owner).json["deny"])
    assert allowed == {"code": allowed["code"], "state": "a b&c", "iss": URL}
    assert denied == {"error": "access_denied", "state": "a b&c", "iss": URL}


def test_a_faulty_request_is_shown_with_a_link_that_tells_the_client(owner, application):
    for changes, error in [
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge": "short"}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"code_challenge_method": None}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"resource": "https://else.example/mcp"}, "invalid_target"),
        ({"resource": f"{URL}/mcp/else"}, "invalid_target"),
    ]:
        page = application.authorize(**changes)
        assert (page.status, page.headers.get("location")) == (400, None)
        assert f'href="{CALLBACK}?error={error}&amp;' in page.text
        grant = {"request": application.query(**changes)}
        assert owner.post("/api/console/workspaces/ops/oauth/grants", grant).status == 400


def test_the_resource_may_be_written_as_it_was_pasted(application):
    for resource in (None, URL, f"{URL}/", f"{URL}/api/mcp/", f"{URL}/mcp?channel=ops"):
        assert application.authorize(resource=resource).status == 302


def test_an_unknown_client_or_redirect_gets_no_link(application):
    for changes in [
        {"client_id": "made-up"},
        {"client_id": None},
        *({"redirect_uri": CALLBACK + more} for more in ("/", "?a=1", ".else.example", '"><b>')),
        {"redirect_uri": "https://assistant.example:8443/callback"},
    ]:
        page = application.authorize(**changes)
        assert page.status == 400
        assert "assistant.example" not in page.text
    twice = f"{application.query()}&{urlencode({'redirect_uri': CALLBACK})}"
    assert "Duplicate" in application.http.get(f"/oauth/authorize?{twice}").text


def test_a_loopback_redirect_may_use_any_port_but_no_other_path_or_host(world):
    application = Application(world, "http://127.0.0.1/callback")
    statuses = [
        application.authorize(redirect_uri=f"http://{each}").status
        for each in (
            "127.0.0.1:51234/callback",
            "127.0.0.1:1/else",
            "127.0.0.1:1@a.example/callback",
        )
    ]
    assert statuses == [302, 400, 400]


def test_the_person_chooses_the_scope_and_is_the_sponsor(world, ops, person, application):
    ana = person("ana@example.com", "admin")
    tokens = application.connect(ana, allowed_agent_types=["liking"])
    reader = application.agent(application.connect(ana, read_only=True))

    assert application.agent(tokens).tool("like").status == 200
    assert application.agent(tokens).tool("write_note", text="Hi").refusal == (403, "out_of_scope")
    assert reader.tool("like").refusal == (403, "out_of_scope")
    assert {(each.name, each.sponsor) for each in world.app.tokens.list(ops)} == {
        ("Sample Assistant (assistant.example)", "ana@example.com")
    }
    assert [row.actor for row in world.audit(ops) if row.tool == "token.grant"] == [
        "ana@example.com"
    ] * 2


def test_only_the_workspaces_in_which_they_may_have_tokens_are_offered(world, person, application):
    person("ana@example.com", "viewer")
    ana = person("ana@example.com", "admin", world.workspace("hers"))
    assert [each["id"] for each in application.shown_to(ana).json["workspaces"]] == ["hers"]
    assert application.allowed_by(ana, "ops").refusal == (403, "forbidden")


def test_a_lesser_role_for_the_sponsor_warns_of_their_grants(
    world, ops, owner, person, application
):
    application.connect(owner)
    application.connect(person("ana@example.com", "admin"))
    assert world.app.members.warnings(ops) == []

    world.app.members.add(ops, "ana@example.com", "viewer")

    [warning] = world.app.members.warnings(ops)
    assert warning.startswith("ana@example.com is no longer an admin, but can still act through")


def test_removing_the_sponsor_ends_their_grants_and_codes(world, ops, person, application):
    ana = person("ana@example.com", "admin")
    tokens, code = application.connect(ana), application.code(ana)
    assert application.works(tokens)
    world.app.members.remove(ops, "ana@example.com")

    assert not application.works(tokens)
    assert application.refresh(tokens).json["error"] == "invalid_grant"
    assert application.exchange(code).json["error"] == "invalid_grant"
