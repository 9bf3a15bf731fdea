"""Every approved message has a true state, and the inbox and the lists agree on it."""

from datetime import datetime, timedelta

import pytest

from greenroom.packs.outreach import mailbox
from greenroom.packs.outreach.mail_records import Mailbox
from greenroom.packs.outreach.records import Enrollment
from tests.packs.outreach.brand import refused
from tests.packs.outreach.post_office import USER
from tests.packs.outreach.test_delivery import outcome

OWN = ["One", "Two", "Three"]


def sent_today(brand):
    return brand.by_owner("get_mailbox")["sentToday"]


def lists(brand):
    return [state for state in ("ready", "queued", "sent", "failed") if brand.deliveries(state)]


@pytest.fixture(params=["inbox", "list", "list, with no proposal"])
def way(request):
    return request.param


def approved(brand, pair, way):
    if way == "list, with no proposal":
        return brand.by_owner("generate_dm", **pair)["proposal_id"]
    return brand.approved(pair)


def test_mail_that_was_put_off_shows_why_and_can_be_sent_now(mailing, office):
    office.script = ["451 Later"]
    pair = mailing.enrolled()
    mailing.approved(pair)
    mailing.world.run_jobs()
    [waiting] = mailing.deliveries("queued")
    assert "SMTP 451" in waiting["waiting"]
    wait = datetime.fromisoformat(waiting["next_try"]) - mailing.world.clock.now()
    assert (wait, sent_today(mailing)) == (timedelta(seconds=5), 0)

    mailing.by_owner("send_message_now", **pair)
    mailing.world.run_jobs(seconds=1)
    assert (len(office.inbox), sent_today(mailing), lists(mailing)) == (1, 1, ["sent"])


def test_refused_mail_does_not_use_up_the_limit(mailing, office):
    mailing.by_owner("update_mailbox", dailyLimit=1)
    office.script = ["550 Never"]
    for handle in ("refused", "next"):
        mailing.approved(mailing.enrolled(handle))
    mailing.world.run_jobs(minutes=1)
    assert (office.recipients, sent_today(mailing)) == (["next@example.com"], 1)


def over_the_limit(brand, count):
    brand.by_owner("update_mailbox", dailyLimit=1)
    pairs = [brand.enrolled(f"h{n}") for n in range(count)]
    for pair in pairs:
        brand.approved(pair)
    brand.world.run_jobs(minutes=1)
    return pairs


def received(office):
    return [int(address[1]) for address in office.recipients]


def test_raising_the_limit_releases_mail_in_order_and_ahead_of_newer_mail(mailing, office):
    pairs = over_the_limit(mailing, 7)
    assert {each["waiting"] for each in mailing.deliveries("queued")} == {
        "The daily limit is reached."
    }
    mailing.approved(mailing.enrolled("h7"))
    mailing.by_owner("update_mailbox", dailyLimit=4)
    mailing.by_owner("cancel_message", **pairs[1])
    mailing.by_owner("delete_influencer", influencerId=pairs[2]["influencerId"])
    mailing.add("h3", grade="X")
    mailing.world.run_jobs(minutes=1)
    assert received(office) == [0, 4, 5, 6]


def test_a_new_day_releases_mail_in_order(mailing, office):
    over_the_limit(mailing, 5)
    mailing.world.run_jobs(days=4)
    assert received(office) == [0, 1, 2, 3, 4]


def test_send_now_passes_the_limit_for_that_message_only(mailing, office):
    mailing.by_owner("send_message_now", **over_the_limit(mailing, 3)[2])
    mailing.world.run_jobs(minutes=1)
    assert received(office) == [0, 2]


def test_a_cancelled_email_is_not_sent_until_it_is_sent_again(mailing, office, way):
    gate, pair = mailing.world.gate, mailing.enrolled()
    id = approved(mailing, pair, way)
    gate.cancel(mailing.owner, id) if way == "inbox" else mailing.by_owner("cancel_message", **pair)
    mailing.world.run_jobs(minutes=1)
    assert [each["error_code"] for each in mailing.deliveries("failed")] == ["cancelled"]
    assert (office.inbox, id and outcome(mailing, id)) == ([], id and ("failed", "cancelled"))

    gate.retry(mailing.owner, id) if way == "inbox" else mailing.by_owner("resend_message", **pair)
    mailing.world.run_jobs(minutes=1)
    assert (len(office.inbox), lists(mailing)) == (1, ["sent"])
    assert id is None or outcome(mailing, id) == ("executed", None)


