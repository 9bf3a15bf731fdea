import socket
from dataclasses import replace

import pytest
import trustme

from greenroom.upstream import transport
from tests.harness.receiver import tls_for
from tests.upstream.connected import Connected
from tests.upstream.fakes import Mcp, serving


@pytest.fixture
def deployed(containers, emulator_config):
    """As on AWS. With no credential to read, it never calls Parameter Store."""
    return containers(replace(emulator_config, endpoint=None))


@pytest.fixture
def every_name_is_loopback(monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: resolve("127.0.0.1", *a, **k))


@pytest.mark.parametrize(
    ("start", "problem"),
    [
        ("http://127.0.0.1", "must begin with https://"),
        ("https://127.0.0.1", "must be on the public internet"),
        ("https://localhost", "must be on the public internet"),
        ("https://2130706433", "must be on the public internet"),
        ("https://mcp.example", "resolves to a private network"),
    ],
)
@pytest.mark.usefixtures("every_name_is_loopback")
def test_a_deployed_stack_calls_only_public_https(deployed, server, start, problem):
    found = Connected(deployed, server.url.replace("http://127.0.0.1", start)).found

    assert (found.cause, server.received) == ("misconfigured", [])
    assert problem in found.problem


@pytest.mark.usefixtures("every_name_is_loopback")
def test_the_local_run_adds_loopback_and_no_other_private_address(function, server):
    named = Connected(function, server.url.replace("http://127.0.0.1", "https://mcp.example"))

    assert "resolves to a private network" in named.found.problem
    assert list(Connected(function, server.url.replace("127.0.0.1", "localhost")).tools) == ["note"]


@pytest.mark.parametrize("url", ["", "127.0.0.1/mcp", "ftp://127.0.0.1", "http://127.0.0.1:99999"])
def test_what_is_not_an_address_is_refused(function, url):
    found = Connected(function, url).found

    assert (found.cause, found.problem[:11]) == ("misconfigured", "The address")


def test_a_certificate_is_checked(function, monkeypatch):
    authority = trustme.CA()
    with serving(Mcp(), tls_for(authority, "127.0.0.1")) as server:
        assert "its certificate is not trusted" in Connected(function, server.url).found.problem

        trusting = transport.httpx2.create_ssl_context()
        authority.configure_trust(trusting)
        monkeypatch.setattr(transport, "_tls", lambda: trusting)
        assert Connected(function, f"{server.url}/mcp").write("note").outcome == "delivered"
