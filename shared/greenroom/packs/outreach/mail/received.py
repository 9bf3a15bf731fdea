"""What a received message is (a reply, a bounce or an automatic answer), and what it answers."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from email.errors import MessageError
from email.message import Message
from html.parser import HTMLParser
from typing import Any, Literal

from imap_tools import MailMessage

Kind = Literal["reply", "auto_reply", "bounce", "unsubscribe"]

TEXT_CHARACTERS = 4000
# Of the body, before its quotations are dropped.
_READ_CHARACTERS = 100_000
# A thread lists its first message first and its newest last.
_IDS_AT_EACH_END = 5
_ID = re.compile(r"<([\w.-]{1,100})@")
_QUOTED_ID = re.compile(r"^[> ]*(?:original-)?message-id:\s*<([\w.-]{1,100})@", re.I | re.M)
_MAILTO_SUBJECT = re.compile(r"unsubscribe ([0-9a-f]{32})", re.I)
_DAEMON = re.compile(r"(mailer-daemon|postmaster)(@|$)", re.I)
_STATUS = re.compile(r"(?<![\d.])[45]\.\d{1,3}\.\d{1,3}(?!\.?\d)")
# Failures that say nothing against the address: a full mailbox, or the sender or the message.
_NOT_THE_ADDRESS = re.compile(r"4\.|5\.(?:1\.[78]|2\.[23]|[367]\.\d+)$")
_AUTOMATIC_SUBJECT = re.compile(
    r"\W*(?:automatic reply|auto[ -]?(?:reply|response)|out of (?:the )?office"
    r"|자동 ?(?:회신|응답|답장))",
    re.I,
)
_ASKS_TO_STOP = re.compile(
    r"(?:please,? )?(?:unsubscribe(?: me)?|remove me(?: from (?:your|this|the) (?:mailing )?list)?"
    r"|stop|opt[ -]?out|수신 ?거부)(?:,? please)?[.!]*",
    re.I,
)
_QUOTATION_START = re.compile(r"^(?:On .{0,200}\n?.{0,100}wrote:|-+ ?Original Message ?-+)$", re.M)
# Parsing takes time and memory for each part, and a part can be five bytes long.
MOST_PARTS = 10_000
HEADER_BYTES = 256 * 1024
# The parser tries each line against the boundary of every multipart around it.
_MOST_BOUNDARY_CHECKS = 10**7
# Decoding a field can take time that grows with the square of its length.
_MOST_SQUARED_BYTES = 10_000**2
_REST_OF_FIELD = rb".*+(?:\n[ \t].*+)*+\n?"
_CONTENT_FIELD = re.compile(rb"^content-" + _REST_OF_FIELD, re.I | re.M)
_WORDED_FIELD = re.compile(rb"^(?:subject|from):" + _REST_OF_FIELD, re.I | re.M)


@dataclass(frozen=True)
class Incoming:
    kind: Kind
    sender: str
    subject: str
    text: str
    # For a bounce: whether the address itself is dead.
    hard: bool = False


def is_report(message: MailMessage) -> bool:
    """From its headers alone: whether a mail server wrote it about a delivery."""
    delivery_status = str(message.obj.get_param("report-type")).lower().endswith("delivery-status")
    return delivery_status or bool(_DAEMON.match(_decoded(message, "from_")))


def sender_of(message: MailMessage) -> str:
    return _clean(_decoded(message, "from_"))[:254]


def answered_ids(message: MailMessage) -> list[str]:
    """The part before the @ of each Message-ID that it refers to, likeliest first."""
    references = _ID.findall(_header(message, "references"))
    ids = [
        *_ID.findall(_header(message, "in-reply-to"))[:_IDS_AT_EACH_END],
        *reversed(references[-_IDS_AT_EACH_END:]),
        *references[:_IDS_AT_EACH_END],
        *_MAILTO_SUBJECT.findall(_decoded(message, "subject"))[:1],
    ]
    if is_report(message):
        returned = "\n".join(map(_source, message.obj.walk()))
        ids = [*_QUOTED_ID.findall(returned)[:_IDS_AT_EACH_END], *ids]
    return list(dict.fromkeys(ids))


def read(message: MailMessage) -> Incoming | None:
    """None for a report of anything but a failure, such as a delay."""
    sender = sender_of(message)
    subject = " ".join(_clean(_decoded(message, "subject")).split())[:200]
    if is_report(message):
        if (failure := _failure(message)) is None:
            return None
        status, text = failure
        hard = not _NOT_THE_ADDRESS.match(status)
        return Incoming("bounce", sender, subject, _clean(text)[:TEXT_CHARACTERS], hard)
    text = _own_words(message)
    first_line = text.partition("\n")[0].strip()
    # A mail program's Unsubscribe button may mark its message as automatic.
    if _MAILTO_SUBJECT.search(subject):
        return Incoming("unsubscribe", sender, subject, text)
    if _is_automatic(message):
        return Incoming("auto_reply", sender, subject, text)
    stop = _ASKS_TO_STOP.fullmatch(subject) or _ASKS_TO_STOP.fullmatch(first_line)
    return Incoming("unsubscribe" if stop else "reply", sender, subject, text)


def _failure(message: MailMessage) -> tuple[str, str] | None:
    """A failed delivery's status code, and the server's words."""
    reports = [part for part in message.obj.walk() if part["Action"]]
    for report in reports:
        if str(report["Action"]).strip().lower().startswith("failed"):
            status = _STATUS.search(str(report["Status"]))
            words = " ".join(str(report["Diagnostic-Code"] or report["Status"]).split())
            return status[0] if status else "4.0.0", words
    # Some servers send prose in place of the standard report.
    text = _decoded(message, "text")[:TEXT_CHARACTERS]
    if reports or re.search("delay|warning", _decoded(message, "subject"), re.I):
        return None
    if status := _STATUS.search(text):
        return status[0], text
    return ("4.0.0", text) if "x-failed-recipients" in message.headers else None


def _is_automatic(message: MailMessage) -> bool:
    return bool(
        _header(message, "auto-submitted").lower().partition(";")[0].strip() not in ("", "no")
        or _header(message, "precedence").lower() in ("auto_reply", "bulk", "junk")
        or _header(message, "x-autoreply")
        or _header(message, "x-autorespond")
        or message.obj.get_content_type() == "multipart/report"
        or _AUTOMATIC_SUBJECT.match(_decoded(message, "subject"))
    )


def _own_words(message: MailMessage) -> str:
    text = (
        _decoded(message, "text")[:_READ_CHARACTERS]
        or _HtmlText(_decoded(message, "html")[:_READ_CHARACTERS]).text
    )
    text = _clean(text)
    lines = [line.rstrip() for line in text.splitlines() if not line.startswith(">")]
    above = _QUOTATION_START.split("\n".join(lines))
    # Some people answer below the quotation.
    own = above[0].strip() or "".join(above).strip()
    return re.sub(r"\n{3,}", "\n\n", own)[:TEXT_CHARACTERS]


class _HtmlText(HTMLParser):
    _UNREAD = ("style", "script", "title", "blockquote")

    def __init__(self, html: str) -> None:
        super().__init__()
        self.text, self._unread = "", 0
        # Some versions of the parser raise this for a malformed declaration.
        with suppress(AssertionError):
            self.feed(html)
            self.close()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unread += tag in self._UNREAD
        self.text += "\n" if tag in ("br", "p", "div", "li", "tr") else ""

    def handle_endtag(self, tag: str) -> None:
        self._unread -= bool(self._unread) and tag in self._UNREAD

    def handle_data(self, data: str) -> None:
        self.text += "" if self._unread else re.sub(r"\s+", " ", data)


def _decoded(message: MailMessage, name: Literal["subject", "from_", "text", "html"]) -> str:
    try:
        return str(getattr(message, name))
    except (MessageError, ValueError, LookupError, TypeError, RecursionError):
        return ""


def _header(message: MailMessage, name: str) -> str:
    return " ".join(map(str, message.obj.get_all(name, ()))).strip()


def _source(part: Message) -> str:
    """A part's own Message-ID line and its text, in which a report returns our headers."""
    body = part.get_payload(decode=True) if part.get_content_maintype() == "text" else None
    text = body[:_READ_CHARACTERS].decode("ascii", "replace") if isinstance(body, bytes) else ""
    return f"Message-ID: {part['Message-ID']}\n{text}"


