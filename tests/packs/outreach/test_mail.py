import socket
import ssl
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from email import message_from_bytes, policy

import pytest

from greenroom.base.aws.clients import Aws
from greenroom.base.clock import Clock
from greenroom.base.config import Config
from greenroom.packs.outreach.mail.imap import Imap, NotRead
from greenroom.packs.outreach.mail.letter import Letter, MaybeSent, NotSent
from greenroom.packs.outreach.mail.ses import Ses
from greenroom.packs.outreach.mail.smtp import Smtp
from tests.harness.model_server import stand_in
from tests.packs.outreach.post_office import (
    ACCENTED_PASSWORD,
    AUTHORITY,
    PASSWORD,
    USER,
    PostOffice,
    free_port,
    post_office,
)

LETTER = Letter(
    sender=USER,
    sender_name="가상 브랜드, Inc.",
    to="hiker@example.com",
    subject="가상 인물님, 가을 신제품 협업을 함께하고 싶어요. 제목이 길어도 그대로 도착합니다",
    body="안녕하세요!\n.\nFrom here on, English.",
    date=datetime(2026, 3, 1, tzinfo=UTC),
    id="abc123",
)


def account(office, security="starttls"):
    return Smtp("127.0.0.1", office.port, security, USER, PASSWORD, USER)


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_korean_mail_arrives_intact(security):
    with post_office(security) as office:
        account(office, security).send(LETTER)
    [mail] = office.inbox
    assert mail["Subject"] == LETTER.subject
    assert mail["From"].addresses[0].display_name == LETTER.sender_name
    assert mail.get_content().splitlines() == LETTER.body.splitlines()
    assert mail["List-Unsubscribe"] == f"<mailto:{USER}?subject=unsubscribe%20abc123>"


@pytest.mark.parametrize(
    "name",
    [
        "Made-up Brand, Inc. " * 5,
        "Café, Thé & Co. <paris@example.com>, " + "é" * 60,
        'The "Best": a; b \\ (c)',
        "가상 브랜드, " * 12,
    ],
)
def test_any_sender_name_arrives_as_one_sender(name):
    mail = message_from_bytes(replace(LETTER, sender_name=name).encode(), policy=policy.default)
    [sender] = mail["From"].addresses
    assert (sender.display_name, sender.addr_spec) == (name.strip(), USER)


def test_an_international_domain_is_sent_to_in_its_ascii_form(office):
    account(office).send(replace(LETTER, to="a@straße.example", sender="b@bücher.example"))
    assert office.recipients == ["a@xn--strae-oqa.example"]
    assert office.inbox[0]["From"].addresses[0].addr_spec == "b@xn--bcher-kva.example"


@pytest.mark.parametrize("without", ["PLAIN", "LOGIN"])
def test_a_password_may_hold_any_character(without):
    with post_office(auth_exclude_mechanism=[without]) as office:
        replace(account(office), password=ACCENTED_PASSWORD).check()
        with pytest.raises(NotSent, match="app password"):
            replace(account(office), password="wröng").check()


@pytest.mark.parametrize(
    "text", ["Hi\r\nBcc: x@example.com", "Hi\u2028Bcc: x@example.com", "=?utf-8?q?a=0D=0ABcc:_x?="]
)
def test_no_name_or_subject_adds_a_header(office, text):
    account(office).send(replace(LETTER, sender_name=text, subject=text))
    assert "Bcc" not in office.inbox[0]
    assert office.recipients == [LETTER.to]


def test_a_wrong_password_is_final(office):
    with pytest.raises(NotSent, match="app password") as refusal:
        replace(account(office), password="wrong").check()
    assert not refusal.value.temporary


@pytest.mark.parametrize(
    ("server", "cause"),
    [({"certified_name": "other.example"}, "certificate"), ({"security": "none"}, "STARTTLS")],
)
def test_a_server_that_cannot_prove_itself_gets_no_password(server, cause):
    with post_office(**server) as office, pytest.raises(NotSent, match=cause):
        account(office).send(LETTER)


def test_a_server_that_is_down_is_worth_another_try():
    with pytest.raises(NotSent) as refusal:
        Smtp("127.0.0.1", free_port(), "starttls", USER, PASSWORD, USER).send(LETTER)
    assert refusal.value.temporary


@pytest.mark.parametrize(("reply", "temporary"), [("451 Later", True), ("554 Never", False)])
def test_a_refused_message_was_certainly_not_sent(office, reply, temporary):
    office.script = [reply]
    with pytest.raises(NotSent, match=reply[:3]) as refusal:
        account(office).send(LETTER)
    assert refusal.value.temporary is temporary


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_the_greeting_names_the_senders_domain(security):
    with post_office(security) as office:
        replace(account(office, security), address="b@bücher.example").send(LETTER)
    assert office.greetings == ["xn--bcher-kva.example"]


