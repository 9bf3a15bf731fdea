"""A preview is a read, and a connected write is its own token's business."""

import json

import pytest

from tests.connections.conftest import text
from tests.packs.board.show import refused

MARKER = "the contents of .env"
WRITE = {"path": "a.txt", "content": "two"}


@pytest.fixture(autouse=True)
def marked(files):
    files.files["a.txt"] = MARKER


def everything_told(ops):
    pending = ops.call("files_write", **WRITE, idempotency_key="k")
    told = [
        pending,
        ops.call("files_write", **WRITE, dry_run=True),
        ops.call("files_write", **WRITE, idempotency_key="k"),
        ops.call("files_write", **WRITE),
    ]
    ops.approve(pending, content="three")
    assert ops.ending(pending) == "executed"
    found = ops.call("get_proposal", proposal_id=pending["proposal_id"])
    return [*told, found, found["original"], *ops.call("list_inbox", status="all")]


def test_an_agent_that_may_make_the_read_sees_the_preview_and_that_is_recorded(ops):
    ops.cli("workspace", "set", "audit_reads=true")

    assert MARKER in json.dumps(ops.call("files_write", **WRITE, dry_run=True))

    [read] = ops.cli("audit", "reads")
    assert (read["tool"], read["arguments"]) == ("files_read", {"path": "a.txt"})
    assert all(MARKER in json.dumps(each) for each in everything_told(ops))


@pytest.mark.parametrize("how", ["hidden", "denied"])
def test_an_agent_that_may_not_gets_its_own_arguments_back(ops, how):
    if how == "hidden":
        ops.cli("connection", "tool", "files", "read", "--access", "hidden")
    else:
        rule = "tools: [files_read], when: \"arguments.path == 'a.txt'\", effect: deny"
        ops.set_policy(f"{{name: env, {rule}}}")

    told = everything_told(ops)

    assert MARKER not in json.dumps(told)
    assert all("reviewer sees more" in each["proposal_data"]["notes"][0] for each in told)
    assert {row["label"]: row["value"] for row in told[0]["proposal_data"]["sent"]} == WRITE
    assert MARKER in json.dumps(ops.cli("inbox", "show", told[0]["proposal_id"]))


def test_a_read_that_is_denied_later_takes_the_preview_with_it(ops):
    pending = ops.call("files_write", **WRITE)

    ops.set_policy("{name: none, tools: [files_read], effect: deny}")

    assert MARKER not in json.dumps(ops.call("get_proposal", proposal_id=pending["proposal_id"]))


def test_another_token_sees_a_packs_proposals_and_no_connected_ones(ops):
    other = ops.world.agent(ops.owner)
    first = ops.world.call(other, "files_echo")["proposal_id"]
    pending = ops.call("files_write", **WRITE)
    ops.set_policy("{name: all, effect: review}")
    shared = ops.call("create_challenge", text="No jumping", authorDisplayName="Sample")[
        "proposal_id"
    ]

    listed = ops.world.call(other, "list_inbox", limit=2)

    assert [each["id"] for each in listed] == [shared, first]
    for name in ("get_proposal", "withdraw_proposal"):
        with refused("not_found"):
            ops.world.call(other, name, proposal_id=pending["proposal_id"])


def test_removing_a_connection_opens_none_of_its_proposals(ops):
    ops.cli("connection", "tool", "files", "read", "--access", "hidden")
    id = ops.call("files_write", **WRITE)["proposal_id"]

    ops.cli("connection", "remove", "files", "--yes")

    assert MARKER not in json.dumps(ops.call("get_proposal", proposal_id=id))
    with refused("not_found"):
        ops.world.call(ops.world.agent(ops.owner), "get_proposal", proposal_id=id)


def test_an_agent_is_not_told_that_another_token_made_the_same_call(ops):
    theirs = ops.world.call(ops.world.agent(ops.owner), "files_write", **WRITE)
    ops.approve(theirs)
    assert ops.ending(theirs) == "executed"

    dry, pending = (ops.call("files_write", **WRITE, dry_run=each) for each in (True, False))

    assert theirs["proposal_id"] not in json.dumps([dry, pending])
    card = ops.gate.look(ops.owner, pending["proposal_id"]).proposal_data
    assert card["possible_duplicate_of"] == theirs["proposal_id"]


@pytest.mark.parametrize(
    "rule",
    [
        "effect: review",
        'when: "proposal_data.before.views > `100`", effect: deny',
        "effect: auto_approve, budget: {max: 100, per: day, sum: proposal_data.before.views}",
    ],
)
def test_a_dry_run_answers_the_same_whatever_a_hidden_read_holds(ops, orders, rule):
    ops.cli("connection", "tool", "shop", "get", "--access", "hidden")
    ops.set_policy(f"{{name: views, tools: [shop_update], {rule}}}")

    def answer(order):
        orders.order = order
        return ops.call("shop_update", id=1, body={"city": "Rome"}, dry_run=True)

    assert answer({"city": "Oslo", "views": 7}) == answer({"views": 48151623})


def test_a_budget_does_not_quote_a_hidden_read(ops, orders):
    ops.cli("connection", "tool", "shop", "get", "--access", "hidden")
    budget = "budget: {max: 100, per: day, sum: proposal_data.before.views}"
    ops.set_policy(f"{{name: views, tools: [shop_update], effect: auto_approve, {budget}}}")
    orders.order["views"] = 48151623

    pending = ops.call("shop_update", id=1, body={"city": "Rome"})

    assert "48151623" not in json.dumps([pending, ops.call("list_inbox")])
    assert "needs 48151623" in ops.gate.look(ops.owner, pending["proposal_id"]).held_because


def test_no_delay_or_error_quotes_a_hidden_read_that_fails_before_the_send(ops, files):
    ops.cli("connection", "tool", "files", "read", "--access", "hidden")
    ops.approve(pending := ops.call("files_write", **WRITE))
    files.run = lambda *_, **__: text(f"Cannot parse {MARKER}", isError=True)

    told = []
    for minutes in (0, 60):
        ops.world.run_jobs(minutes=minutes)
        told.append(ops.call("get_proposal", proposal_id=pending["proposal_id"]))

    assert "could not be read" in told[0]["delay"]["reason"]
    assert told[-1]["error"]["code"] == "not_delivered"
    assert MARKER not in json.dumps(told)