def _clean(text: str) -> str:
    storable = text.encode(errors="replace").decode()
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", storable)


class BoundedMessage(MailMessage):
    """Anyone can send mail, and a message that stalled the parser would block all later ones.
    If one is too slow or too malformed to parse, only the start of its header is read."""

    def __init__(self, fetch_data: list[Any]) -> None:
        try:
            super().__init__(_changed(fetch_data, _bounded))
            is_readable = not any(_is_slow(part.get_content_charset()) for part in self.obj.walk())
        except (TypeError, ValueError):  # The standard library's, for some malformed parameters.
            is_readable = False
        if not is_readable:
            super().__init__(_changed(fetch_data, _without_content))


def _changed(fetch_data: list[Any], change: Callable[[bytes], bytes]) -> list[Any]:
    return [(each[0], change(each[1])) if isinstance(each, tuple) else each for each in fetch_data]


def _bounded(raw: bytes) -> bytes:
    # The parser ends a line at a bare CR too.
    text = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    header = text[: HEADER_BYTES + 1].partition(b"\n\n")[0]
    too_long = [field for field in (_CONTENT_FIELD, _WORDED_FIELD) if _is_long(field, header)]
    if len(header) <= HEADER_BYTES and not too_long and not _is_costly(text):
        return raw
    for field in too_long:
        header = field.sub(b"", header)
    return header


def _without_content(raw: bytes) -> bytes:
    return _CONTENT_FIELD.sub(b"", b"\n".join(_bounded(raw).splitlines()).partition(b"\n\n")[0])


def _is_costly(text: bytes) -> bool:
    lower = text.lower()
    # In a delivery report, each paragraph is a part.
    parts = text.count(b"\n--") + text.count(b"\n\n") * (b"message/delivery-status" in lower)
    return (
        parts > MOST_PARTS
        or lower.count(b"multipart/") * text.count(b"\n") > _MOST_BOUNDARY_CHECKS
        or _is_long(_CONTENT_FIELD, text)
    )


def _is_long(field: re.Pattern[bytes], text: bytes) -> bool:
    return sum(len(each[0]) ** 2 for each in field.finditer(text)) > _MOST_SQUARED_BYTES


def _is_slow(charset: str | None) -> bool:
    """Python takes punycode for a character set, and decodes it in quadratic time."""
    try:
        return codecs.lookup(charset or "ascii").name == "punycode"
    except LookupError:
        return False
