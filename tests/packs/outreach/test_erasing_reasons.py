"""What a reviewer typed about someone goes with them, and the audit log still verifies."""

from greenroom.gate.audit import log
from greenroom.gate.audit.seals import SealedReasons
from greenroom.gate.audit.verification import verify


def view(brand):
    return brand.world.gate.view(brand.owner)


def reasons(brand):
    return [row.reason for row in log.latest(view(brand), 100) if row.proposal_id and row.reason]


def test_reasons_and_notes_are_readable_until_their_person_is_deleted(brand):
    gate, pair = brand.world.gate, brand.enrolled()
    brand.reject(brand.propose(brand.enrolled("other")), "Too long.")
    brand.reject(brand.propose(pair), "zq was rude")
    id = brand.approved(pair)
    gate.cancel(brand.owner, id, "zq is ill")
    assert reasons(brand) == ["Cancelled by owner. zq is ill", "zq was rude", "Too long."]
    checkpoint = verify(view(brand)).checkpoint

    brand.by_owner("delete_influencer", influencerId=pair["influencerId"])
    brand.world.run_jobs()

    assert "zq" not in brand.stored()
    assert reasons(brand) == ["(erased)", "(erased)", "Too long."]
    assert verify(view(brand), checkpoint).ok


def test_a_reason_that_is_changed_beside_the_chain_is_found(brand):
    brand.reject(id := brand.propose(brand.enrolled()))
    kept = view(brand).get(SealedReasons.key(proposal_id=id))
    [(seq, reason)] = kept.reasons.items()
    reason.text = "Something else."
    brand.store(kept)
    assert (verify(view(brand)).row, verify(view(brand)).fault) == (seq, "altered")


def test_a_shared_entry_loses_one_person_at_a_time(brand):
    ids = [brand.add(handle) for handle in ("zq_one", "qz_two", "three")]
    enrolment = brand.by_agent("enroll_influencer", campaignId=brand.campaign, influencerIds=ids)
    for id, left in zip(ids, (["@qz_two", "@three"], ["@three"]), strict=False):
        brand.by_owner("delete_influencer", influencerId=id)
        brand.world.run_jobs()
        proposal = brand.proposal(enrolment["proposal_id"])
        labels = [each["label"].split()[0] for each in proposal["proposal_data"]["changes"]]
        assert [label for label in labels if label != "(erased)"] == left
        assert proposal["summary"] == "Enrol 3 of 3 influencers in “Autumn”"
