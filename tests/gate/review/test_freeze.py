import pytest

from greenroom.access import freeze, policies
from greenroom.base.aws.parameters import Parameters
from greenroom.cli.operations.exports import export_workspace
from greenroom.cli.operations.imports import import_workspace
from greenroom.gate.limits import daily_limits
from greenroom.gate.storage.secrets import secret_parameter
from tests.packs.board.show import refused

SWITCHES = {
    "freeze": (
        lambda shop: freeze.freeze(shop.gate, shop.owner, freeze.FreezeRequest()),
        lambda shop: freeze.unfreeze(shop.gate, shop.owner),
    ),
    "policy": (lambda shop: shop.set_policy("frozen"), lambda shop: shop.set_policy("strict")),
}


@pytest.mark.parametrize("switch", SWITCHES)
def test_a_freeze_stops_writes_approvals_and_jobs_until_it_is_lifted(shop, payments, switch):
    stop, lift = SWITCHES[switch]
    kept, cancelled = shop.approved(1), shop.approved(2, "B-2")
    pending = shop.refund(3)["proposal_id"]
    stop(shop)

    with refused("denied"):
        shop.refund(4)
    with refused("denied", "still pending"):
        shop.gate.approve(shop.owner, pending)
    assert (shop.ending(kept, hours=3), payments.paid) == ("approved", [])
    assert "frozen" in shop.proposal(kept).delay.reason
    shop.gate.cancel(shop.owner, cancelled)
    lift(shop)

    assert (shop.ending(kept), shop.ending(cancelled)) == ("executed", "cancelled")
    assert payments.paid == [("A-1", 1)]


def test_more_held_jobs_than_one_commit_can_wake_all_run(shop, payments, monkeypatch):
    monkeypatch.setattr("greenroom.gate.jobs.upkeep.RESUMED_AT_ONCE", 2)
    for number in range(5):
        shop.approved(1, f"A-{number}")
    for flip in SWITCHES["freeze"]:
        flip(shop)
        shop.world.run_jobs()

    assert len(payments.paid) == 5


def test_only_unfreeze_lifts_the_switch_and_the_policy_is_untouched(greenroom, world, desk):
    owner, agent = desk
    greenroom("freeze", "desk", "--reason", "Looks wrong")
    greenroom("policy", "set", "desk", "open")
    with refused("denied", "owner froze this workspace: Looks wrong"):
        world.call(agent, "like")
    assert world.call(agent, "read_note")["likes"] == 0

    greenroom("freeze", "desk", "--reads")
    with refused("denied", "Looks wrong"):
        world.call(agent, "read_note")
    assert world.call(owner, "read_note")["likes"] == 0
    greenroom("unfreeze", "desk")

    assert world.call(agent, "write_note", text="x")["proposal_status"] == "executed"


@pytest.mark.parametrize("late", ["revoked", "denies"])
def test_the_token_and_the_deny_rules_are_checked_before_sending(shop, payments, late):
    id = shop.gate.approve(shop.owner, shop.refund(5)["proposal_id"], {"cents": 900}).id
    if late == "revoked":
        shop.world.app.tokens.revoke(shop.owner, shop.agent.token_id)
    else:
        shop.set_policy("rules: [{name: big, when: 'arguments.cents > `500`', effect: deny}]")

    assert (shop.ending(id), payments.paid) == ("denied", [])
    assert late in shop.proposal(id).error.error


def test_every_version_of_a_policy_is_kept_as_typed(greenroom, world, desk, tmp_path):
    typed = "# Ask Ana first.\nrules:\n  - {name: all, effect: review}  # for now\n"
    (file := tmp_path / "policy.yaml").write_text(typed)
    greenroom("policy", "set", "desk", file)
    greenroom("policy", "set", "desk", "frozen")

    assert "owner has saved version 3" in greenroom.fails(
        "policy", "set", "desk", "open", "--based-on", 2
    )
    assert "No policy version 9" in greenroom.fails("policy", "restore", "desk", 9)
    assert greenroom("policy", "restore", "desk", 2).endswith(typed)

    history = greenroom.json("policy", "history", "desk")
    assert [(each["version"], each["preset"], each["author"]) for each in history] == [
        (4, None, "owner"),
        (3, "frozen", "owner"),
        (2, None, "owner"),
        (1, "supervised", "owner"),
    ]
    assert history[0]["source"] == typed


def test_a_policy_from_before_versions_were_kept_can_be_restored(world, desk):
    owner = desk[0]
    world.gate.write_apart(
        owner, lambda _: policies.Plan(delete=[policies.PolicyVersion.key(version=1)])
    )
    world.app.workspaces.set_policy(owner, "frozen")

    assert policies.restore(world.gate, owner, 1).policy.preset == "supervised"


def test_a_rule_can_name_only_tokens_that_exist(world, desk):
    def name(token):
        rules = [{"name": "a", "tokens": [token], "effect": "deny"}]
        world.app.workspaces.set_policy(desk[0], {"rules": rules})

    name("scribe"), name(desk[1].token_id), name("webmcp")
    with refused("invalid_input", "no token with the name or id scrib."):
        name("scrib")


def test_denials_use_none_of_the_cap_and_have_a_bound_of_their_own(world, desk, monkeypatch):
    owner, agent = desk
    monkeypatch.setattr(daily_limits, "DAILY_DENIALS", 2)
    world.app.workspaces.change(owner, {"daily_cap": 1})
    world.app.workspaces.set_policy(owner, "rules: [{name: a, tools: [like], effect: deny}]")
    for _ in range(3):
        with refused("denied"):
            world.call(agent, "like")

    assert world.call(agent, "write_note", text="x")["proposal_status"] == "pending"
    with refused("denied"):
        world.call(agent, "like")
    assert len(world.call(owner, "list_inbox", status="rejected")) == 2


def test_a_held_job_is_sent_by_a_copy_only_if_a_person_says_so(first_shop, payments, tmp_path):
    shop, path = first_shop, tmp_path / "shop.jsonl"
    id = shop.approved()
    freeze.freeze(shop.gate, shop.owner, freeze.FreezeRequest())
    assert shop.ending(id) == "approved"
    export_workspace(shop.gate, shop.owner, path)
    assert import_workspace(shop.gate, path, "copy").failed_jobs == 1
    shop.owner = shop.world.app.workspaces.owner("copy")
    Parameters(shop.gate.aws).put(secret_parameter(shop.owner, "payments_key"), "key")

    freeze.unfreeze(shop.gate, shop.owner)
    assert (shop.ending(id), shop.listed("attention")) == ("delivery_unknown", [id])
    assert payments.paid == []

    shop.gate.resolve(shop.owner, id, happened=False)
    shop.gate.retry(shop.owner, id)
    assert (shop.ending(id), payments.paid) == ("executed", [("A-1", 600)])
