"""Sorting received mail. tests/system/imap does the same against a real server."""

import pytest
from imap_tools import MailMessage

from greenroom.packs.outreach.mail.received import answered_ids, read

SENT = {"Message-ID": "<abc123@brand.example>"}


def bounce(sent, status, action="failed", returned="text/rfc822-headers"):
    return f"""\
From: Mail System <MAILER-DAEMON@mail.example>
Subject: Undelivered mail
Auto-Submitted: auto-replied
Content-Type: multipart/report; report-type=delivery-status; boundary=part

--part

Your message was not delivered.
--part
Content-Type: message/delivery-status

Reporting-MTA: dns; mail.example

Final-Recipient: rfc822; hiker@example.com
Action: {action}
Status: {status}
Diagnostic-Code: smtp; 550 {status} Refused

--part
Content-Type: {returned}

Message-ID: {sent["Message-ID"]}
Subject: Autumn

--part--
""".encode()


def parsed(text):
    return MailMessage.from_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize("returned", ["text/rfc822-headers", "message/rfc822"])
@pytest.mark.parametrize(
    ("status", "hard"), [("5.1.1", True), ("5.2.2", False), ("5.7.26", False), ("4.4.7", False)]
)
def test_only_a_dead_address_is_a_hard_bounce(status, hard, returned):
    message = parsed(bounce(SENT, status, returned=returned))
    assert answered_ids(message) == ["abc123"]
    assert (read(message).kind, read(message).hard) == ("bounce", hard)


@pytest.mark.parametrize(("action", "status"), [("delayed", "4.4.1"), ("delivered", "2.0.0")])
def test_a_report_of_anything_but_failure_is_no_bounce(action, status):
    assert read(parsed(bounce(SENT, status, action))) is None


def test_a_bounce_in_prose_is_read_too():
    message = parsed(
        "From: mailer-daemon@mail.example\nSubject: failure notice\n\n"
        "192.0.2.5 said: 550 5.1.1 No such user.\n\nMessage-ID: <abc123@brand.example>\n"
    )
    assert (answered_ids(message), read(message).hard) == (["abc123"], True)


@pytest.mark.parametrize(
    ("headers", "text", "kind"),
    [
        ("Auto-Submitted: no", "Yes!", "reply"),
        ("Subject: Re: Hi", "Stop by any time. I would never unsubscribe.", "reply"),
        ("Subject: Re: Hi", "Please remove me from your list.\nThanks", "unsubscribe"),
        ("Auto-Submitted: auto-replied; by=me", "Stop", "auto_reply"),
        ("X-Autoreply: yes", "Away", "auto_reply"),
        ("Subject: Automatic reply: Hi", "Away", "auto_reply"),
    ],
)
def test_an_answer_is_sorted_by_its_headers_and_first_line(headers, text, kind):
    assert read(parsed(f"From: a@example.com\n{headers}\n\n{text}")).kind == kind


def test_an_html_reply_is_read_as_text_without_its_quotation():
    html = "<style>p{}</style><p>Yes &amp; <b>soon</b></p><blockquote>Ours</blockquote>"
    assert read(parsed(f"Content-Type: text/html\n\n{html}")).text == "Yes & soon"


@pytest.mark.parametrize(
    "raw",
    [
        b"From: \xff\xfe <\xff@x>\nSubject: =?bogus?b?!!?= \xff\nIn-Reply-To: <\xff@x>\n\n\xff\x00",
        b"Content-Type: text/plain; charset=\xff\nContent-Transfer-Encoding: base64\n\n!!!=",
        b"From: postmaster@x\nContent-Type: multipart/report; boundary=\n\nno parts",
        b"Subject: =?utf-8?b?a?=\nContent-Type: text/html\n\n<![x[ <",
        b"",
    ],
)
def test_malformed_mail_gives_text_that_can_be_stored(raw):
    assert answered_ids(parsed(raw)) == []
    if found := read(parsed(raw)):
        assert b"\x00" not in (found.sender + found.subject + found.text).encode()
