"""What `propose_changes` takes, and what its card says."""

import json

import pytest

from greenroom.api.mcp.results import failed
from greenroom.base.errors import Refusal
from greenroom.connections.sets.steps import about_step
from tests.connections.sets.conftest import refused
from tests.connections.sets.tracker import create, delete, notify, result_of, update
from tests.harness.http import Client


def rows(changes):
    return [(row["label"], row["before"], row["after"]) for row in changes]


def test_it_is_one_pending_proposal_with_its_steps(team):
    held = team.propose(update(1, state="closed"), update(2, on="desk", title="New"))

    found = team.look(held)

    assert (found.tool, found.summary, found.status) == ("propose_changes", "Tidy up", "pending")
    assert [(it.tool, it.status) for it in found.steps] == [
        ("forge_update", "waiting"),
        ("desk_update", "waiting"),
    ]
    assert found.steps[1].arguments == {"number": 2, "body": {"title": "New"}}
    assert rows(held["steps"][0]["proposal_data"]["changes"]) == [("state", "open", "closed")]
    assert [it["id"] for it in team.ops.call("list_inbox")] == [found.id]
    assert team.forge.written == team.desk.written == []


def test_steps_on_one_thing_are_previewed_on_top_of_each_other_and_shown_as_their_net(team):
    steps = update(1, title="A", cost=5), update(2, title="Other"), update(1, title="B", cost=0)

    found = team.look(team.propose(*steps))

    assert rows(found.steps[2].proposal_data["changes"]) == [("title", "A", "B"), ("cost", 5, 0)]
    first, second = found.proposal_data["things"]
    assert (first["label"], first["steps"]) == ("Issue 1", [1, 3])
    assert rows(first["changes"]) == [("title", "Issue 1", "B")]
    assert (second["steps"], found.proposal_data["preview_kind"]) == ([2], "exact")


def test_a_reference_is_shown_as_one_and_its_read_is_labelled(team):
    found = team.look(team.propose(create(title="Bug"), update(result_of(1), state="closed")))

    step = found.steps[1]
    assert step.arguments["number"] == result_of(1)
    assert "\u2039body.number from step 1\u203a" in step.summary
    assert "after step 1" in step.proposal_data["not_yet_read"]
    assert "before" not in step.proposal_data


def test_a_read_that_earlier_steps_may_change_says_so(team):
    found = team.look(team.propose(notify(1), update(2, cost=1), update(3, cost=1), notify(4)))

    labels = [it.proposal_data.get("not_yet_read") for it in found.steps]
    assert labels[:3] == [None] * 3
    assert "after steps 1 to 3" in labels[3]


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ([update(1, cost=1), update(result_of(2), cost=1)], "Step 2: It refers to step 2"),
        ([update(result_of(7), cost=1)], "Step 1: It refers to step 7"),
        ([create(), update(result_of(0), cost=1)], "Step 2: It refers to step 0"),
        ([create(), update({"$step": 1}, cost=1)], "Step 2: A reference is written"),
        ([create(), update(result_of(1, "body.["), cost=1)], "Step 2: The path 'body.['"),
        ([create(), update(1, cost="much")], "Step 2: body.cost"),
        ([create(), update(result_of(1), colour="red")], "Step 2: body"),
        ([create(), {"tool": "forge_get", "arguments": {"number": 1}}], "Step 2: forge_get is not"),
        ([{"tool": "adjust_attempts", "arguments": {}}], "Step 1: adjust_attempts is not"),
        ([{"tool": "propose_changes", "arguments": {}}], "Step 1: propose_changes is not"),
        ([create(), {"tool": "forge_fly"}], "Step 2: There is no tool"),
        ([create(), "forge_create"], "Step 2: Write it as"),
        ([create(), {"tool": "forge_create", "args": {}}], "Step 2: args: unknown name"),
        ([], "steps: "),
        ([create()] * 51, "steps: "),
    ],
)
def test_a_bad_step_refuses_the_whole_and_nothing_is_read_or_stored(team, steps, said):
    before = len(team.forge.received), team.world.audit(team.ops.owner)

    refusal = refused("invalid_input", team.propose, *steps)

    assert refusal.message.startswith(said)
    assert (len(team.forge.received), team.world.audit(team.ops.owner)) == before


def test_an_agent_cannot_send_a_reviewers_arguments(team):
    refused("invalid_input", team.propose, create(), create(), drop=[1])


def test_a_dry_run_shows_every_card_and_stores_nothing(team):
    seen = team.propose(update(1, cost=1), update(1, cost=2), dry_run=True)

    assert (seen["dry_run"], seen["policy_effect"]) == (True, "review")
    assert rows(seen["proposal_data"]["changes"]) == [("cost", 0, 2)]
    assert rows(seen["steps"][1]["proposal_data"]["changes"]) == [("cost", 1, 2)]
    assert team.ops.call("list_inbox", status="all") == []


def test_a_repeat_gets_the_same_proposal(team):
    first = team.propose(create(), idempotency_key="k")
    team.approve(first)
    team.ended(first)

    again = team.propose(create(), idempotency_key="k")

    assert (again["proposal_id"], again["replayed"]) == (first["proposal_id"], True)
    assert again["steps"][0]["result"]["body"]["number"] == 61
    assert team.propose(notify(1))["proposal_id"] == team.propose(notify(1))["proposal_id"]
    assert len(team.forge.written) == 1


