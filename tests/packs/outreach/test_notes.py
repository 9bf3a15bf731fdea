"""A note never sets a grade. One that may be a wish about contact holds everything."""

import pytest

from greenroom.packs.outreach.wishes import may_be_wish
from tests.packs.outreach.brand import refused

WISH = "Asked to be taken off the list"


def note(brand, text=WISH, handle="hiker"):
    return brand.by_owner("import_influencers", rows=[{"handle": handle, "notes": text}])


def answer(brand, pair, may_contact, notes=WISH):
    id = pair["influencerId"]
    brand.by_owner("answer_check", influencerId=id, notes=notes, mayContact=may_contact)


@pytest.mark.parametrize(
    "text",
    [
        *(WISH, "Don’t email!", "STOP", "withdrew consent", "Not before May", "via her agent only"),
        *("leave her alone", "he isn't keen", "Bitte nicht anschreiben", "연락하지 말아 주세요"),
        *("連絡しないで", "Opted-out", "DNC", "🚫", "Status: X"),
        *("Älä ota yhteyttä", "Jangan hubungi", "Lütfen yazmayın", "Ring ikke", "#nomolestar"),
        *("She has retired", "Talk to her agent instead", "Next year", "👎", "No", "No email"),
    ],
)
def test_a_note_that_may_be_a_wish_is_caught(text):
    assert may_be_wish(text)


@pytest.mark.parametrize(
    "text",
    ["Ran #OptOutside last year", "Not contacted yet", "No reply", "촬영 완료", "no@example.com"],
)
def test_an_ordinary_note_holds_nobody(text):
    assert not may_be_wish(text)


@pytest.mark.parametrize(("may_contact", "state"), [(True, "sent"), (False, "failed")])
def test_approved_email_waits_for_the_answer(mailing, office, may_contact, state):
    pair = mailing.enrolled()
    mailing.approved(pair)
    assert note(mailing)["needs_check"] == ["hiker"]
    mailing.world.run_jobs(minutes=150)
    [waiting] = mailing.deliveries("queued")
    assert (office.inbox, waiting["notes"], waiting["needs_check"]) == ([], WISH, True)
    with refused("conflict", "must answer"):
        mailing.by_owner("send_message_now", **pair)

    answer(mailing, pair, may_contact)
    mailing.world.run_jobs(seconds=5)
    assert (len(office.inbox), len(mailing.deliveries(state))) == (int(may_contact), 1)
    assert mailing.handles(grade="X") == ([] if may_contact else ["hiker"])


def test_email_to_the_same_address_under_another_handle_waits_too(mailing, office):
    pair = mailing.enrolled()
    mailing.approved(mailing.enrolled("twin", email="Hiker@example.com"))
    note(mailing)
    mailing.world.run_jobs(minutes=5)
    assert office.inbox == []
    answer(mailing, pair, True)
    mailing.world.run_jobs(minutes=61)
    assert len(office.inbox) == 1


def test_an_approved_dm_waits_and_is_then_shown_with_the_note(brand):
    pair = brand.enrolled()
    brand.approved(pair)
    note(brand)
    assert brand.by_owner("list_deliveries")["held"] == 1
    with refused("conflict", "must answer"):
        brand.by_owner("mark_dm_sent", **pair)
    answer(brand, pair, True)
    assert [each["notes"] for each in brand.deliveries("ready")] == [WISH]


def test_nothing_is_drafted_until_the_answer_and_then_the_card_has_the_note(brand):
    pair = brand.enrolled()
    note(brand)
    with refused("conflict", "must answer"):
        brand.propose(pair)
    answer(brand, pair, True)
    assert brand.proposal(brand.propose(pair))["proposal_data"]["notes"] == WISH


def test_a_note_that_arrives_during_review_is_shown_before_the_approval(brand):
    proposal = brand.propose(brand.enrolled())
    note(brand, "Likes hiking")
    with refused("conflict", "Likes hiking"):
        brand.approve(proposal)
    assert brand.proposal(proposal)["proposal_data"]["notes"] == "Likes hiking"


def test_only_an_answer_frees_them_and_only_a_new_note_holds_them_again(brand):
    pair = brand.enrolled()
    note(brand)
    brand.by_owner("import_influencers", rows=[{"handle": "hiker", "needs_check": False}])
    with refused("unknown_tool"):
        brand.by_agent("answer_check")
    assert brand.handles(needsCheck=True) == ["hiker"]
    answer(brand, pair, True)
    assert (note(brand)["unchanged"], brand.handles(needsCheck=True)) == (1, [])

    assert note(brand, "Stop, please")["needs_check"] == ["hiker"]
    with refused("conflict", "have changed"):
        answer(brand, pair, True)
    brand.by_owner("update_influencer", influencerId=pair["influencerId"], notes=None)
    assert brand.handles(needsCheck=True) == ["hiker"]


def test_of_two_answers_at_once_do_not_contact_wins(brand):
    pair = brand.enrolled()
    note(brand)
    answer(brand, pair, True)
    answer(brand, pair, False)
    with refused("conflict", "graded X"):
        answer(brand, pair, True)


def test_a_typed_note_holds_too_and_full_notes_keep_the_wish(brand):
    id = brand.by_owner("add_influencer", handle="hiker", notes=WISH)["influencer"]["id"]
    note(brand, "a" * 2000)
    person = brand.by_agent("get_influencer", influencerId=id)
    assert (person["needs_check"], person["notes"].splitlines()[0]) == (True, WISH)


def test_allowing_contact_is_refused_for_someone_who_was_graded_x_meanwhile(brand):
    pair = brand.enrolled()
    note(brand)
    brand.add(grade="X")
    with refused("conflict", "graded X"):
        answer(brand, pair, True)
    assert brand.handles(needsCheck=True) == ["hiker"]
