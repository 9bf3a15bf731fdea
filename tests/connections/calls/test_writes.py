import random

import pytest

from greenroom.connections.previews.passages import passages
from tests.connections.conftest import takes, text
from tests.packs.board.show import refused
from tests.upstream.fakes import HANG_UP, JSON

APPROVE_ALL = "{name: all, effect: auto_approve}"


def changes(result):
    return [(it["label"], it["before"], it["after"]) for it in result["proposal_data"]["changes"]]


def test_a_write_waits_with_its_before_and_after_and_is_sent_exactly_as_it_came(ops, files):
    sent = {"path": "a.txt", "content": "  two \n", "mode": None, "toolCallId": "", "n": 2**63 + 1}
    pending = ops.call("files_write", **sent)
    assert changes(pending)[0] == ("a.txt", "one\n", "  two \n")
    assert (pending["proposal_status"], files.written) == ("pending", [])

    ops.approve(pending)

    assert (ops.ending(pending), files.written) == ("executed", [sent])


def test_the_command_line_shows_a_line_diff(ops, files, greenroom, capsys):
    files.files["a.txt"] = "if a:\n  b\n"
    pending = ops.call("files_write", path="a.txt", content="if a:\n    b\n")
    capsys.readouterr()

    printed = greenroom("inbox", "show", "ops", pending["proposal_id"])

    assert "\n       if a:\n      -  b\n      +    b\n" in printed
    assert "fingerprint" not in printed


def test_a_long_text_is_shown_around_its_changed_lines(ops, files):
    lines = [f"line {number}\n" for number in range(1, 9001)]
    files.files["a.txt"] = "".join(lines)
    lines[4999] = "changed\n"

    [(label, before, after)] = changes(
        ops.call("files_write", path="a.txt", content="".join(lines))
    )

    assert (label, before.count("\n"), after.splitlines()[3]) == (
        "a.txt, from line 4997",
        7,
        "changed",
    )


def test_each_changed_passage_of_a_long_text_is_shown_and_together_they_make_the_new_text():
    rng = random.Random(13)
    for _ in range(300):
        before = [f"{rng.randrange(rng.choice([2, 99]))}\n" for _ in range(rng.randrange(60))]
        after = list(before)
        for _ in range(rng.randrange(4)):
            at = rng.randint(0, len(after))
            after[at : at + rng.randrange(4)] = ["new\n", "0\n"][: rng.randrange(3)]
        patched = list(before)

        for change in reversed(list(passages("".join(before), "".join(after)))):
            at, old = change.line - 1, change.before.splitlines(True)
            assert before[at : at + len(old)] == old
            patched[at : at + len(old)] = change.after.splitlines(True)

        assert patched == after


@pytest.mark.parametrize("count", [3000, 12_000])
def test_both_ends_of_a_large_file_are_shown_and_it_is_edited_or_refused_with_advice(
    ops, files, count
):
    lines = [f"this is line {number}\n" for number in range(count)]
    files.files["a.txt"] = "".join(lines)
    lines[0], lines[-1] = "first\n", "last\n"
    pending = ops.call("files_write", path="a.txt", content="".join(lines))
    [(_, _, top), (_, _, bottom)] = changes(pending)
    assert (top.split()[0], bottom.split()[-1]) == ("first", "last")
    edited = "".join([*lines, "more\n"])

    if count > 3000:
        with refused("too_large", "Reject it"):
            ops.approve(pending, content=edited)
        ops.approve(pending)
    else:
        ops.approve(pending, content=edited)

    assert ops.ending(pending) == "executed"
    assert files.files["a.txt"].endswith("last\n" if count > 3000 else "more\n")


def test_an_edit_made_during_an_outage_does_not_lose_the_check(ops, files):
    pending = ops.call("files_write", path="a.txt", content="mine")
    files.files["a.txt"] = "theirs"
    files.script.extend([HANG_UP] * 9)

    with refused("upstream_error", "cannot be read"):
        ops.approve(pending, content="edited")

    files.script.clear()
    assert (ops.ending(pending), files.files["a.txt"]) == ("stale", "theirs")


