"""The commands with which an owner looks at the record: backtest, standings, audit, webhook."""

import io
import json

import pytest

from greenroom.base.aws.items import Delete
from greenroom.cli.main import main
from greenroom.gate.audit.log import Entry


@pytest.fixture
def owner(stack):
    """A board on which one proposal was approved and one rejected."""
    owner = stack.workspaces.create("show", ["board"], "strict")
    agent = stack.tokens.authenticate(f"Bearer {stack.tokens.issue(owner, name='host')[1]}")
    opening = stack.gate.call(agent, "set_submissions", {"open": True})
    stack.gate.approve(owner, opening["proposal_id"])
    closing = stack.gate.call(agent, "set_submissions", {"open": False})
    stack.gate.reject(owner, closing["proposal_id"], "Too [red]early\x1b[0m")
    return owner


def test_policy_test_lists_what_a_draft_would_have_let_through(greenroom, owner, tmp_path):
    (draft := tmp_path / "draft.yaml").write_text("rules: [{name: all, effect: auto_approve}]")
    report = greenroom.json("policy", "test", "show", draft)
    assert (report["reviews_saved"], [miss["decision"] for miss in report["misses"]]) == (
        2,
        ["rejected"],
    )
    printed = greenroom("policy", "test", "show", draft)
    assert "owner rejected it: Too [red]early\\u001b[0m" in printed
    assert "saved 2 of 2 reviews" in printed
    assert greenroom.json("policy", "test", "show", "strict")["misses"] == []
    assert greenroom.json("policy", "show", "show")["preset"] == "strict"


def test_standings_show_the_distance_to_the_bar(greenroom, owner):
    _, row = greenroom("policy", "standings", "show").splitlines()
    assert row.split() == ["host", "set_submissions", "-", "1", "2", "0.0945", "false", "51"]


def test_the_export_ends_at_the_checkpoint_and_verify_fails_on_a_gap(
    greenroom, owner, stack, capsys
):
    rows = [json.loads(line) for line in greenroom("audit", "export", "show").splitlines()]
    assert rows[1:] == greenroom.json("audit", "export", "show", "--since", rows[0]["seq"])
    events = greenroom.json("audit", "export", "show", "--since", "1h", "--format", "ocsf")
    assert [each["unmapped"]["row"] for each in events] == rows
    assert "not a time" in greenroom.fails("audit", "export", "show", "--since", "")
    checkpoint = f"{len(rows)}:{rows[-1]['hash']}"
    assert checkpoint in greenroom("audit", "verify", "show", "--checkpoint", checkpoint)
    stack.gate.view(owner).table.write(Delete(Entry.key(seq=2).key))
    assert greenroom.fails("audit", "verify", "show") == "Error: Row 2 was removed."
    assert main(["audit", "verify", "show", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["row"] == 2


def test_a_webhook_is_set_from_standard_input_shown_and_cleared(greenroom, owner, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("http://hooks.example/hush"))
    assert "https://" in greenroom.fails("webhook", "set", "show")
    monkeypatch.setattr("sys.stdin", io.StringIO("\ufeffhttps://hooks.example/hush\r\n"))
    assert greenroom.json("webhook", "set", "show")["signing_secret"].startswith("whsec_")
    shown = greenroom("webhook", "show", "show")
    assert ("hooks.example" in shown, "hush" in shown) == (True, False)
    greenroom("webhook", "clear", "show")
    assert greenroom.json("webhook", "show", "show") is None