@pytest.mark.parametrize("happened", [True, False])
def test_an_unknown_outcome_is_resolved_either_way(mailing, office, way, happened):
    office.script, pair = ["hang up"], mailing.enrolled()
    id = approved(mailing, pair, way)
    mailing.world.run_jobs(minutes=1)
    if way == "inbox":
        mailing.world.gate.resolve(mailing.owner, id, happened=happened)
    else:
        mailing.by_owner("resolve_message", **pair, happened=happened)

    [delivery] = mailing.deliveries("sent" if happened else "failed")
    code = None if happened else "not_delivered"
    assert (delivery["error_code"], sent_today(mailing)) == (code, happened)
    assert id is None or outcome(mailing, id) == ("executed" if happened else "failed", code)
    with refused("conflict"):
        mailing.by_owner("resolve_message", **pair, happened=not happened)


def test_a_late_answer_about_one_attempt_does_not_settle_the_next(mailing, office, way):
    office.script, pair = ["hang up", "hang up"], mailing.enrolled()
    id = approved(mailing, pair, way)

    def failed():
        mailing.world.run_jobs(minutes=1)
        return pair | {"approvedAt": mailing.deliveries("failed")[0]["approved_at"]}

    first = failed()
    mailing.by_owner("resolve_message", **first, happened=False)
    if way == "inbox":
        mailing.world.gate.retry(mailing.owner, id)
    else:
        mailing.by_owner("resend_message", **first)
    second = failed()

    with refused("conflict", "sent again since"):
        mailing.by_owner("resolve_message", **first, happened=False)
    with refused("conflict", "sent again since"):
        mailing.by_owner("resend_message", **first)
    mailing.by_owner("resolve_message", **second, happened=True)
    assert lists(mailing) == ["sent"]


def test_sending_again_uses_the_address_that_was_shown(mailing, office):
    office.script, pair = ["550 Never"], mailing.enrolled()
    id = mailing.approved(pair)
    mailing.world.run_jobs(minutes=1)
    mailing.add(email="moved@example.com")
    [failed] = mailing.deliveries("failed")
    assert (failed["to"], failed["resend_to"]) == ("hiker@example.com", "moved@example.com")
    with refused("conflict", "now moved@example.com"):
        mailing.by_owner("resend_message", **pair, to=failed["to"])
    mailing.by_owner("resend_message", **pair, to=failed["resend_to"])
    mailing.world.run_jobs(minutes=1)
    assert office.recipients == [mailing.proposal(id)["result"]["to"]] == ["moved@example.com"]


def test_a_retry_shows_a_new_address_first_and_sends_the_approved_variant(mailing, office):
    office.script, gate = ["550 Never"] * 2, mailing.world.gate
    id = mailing.approve(mailing.propose(mailing.enrolled(), variants=OWN), variant=2).id
    for address in ("wrong@example.com", "right@example.com"):
        mailing.world.run_jobs(minutes=1)
        mailing.add(email=address)
        with refused("conflict"):
            gate.retry(mailing.owner, id)
        gate.retry(mailing.owner, id)
    mailing.world.run_jobs(minutes=1)
    [mail] = office.inbox
    assert (mail["To"], mail.get_content().strip()) == ("right@example.com", "Two")


def test_an_old_proposal_cannot_be_retried_once_a_new_draft_has_gone(mailing, office):
    office.script, pair = ["550 Never"], mailing.enrolled()
    old = mailing.approved(pair)
    mailing.world.run_jobs(minutes=1)
    mailing.approved(pair)
    with refused("conflict", "newer draft"):
        mailing.world.gate.retry(mailing.owner, old)
    mailing.world.run_jobs(minutes=1)
    assert len(office.inbox) == 1


def test_a_cancelled_dm_cannot_be_retried_once_a_new_draft_replaced_it(brand):
    pair = brand.enrolled()
    brand.world.gate.cancel(brand.owner, old := brand.approved(pair))
    brand.propose(pair)
    with refused("conflict", "newer draft"):
        brand.world.gate.retry(brand.owner, old)


def test_a_dm_is_unmarked_cancelled_and_retried(brand):
    pair, gate = brand.enrolled(), brand.world.gate
    id = brand.approved(pair)
    brand.by_owner("mark_dm_sent", **pair)
    brand.by_owner("unmark_dm_sent", **pair)
    assert (lists(brand), outcome(brand, id)) == (["ready"], ("approved", None))
    gate.cancel(brand.owner, id)
    assert lists(brand) == ["failed"]
    gate.retry(brand.owner, id)
    assert (lists(brand), outcome(brand, id)) == (["ready"], ("approved", None))


