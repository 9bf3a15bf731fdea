"""A reviewer reads masks, may look behind them, and approves the true values."""

import hashlib
import json

import pytest

from greenroom.access import freeze
from greenroom.base.errors import Refusal
from greenroom.gate.audit import log
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.values.canonical import canonical, digest

SECRET, MASK = "correct-horse-battery", "[secret, 21 characters]"


def test_the_card_is_masked_and_the_upstream_and_the_asker_get_the_true_value(desk, hooks):
    id = desk.propose(title="New", unlock=SECRET)

    card = desk.gate.look(desk.owner, id)
    desk.gate.approve(desk.owner, id, None, card.digest)
    desk.world.run_jobs()

    assert (card.arguments["body"], card.secrets) == ({"title": "New", "unlock": MASK}, 1)
    assert hooks.written == [{"title": "New", "unlock": SECRET}]
    assert desk.own(id)["result"]["body"]["unlock"] == SECRET
    assert desk.gate.look(desk.owner, id).result["body"]["unlock"] == MASK


def test_a_masked_message_in_slack_can_be_approved(desk, hooks):
    user = desk.team.person("ann@example.com")
    desk.propose(password=SECRET)
    desk.team.wait()

    desk.team.click(user, desk.team.slack.messages[-1])
    desk.world.run_jobs()

    assert hooks.written == [{"password": SECRET}]


def test_revealing_is_audited(desk):
    id = desk.propose(password=SECRET)

    masked, revealed = desk.cli("inbox", "show", id), desk.cli("inbox", "show", id, "--reveal")

    assert SECRET not in masked
    assert "1 masked. To see them, add --reveal." in masked
    assert SECRET in revealed
    rows = [row for row in desk.world.audit(desk.owner) if row.transition == "revealed"]
    assert [(row.actor, row.proposal_id) for row in rows] == [("owner", id)]


@pytest.mark.parametrize("role", ["viewer", "reviewer"])
def test_only_someone_who_may_decide_it_can_reveal(desk, role):
    desk.team.person("ann@example.com", groups=["keys"])
    policy = "rules: [{name: keys, effect: review, reviewers: [keys]}]"
    desk.world.app.workspaces.set_policy(desk.owner, policy)
    id = desk.propose(password=SECRET)
    ann = desk.world.app.members.principal(desk.owner.workspace, "ann@example.com", via=None)

    with pytest.raises(Refusal) as refused:
        desk.gate.reveal(desk.person(role), id)

    assert refused.value.code == "forbidden"
    assert desk.gate.reveal(ann, id).arguments["body"] == {"password": SECRET}


def test_an_edit_that_keeps_a_mask_sends_the_secret(desk, hooks):
    id = desk.propose(title="New", password=SECRET, file=f"A=1\nTOKEN={SECRET}x\n")
    body = desk.gate.look(desk.owner, id).arguments["body"]
    edit = {"body": body | {"title": "Newer", "file": body["file"].replace("A=1", "A=2")}}

    plan = desk.gate.preview_edit(desk.owner, id, edit)
    approved = desk.gate.approve(desk.owner, id, edit, plan["digest"])
    desk.world.run_jobs()

    assert SECRET not in f"{plan} {approved.model_dump_json()}"
    sent = {"title": "Newer", "password": SECRET, "file": f"A=2\nTOKEN={SECRET}x\n"}
    assert hooks.written == [sent]


def test_an_edit_that_damages_a_mask_sends_nothing(desk, hooks):
    id = desk.propose(password=SECRET)

    with pytest.raises(Refusal, match="changed mask"):
        desk.gate.approve(desk.owner, id, {"body": {"password": MASK[:-1]}})
    desk.world.run_jobs()

    assert (hooks.written, desk.own(id)["status"]) == ([], "pending")


def test_a_path_that_is_named_later_masks_and_erases_what_has_already_run(desk):
    id = desk.executed(target=SECRET)

    desk.cli("connection", "tool", "hooks", "update", "--secret", "body.target")
    desk.world.run_jobs(minutes=5)
    desk.cli("connection", "remove", "hooks")

    assert SECRET not in desk.cli("inbox", "show", id)
    assert SECRET in desk.stored()
    desk.world.run_jobs(days=7)
    assert SECRET not in desk.stored()


@pytest.mark.parametrize("path", ["", "a..b", "*", "items[0].key"])
def test_a_path_that_could_match_nothing_or_everything_is_refused(desk, path):
    words = "connection", "tool", "ops", "hooks", "update", "--secret", path
    desk.capsys.readouterr()
    assert "such as body.config.url" in desk.terminal.fails(*words)


def test_no_digest_that_others_see_lets_them_test_a_guess(desk):
    first, second = (
        desk.call("hooks_update", id=1, body={"password": "1234"}, idempotency_key=key)
        for key in "ab"
    )
    cards = [desk.gate.look(desk.owner, each["proposal_id"]) for each in (first, second)]
    stored = desk.gate.view(desk.owner).get(StoredProposal.key(id=first["proposal_id"])).payload

    salted = hashlib.sha256((stored.salt + canonical(stored.arguments)).encode()).hexdigest()
    assert cards[0].decisions[0].digest == salted != digest(stored.arguments)
    assert cards[0].decisions[0].digest != cards[1].decisions[0].digest
    assert cards[0].digest != cards[1].digest
    assert stored.salt not in cards[0].model_dump_json()


def test_what_people_type_is_sealed_in_the_chain_and_readable_in_the_list(desk):
    desk.gate.reject(desk.owner, desk.propose(title="New"), "Ask Sample Person")
    freeze.freeze(desk.gate, desk.owner, freeze.FreezeRequest(reason="Sample Person left"))
    with pytest.raises(Refusal, match="Sample Person left"):
        desk.call("write_note", text="Denied")

    listed = [row.reason for row in log.latest(desk.gate.view(desk.owner), 10)]

    assert "Sample Person" not in desk.cli("audit", "export")
    assert sum("Sample Person" in str(reason) for reason in listed) == 3
    assert json.loads(desk.cli("audit", "verify", "--json"))["ok"]
