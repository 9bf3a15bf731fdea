"""Only text is judged here: nothing is looked up and nothing is connected to."""

import re
import socket
from ipaddress import ip_network

import pytest

from greenroom import Refusal
from greenroom.base.net.addresses import public_host, resolve
from greenroom.cli.local.template import template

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


NAMED = ip_network("10.0.8.0/24"), ip_network("fd12::/48")
EVERYTHING = ip_network("0.0.0.0/0"), ip_network("::/0")
NEVER = """
    127.0.0.1 0.0.0.0 169.254.0.1 224.0.0.1 ::1 :: fe80::1
    fd00:ec2::1 ::ffff:10.0.8.1 64:ff9b::a00:801
"""


def leads_to(monkeypatch, *answers):
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (a, 443)) for a in answers]
    )


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("host", ["10.0.8.7", "[fd12::7]", "erp.internal", "erp"])
def test_a_named_range_can_be_called_by_address_or_by_name(monkeypatch, scheme, host):
    leads_to(monkeypatch, "10.0.8.7", "fd12::7")

    name = public_host(f"{scheme}://{host}:8080/", ranges=NAMED)

    assert resolve(name, 8080, ranges=NAMED, tls=scheme == "https") == ["10.0.8.7", "fd12::7"]


@pytest.mark.parametrize(
    ("address", "ranges"),
    [("10.0.9.1", NAMED), ("fd13::1", NAMED), *((each, EVERYTHING) for each in NEVER.split())],
)
def test_no_range_opens_loopback_link_local_or_another_range(monkeypatch, address, ranges):
    leads_to(monkeypatch, "10.0.8.7", address)

    with pytest.raises(Refusal, match="public internet"):
        public_host(f"https://{f'[{address}]' if ':' in address else address}/", ranges=ranges)
    with pytest.raises(Refusal, match="private network"):
        resolve("erp.internal", 443, ranges=ranges)


def test_plain_http_does_not_leave_the_named_ranges(monkeypatch):
    leads_to(monkeypatch, "10.0.8.7", "1.2.3.4")

    assert len(resolve("erp.example", 443, ranges=EVERYTHING)) == 2
    with pytest.raises(Refusal, match="https://"):
        resolve("erp.example", 80, ranges=EVERYTHING, tls=False)
    with pytest.raises(Refusal, match="https://"):
        public_host("http://1.2.3.4/", ranges=EVERYTHING)


def test_the_template_takes_only_ranges_that_the_function_can_read():
    pattern = template()["Parameters"]["PrivateRanges"]["AllowedPattern"]

    for good in "", "10.0.8.0/24", "10.0.0.1/8, 172.16.0.0/12,fd12:3456::/48":
        assert re.fullmatch(pattern, good)
    for bad in "10.0.8.0", "10.0.256.0/24", "10.0.08.0/24", "10.0.0.0/33", "fd12:::/48", "vpc-1":
        assert not re.fullmatch(pattern, bad)