@pytest.mark.parametrize(
    "change",
    [
        lambda brand: brand.by_owner("update_mailbox", signature="New"),
        lambda brand: brand.by_owner("update_mailbox", senderName="New"),
        lambda brand: brand.add(grade="C"),
    ],
    ids=["signature", "sender", "grade"],
)
def test_a_reviewer_is_shown_what_changed_before_it_goes(mailing, change):
    id = mailing.propose(mailing.enrolled(grade="A"))
    change(mailing)
    with refused("conflict"):
        mailing.approve(id)
    assert mailing.approve(id).status == "approved"


def test_a_count_that_ticks_does_not_stop_an_approval_and_the_approved_signature_goes(
    mailing, office
):
    mailing.by_owner("update_mailbox", signature="Approved")
    id = mailing.propose(mailing.enrolled(followers=1), variants=OWN)
    mailing.add(followers=2)
    mailing.approve(id)
    mailing.by_owner("update_mailbox", signature="Later")
    mailing.world.run_jobs(minutes=1)
    assert office.inbox[0].get_content().split() == ["One", "Approved"]


def test_an_agent_that_looks_at_its_draft_does_not_expire_it(mailing):
    id = mailing.propose(mailing.enrolled())
    mailing.by_agent("list_inbox")
    assert mailing.proposal(id)["status"] == "pending"


def test_a_new_password_keeps_the_settings(mailing, office):
    settings = {"senderName": "Brand", "signature": "The team", "dailyLimit": 7}
    mailing.by_owner("update_mailbox", **settings)
    mailing.connect(office, password="pässwörd 비밀")
    assert mailing.by_owner("get_mailbox")["mailbox"].items() >= settings.items()
    mailing.approved(mailing.enrolled())
    mailing.world.run_jobs(minutes=1)
    assert len(office.inbox) == 1


def test_an_x_on_a_shared_address_stops_mail_that_is_already_approved(mailing, office):
    id = mailing.approved(mailing.enrolled())
    mailing.add("twin", email="HIKER@example.com", grade="X")
    mailing.world.run_jobs(minutes=1)
    assert (office.inbox, outcome(mailing, id)) == ([], ("failed", "denied"))


def test_mail_over_the_limit_keeps_its_order_through_a_freeze_and_the_inbox(mailing, office):
    gate, pairs = mailing.world.gate, over_the_limit(mailing, 5)
    first = mailing.standing(pairs[1])["draft"]["proposal_id"]
    mailing.set_policy("frozen")
    mailing.world.run_jobs(days=1)
    gate.cancel(mailing.owner, first)
    mailing.by_owner("update_mailbox", dailyLimit=9)
    assert (received(office), len(mailing.deliveries("queued"))) == ([0], 3)
    mailing.set_policy("supervised")
    gate.retry(mailing.owner, first)
    mailing.world.run_jobs(minutes=1)
    assert (received(office), lists(mailing)) == ([0, 2, 3, 4, 1], ["sent"])


def test_an_unknown_outcome_that_did_not_happen_is_retried_once(mailing, office):
    office.script, gate = ["hang up"], mailing.world.gate
    id = mailing.approved(mailing.enrolled())
    mailing.world.run_jobs(minutes=1)
    gate.resolve(mailing.owner, id, happened=False)
    gate.retry(mailing.owner, id)
    assert lists(mailing) == ["queued"]
    mailing.world.run_jobs(minutes=1)
    assert (len(office.inbox), lists(mailing)) == (2, ["sent"])


@pytest.mark.parametrize("channel", ["dm", "email"])
def test_neither_retry_passes_an_x(mailing, channel):
    pair, gate = mailing.enrolled(), mailing.world.gate
    id = mailing.approve(mailing.propose(pair, channel=channel)).id
    gate.cancel(mailing.owner, id)
    mailing.add(grade="X")
    with refused("conflict", "graded X"):
        gate.retry(mailing.owner, id)
    with refused("conflict", "graded X"):
        mailing.by_owner("resend_message", **pair)
    assert lists(mailing) == ["failed"]


OTHER = {"address": "other@brand.example", "username": USER}


