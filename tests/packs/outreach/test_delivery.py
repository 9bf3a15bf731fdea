import pytest

from greenroom.base.aws.parameters import Parameters
from greenroom.packs.outreach import mailbox
from tests.packs.outreach.brand import refused
from tests.packs.outreach.post_office import PASSWORD


def outcome(brand, id):
    proposal = brand.proposal(id)
    return proposal["status"], (proposal["error"] or {}).get("code")


def test_the_edited_email_is_sent_once_though_its_job_comes_twice(mailing, office):
    mailing.by_owner("update_mailbox", senderName="Made-up Brand", signature="The team")
    pair = mailing.enrolled()
    id = mailing.approved(pair, text="안녕하세요", subject="제안")
    [alarm] = mailing.world.alarms()
    mailing.world.deliver(alarm)
    mailing.world.deliver(alarm)
    [mail] = office.inbox
    assert (mail["To"], mail["Subject"]) == ("hiker@example.com", "제안")
    assert mail["From"] == "Made-up Brand <team@brand.example>"
    assert mail.get_content().splitlines() == ["안녕하세요", "", "The team"]
    assert (outcome(mailing, id), mailing.standing(pair)["draftStatus"]) == (
        ("executed", None),
        "sent",
    )


def test_a_policy_or_the_owners_own_call_approves_too(mailing, office):
    pair = mailing.enrolled("one")
    superseded = mailing.propose(pair)
    mailing.by_owner("generate_dm", **pair, tone="casual")
    mailing.set_policy({"rules": [{"name": "all", "effect": "auto_approve"}]})
    automatic = mailing.propose(mailing.enrolled("two"))
    mailing.world.run_jobs(minutes=1)
    assert office.recipients == ["one@example.com", "two@example.com"]
    assert [outcome(mailing, id)[0] for id in (superseded, automatic)] == ["expired", "executed"]


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    ("event", "commit", "arrived", "end"),
    [
        ("before-call", 1, 1, ("executed", None)),
        ("after-call", 1, 0, ("failed", "delivery_unknown")),
        ("before-call", 2, 1, ("failed", "delivery_unknown")),
        ("after-call", 2, 1, ("executed", None)),
    ],
    ids=["before the claim", "after the claim", "after the send", "after the record"],
)
def test_a_worker_that_dies_neither_doubles_nor_loses_a_message(
    mailing, office, event, commit, arrived, end
):
    world, id = mailing.world, mailing.approved(mailing.enrolled())
    commits = []

    def die(**_):
        commits.append(event)
        if len(commits) == commit:
            raise Killed

    world.app.aws.client("dynamodb").meta.events.register(f"{event}.*.TransactWriteItems", die)
    [alarm] = world.alarms()
    with pytest.raises(Killed):
        world.deliver(alarm)
    world.deliver(alarm)
    world.deliver(alarm)
    world.run_jobs(minutes=5)
    assert (len(office.inbox), outcome(mailing, id)) == (arrived, end)
    assert len(mailing.deliveries("failed")) == (end[0] == "failed")


def test_only_a_person_sends_again_what_may_have_arrived(mailing, office):
    office.script = ["hang up"]
    pair = mailing.enrolled()
    id = mailing.approved(pair)
    mailing.world.run_jobs(hours=1)
    assert (len(office.inbox), outcome(mailing, id)) == (1, ("failed", "delivery_unknown"))
    with refused("conflict", "only a person"):
        mailing.propose(pair, tone="casual")

    mailing.by_owner("resend_message", **pair)
    with refused("conflict", "queued"):
        mailing.by_owner("resend_message", **pair)
    mailing.world.run_jobs(minutes=1)
    steps = [row["transition"] for row in mailing.proposal(id)["decisions"]]
    assert steps == ["proposed", "approved", "failed", "approved", "executed"]
    assert (len(office.inbox), mailing.deliveries("failed")) == (2, [])


@pytest.mark.parametrize(
    ("script", "end"),
    [
        (["451 Later"] * 3, ("executed", None)),
        (["451 Later"] * 4, ("failed", "not_delivered")),
        (["550 Never"], ("failed", "not_delivered")),
    ],
)
def test_a_passing_refusal_is_tried_again_a_few_times(mailing, office, script, end):
    office.script = list(script)
    pair = mailing.enrolled()
    id = mailing.approved(pair)
    mailing.world.run_jobs(hours=1)
    assert (outcome(mailing, id), len(office.inbox)) == (end, end[0] == "executed")
    # Only a definite failure frees the influencer for a new draft.
    assert (mailing.propose(pair) != id) == (end[0] == "failed")


