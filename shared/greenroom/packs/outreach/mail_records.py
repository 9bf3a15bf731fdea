"""What is stored about the mailbox."""

from datetime import date, datetime
from typing import Literal, Self

from pydantic import Field

from greenroom import Record, State
from greenroom.packs.outreach.profile import address_key


class Mailbox(Record):
    """The connected sender. An SMTP login is in SSM."""

    partition = "mailbox"

    provider: Literal["gmail", "smtp", "ses"]
    address: str
    host: str | None = None
    port: int | None = None
    security: Literal["starttls", "tls"] | None = None
    username: str | None = None
    imap_host: str | None = Field(None, alias="imapHost")
    imap_port: int | None = Field(None, alias="imapPort")
    imap_security: Literal["starttls", "tls"] | None = Field(None, alias="imapSecurity")
    captured: bool = False
    sender_name: str = Field("", alias="senderName")
    signature: str = ""
    daily_limit: int = Field(100, alias="dailyLimit")

    def has_address(self, address: str) -> bool:
        return address_key(address) == address_key(self.address)


class SendRate(Record):
    """How fast mail is leaving."""

    partition = "outflow"

    # The last time promised to a queued message, and the last time that one was sent.
    booked_at: datetime | None = None
    sent_at: datetime | None = None
    sent_that_day: int = 0

    @classmethod
    def of(cls, state: State) -> Self:
        return state.get(cls.key()) or cls()

    def sent_on(self, day: date) -> int:
        return self.sent_that_day if self.sent_at and self.sent_at.date() == day else 0
