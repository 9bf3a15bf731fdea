"""Hands one message to an SMTP server, and says whether a failure may have sent it."""

import re
import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from greenroom.packs.outreach.mail.letter import TIMEOUT_SECONDS, Letter, MaybeSent, NotSent, quoted
from greenroom.packs.outreach.profile import ascii_address

# How Microsoft 365 words a login that its settings rule out, whatever the password.
_MICROSOFT_REFUSAL = re.compile(r"\b5\.7\.139\b|basic authentication", re.IGNORECASE)
_MICROSOFT_ADVICE = (
    "Microsoft 365 refuses even the right password unless its administrator allows SMTP AUTH with "
    "a password for this mailbox. Ask them, or send from this address through Amazon SES."
)
_PASSWORD_METHODS = {"PLAIN", "LOGIN", "CRAM-MD5"}


@dataclass(frozen=True)
class Smtp:
    host: str
    port: int
    security: Literal["starttls", "tls"]
    username: str
    password: str = field(repr=False)
    address: str

    def check(self) -> None:
        with self._session():
            pass

    def send(self, letter: Letter) -> str:
        """Returns the id that replies will quote."""
        with self._session(letter.to) as server:
            _expect_ok(*server.mail(ascii_address(letter.sender)))
            _expect_ok(*server.rcpt(ascii_address(letter.to)))
            try:
                reply = server.data(letter.encode())
            except smtplib.SMTPDataError:
                raise  # The server declined before any of the text was sent.
            except OSError as error:
                raise MaybeSent from error
            if reply[0] != 250 and not 400 <= reply[0] < 600:
                raise MaybeSent
            _expect_ok(*reply)
        return letter.id

    @contextmanager
    def _session(self, recipient: str | None = None) -> Iterator[smtplib.SMTP]:
        """A verified, signed-in connection. It is closed without QUIT, which could only fail."""
        tls, where, step = ssl.create_default_context(), self._where, "the connection"
        # Some servers turn away a client that greets them with anything but a domain.
        domain = ascii_address(self.address).partition("@")[2]
        connect = partial(smtplib.SMTP_SSL, context=tls) if self.security == "tls" else smtplib.SMTP
        try:
            with closing(connect(self.host, self.port, domain, timeout=TIMEOUT_SECONDS)) as server:
                if self.security == "starttls":
                    server.starttls(context=tls)
                server.ehlo_or_helo_if_needed()
                step = "the login"
                self._log_in(server)
                step = "the message"
                yield server
        except smtplib.SMTPResponseException as error:
            raise self._refusal(step, error, recipient) from error
        except ssl.SSLCertVerificationError as error:
            raise NotSent(f"The certificate of {where} could not be verified.") from error
        except smtplib.SMTPNotSupportedError as error:
            raise NotSent(f"{where} does not offer both STARTTLS and a login.") from error
        except OSError as error:
            raise NotSent(
                f"Could not talk to {where} over {self.security.upper()}.", temporary=True
            ) from error

    @property
    def _where(self) -> str:
        return f"{self.host}:{self.port}"

    def _refusal(
        self, step: str, error: smtplib.SMTPResponseException, recipient: str | None
    ) -> NotSent:
        # A server may echo the line that it refused.
        sent = map(_base64, (f"\0{self.username}\0{self.password}", self.password))
        words = quoted(error.smtp_error, *sent, self.password, recipient=recipient)
        advice, temporary = "", 400 <= error.smtp_code < 500
        if _MICROSOFT_REFUSAL.search(words):
            advice = f" {_MICROSOFT_ADVICE}"
        elif step == "the login" and not temporary:
            advice = " Check the user name and app password."
        sentence = f"{self._where} refused {step} (SMTP {error.smtp_code}).{advice}{words}"
        return NotSent(sentence, temporary=temporary)

    def _log_in(self, server: smtplib.SMTP) -> None:
        if not (offered := server.esmtp_features.get("auth", "").upper().split()):
            raise smtplib.SMTPNotSupportedError
        if _PASSWORD_METHODS.isdisjoint(offered):
            raise NotSent(
                f"{self._where} takes no password, and Greenroom has no other way to sign in. "
                "Ask its administrator, or send from this address through Amazon SES."
            )
        if (self.username + self.password).isascii():
            server.login(self.username, self.password)
            return
        # smtplib encodes a login as ASCII, where the standard says UTF-8.
        method, answers = "LOGIN", [self.username, self.password]
        if "PLAIN" in offered:
            method, answers = "PLAIN", [f"\0{self.username}\0{self.password}"]
        code, text = server.docmd("AUTH", method)
        while code == 334 and answers:
            code, text = server.docmd(_base64(answers.pop(0)))
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, text)


def _base64(text: str) -> str:
    return b64encode(text.encode()).decode()


def _expect_ok(code: int, text: bytes) -> None:
    if not 200 <= code < 300:
        raise smtplib.SMTPResponseException(code, text)
