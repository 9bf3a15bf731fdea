import asyncio
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import pytest

from greenroom.base.aws.parameters import Parameters
from greenroom.base.aws.vault import ParameterVault
from greenroom.upstream.browser import sign_in
from greenroom.upstream.messages import (
    Discover,
    FinishSignIn,
    ForgetCredential,
    KeepCredential,
    Reply,
    StartSignIn,
    Target,
)
from greenroom.upstream.oauth import OAuth
from greenroom.upstream.service import Service
from tests.upstream.connected import Connected, document
from tests.upstream.fakes import Api, serving
from tests.upstream.protected import Protected, browse

NAME = "ops/docs/1"
SECRET = "sk-{{made}}-up-0123"


def keep(function, url, kind="mcp", name=NAME, **credential):
    target = Target(kind=kind, url=url, credential=name)
    return function.send(KeepCredential(target=target, **credential))


@pytest.fixture
def protected():
    with serving(Protected()) as server:
        yield server


@pytest.fixture
def signed_in(function, protected):
    target = Target(kind="mcp", url=f"{protected.url}/mcp", credential=NAME)
    assert sign_in(function, target, browse).problem is None
    return Connected(function, target.url, credential=NAME)


def elsewhere(connected, containers):
    other = copy(connected)
    other.function = containers()
    return other


def test_a_header_is_kept_as_a_secure_string_and_sent_by_any_container(containers, server, world):
    keep(containers(), server.url, headers={"Authorization": f"Bearer {SECRET}\n"})

    Connected(containers(), server.url, credential=NAME).write("note")

    assert {each.headers["authorization"] for each in server.received} == {f"Bearer {SECRET}"}
    path = f"{world.app.config.parameter_path}/connections/{NAME}"
    stored = world.app.aws.call("ssm", "get_parameter", Name=path, WithDecryption=True)
    assert stored["Parameter"]["Type"] == "SecureString"
    assert "{{" not in stored["Parameter"]["Value"]


def test_a_credential_that_the_upstream_echoes_reaches_no_reply_or_log(
    function, api, caplog, capsys
):
    caplog.set_level(logging.INFO)
    keep(function, api.url, "openapi", headers={"X-Api-Key": f"Key {SECRET}"})
    key = {"name": "x-api-key", "in": "header", "required": True}
    described = document({"/": {"get": {"parameters": [key]}}})
    connected = Connected(function, api.url, described, NAME)
    api.script.append((401, {}, {"error": f"{SECRET} is not valid"}))
    call = {"action": "call", "tool": connected.tools["get"], "arguments": {}, "write": False}

    reply = function.handle(call | {"target": connected.target}, None)

    assert reply["result"] == {"status": 401, "body": {"error": "[credential] is not valid"}}
    line = capsys.readouterr().out
    assert json.loads(line)["outcome"] == "upstream_error"
    assert SECRET not in line + caplog.text + json.dumps(reply)


def test_a_credential_is_sent_to_no_other_origin(containers, api, server):
    keep(containers(), api.url, headers={"Authorization": SECRET})

    found = Connected(containers(), server.url, credential=NAME).found

    assert (found.problem, server.received) == (f"Its credential is for {api.url} only.", [])


def test_a_credential_is_bound_to_the_server_that_the_description_names(function, api, server):
    keep(function, "", "openapi", headers={"Authorization": SECRET})
    described = document({"/": {"get": {}}}, servers=[{"url": api.url}])

    assert Connected(function, "", described, NAME).found.url == api.url
    assert Connected(function, server.url, credential=NAME).found.cause == "credential"


def test_a_description_on_another_host_is_fetched_without_the_credential(function, api):
    keep(function, api.url, "openapi", headers={"Authorization": SECRET})
    with serving(Api()) as host:
        host.script.append((200, {}, document({"/": {"get": {}}})))
        target = Target(kind="openapi", url=api.url, description_url=host.url, credential=NAME)

        assert len(function.send(Discover(target=target)).tools) == 1
    assert "authorization" not in host.received[0].headers


@pytest.mark.parametrize(
    "headers",
    [{}, {"A": ""}, {"A": f"{SECRET}\nB: c"}, {f"Authorization: {SECRET}": "x"}, {"A": "x" * 9000}],
    ids=range(5),
)
def test_a_bad_credential_is_refused_unquoted_and_nothing_is_kept(function, world, api, headers):
    reply = keep(function, api.url, headers=headers)

    assert reply.cause == "credential"
    assert SECRET.lower() not in reply.problem.lower()
    assert Parameters(world.app.aws).names() == []


def test_forgetting_a_workspace_leaves_the_others(function, world, server):
    for name in NAME, "ops/billing/2", "ops-2/docs/3":
        keep(function, server.url, name=name, headers={"Authorization": SECRET})

    function.send(ForgetCredential(credential="ops"))

    assert Parameters(world.app.aws).names() == ["connections/ops-2/docs/3"]
    assert Connected(function, server.url, credential=NAME).found.cause == "credential"