def test_mail_leaves_only_from_a_sender_that_someone_approved(mailing, office, way):
    pair = mailing.enrolled()
    approved(mailing, pair, way)
    mailbox.disconnect(mailing.world.gate, mailing.owner)
    mailing.connect(office, **OTHER)
    [waiting] = mailing.deliveries("queued")
    assert waiting["obstacle"] == (
        f"It was approved to go from {USER}, and the mailbox is other@brand.example."
    )
    with refused("conflict", "approved to go from"):
        mailing.by_owner("send_message_now", **pair)
    mailing.world.run_jobs(minutes=1)
    [failed] = mailing.deliveries("failed")
    assert (office.inbox, failed["sender"]) == ([], USER)

    if way == "inbox":
        with refused("conflict"):
            mailing.world.gate.retry(mailing.owner, failed["proposal_id"])
        mailing.world.gate.retry(mailing.owner, failed["proposal_id"])
    else:
        for unseen in ({}, {"sender": USER}):
            with refused("conflict", "would go from other@brand.example"):
                mailing.by_owner("resend_message", **pair, **unseen)
        mailing.by_owner("resend_message", **pair, sender=failed["resend_from"])
    mailing.world.run_jobs(minutes=1)
    assert [mail["From"] for mail in office.inbox] == ["other@brand.example"]


def test_mail_keeps_its_approved_name_when_its_mailbox_is_connected_again(mailing, office):
    mailing.by_owner("update_mailbox", senderName="Approved")
    mailing.approved(mailing.enrolled())
    mailbox.disconnect(mailing.world.gate, mailing.owner)
    mailing.connect(office, senderName="Later")
    mailing.world.run_jobs(minutes=1)
    assert [mail["From"] for mail in office.inbox] == [f"Approved <{USER}>"]


@pytest.mark.parametrize(("login", "state"), [({}, "sent"), (OTHER, "failed")])
def test_mail_stored_without_a_sender_goes_only_from_the_mailbox_of_its_time(
    mailing, office, login, state
):
    pair = mailing.enrolled()
    mailing.approved(pair)
    view = mailing.world.gate.view(mailing.owner)
    [enrollment] = view.query(Enrollment.within(influencer_id=pair["influencerId"]))
    enrollment.draft.sender = None
    mailing.store(enrollment)
    mailing.store(view.get(Mailbox.key()).model_copy(update={"connected_at": None}))
    mailing.connect(office, **login)
    mailing.world.run_jobs(minutes=1)
    assert lists(mailing) == [state]


def test_a_connection_that_broke_off_sends_nothing_through_the_new_login(mailing, office):
    before = mailing.world.gate.view(mailing.owner).get(Mailbox.key())
    mailing.approved(mailing.enrolled())
    mailing.connect(office, **OTHER)
    mailing.store(before)
    mailing.world.run_jobs(minutes=1)
    assert (office.inbox, lists(mailing)) == ([], ["failed"])


@pytest.mark.parametrize("blocked", ["before the approval", "after it"])
def test_a_dm_to_a_blocked_address_is_held_until_a_person_releases_it(brand, blocked):
    def block():
        brand.by_owner("import_influencers", optOuts=["hiker@example.com"])

    pair = brand.enrolled()
    if blocked == "before the approval":
        block()
    id = brand.propose(pair, channel="dm")
    warning = brand.proposal(id)["proposal_data"].get("warning", "")
    assert ("opted out" in warning) == (blocked == "before the approval")
    brand.approve(id)
    block()
    [held] = brand.by_owner("list_deliveries")["held_back"]
    assert (held["handle"], held["block"], brand.deliveries("ready")) == ("hiker", "imported", [])
    with refused("conflict", "opted out"):
        brand.by_owner("mark_dm_sent", **pair)

    brand.by_owner("release_dm", **pair, block="imported")
    assert lists(brand) == ["ready"]
    person = brand.by_owner("get_influencer", influencerId=pair["influencerId"])
    assert person["suppressed"] == "imported"


def test_a_release_covers_only_the_block_that_was_shown(brand):
    pair = brand.enrolled()
    brand.approved(pair)
    brand.add("twin", email="hiker@example.com", grade="X")
    brand.by_owner("release_dm", **pair, block="graded")
    brand.by_owner("import_influencers", optOuts=["hiker@example.com"])
    with refused("conflict", "not what holds"):
        brand.by_owner("release_dm", **pair, block="graded")
    assert brand.deliveries("ready") == []
