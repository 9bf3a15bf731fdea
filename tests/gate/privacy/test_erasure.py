"""Secrets go a week after a proposal ends, and the rest when someone asks or it is old enough."""

import json

import pytest

from greenroom.access import freeze
from greenroom.base.errors import Refusal
from greenroom.cli.operations.imports import import_workspace
from greenroom.gate.audit.verification import verify
from greenroom.gate.model.plans import Move, Plan
from greenroom.gate.model.stored import StoredProposal
from tests.connections.runner.test_routes import LOOK, ops  # noqa: F401

SECRET, ERASED = "correct-horse-battery", "[erased secret, 21 characters]"


def intact(desk):
    return verify(desk.gate.view(desk.owner)).ok


def test_secrets_are_erased_seven_days_after_the_end_and_the_rest_stays(desk, hooks):
    hooks.hook["password"] = "the-one-before"
    id = desk.propose(title="New", password=SECRET)
    desk.world.run_jobs(hours=20)
    desk.gate.comment(desk.owner, id, f"Is {SECRET} right?")
    desk.gate.approve(desk.owner, id, {"body": {"title": "New", "password": "the-edited-one"}})

    desk.world.run_jobs(days=6, hours=23)
    assert desk.own(id)["arguments"]["body"]["password"] == SECRET
    desk.world.run_jobs(hours=2)

    stored = desk.stored()
    assert [each for each in (SECRET, "the-one-before", "the-edited-one") if each in stored] == []
    assert desk.own(id)["arguments"]["body"] == {"title": "New", "password": ERASED}
    assert desk.own(id)["comments"][0]["text"] == f"Is {ERASED} right?"
    assert intact(desk)


def test_a_failure_can_be_retried_for_a_week_and_an_erased_secret_is_never_sent(desk, hooks):
    hooks.refusing = True
    id = desk.executed(password=SECRET)
    desk.world.run_jobs(days=6)
    desk.gate.retry(desk.owner, id)
    desk.world.run_jobs(days=6)
    assert SECRET in desk.own(id)["error"]["error"]

    desk.world.run_jobs(days=2)

    assert SECRET not in desk.stored()
    with pytest.raises(Refusal, match="You can dismiss it"):
        desk.gate.retry(desk.owner, id)
    assert hooks.written == [{"password": SECRET}] * 2


@pytest.mark.parametrize("refusing", [False, True])
def test_a_persons_own_call_leaves_no_secret_behind(desk, hooks, refusing):
    hooks.refusing = refusing
    desk.world.call(desk.owner, "hooks_update", id=1, body={"unlock": SECRET})
    desk.world.run_jobs()
    assert hooks.written == [{"unlock": SECRET}]
    assert SECRET not in desk.cli("audit", "list")

    desk.world.run_jobs(days=7, hours=1)

    assert SECRET not in desk.stored()


def test_a_proposal_of_an_earlier_release_is_masked_and_not_erased(desk, tmp_path):
    ref = StoredProposal.key(id=(id := desk.propose(unlock=SECRET)))
    old = desk.gate.view(desk.owner).get(ref)
    old.payload.salt = old.call.secret_paths = None
    desk.gate.write_apart(desk.owner, lambda _: Plan(save=[old]))

    assert SECRET not in desk.cli("inbox", "show", id) + desk.exported(tmp_path / "export")
    desk.world.run_jobs(days=30)

    assert desk.own(id)["arguments"]["body"] == {"unlock": SECRET}


def test_a_copy_made_from_an_export_cannot_send_a_mask(desk, hooks, tmp_path):
    desk.gate.approve(desk.owner, id := desk.propose(unlock=SECRET))
    assert SECRET not in desk.exported(tmp_path / "export")

    import_workspace(desk.gate, tmp_path / "export", "copy")
    owner = desk.world.app.workspaces.owner("copy")
    desk.gate.resolve(owner, id, happened=False, attempt=1)

    assert desk.gate.look(owner, id).ways_forward == ["dismiss"]


