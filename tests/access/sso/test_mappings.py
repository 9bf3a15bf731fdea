"""People whom a provider's groups let in."""

import pytest

from greenroom.access.sso import mappings
from greenroom.base.errors import Refusal
from tests.api.console.visitors import SESSION


@pytest.fixture(autouse=True)
def mapped(world, ops):
    mappings.add(world.gate, ops, "Finance", "reviewer", ["Money"])
    mappings.add(world.gate, ops, "Everyone", "viewer", ["staff"])


def people(world, ops):
    return [(each.address, each.role, each.groups) for each in world.app.members.list(ops)]


def test_several_groups_give_the_strongest_role_and_every_group(world, ops, provider):
    world.workspace("other")
    browser = provider.sign_in(groups=["Everyone", "Finance", "Unmapped"])
    assert browser.workspaces() == ["ops"]
    assert people(world, ops) == [("ana@example.com", "reviewer", ["money", "staff"])]
    assert "ana@example.com is reviewer" in world.audit(ops)[-2].reason


def test_each_sign_in_follows_the_provider_and_earlier_sessions_follow_too(world, ops, provider):
    earlier = provider.sign_in(groups=["Everyone", "Finance"])
    provider.sign_in(groups="Everyone")
    assert earlier.get(SESSION).json["workspaces"][0]["role"] == "viewer"
    assert provider.sign_in().page.status == 403
    assert (earlier.get(SESSION).status, people(world, ops)) == (401, [])


def test_a_changed_mapping_holds_at_once(world, ops, provider):
    browser = provider.sign_in(groups=["Finance"])
    mappings.add(world.gate, ops, "Finance", "viewer")
    assert people(world, ops) == [("ana@example.com", "viewer", [])]
    mappings.remove(world.gate, ops, "Finance")
    assert browser.get(SESSION).status == 401
    with pytest.raises(Refusal, match="not mapped"):
        mappings.remove(world.gate, ops, "Finance")


def test_someone_added_by_hand_is_left_alone(world, ops, provider):
    provider.sign_in(groups=["Finance"])
    world.app.members.add(ops, "ana@example.com", "viewer")
    provider.sign_in(groups=["Finance"])
    mappings.remove(world.gate, ops, "Finance")
    assert people(world, ops) == [("ana@example.com", "viewer", [])]


def test_without_a_session_a_mapped_role_holds_for_twelve_hours(world, ops, provider):
    provider.sign_in(groups=["Finance"])
    ana = world.app.members.principal(ops.workspace, "ana@example.com", "Slack")
    world.app.sso.check_groups_are_fresh(ana)
    world.clock.advance(hours=12)
    with pytest.raises(Refusal, match="Sign in to the console"):
        world.app.sso.check_groups_are_fresh(ana)
