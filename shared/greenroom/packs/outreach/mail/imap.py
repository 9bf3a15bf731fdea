"""Reading an IMAP inbox without changing it."""

import imaplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from imap_tools import (
    AND,
    BaseMailBox,
    ImapToolsError,
    MailBox,
    MailboxLoginError,
    MailBoxStartTls,
    MailMessage,
    UidRange,
)

from greenroom.packs.outreach.mail.letter import TIMEOUT_SECONDS, quoted
from greenroom.packs.outreach.mail.received import BoundedMessage

# Of a larger message, only the headers are read.
LARGEST_BYTES = 10 * 2**20
# Microsoft 365 may refuse the right password as it would a wrong one, so its greeting has to tell.
_MICROSOFT_GREETING = b"Microsoft Exchange"
_MICROSOFT_ADVICE = (
    "Microsoft 365 takes no password over IMAP, not even the right one. If the mailbox is there, "
    "connect it without reading replies."
)


class NotRead(Exception):
    """The inbox could not be read. The text is safe to show."""


class Inbox:
    def __init__(self, server: BaseMailBox) -> None:
        self._server = server
        server.email_message_class = BoundedMessage
        # When this changes, the server has numbered its messages anew.
        self.uid_validity = server.folder.status("INBOX", ["UIDVALIDITY"])["UIDVALIDITY"]
        server.folder.set("INBOX", readonly=True)

    def uids(self, after: int, since: date) -> list[int]:
        wanted = AND(uid=UidRange(str(after + 1), "*")) if after else AND(date_gte=since)
        # A range that ends in * always includes the last message.
        return sorted(uid for uid in map(int, self._server.uids(wanted)) if uid > after)

    def headers(self, uids: list[int]) -> list[MailMessage]:
        found = self._fetch(uids, headers_only=True) if uids else []
        return sorted((each for each in found if each.uid), key=lambda each: int(str(each.uid)))

    def whole(self, message: MailMessage) -> MailMessage:
        if message.size_rfc822 > LARGEST_BYTES:
            return message
        try:
            return next(iter(self._fetch([int(str(message.uid))], headers_only=False)), message)
        except RecursionError:  # Its parts are nested too deeply to parse.
            return message

    def _fetch(self, uids: list[int], *, headers_only: bool) -> list[MailMessage]:
        return list(
            self._server.fetch(
                uid_list=list(map(str, uids)), headers_only=headers_only, mark_seen=False, bulk=True
            )
        )


@dataclass(frozen=True)
class Imap:
    host: str
    port: int
    security: Literal["starttls", "tls"]
    username: str
    password: str = field(repr=False)

    @contextmanager
    def inbox(self) -> Iterator[Inbox]:
        connect, where = MailBox if self.security == "tls" else MailBoxStartTls, self._where
        try:
            server = connect(
                self.host, self.port, TIMEOUT_SECONDS, ssl_context=ssl.create_default_context()
            )
            try:
                self._log_in(server)
                yield Inbox(server)
            finally:
                with suppress(OSError):
                    server.client.shutdown()
        except ssl.SSLCertVerificationError as error:
            raise NotRead(f"The certificate of {where} could not be verified.") from error
        except (OSError, ImapToolsError, imaplib.IMAP4.error) as error:
            raise NotRead(f"Could not read mail from {where} over IMAP.") from error

    @property
    def _where(self) -> str:
        return f"{self.host}:{self.port}"

    def _log_in(self, server: BaseMailBox) -> None:
        # The plain LOGIN command can carry only ASCII.
        log_in = server.login if (self.username + self.password).isascii() else server.login_utf8
        try:
            log_in(self.username, self.password, initial_folder=None)
        except imaplib.IMAP4.abort:
            raise
        except (MailboxLoginError, imaplib.IMAP4.error) as error:
            microsoft = _MICROSOFT_GREETING in server.client.welcome
            advice = _MICROSOFT_ADVICE if microsoft else "Check the user name and app password."
            said = error.command_result[1] if isinstance(error, MailboxLoginError) else error.args
            words = quoted(said[-1], self.password)
            raise NotRead(f"{self._where} refused the IMAP login. {advice}{words}") from error
