"""A permit's count, with 32 callers at once."""

from collections import Counter

import pytest

from tests.races.crowd import CALLERS
from tests.races.test_payments import bank, crowd  # noqa: F401


def permit(crowd, calls, lanes):  # noqa: F811
    crowd.app.workspaces.change(crowd.owner, {"lanes": lanes})
    crowd.app.workspaces.set_policy(crowd.owner, "strict")
    id = crowd.by_agent(0, "pay_order", order="first")["proposal_id"]
    assert crowd.review("permit", id, calls=calls)["status"] == "approved"
    return id


@pytest.mark.parametrize("lanes", [False, True])
def test_a_permit_approves_exactly_its_count_and_holds_the_rest(crowd, bank, lanes):  # noqa: F811
    permit(crowd, 12, lanes)

    answers = crowd.race(lambda n: crowd.by_agent(n, "pay_order", order=f"order {n}"))
    crowd.run_jobs()

    statuses = Counter(each["proposal_status"] for each in answers)
    assert statuses == {"auto_approved": 12, "pending": CALLERS - 12}
    assert (len(bank.posts), len(crowd.lives()), crowd.look("permits")) == (13, CALLERS + 1, [])


def test_a_revocation_has_seen_every_use(crowd):  # noqa: F811
    id = permit(crowd, 100, lanes=True)

    def act(number):
        if number:
            return crowd.by_agent(number, "pay_order", order=f"order {number}")["proposal_status"]
        return crowd.http.request("DELETE", f"/api/console/workspaces/show/permits/{id}").status

    revoked, *statuses = crowd.race(act)

    [row] = (each for each in crowd.audit(crowd.owner) if each.tool == "permit.revoke")
    assert revoked < 300
    assert f"after {statuses.count('auto_approved')} of its 100 calls" in row.reason
