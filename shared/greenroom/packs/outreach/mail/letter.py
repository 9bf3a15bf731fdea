"""One outgoing message, and the two ways in which handing it over can fail."""

import re
from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime, formataddr
from urllib.parse import quote

from greenroom.packs.outreach.profile import ascii_address

TIMEOUT_SECONDS = 8
QUOTED_CHARACTERS = 400
# Seven-bit encodings pass through every server unchanged.
WIRE = policy.SMTP.clone(cte_type="7bit")


class NotSent(Exception):
    """The service certainly did not accept the message. The text is safe to show."""

    def __init__(self, sentence: str, *, temporary: bool = False) -> None:
        super().__init__(sentence)
        self.temporary = temporary


class MaybeSent(Exception):
    """The message was handed over and no answer came back."""


def quoted(said: str | bytes, *passwords: str, recipient: str | None = None) -> str:
    """A server's words, as a sentence for a failure's text.

    That text reaches the audit log, which outlives an erased person, so it names no recipient.
    """
    words = said if isinstance(said, str) else said.decode(errors="replace")
    for password in filter(None, passwords):
        words = words.replace(password, "[password]")
    if recipient:
        address = ascii_address(recipient)
        names = "|".join(map(re.escape, (address, *address.split("@"))))
        words = re.sub(rf"(?<![\w-])(?:{names})(?![\w-])", "[recipient]", words, flags=re.I)
    words = " ".join("".join(each if each.isprintable() else " " for each in words).split())
    cut = "…" if len(words) > QUOTED_CHARACTERS else ""
    return words and f" The server said: «{words[:QUOTED_CHARACTERS]}{cut}»"


@dataclass(frozen=True)
class Letter:
    sender: str
    sender_name: str
    to: str
    subject: str
    body: str
    date: datetime
    # The part of the Message-ID before the @.
    id: str
    unsubscribe_url: str | None = None

    def encode(self) -> bytes:
        sender = ascii_address(self.sender)
        ways_out = [f"mailto:{quote(sender, safe='@')}?subject=unsubscribe%20{self.id}"]
        ways_out[:0] = [self.unsubscribe_url] if self.unsubscribe_url else []
        # Written raw, because the email package's folding turns a long link into encoded words
        # and, in some versions of Python, a long name with a comma into two senders.
        raw = {
            "From": formataddr((_one_line(self.sender_name), sender)),
            "To": ascii_address(self.to),
            "Message-ID": f"<{self.id}@{sender.partition('@')[2]}>",
            "List-Unsubscribe": ", ".join(f"<{each}>" for each in ways_out),
        }
        if self.unsubscribe_url:
            raw["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        message = EmailMessage(WIRE)
        message["Subject"] = _one_line(self.subject)
        message["Date"] = format_datetime(self.date)
        message.set_content(self.body)
        lines = "".join(f"{name}: {value}\r\n" for name, value in raw.items())
        return lines.encode() + message.as_bytes()


def _one_line(text: str) -> str:
    # Mail programs decode "=?utf-8?...?=" wherever they find it, line breaks included.
    return " ".join(text.split()).replace("=?", "= ?")