def test_erasing_leaves_nothing_that_anyone_wrote_and_the_chain_verifies(desk, hooks):
    hooks.hook["title"] = "Sample Person before"
    done = desk.executed(title="Sample Person done")
    rejected = desk.call("write_note", text="Sample Person", justification="Sample Person asked")
    desk.gate.comment(desk.owner, rejected["proposal_id"], "Sample Person?")
    desk.gate.reject(desk.owner, rejected["proposal_id"], "Not Sample Person")
    hooks.refusing = True
    failed = desk.executed(title="Sample Person failed")
    desk.gate.dismiss(desk.owner, failed, "Sample Person knows")
    ids = done, rejected["proposal_id"], failed

    assert desk.cli("inbox", "erase", *ids).splitlines() == [f"Erased {id}." for id in ids]

    assert "Sample Person" not in desk.stored()
    assert [desk.own(id)["status"] for id in ids] == ["executed", "rejected", "failed"]
    assert desk.cli("inbox", "erase", done) == f"{done} was erased already.\n"
    assert [r.proposal_id for r in desk.world.audit(desk.owner) if r.transition == "erased"] == [
        *ids
    ]
    assert intact(desk)


def test_erasing_takes_the_text_out_of_slack(desk):
    id, _ = desk.team.posted(text="Sample Person")
    desk.gate.reject(desk.owner, id, "No")
    desk.team.wait()

    desk.gate.erase(desk.owner, [id])
    desk.team.wait()

    assert "Sample Person" not in str(desk.team.slack.messages[-1])


def test_nothing_is_erased_if_one_of_them_is_open_or_in_doubt(desk):
    desk.gate.approve(desk.owner, unknown := desk.propose(n=1))
    doubt = Move(unknown, "failed", "No answer.", "delivery_unknown")
    desk.gate.commit(desk.owner, "test", lambda _: Plan(moves=[doubt]))
    done, pending = desk.executed(title="A"), desk.propose(title="B")

    for other, why in (pending, "Reject it"), (unknown, "Resolve it"), ("x", "no proposal"):
        with pytest.raises(Refusal, match=why):
            desk.gate.erase(desk.owner, [done, other])
    with pytest.raises(Refusal, match="owner or an admin"):
        desk.gate.erase(desk.person("reviewer"), [done])

    assert desk.own(done)["arguments"]["body"] == {"title": "A"}


@pytest.mark.parametrize("lanes", [False, True])
def test_retention_erases_each_proposal_so_many_days_after_its_own_end(desk, lanes):
    def erased():
        found = json.loads(desk.cli("inbox", "list", "--status", "all", "--json"))
        return sum(each["summary"] == "(erased)" for each in found)

    def set_days(days):
        desk.world.app.workspaces.change(desk.owner, {"retention_days": days, "lanes": lanes})

    set_days("off")
    freeze.freeze(desk.gate, desk.owner, freeze.FreezeRequest(reason="Sample Person left"))
    freeze.unfreeze(desk.gate, desk.owner)
    late = desk.propose(title="Sample Person")
    for number in range(12):
        desk.gate.reject(desk.owner, desk.propose(title=f"Sample Person {number}"), "No")
    desk.world.run_jobs(hours=12)
    desk.gate.reject(desk.owner, late, "No")

    set_days(1)
    desk.world.run_jobs(hours=11)
    assert erased() == 0
    desk.world.run_jobs(hours=3)
    assert erased() == 12
    desk.world.run_jobs(hours=12)
    assert erased() == 13
    assert "Sample Person" not in desk.stored()
    assert intact(desk)

    set_days("off")
    desk.gate.reject(desk.owner, desk.propose(title="Kept"), "No")
    desk.world.run_jobs(days=3)
    assert erased() == 13


def test_a_runners_late_reply_to_a_read_does_not_stay(world, ops):  # noqa: F811
    ops.runner.say("tools", tools=[LOOK])
    taken = []
    reply = ops.ask(meanwhile=lambda: taken or taken.extend(ops.runner.say("poll").json["tasks"]))
    assert "did not answer" in reply.problem
    ops.runner.say("outcome", task=taken[0]["id"], reply={"result": {"token": SECRET}})

    def replies():
        return [item for item in world.gate.view(ops.owner).table.scan() if "part" in item]

    assert len(replies()) == 1
    world.run_jobs(hours=2)
    assert replies() == []
