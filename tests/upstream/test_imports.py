"""What the connections function imports for its first call, which is most of its cold start."""

import json
import os
import subprocess
import sys

import pytest

from greenroom.upstream.browser import sign_in
from greenroom.upstream.messages import Call, Target
from tests.upstream.connected import Connected, document
from tests.upstream.fakes import serving
from tests.upstream.protected import Protected, browse

FIRST_CALL = """
import json, runpy, sys
reply = runpy.run_path("functions/connections/handler.py")["handle"](json.load(sys.stdin), None)
assert reply["outcome"] == "delivered", reply
print(*sys.modules)
"""
FOR_ADDING = {"yaml", "greenroom.upstream.openapi.operations", "greenroom.upstream.oauth"}


@pytest.fixture
def signed_in(function):
    """A server that takes OAuth tokens, with a credential that holds some."""
    with serving(Protected()) as server:
        target = Target(kind="mcp", url=f"{server.url}/mcp", credential="ops/docs/1")
        assert sign_in(function, target, browse).problem is None
        yield server, target


def imported_by(environment, call, then=""):
    ran = subprocess.run(
        [sys.executable, "-c", FIRST_CALL + then],
        input=call.model_dump_json(),
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return set(ran.stdout.splitlines()[-1].split())


def test_calling_an_api_imports_nothing_of_mcp_even_with_oauth_tokens(
    function, signed_in, emulator_environment
):
    server, target = signed_in
    described = document({"/.well-known/oauth-authorization-server": {"get": {}}})
    api = Connected(function, server.url, json.dumps(described).encode(), target.credential)
    [tool] = api.tools.values()

    call = Call(target=api.target, tool=tool, arguments={}, write=False)
    modules = imported_by(emulator_environment, call)

    assert server.received[-1].headers["authorization"].startswith("Bearer ")
    assert not modules & {"mcp_types", "mcp.client.session", *FOR_ADDING}


def test_a_new_container_can_renew_a_token_without_the_sdks_server(
    function, signed_in, emulator_environment
):
    server, target = signed_in
    tool = Connected(function, target.url, credential=target.credential).tools["note"]
    server.access.clear()

    call = Call(target=target, tool=tool, arguments={}, write=False)
    modules = imported_by(emulator_environment, call)

    assert server.grants[-1] == "refresh_token"
    assert "mcp.server" not in modules


def test_calling_an_mcp_server_imports_only_the_client_and_leaves_the_sdk_whole(
    function, signed_in, emulator_environment
):
    _, target = signed_in
    tool = Connected(function, target.url, credential=target.credential).tools["note"]
    the_rest = "from mcp.client import Client; import mcp; assert mcp.Client is Client"

    call = Call(target=target, tool=tool, arguments={}, write=True)
    modules = imported_by(emulator_environment, call, then=the_rest)

    assert "mcp.client.session" in modules
    assert not modules & {"mcp.server", "mcp.client.oauth", "starlette", "uvicorn", *FOR_ADDING}