def test_only_a_token_that_can_write_to_a_connection_has_the_tool(team):
    def has_it(**scope):
        agent = team.world.agent(team.ops.owner, **scope)
        return "propose_changes" in [each.name for each in team.gate.offered(agent)]

    assert has_it(allowed_agent_types=["forge"])
    assert not has_it(read_only=True)
    assert not has_it(allowed_agent_types=["board_show"])


def test_steps_sent_as_json_text_keep_every_digit(team):
    arguments = '{"number": 1, "body": {"cost": 0.12345678901234567890}}'
    steps = json.dumps([{"tool": "forge_update", "arguments": arguments}])

    team.approve(held := team.ops.call("propose_changes", title="Exact", steps=steps))

    assert team.ended(held)[0] == "executed"
    assert b"0.12345678901234567890" in b"".join(it.body for it in team.forge.received)


def test_a_megabyte_goes_in_over_rest_and_mcp_and_comes_out_whole(team):
    texts = [f"{number}\u00e9" * 6_000 for number in range(10, 52)]
    steps = [update(number, title=text) for number, text in enumerate(texts, 1)]
    sent, client = {"title": "Large", "steps": steps}, Client(team.world.app, team.ops.token)
    call = {"name": "propose_changes", "arguments": sent}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    spelt = [json.dumps(it, ensure_ascii=False).encode() for it in (sent, body)]

    held = client.post("/api/v1/tools/propose_changes", body=spelt[0]).json
    again = client.post("/mcp", body=spelt[1]).json["result"]["structuredContent"]
    team.approve(held)

    assert again["proposal_id"] == held["proposal_id"]
    assert team.ended(held)[0] == "executed"
    assert [team.forge.issues[number]["title"] for number in range(1, 43)] == texts
    assert len(team.ops.call("list_inbox", status="executed")) == 1


def test_more_than_a_megabyte_is_refused_and_other_tools_keep_their_limit(team):
    steps = [update(1, title="x" * 200_000)] * 6
    refused("too_large", team.propose, *steps)
    arguments = {"number": 1, "body": {"title": "propose_changes" * 20_000}}
    call = {"name": "forge_update", "arguments": arguments}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}

    assert team.ops.client.post("/mcp", body).status == 413


def test_a_secret_is_masked_in_every_step_and_kept_by_an_edit(team):
    secret = "made-up-hunter2"
    team.forge.change(1, password="made-up-old-one")
    held = team.propose(update(1, password=secret, cost=1), update(1, cost=2), notify(1))
    found = team.look(held)
    masked = found.steps[0].arguments["body"]
    edits = {"edit": {"1": {"body": masked | {"cost": 7}}}}

    preview = team.gate.preview_edit(team.ops.owner, found.id, edits)
    with pytest.raises(Refusal) as first:
        team.approve(held, edits)
    team.approve(held, edits)

    assert "made-up" not in found.model_dump_json() + json.dumps([preview, first.value.details])
    assert team.ended(held)[0] == "executed"
    assert team.forge.written[0][2] == {"password": secret, "cost": 7}
    team.world.run_jobs(days=8)
    assert secret not in json.dumps(team.ops.call("get_proposal", proposal_id=found.id))


def test_an_agent_sees_no_read_that_it_may_not_make(team):
    team.ops.set_policy("{name: blind, tools: [desk_get], effect: deny}")
    team.desk.change(1, title="Confidential")

    held = team.propose(update(1, cost=1), delete(1, on="desk"))
    dry = team.propose(update(1, cost=1), delete(1, on="desk"), dry_run=True)
    team.approve(held)
    team.ended(held)
    found = team.ops.call("get_proposal", proposal_id=held["proposal_id"])

    assert "Confidential" not in json.dumps([held, dry, found])
    assert rows(found["steps"][0]["proposal_data"]["changes"]) == [("cost", 0, 1)]
    assert "Confidential" in team.look(held).model_dump_json()


def test_nor_what_was_read_back_for_a_step_whose_read_was_not_known_before(team):
    team.ops.set_policy("{name: blind, tools: [desk_get], effect: deny}")
    team.desk.change(1, title="Confidential")
    team.approve(held := team.propose(update(1, cost=1), delete(result_of(1), on="desk")))
    assert team.ended(held)[0] == "executed"

    found = team.ops.call("get_proposal", proposal_id=held["proposal_id"])

    assert "Confidential" in team.look(held).model_dump_json()
    assert "Confidential" not in json.dumps(found)


def test_an_agent_is_told_how_to_pick_a_pending_proposal_up_later(team):
    held = team.propose(create())

    assert f"get_proposal with proposal_id {held['proposal_id']}" in held["next_step"]
    assert "even in another session" in held["next_step"]


def test_an_mcp_agent_is_told_why_a_step_could_not_be_checked():
    result = failed(about_step(2, Refusal("upstream_error", "It is down.")))

    assert json.loads(result["content"][0]["text"])["error"] == "Step 2: It is down."
