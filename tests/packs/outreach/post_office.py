"""A real SMTP server on loopback, with TLS and a login, that can be told to misbehave."""

import socket
import ssl
from contextlib import contextmanager
from email import message_from_bytes, policy

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

USER, PASSWORD = "team@brand.example", "abcd-app-password"
ACCENTED_PASSWORD = "pässwörd 비밀"
AUTHORITY = trustme.CA()


class PostOffice:
    def __init__(self, port):
        self.port = port
        self.inbox = []
        self.recipients = []
        self.greetings = []
        # The reply to every login, in place of checking it.
        self.login_refusal = None
        # Replies for the next messages. "hang up" keeps the message and gives no reply.
        self.script = []

    async def handle_DATA(self, server, session, envelope):
        self.greetings.append(session.host_name)
        reply = self.script.pop(0) if self.script else "250 OK"
        if reply in ("250 OK", "hang up"):
            self.inbox.append(message_from_bytes(envelope.content, policy=policy.default))
            self.recipients += envelope.rcpt_tos
        if reply == "hang up":
            server.transport.abort()
        return reply


def check_login(server, session, envelope, mechanism, login):
    if refusal := server.event_handler.login_refusal:
        return AuthResult(success=False, handled=False, message=refusal)
    known = [(USER.encode(), each.encode()) for each in (PASSWORD, ACCENTED_PASSWORD)]
    return AuthResult(success=login in known, handled=False)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def post_office(security="starttls", certified_name="127.0.0.1", **settings):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    AUTHORITY.issue_cert(certified_name).configure_cert(tls)
    office = PostOffice(free_port())
    options = {
        "starttls": {"tls_context": tls, "require_starttls": True, "auth_required": True},
        "tls": {"ssl_context": tls, "auth_require_tls": False},
        "none": {"auth_require_tls": False},
    }[security]
    controller = Controller(
        office,
        "127.0.0.1",
        office.port,
        server_hostname="mail.example",
        authenticator=check_login,
        **options,
        **settings,
    )
    controller.start()
    try:
        yield office
    finally:
        controller.stop()