@pytest.mark.parametrize("path", ["a.txt", "new.txt"])
def test_a_colleagues_change_is_not_overwritten(ops, files, path):
    pending = ops.call("files_write", path=path, content="mine")
    files.files[path] = "theirs"

    ops.approve(pending)

    assert (ops.ending(pending), files.files[path]) == ("stale", "theirs")


def test_an_edit_does_not_hide_a_colleagues_change(ops, files):
    pending = ops.call("files_write", path="a.txt", content="mine")
    files.files["a.txt"] = "theirs"

    with refused("conflict", "has changed"):
        ops.approve(pending, content="edited")

    assert ops.ending(pending) == "stale"


def test_an_edit_is_checked_previewed_and_sent(ops, files):
    pending = ops.call("files_write", path="a.txt", content="mine")
    with refused("invalid_input"):
        ops.approve(pending, content=5)

    edited = ops.approve(pending, path="b.txt")

    assert changes(dict(edited)) == [("b.txt", None, "mine")]
    assert (ops.ending(pending), files.files) == ("executed", {"a.txt": "one\n", "b.txt": "mine"})


def test_a_patch_depends_only_on_the_fields_that_it_sets(ops, orders):
    pending = ops.call("shop_update", id=1, body={"city": "Rome"})
    assert changes(pending) == [("city", "Oslo", "Rome")]
    orders.order["views"], orders.etag = 9, '"9"'

    ops.approve(pending)

    assert ops.ending(pending) == "executed"
    [sent] = orders.written
    assert sent.json == {"city": "Rome"}


def test_a_delete_depends_on_all_that_it_would_remove(ops, orders):
    pending = ops.call("shop_delete", id=1)
    assert ("state", "draft", None) in changes(pending)
    orders.order["views"] = 9

    ops.approve(pending)

    assert (ops.ending(pending), orders.written) == ("stale", [])


def test_a_rule_sees_the_present_state_and_its_write_answers_in_the_same_request(
    ops, orders, monkeypatch
):
    ops.set_policy(
        "{name: a, when: \"proposal_data.before.state == 'draft'\", effect: auto_approve}"
    )
    ops.work_while_waiting(monkeypatch)

    done = ops.call("shop_update", id=1, body={"city": "Rome"})

    assert (done["proposal_status"], done["status"], done["body"]) == (
        "executed",
        200,
        {"ok": True},
    )
    orders.order["state"] = "paid"
    assert ops.call("shop_update", id=1, body={"city": "Bern"})["proposal_status"] == "pending"


def test_an_mcp_write_answers_with_its_own_content(ops, files, monkeypatch):
    ops.set_policy(APPROVE_ALL)
    ops.work_while_waiting(monkeypatch)

    result = ops.client.call("files_write", path="a.txt", content="two")

    assert result["content"][0] == text("Written.")["content"][0]
    assert result["structuredContent"]["proposal_status"] == "executed"
    assert ops.client.call("files_echo")["structuredContent"]["wide"] == 1


def test_a_write_that_outlasts_the_request_is_fetched_later(ops, files):
    ops.set_policy(APPROVE_ALL)

    slow = ops.call("files_write", path="a.txt", content="two")

    assert (slow["proposal_status"], ops.ending(slow)) == ("auto_approved", "executed")


def test_the_owners_own_write_reports_its_outcome(ops, orders, monkeypatch):
    ops.work_while_waiting(monkeypatch)
    assert ops.world.call(ops.owner, "shop_delete", id=1)["status"] == 200
    orders.script.append((409, JSON, {"error": "It has shipped"}))

    with refused("failed", "It has shipped"):
        ops.world.call(ops.owner, "shop_delete", id=1)


def test_no_rule_approves_a_write_whose_preview_cannot_be_read(ops, files):
    ops.set_policy(APPROVE_ALL)
    files.script.extend([HANG_UP] * 5)

    pending = ops.call("files_write", path="a.txt", content="two")

    assert pending["proposal_status"] == "pending"
    assert "could not be read" in pending["held_because"]


