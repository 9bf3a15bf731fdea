"""The one HTTP client, against servers on loopback."""

import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
import trustme

from greenroom.base.errors import Refusal
from greenroom.base.net import addresses, http
from tests.harness.receiver import receiving, tls_for

AUTHORITY = trustme.CA()


@pytest.fixture
def server(monkeypatch, tmp_path):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with receiving(tls_for(AUTHORITY, "hooks.example")) as server:
        server.url = f"https://hooks.example:{server.port}/hush?key=1"
        monkeypatch.setattr(addresses, "resolve", lambda *_: ["127.0.0.1"])
        yield server


def test_this_machine_is_reached_only_when_the_caller_allows_it():
    with receiving() as server:
        url = f"http://127.0.0.1:{server.port}/"
        with pytest.raises(Refusal, match="must begin with https"):
            http.request("GET", url)
        assert server.posts == []
        assert http.request("GET", url, destinations="loopback").status == 200


def test_the_next_checked_address_is_tried_under_the_hosts_name(server, monkeypatch):
    connect, failures = http._connect, [ConnectionRefusedError()]

    def first_fails(*arguments):
        if failures:
            raise failures.pop()
        return connect(*arguments)

    monkeypatch.setattr(http, "_connect", first_fails)
    monkeypatch.setattr(addresses, "resolve", lambda *_: ["127.0.0.1"] * 2)
    assert http.request("POST", server.url, b"{}", {"user-agent": "mine"}).status == 200
    [post] = server.posts
    headers = {name.lower(): value for name, value in post.headers.items()}
    assert (headers["host"], headers["user-agent"]) == (f"hooks.example:{server.port}", "mine")


def test_a_lookup_that_outlasts_the_deadline_sends_nothing(server, monkeypatch):
    given_up, pool = Event(), ThreadPoolExecutor(1)
    monkeypatch.setattr(http, "ThreadPoolExecutor", lambda _: pool)
    monkeypatch.setattr(addresses, "resolve", lambda *_: given_up.wait() and ["127.0.0.1"])
    with pytest.raises(http.NotSent, match="TimeoutError"):
        http.request("POST", server.url, b"{}", timeout=0.05)
    given_up.set()
    pool.shutdown()
    assert server.posts == []


def test_a_hang_up_is_not_taken_as_not_sent(server):
    server.script.append(None)
    with pytest.raises(ConnectionError, match="RemoteDisconnected") as caught:
        http.request("POST", server.url, b"{}")
    assert (isinstance(caught.value, http.NotSent), len(server.posts)) == (False, 1)


def test_a_header_with_a_line_break_is_not_sent(server):
    with pytest.raises(http.NotSent, match="malformed"):
        http.request("POST", server.url, b"{}", {"Note": "a\r\nOther: b"})
    assert server.posts == []


def test_a_reply_with_malformed_headers_puts_no_address_in_the_log(server, caplog):
    server.script.append((200, {"no name": "x"}))
    assert http.request("POST", server.url, b"{}").status == 200
    assert "hush" not in caplog.text


def test_a_command_goes_through_the_operators_proxy(monkeypatch):
    def refuse():
        with proxy.accept()[0] as client, client.makefile("rb") as lines:
            asked = b"".join(iter(lines.readline, b"\r\n"))
            client.sendall(b"HTTP/1.1 403 No\r\n\r\n")
        return asked

    with socket.create_server(("127.0.0.1", 0)) as proxy, ThreadPoolExecutor() as pool:
        proxy.settimeout(20)
        address = f"127.0.0.1:{proxy.getsockname()[1]}"
        monkeypatch.setenv("https_proxy", f"http://ana:made%20up@{address}")
        monkeypatch.setenv("no_proxy", "other.example")
        asked = pool.submit(refuse)
        with pytest.raises(http.NotSent):
            http.request("GET", f"https://{address}/", destinations="any", proxied=True)
    assert asked.result().startswith(f"CONNECT {address} ".encode())
    assert b"Basic YW5hOm1hZGUgdXA=" in asked.result()


def test_a_query_is_sent_as_it_was_given(server):
    http.request("POST", f"{server.url}&ask=why?", b"{}")
    assert [post.path for post in server.posts] == ["/hush?key=1&ask=why?"]
