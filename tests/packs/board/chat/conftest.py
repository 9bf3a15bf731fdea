"""A TLS IRC server on loopback that speaks as Twitch's documentation says Twitch does."""

import socket
from itertools import count

import pytest
import trustme

from tests.harness.receiver import tls_for

AUTHORITY = trustme.CA()
SERIAL = count(1)


class Connection:
    def __init__(self, socket):
        self.socket, self._lines = socket, socket.makefile("rb")

    def read(self):
        return self._lines.readline().decode().removesuffix("\r\n")

    def send(self, *lines):
        self.socket.sendall("".join(f"{line}\r\n" for line in lines).encode())

    def greet(self):
        """Take the client's sign-in, and return its lines up to the JOIN."""
        heard = [self.read()]
        while not heard[-1].startswith("NICK "):
            heard.append(self.read())
        self.send(":tmi.twitch.tv CAP * ACK :twitch.tv/tags", ":tmi.twitch.tv 001 bot :Welcome")
        return [*heard, self.read()]

    def admit(self):
        self.heard = self.greet()
        self.send(":bot.tmi.twitch.tv 366 bot #stage :End of /NAMES list")
        return self

    def say(self, text, **tags):
        tags = {
            "id": f"m{next(SERIAL)}",
            "user_id": "7",
            "display_name": "Ana",
            "room_id": "1",
        } | tags
        listed = ";".join(f"{name.replace('_', '-')}={value}" for name, value in tags.items())
        self.send(f"@badges=;{listed} :ana!ana@ana.tmi.twitch.tv PRIVMSG #stage :{text}")

    def settle(self):
        """Wait until the client has read everything so far."""
        self.send("PING :tmi.twitch.tv")
        assert self.read() == "PONG :tmi.twitch.tv"

    def close(self):
        self._lines.close()
        self.socket.close()


class Irc:
    def __init__(self, listener):
        self._listener, self._tls = listener, tls_for(AUTHORITY, "127.0.0.1")
        self.port, self.connections = listener.getsockname()[1], []

    def accept(self):
        plain, _ = self._listener.accept()
        plain.settimeout(20)
        self.connections.append(Connection(self._tls.wrap_socket(plain, server_side=True)))
        return self.connections[-1]


@pytest.fixture
def irc(monkeypatch, tmp_path):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("TWITCH_TOKEN", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(20)
        server = Irc(listener)
        yield server
        for connection in server.connections:
            connection.close()