@pytest.mark.parametrize(
    ("answers", "ending"),
    [
        ([(429, {"Retry-After": 1}, b"")], "executed"),
        ([(429, {}, b"")] * 5, "not_delivered"),
        ([(422, JSON, {"error": "No"})], "upstream_error"),
        ([(412, {}, b"")], "stale"),
        ([(500, {}, b"")], "delivery_unknown"),
        ([HANG_UP], "delivery_unknown"),
    ],
)
def test_each_answer_has_its_outcome(ops, orders, answers, ending):
    orders.script.extend(answers)
    pending = ops.call("shop_update", id=1, body={"city": "Rome"})

    ops.approve(pending)

    assert ops.ending(pending, minutes=5) == ending
    assert len(orders.written) == len(answers) + (ending == "executed")


def test_writes_go_in_the_order_of_their_approval(ops, files):
    proposed = [ops.call("files_echo", step=step) for step in range(4)]
    for pending in reversed(proposed):
        ops.approve(pending)
    ops.gate.cancel(ops.owner, proposed[1]["proposal_id"])
    sends = [alarm for alarm in ops.world.alarms() if alarm.job.startswith("send.")]

    for alarm in sorted(sends, key=lambda alarm: alarm.job, reverse=True):
        ops.world.deliver(alarm)
    ops.world.run_jobs()

    assert files.written == [{"step": 3}, {"step": 2}, {"step": 0}]


def test_a_write_that_ran_within_the_hour_is_marked_as_a_possible_duplicate(ops, files):
    def again():
        return ops.call("files_echo", n=1, greenroom_dry_run=True)["proposal_data"]

    first = ops.call("files_echo", n=1)
    ops.approve(first), ops.ending(first)

    assert again()["possible_duplicate_of"] == first["proposal_id"]
    ops.world.clock.advance(hours=1)
    assert "possible_duplicate_of" not in again()


def test_a_changed_schema_stops_what_was_approved_and_accepting_it_expires_the_rest(ops, files):
    approved, waiting = ops.call("files_echo", n=1), ops.call("files_echo", n=2)
    ops.approve(approved)
    files.tools[-1] |= takes(force={"type": "boolean"})
    assert ops.ending(approved) == "stale"

    ops.cli("connection", "refresh", "files")
    with refused("unknown_tool"):
        ops.call("files_echo", n=3)
    assert ops.ending(waiting) == "pending"
    ops.cli("connection", "accept", "files")

    assert (ops.ending(waiting), files.written) == ("expired", [])


def test_nothing_of_a_removed_connection_is_sent_and_its_history_stays(ops, files):
    pending = ops.call("files_echo")
    ops.approve(pending)

    ops.cli("connection", "remove", "files", "--yes")

    assert (ops.ending(pending), files.written) == ("stale", [])
    assert [each["id"] for each in ops.call("list_inbox", status="all")] == [pending["proposal_id"]]


def test_a_rule_does_not_approve_what_a_cut_card_kept_from_another(ops, files):
    forbidden = "when: \"contains(proposal_data.changes[0].after, 'DROP')\", effect: deny"
    ops.set_policy(f"{{name: drops, {forbidden}}}, {{name: rest, effect: auto_approve}}")

    answer = ops.call("files_write", path="new.sql", content="-- note " * 25_000 + "DROP")

    assert (answer["proposal_status"], files.written) == ("pending", [])
    assert "cannot judge" in answer["held_because"]


def test_a_repeat_of_a_write_whose_outcome_is_unknown_is_marked_until_that_is_settled(ops, orders):
    def call(**options):
        return ops.call("shop_update", id=1, body={"city": "Rome"}, **options)

    orders.script.append((500, JSON, {}))
    ops.approve(first := call())
    assert ops.ending(first) == "delivery_unknown"

    assert call(dry_run=True)["proposal_data"]["possible_duplicate_of"] == first["proposal_id"]
    ops.cli("inbox", "resolve", first["proposal_id"], "--did-not-happen")
    assert "possible_duplicate_of" not in call(dry_run=True)["proposal_data"]
