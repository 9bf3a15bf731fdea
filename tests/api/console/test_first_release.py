from tests.api.console.visitors import signed_in
from tests.compatibility.test_first_release import STORED, Restored


def test_proposals_stored_by_the_first_release_are_counted_and_found(world):
    old = Restored(world.app.config, "shop")
    browser = signed_in(old, old.app.people.owner_link())
    stored = STORED["shop"]["proposals"].values()
    pending = sorted(each["id"] for each in stored if each["status"] == "pending")

    def get(path):
        return browser.get(f"/api/console/workspaces/shop/{path}").json

    assert sorted(each["id"] for each in get("inbox")["proposals"]) == pending != []
    assert get("live")["waiting"]["pending"] == len(pending)
    for each in stored:
        (found,) = get(f"inbox?status=all&words={each['id']}")["proposals"]
        assert found["summary"] == each["summary"]
