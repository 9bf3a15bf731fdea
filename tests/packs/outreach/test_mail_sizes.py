"""Received mail that is too large, too slow or too malformed to parse."""

from random import Random

import pytest

from greenroom.packs.outreach.mail import received
from greenroom.packs.outreach.mail.received import BoundedMessage


@pytest.mark.parametrize(
    ("parts", "header"), [(10_001, b""), (1, b"X: y\n" * 60_000)], ids=["parts", "header"]
)
def test_of_mail_with_too_many_parts_or_headers_only_the_first_headers_are_read(parts, header):
    start = b"Subject: Re\nContent-Type: multipart/mixed; boundary=b\n"

    message = BoundedMessage.from_bytes(start + header + b"\n" + b"--b\n\nYes.\n" * parts)

    assert (message.subject, "Yes" in message.text) == ("Re", False)
    assert BoundedMessage.from_bytes(start + b"\n--b\n\nYes.\n--b--").text == "Yes."


MIXED = b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n"
COSTLY_MAIL = {
    "parts that end in CR": MIXED % (0, 0) + b"\rYes.\r--0\r" * 10_001,
    "paragraphs of a report": b"Content-Type: message/delivery-status\n\n" + b"a: Yes\n\n" * 10_001,
    "parameters": b'Content-Type: text/plain;\n a="' + b";" * 10_000 + b"\n\nYes.",
    "a file name": b"Content-Disposition: inline; filename*=punycode''" + b"Yes" * 4000 + b"\n\n",
    "punycode": MIXED % (0, 0) + b"Content-Type: text/plain; charset*=''Puny%63ode\n\nYes-a",
    "lines deep in parts": b"".join(MIXED % (n, n) for n in range(100)) + b"\nYes." * 100_000,
}


@pytest.mark.parametrize("shape", COSTLY_MAIL)
def test_mail_of_any_costly_shape_is_not_parsed(shape):
    message = BoundedMessage.from_bytes(b"Subject: Re\n" + COSTLY_MAIL[shape])

    whole = message.obj.as_bytes()
    assert (message.subject, b"Yes" in whole, b";;" in whole) == ("Re", False, False)


@pytest.mark.parametrize("name", [b"From", b"Subject"])
def test_a_sender_or_subject_that_is_too_long_to_decode_is_left_out(name):
    message = BoundedMessage.from_bytes(b"%b: %b\nTo: us\n\nYes." % (name, b"a" * 10_000))

    assert message.obj.keys() == ["To"]


FIELDS = [
    b"Content-Type: text/plain",
    b"Content-Type: text/html",
    b"Content-Type: multipart/mixed",
    b"Content-Disposition: inline",
    b"Content-Transfer-Encoding: ",
    b"From: ",
    b"From: postmaster@example.com",
    b"Subject: ",
]
PIECES = [
    *(b"; a*=x", b"; a*0=y", b"; a*" + b"9" * 5000 + b"=x", b"; boundary=b", b"; boundary*="),
    *(b"; charset=", b"; charset*=", b"; filename*=", b"idna", b"hex", b"''x", b"%00", b"\xff"),
    *(b"(" * 2000, b"a:" * 2000, b"=?idna?q?a?=", b"=?x?b?a?=", b"base64", b"uuencode", b'"'),
]


def test_no_malformed_header_stops_a_reply_from_being_matched():
    random = Random(1)

    def header():
        fields = random.choices(FIELDS, k=2)
        return b"".join(each + b"".join(random.choices(PIECES, k=3)) + b"\r\n" for each in fields)

    for _ in range(500):
        raw = b"In-Reply-To: <ours@example.com>\r\n%b\r\n--b\r\n%b\r\nYes." % (header(), header())
        message = BoundedMessage.from_bytes(raw)

        assert received.answered_ids(message) == ["ours"]
        assert received.read(message) or received.is_report(message)
