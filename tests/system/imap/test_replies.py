"""Email goes out through an SMTP server, and what comes back is read from Dovecot."""

import shutil
from email.message import EmailMessage
from email.utils import make_msgid

import pytest
from imap_tools import MailBox

from greenroom.packs.outreach import mailbox
from greenroom.packs.outreach.mail.imap import Imap
from greenroom.packs.outreach.mail_records import InboxState
from tests.packs.outreach.brand import refused
from tests.packs.outreach.post_office import PASSWORD, USER, free_port
from tests.packs.outreach.test_incoming import bounce
from tests.system.imap.dovecot import dovecot

ACCENTED = {"zoë@brand.example": "pässwörd 비밀"}


@pytest.fixture(scope="module")
def server():
    with dovecot({USER: PASSWORD, **ACCENTED}) as running:
        yield running


class Loop:
    def __init__(self, brand, office, ports, homes):
        self.brand, self.office, self.ports = brand, office, ports
        self.home = homes / USER.partition("@")[0]
        shutil.rmtree(self.home, ignore_errors=True)
        brand.connect(office, imap_port=ports["tls"])

    def send(self, handle="hiker"):
        pair = self.brand.enrolled(handle)
        self.brand.approved(pair)
        self.brand.world.run_jobs(seconds=2)
        return pair, self.office.inbox[-1]

    def client(self):
        return MailBox("127.0.0.1", self.ports["tls"]).login(USER, PASSWORD)

    def arrive(self, *messages):
        with self.client() as client:
            for message in messages:
                client.append(bytes(message))
        self.brand.world.run_jobs(minutes=5)

    def person(self, pair):
        return self.brand.by_agent("get_influencer", influencerId=pair["influencerId"])

    def results(self):
        [result] = self.brand.by_agent("get_campaign_results")["results"]
        return [result[name] for name in ("sent", "replied", "bounced", "unsubscribed")]


@pytest.fixture
def loop(brand, office, server):
    return Loop(brand, office, *server)


def answer(sent, text, subject="Re: Autumn", **headers):
    message = EmailMessage()
    message["From"], message["Subject"] = "hiker@example.com", subject
    message["Message-ID"] = make_msgid(domain="example.com")
    if sent:
        message["In-Reply-To"] = sent["Message-ID"]
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    message.set_content(text)
    return message


@pytest.mark.parametrize(("spare", "text"), [(0, "Yes."), (-1, "")])
def test_past_10_mb_only_the_headers_are_read(loop, spare, text):
    pair, sent = loop.send()
    start = b"In-Reply-To: %b\r\n\r\nYes.\r\n>" % sent["Message-ID"].strip().encode()

    loop.arrive(start.ljust(10 * 2**20 - spare - 2, b">") + b"\r\n")

    assert [each["text"] for each in loop.person(pair)["replies"]] == [text]


def test_malformed_mail_does_not_hold_up_the_replies_behind_it(loop):
    _, sent = loop.send()
    headers = b"Content-Type: text/plain; a*=x; a*0=y", b"From: " + b"(" * 5000

    loop.arrive(*(each + b"\r\n\r\nHello" for each in headers), answer(sent, "Yes."))

    assert loop.results() == [1, 1, 0, 0]


def test_a_reply_is_shown_on_its_person_and_other_mail_is_left_alone(loop):
    pair, sent = loop.send()
    loop.send("silent")
    loop.arrive(
        answer(None, "zq private"),
        answer(sent, "Away until May.", Auto_Submitted="auto-replied"),
        answer({"Message-ID": "<other@example.com>"}, "zq thread"),
    )
    assert loop.results() == [2, 0, 0, 0]

    loop.arrive(answer(sent, "좋아요!\n\nOn Monday, the team wrote:\n> Hello"))

    replies = [(each["kind"], each["text"]) for each in loop.person(pair)["replies"]]
    assert replies == [("reply", "좋아요!"), ("auto_reply", "Away until May.")]
    assert loop.results() == [2, 1, 0, 0]
    assert loop.brand.handles(campaignId=pair["campaignId"], outcome="replied") == ["hiker"]
    assert "zq" not in loop.brand.stored()
    with loop.client() as client:
        assert len(client.uids("UNSEEN")) == 4


