"""Connections without sockets. http.client, httpx and smtplib still write and parse every byte."""

from contextlib import ExitStack
from email import message_from_bytes, policy
from io import BytesIO
from types import SimpleNamespace
from unittest.mock import patch

import httpcore2

from greenroom.upstream.addresses import GuardedNetwork
from tests.harness.receiver import Post

SMTP_PORT = 587
NO_TLS = SimpleNamespace(wrap_socket=lambda socket, **_: socket)
# Whether the server keeps the message, and what it then says. With nothing to say, it hangs up.
MAIL_MISHAPS = {
    "throttle": (False, "451 Later"),
    "declined": (False, "550 No"),
    "lost request": (False, ""),
    "lost reply": (True, ""),
}


class Network(ExitStack):
    """While it is open, no connection reaches anything but its own servers."""

    def __init__(self, dice):
        super().__init__()
        self.office = PostOffice(dice)
        self._servers = {SMTP_PORT: lambda: MailSocket(self.office)}

        async def connect_tcp(_, host, port, *settings, **named):
            return Stream(self._connect((host, port)))

        self.enter_context(patch("socket.create_connection", self._connect))
        self.enter_context(patch("urllib3.util.connection.create_connection", self._connect))
        self.enter_context(patch("ssl.create_default_context", lambda: NO_TLS))
        self.enter_context(patch("greenroom.upstream.transport._tls", lambda: NO_TLS))
        self.enter_context(patch.object(GuardedNetwork, "connect_tcp", connect_tcp))

    def listen(self, answer):
        """Returns the port of an HTTP server that answers as a `Receiver` would."""
        port = 8000 + len(self._servers)
        self._servers[port] = lambda: HttpSocket(answer)
        return port

    def _connect(self, address, *_, **__):
        return self._servers[address[1]]()


class Socket:
    def setsockopt(self, *_):
        pass

    def settimeout(self, _):
        pass

    def close(self):
        pass


class HttpSocket(Socket):
    def __init__(self, answer):
        self._answer, self._sent = answer, b""

    def sendall(self, data):
        self._sent += data

    def makefile(self, _):
        head, _, body = self._sent.partition(b"\r\n\r\n")
        self._sent, (first, *lines) = b"", head.decode().split("\r\n")
        if not first:
            return BytesIO()
        method, path, _ = first.split()
        post = Post(path, dict(each.split(": ", 1) for each in lines), body, method)
        if not (answer := self._answer(post)):
            return BytesIO()
        status, headers, *content = answer
        lines = [f"HTTP/1.0 {status} -", *(": ".join(each) for each in headers.items()), "", ""]
        return BytesIO(b"".join(["\r\n".join(lines).encode(), *content]))


class Stream(httpcore2.AsyncNetworkStream):
    def __init__(self, socket):
        self._socket = socket

    async def write(self, buffer, timeout=None):
        self._socket.sendall(buffer)

    async def read(self, max_bytes, timeout=None):
        return self._socket.makefile("rb").read()

    async def aclose(self):
        pass


class PostOffice:
    """As `tests.packs.outreach.post_office`, but it also fails by the dice."""

    port = SMTP_PORT

    def __init__(self, dice):
        self.dice, self.inbox, self.script = dice, [], []

    def take(self, content):
        if self.script:
            reply = self.script.pop(0)
            keeps, reply = (True, "") if reply == "hang up" else (False, reply)
        else:
            mishap = self.dice.roll(("job send_email", "the mail server"), tuple(MAIL_MISHAPS))
            keeps, reply = MAIL_MISHAPS.get(mishap, (True, "250 OK"))
        if keeps:
            self.inbox.append(message_from_bytes(content, policy=policy.default))
        return reply


class MailSocket(Socket):
    def __init__(self, office):
        self._office, self._lines = office, ["220 Ready"]

    def sendall(self, data):
        replies = {
            b"EHLO": ["250-mail.example", "250-STARTTLS", "250 AUTH PLAIN"],
            b"STAR": ["220 Go on"],
            b"AUTH": ["235 Welcome"],
            b"DATA": ["354 Go on"],
        }
        if data.endswith(b"\r\n.\r\n"):
            self._lines = [self._office.take(data.removesuffix(b".\r\n"))]
        else:
            self._lines = replies.get(data[:4].upper(), ["250 OK"])

    def makefile(self, _):
        return self

    def readline(self, _):
        line = self._lines.pop(0)
        return f"{line}\r\n".encode() if line else b""