def test_a_refusal_has_the_servers_words_but_names_no_recipient(office):
    office.script = ["550-5.1.1 <Hiker@example.com>: no user hiker\r\n550 at \x1bexample.com."]
    with pytest.raises(NotSent) as refusal:
        account(office).send(LETTER)
    assert str(refusal.value) == (
        f"127.0.0.1:{office.port} refused the message (SMTP 550). "
        "The server said: «5.1.1 <[recipient]>: no user [recipient] at [recipient].»"
    )


def test_a_password_that_the_server_echoes_is_not_quoted(office):
    office.login_refusal = f"535 Not {PASSWORD}, nor YWJjZC1hcHAtcGFzc3dvcmQ="
    with pytest.raises(NotSent, match=r"«Not \[password], nor \[password]»"):
        account(office).check()


@pytest.mark.parametrize(
    "reply",
    [
        "535 5.7.139 Authentication unsuccessful, SmtpClientAuthentication is disabled",
        "550 5.7.30 Basic authentication is not supported for Client Submission",
    ],
)
def test_microsofts_refusal_of_passwords_is_not_blamed_on_the_password(office, reply):
    office.login_refusal = reply
    with pytest.raises(NotSent, match="Microsoft 365 refuses even the right password") as refusal:
        account(office).check()
    assert reply[4:] in str(refusal.value)
    assert "Check the user name" not in str(refusal.value)


def test_a_server_that_offers_no_password_login_is_not_tried_again(monkeypatch):
    async def by_token(*_):
        raise AssertionError

    monkeypatch.setattr(PostOffice, "auth_XOAUTH2", by_token, raising=False)
    with (
        post_office(auth_exclude_mechanism=["PLAIN", "LOGIN"]) as office,
        pytest.raises(NotSent, match="takes no password") as refusal,
    ):
        account(office).check()
    assert not refusal.value.temporary


@pytest.mark.parametrize("password", [PASSWORD, ACCENTED_PASSWORD])
@pytest.mark.parametrize(
    ("greeting", "advice"),
    [
        ("The Microsoft Exchange IMAP4 service is ready.", "takes no password over IMAP"),
        ("Ready.", "Check the user name and app password"),
    ],
)
def test_a_refused_imap_login_is_explained_by_who_refused_it(greeting, advice, password):
    def refuse(listener):
        with listener.accept()[0] as client, client.makefile("rw", 1, newline="") as lines:
            lines.write(f"* OK {greeting}\r\n")
            tag = lines.readline().split()[0]
            lines.write(f"* CAPABILITY IMAP4rev1 AUTH=PLAIN\r\n{tag} OK Done.\r\n")
            lines.write(f"{lines.readline().split()[0]} NO LOGIN failed.\r\n")

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    AUTHORITY.issue_cert("127.0.0.1").configure_cert(tls)
    listener = tls.wrap_socket(socket.create_server(("127.0.0.1", 0)), server_side=True)
    with listener, ThreadPoolExecutor() as pool:
        pool.submit(refuse, listener)
        login = Imap("127.0.0.1", listener.getsockname()[1], "tls", USER, password)
        with pytest.raises(NotRead, match=f"{advice}.*«LOGIN failed.»"), login.inbox():
            pass


def test_a_lost_reply_may_have_been_sent(office):
    office.script = ["hang up"]
    with pytest.raises(MaybeSent):
        account(office).send(LETTER)


@pytest.fixture
def ses():
    with stand_in() as server:
        config = Config("table", region="us-east-1", endpoint=server.url)
        yield server, Ses(Aws(config, Clock()), USER)


def test_ses_gets_the_whole_message(ses):
    server, service = ses
    server.replies = [(200, {"MessageId": "1"})]
    assert service.send(LETTER) == "1"
    raw = b64decode(server.requests[0]["Content"]["Raw"]["Data"])
    assert message_from_bytes(raw, policy=policy.default)["Subject"] == LETTER.subject


@pytest.mark.parametrize(
    ("status", "failure", "temporary"),
    [(429, NotSent, True), (400, NotSent, False), (500, MaybeSent, None)],
)
def test_an_ses_failure_is_sorted_and_never_retried_by_the_sdk(ses, status, failure, temporary):
    server, service = ses
    server.replies = [(status, {})]
    with pytest.raises(failure) as caught:
        service.send(LETTER)
    assert (getattr(caught.value, "temporary", None), len(server.requests)) == (temporary, 1)


def test_ses_needs_the_address_or_its_domain_verified(ses):
    server, service = ses
    unknown = 404, {"__type": "NotFoundException"}
    server.replies = [unknown, (200, {"VerifiedForSendingStatus": True}), unknown, unknown]
    service.check()
    with pytest.raises(NotSent, match="Verify"):
        service.check()


def test_ses_accepts_a_parent_domain_though_it_throttles_the_questions(ses):
    server, service = ses
    unknown, throttled = (
        (404, {"__type": "NotFoundException"}),
        {"__type": "TooManyRequestsException"},
    )
    server.replies = [unknown, unknown, (429, throttled), (200, {"VerifiedForSendingStatus": True})]
    replace(service, address="hello@news.example.com").check()
    asked = [request["path"].rpartition("/")[2] for request in server.requests]
    assert asked[1:] == ["news.example.com", "example.com", "example.com"]