def test_a_sign_in_through_the_browser_serves_every_container(signed_in, containers, protected):
    assert elsewhere(signed_in, containers).write("note").outcome == "delivered"
    assert protected.grants == ["authorization_code"]


@pytest.mark.parametrize("query", ["code=granted&state=forged", "error=access_denied&state={}"])
def test_a_sign_in_that_was_forged_or_declined_gets_no_token(function, protected, query):
    target, back = Target(kind="mcp", url=f"{protected.url}/mcp", credential=NAME), protected.url
    state = function.send(StartSignIn(target=target, redirect_uri=back)).url.rpartition("=")[2]

    reply = function.send(FinishSignIn(target=target, callback_url=f"{back}?{query.format(state)}"))

    assert (reply.cause, protected.grants) == ("credential", [])


def test_containers_that_race_to_refresh_a_token_refresh_it_once(
    signed_in, containers, protected, world
):
    copies = [elsewhere(signed_in, containers) for _ in range(4)] * 2

    for refreshes in 1, 2:
        protected.access.clear()
        with ThreadPoolExecutor(8) as pool:
            outcomes = list(pool.map(lambda each: each.write("note").outcome, copies))

        assert outcomes == ["delivered"] * 8
        assert protected.grants.count("refresh_token") == refreshes
    assert len(protected.calls) == 16
    assert len(Parameters(world.app.aws).names()) == 2


def test_a_holder_that_died_is_succeeded_once_its_lease_is_over(signed_in, protected, world):
    lease, parameters = f"connections/{NAME}/lease-0-0", Parameters(world.app.aws)
    protected.access.clear()

    parameters.put(lease, "99999999999 someone")
    assert signed_in.write("note", timeout=0.3).outcome == "not_delivered"
    assert "refresh_token" not in protected.grants

    parameters.put(lease, "1 someone")
    assert signed_in.write("note").outcome == "delivered"


def test_an_outage_of_the_token_endpoint_does_not_end_the_sign_in(signed_in, protected):
    protected.access.clear()
    protected.is_down = True
    assert signed_in.write("note").cause == "unavailable"

    protected.is_down = False
    assert signed_in.write("note").outcome == "delivered"


def test_no_lease_is_made_again_after_it_was_deleted(signed_in, protected, world, monkeypatch):
    made, create = [], ParameterVault.create
    monkeypatch.setattr(
        ParameterVault, "create", lambda *given: made.append(given[1]) or create(*given)
    )
    protected.access.clear()
    for protected.is_down in (True, True, True, False):
        reply = signed_in.write("note")

    assert (reply.outcome, len(made), len(set(made))) == ("delivered", 4, 4)
    assert len(Parameters(world.app.aws).names()) == 2


def test_a_renewal_that_outlasts_its_call_is_stored_before_the_function_returns(
    signed_in, world, monkeypatch
):
    refresh, parameters = OAuth.refresh, Parameters(world.app.aws)
    started, gave_up = asyncio.Event(), asyncio.Event()

    async def slowly(*given):
        started.set()
        await gave_up.wait()
        return await refresh(*given)

    async def impatiently(service, request):
        refused = await service._credentials.headers(request.target)
        asking = asyncio.create_task(service._credentials.headers(request.target, refused))
        await started.wait()
        asking.cancel()
        gave_up.set()
        return Reply()

    monkeypatch.setattr(OAuth, "refresh", slowly)
    monkeypatch.setattr(Service, "answer", impatiently)
    signed_in.write("note")

    assert json.loads(parameters.get(f"connections/{NAME}"))["renewals"] == 1


def test_a_lapsed_sign_in_says_so_and_is_not_tried_again(signed_in, containers, protected):
    protected.access.clear(), protected.refresh.clear()

    replies = [signed_in.read("note"), elsewhere(signed_in, containers).write("note")]

    assert {(each.outcome, each.cause, each.problem) for each in replies} == {
        ("not_delivered", "credential", "The sign-in has lapsed.")
    }
    assert protected.grants.count("refresh_token") == 1


def test_client_credentials_get_a_token_and_another_when_it_ends(function, protected):
    url = f"{protected.url}/mcp"
    keep(function, url, client_id="robot", client_secret="robot-secret")
    connected = Connected(function, url, credential=NAME)
    protected.access.clear()

    assert connected.read("note").outcome == "delivered"
    assert protected.grants == ["client_credentials"] * 2


def test_a_wrong_client_secret_is_explained(function, protected):
    keep(function, f"{protected.url}/mcp", client_id="robot", client_secret="mistyped-secret")

    found = Connected(function, f"{protected.url}/mcp", credential=NAME).found

    assert found.cause == "credential"
    assert "invalid_client" in found.problem
