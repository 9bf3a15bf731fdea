"""What is stored about the mailbox."""

from datetime import date, datetime
from typing import Literal, Self

from pydantic import Field

from greenroom import Record, State
from greenroom.packs.outreach.profile import address_key
from greenroom.packs.outreach.records import Draft, Sender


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
    # Since when this address has been connected without a break, if that is known.
    connected_at: datetime | None = Field(None, alias="connectedAt")

    @property
    def sender(self) -> Sender:
        return Sender(address=self.address, name=self.sender_name)

    def has_address(self, address: str) -> bool:
        return address_key(address) == address_key(self.address)

    def is_approved_for(self, draft: Draft) -> bool:
        """Whether the draft's last approval was to send it from this address."""
        if draft.sender:
            return self.has_address(draft.sender.address)
        # It names no sender, so this must be the mailbox that was connected at the time.
        since, approved_at = self.connected_at, draft.approved_at
        return since is None or (approved_at is not None and since < approved_at)

    def sender_of(self, draft: Draft) -> Sender:
        """Whom the draft would leave this mailbox as. It keeps the name that was approved."""
        return draft.sender if draft.sender and self.is_approved_for(draft) else self.sender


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