@pytest.mark.parametrize("reply", ["250 OK", "hang up"])
def test_two_handles_with_one_address_get_a_campaigns_email_once(mailing, office, reply):
    office.script = [reply]
    first, second = mailing.enrolled(), mailing.enrolled("twin", email="Hiker@Example.com")
    waiting = mailing.propose(second)
    mailing.approved(first)
    with refused("expired", "same address"):
        mailing.approve(waiting)
    mailing.world.run_jobs(minutes=1)
    with refused("conflict", "same address"):
        mailing.propose(second)
    assert office.recipients == ["hiker@example.com"]

    assert mailing.propose(second, channel="dm")
    second["campaignId"] = mailing.new_campaign()
    mailing.by_owner("enroll_influencer", **second)
    assert mailing.approved(second)


def test_a_definite_failure_frees_the_address_for_one_more_email(mailing, office):
    office.script = ["550 Never"]
    first, second = mailing.enrolled(), mailing.enrolled("twin", email="hiker@example.com")
    mailing.approved(first)
    mailing.world.run_jobs(minutes=1)
    mailing.approved(second)
    with refused("conflict", "same address"):
        mailing.by_owner("resend_message", **first)
    mailing.world.run_jobs(minutes=1)
    assert office.recipients == ["hiker@example.com"]


LATE_CHANGES = {
    "graded X": lambda brand, _: brand.add(grade="X"),
    "address changed": lambda brand, _: brand.add(email="moved@example.com"),
    "No mailbox": lambda brand, _: mailbox.disconnect(brand.world.gate, brand.owner),
    "taken out": lambda brand, id: brand.by_agent(
        "enroll_influencer", influencerId=id, campaignId=brand.campaign, enrolled=False
    ),
    "deleted": lambda brand, id: brand.by_owner("delete_influencer", influencerId=id),
}


@pytest.mark.parametrize("cause", LATE_CHANGES)
def test_the_worker_checks_again_before_sending(mailing, office, cause):
    pair = mailing.enrolled()
    id = mailing.approved(pair)
    LATE_CHANGES[cause](mailing, pair["influencerId"])
    mailing.world.run_jobs(minutes=1)
    assert office.inbox == []
    assert cause in mailing.proposal(id)["error"]["error"]


def test_approved_mail_waits_for_as_long_as_the_policy_is_frozen(mailing, office):
    mailing.approved(mailing.enrolled())
    mailing.set_policy("frozen")
    mailing.world.run_jobs(hours=1)
    assert office.inbox == []
    mailing.set_policy("supervised")
    mailing.world.run_jobs(minutes=1)
    assert len(office.inbox) == 1


def test_mail_is_paced_and_waits_past_the_daily_limit(mailing, office):
    mailing.by_owner("update_mailbox", dailyLimit=2)
    ids = [mailing.approved(mailing.enrolled(f"h{n}")) for n in range(3)]
    mailing.world.run_jobs()
    assert len(office.inbox) == 1
    mailing.world.run_jobs(hours=11)
    assert [outcome(mailing, id)[0] for id in ids] == ["executed", "executed", "approved"]
    assert mailing.by_owner("get_mailbox")["sentToday"] == 2
    mailing.world.run_jobs(hours=2)
    assert len(office.inbox) == 3


def test_connecting_checks_the_login_and_keeps_the_password_in_ssm_only(brand, office):
    with refused("invalid_input", "app password"):
        brand.connect(office, password="wrong")
    assert brand.by_owner("get_mailbox")["mailbox"] is None

    brand.connect(office, test_to="me@example.com")
    assert office.recipients == ["me@example.com"]
    assert PASSWORD not in brand.stored()
    secrets, name = (
        Parameters(brand.world.app.aws),
        f"secrets/{brand.owner.workspace.scope}/mailbox",
    )
    assert PASSWORD in secrets.get(name)
    mailbox.disconnect(brand.world.gate, brand.owner)
    assert secrets.get(name) is None


def test_gmail_needs_only_an_address_and_the_password_as_google_shows_it():
    given = mailbox.Connection(provider="gmail", address="a@example.com", password="abcd efgh")
    assert given.smtp_login() == mailbox.Smtp(
        "smtp.gmail.com", 587, "starttls", "a@example.com", "abcdefgh", "a@example.com"
    )


def test_ses_mail_on_the_emulator_is_shown_as_captured(brand):
    assert brand.connect().captured
    id = brand.approved(brand.enrolled())
    brand.world.run_jobs()
    assert outcome(brand, id) == ("executed", None)
    assert [each["captured"] for each in brand.deliveries("sent")] == [True]
