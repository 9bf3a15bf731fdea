"""Only text is judged here: nothing is looked up and nothing is connected to."""

import socket

import pytest

from greenroom import Refusal
from greenroom.base.net.addresses import public_host, resolve

PRIVATE_HOSTS = """
    localhost localhost. app.localhost intranet printer.local db.internal 127.0.0.1 127.1 2130706433
    0x7f.0x1 0177.0.0.1 0.0.0.0 10.0.0.1 172.16.0.1 192.168.0.1 100.64.0.1 169.254.0.1 224.0.0.1
    [::1] [::] [fe80::1] [fd00::1] [::ffff:10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::] [ff02::1]
"""


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    monkeypatch.setattr(socket, "getaddrinfo", None)


@pytest.mark.parametrize(
    ("url", "problem"),
    [
        *((f"https://{host}/hush", "public internet") for host in PRIVATE_HOSTS.split()),
        ("https:///hush", "public internet"),
        ("http://hooks.example/hush", "https://"),
        ("hooks.example/hush", "https://"),
        ("https://hooks.example@10.0.0.1/hush", "user name"),
        ("https://hooks.example:99999/hush", "port"),
        ("https://[::1/hush", "malformed"),
        ("https://hooks.example/hush\r\nX: y", "no spaces"),
    ],
)
def test_an_address_that_is_not_public_https_is_refused_without_repeating_it(url, problem):
    with pytest.raises(Refusal, match=problem) as refusal:
        public_host(url)
    assert "hush" not in refusal.value.message


def test_a_public_name_is_accepted_however_it_is_typed():
    assert public_host("HTTPS://Hooks.Example.:8443/a?b=c") == "hooks.example"


def test_a_name_with_any_private_address_is_refused(monkeypatch):
    answers = ["1.2.3.4", "2600::1"]
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (a, 443)) for a in answers]
    )
    assert resolve("hooks.example", 443) == answers
    answers.append("10.0.0.1")
    with pytest.raises(Refusal, match="private network"):
        resolve("hooks.example", 443)