def test_a_hard_bounce_suppresses_the_address_until_it_is_corrected(loop):
    (pair, dead), (full_pair, full) = loop.send(), loop.send("full")
    loop.arrive(bounce(dead, "5.1.1"), bounce(full, "5.2.2"))
    assert [loop.person(each)["suppressed"] for each in (pair, full_pair)] == ["bounced", None]
    assert loop.results() == [2, 0, 2, 0]
    with refused("conflict", "bounced"):
        loop.brand.by_owner("resend_message", **pair)

    loop.brand.add("hiker", email="right@example.com")
    loop.brand.by_owner("resend_message", **pair)
    loop.brand.world.run_jobs(seconds=2)
    assert loop.office.recipients[-1] == "right@example.com"


def test_the_mailto_link_and_a_one_word_reply_unsubscribe(loop):
    (_, first), (_, second) = loop.send(), loop.send("baker")
    subject = first["List-Unsubscribe"].partition("subject=")[2].rstrip(">").replace("%20", " ")
    loop.arrive(answer(None, "", subject), answer(second, "Unsubscribe please."))
    assert (loop.brand.handles(grade="X"), loop.results()) == (["baker", "hiker"], [2, 0, 0, 2])


def test_a_backlog_is_read_in_steps_and_a_renumbered_inbox_adds_nothing(loop, monkeypatch):
    monkeypatch.setattr("greenroom.packs.outreach.replies.STEP_HEADERS", 3)
    monkeypatch.setattr("greenroom.packs.outreach.replies.STEP_MESSAGES", 2)
    people = [loop.send(handle) for handle in ("a", "b", "c")]
    mail = [answer(sent, f"Part {n}") for _, sent in people for n in range(2)]
    loop.arrive(*(answer(None, "Other") for _ in range(4)), *mail)
    assert [len(loop.person(pair)["replies"]) for pair, _ in people] == [2, 2, 2]

    state = loop.brand.world.gate.view(loop.brand.owner)
    position = state.get(InboxState.key())
    loop.brand.store(position.model_copy(update={"uid_validity": 1}))
    loop.arrive(answer(people[0][1], "New"))
    assert [len(loop.person(pair)["replies"]) for pair, _ in people] == [3, 2, 2]


def test_replies_are_erased_with_their_person_and_later_ones_are_not_kept(loop):
    pair, sent = loop.send()
    loop.arrive(*(answer(sent, f"zq {n}") for n in range(7)))
    assert len(loop.person(pair)["replies"]) == 7
    loop.brand.by_owner("delete_influencer", influencerId=pair["influencerId"])
    loop.arrive(answer(sent, "zq again"))
    assert "zq" not in loop.brand.stored()


def test_imap_is_checked_on_connecting_kept_on_reconnecting_and_can_be_turned_off(loop):
    brand, office = loop.brand, loop.office
    with refused("invalid_input", "over IMAP"):
        brand.connect(office, imap_port=free_port())
    assert brand.connect(office).imap_port == loop.ports["tls"]
    brand.connect(office, imap_port=loop.ports["starttls"], imap_security="starttls")
    assert brand.connect(office, imap=False).imap_host is None
    brand.world.run_jobs(minutes=10)
    assert brand.world.alarms() == []
    mailbox.disconnect(brand.world.gate, brand.owner)


def test_an_inbox_that_cannot_be_read_says_why_and_is_read_later(loop, monkeypatch):
    pair, sent = loop.send()
    with monkeypatch.context() as patch:
        patch.delenv("SSL_CERT_FILE")
        loop.arrive(answer(sent, "Yes"))
    assert "certificate" in loop.brand.by_owner("get_mailbox")["inbox"]["error"]
    loop.brand.by_owner("check_replies")
    loop.brand.world.run_jobs()
    assert loop.brand.by_owner("get_mailbox")["inbox"]["error"] is None
    assert len(loop.person(pair)["replies"]) == 1


def test_a_login_may_hold_any_character(server):
    [(user, password)] = ACCENTED.items()
    with Imap("127.0.0.1", server[0]["tls"], "tls", user, password).inbox() as inbox:
        assert inbox.uid_validity
