"""A story about what becomes of approved mail. The inbox is a stand-in; the SMTP server is real."""

from contextlib import nullcontext
from dataclasses import dataclass
from unittest.mock import patch

from imap_tools import MailMessage

from greenroom.packs.outreach.mail.imap import Imap
from tests.packs.outreach.post_office import PASSWORD, USER


@dataclass
class AnsweringInbox:
    """Holds one reply to each email that has arrived."""

    office: object
    uid_validity = 1

    def uids(self, after, since):
        return list(range(after + 1, len(self.office.inbox) + 1))

    def headers(self, uids):
        def reply(uid):
            return f"In-Reply-To: {self.office.inbox[uid - 1]['Message-ID']}\n\nYes".encode()

        return [MailMessage([(b"1 (UID %d RFC822.SIZE 99)" % uid, reply(uid))]) for uid in uids]

    def whole(self, message):
        return message


def mail_that_waits_and_is_answered(run):
    with patch.object(Imap, "inbox", lambda _: nullcontext(AnsweringInbox(run.office))):
        _play(run)


def _play(run):
    def done(tool, **arguments):
        answer = run.person(tool, **arguments)
        assert "code" not in answer, answer
        return answer

    def drafted(handle, **profile):
        id = done("add_influencer", handle=handle, **profile)["influencer"]["id"]
        pair = {"influencerId": id, "campaignId": campaign}
        done("enroll_influencer", **pair)
        done("generate_dm", **pair)
        return pair

    def person(pair):
        return run.read("get_influencer", influencerId=pair["influencerId"])

    def draft(pair):
        return person(pair)["enrollments"][0]["draft"]

    def recipients():
        return [each["To"] for each in run.mail]

    def see_through(pair):
        """As a careful person would, who looks in the sent mail."""
        while (run.settle(), now := draft(pair))[1]["status"] != "sent":
            if now["status"] == "approved":
                done("send_message_now", **pair)
            elif now["error"]["code"] == "delivery_unknown":
                done("resolve_message", **pair, happened=now["email"] in recipients())
            else:
                done("resend_message", **pair)

    campaign = done("create_campaign", name="Fall", brief="Flasks.")["campaign"]["id"]
    login = {"provider": "smtp", "host": "127.0.0.1", "port": run.office.port, "address": USER}
    settings = {"password": PASSWORD, "imap": True, "dailyLimit": 1}
    assert run.owner("mail.connect", "PUT", "mailbox", login | settings).accepted
    run.office.script[:] = ["hang up"]
    see_through(ana := drafted("ana", email="ana@example.com"))
    bob = drafted("bob", email="bob@example.com")
    run.settle()
    done("cancel_message", **bob)
    see_through(bob)
    assert recipients() == ["ana@example.com", "bob@example.com"]

    done("check_replies")
    run.settle()
    assert [len(person(each)["replies"]) for each in (ana, bob)] == [1, 1]
    assert run.owner("mail.disconnect", "DELETE", "mailbox").accepted

    cyd = drafted("cdy")
    done("update_influencer", influencerId=cyd["influencerId"], handle="cyd", email="c@example.com")
    done("mark_dm_sent", **cyd)
    done("unmark_dm_sent", **cyd)
    assert draft(cyd)["status"] == "approved"

    # Too many for their own commit to put on the do-not-contact list.
    rows = [{"handle": f"x{n}", "email": f"x{n}@example.com", "grade": "X"} for n in range(41)]
    done("import_influencers", rows=rows)
    done("import_influencers", optOuts=["c@example.com"])
    run.settle()
    assert person(cyd)["suppressed"] == "imported"
    done("release_dm", **cyd, block="imported")
    assert draft(cyd)["released_from"] == "imported"
    done("allow_address", influencerId=cyd["influencerId"])
    assert person(cyd)["suppressed"] is None
    done("import_influencers", rows=[{"handle": "cyd", "notes": "Not before May"}])
    assert person(cyd)["needs_check"]
    done("answer_check", influencerId=cyd["influencerId"], notes="Not before May", mayContact=True)
    assert not person(cyd)["needs_check"]
