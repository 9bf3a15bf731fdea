"""A write that was quick last time is sent by the request that approves it."""

import pytest

from greenroom.access import freeze
from greenroom.base.aws.items import Key
from greenroom.base.aws.table import Conflict, Table
from greenroom.base.clock import millis
from greenroom.base.errors import Busy, Refusal
from greenroom.connections.under_way import QUICK_SECONDS, Place
from greenroom.upstream.remote import RemoteUpstream
from tests.packs.board.show import refused
from tests.upstream.fakes import HANG_UP

AUTOMATIC = "{name: all, effect: auto_approve}"


class Died(BaseException):
    pass


@pytest.fixture
def quick(ops, files):
    """The file server, once the worker has sent it one write of each tool."""
    for pending in ops.call("files_echo"), ops.call("files_write", path="a.txt", content="two"):
        assert ops.approve(pending).status == "approved"
        assert ops.ending(pending) == "executed"
    files.calls.clear()
    return files


@pytest.fixture
def on_write(monkeypatch):
    """Runs something once, just before the next write leaves."""
    usual, actions = RemoteUpstream.send, []

    def send(self, request):
        if getattr(request, "write", False) and actions:
            actions.pop()()
        return usual(self, request)

    monkeypatch.setattr(RemoteUpstream, "send", send)
    return actions.append


def write(ops, content="three"):
    return ops.call("files_write", path="a.txt", content=content)


def sends(ops):
    return [each for each in ops.world.alarms() if each.job.startswith("send.")]


def test_an_automatic_write_takes_eight_calls_and_no_worker(ops, quick):
    ops.set_policy(AUTOMATIC)
    for number in range(2):
        ops.call("files_echo", number=number)
    ops.world.calls.clear()

    result = ops.call("files_echo", number=2, idempotency_key="third")

    assert (result["proposal_status"], quick.written[2:]) == ("executed", [{"number": 2}])
    assert len(ops.world.calls) == 8, ops.world.calls
    assert sends(ops) == []
    assert [(row.transition, row.via) for row in ops.world.audit(ops.owner)[-3:]] == [
        ("proposed", None),
        ("auto_approved", None),
        ("executed", "request"),
    ]


def test_a_preview_that_was_just_read_is_not_read_again_before_the_send(ops, quick):
    ops.set_policy(AUTOMATIC)

    id = write(ops)["proposal_id"]

    assert [call["name"] for call in quick.calls] == ["read", "write", "read"]
    proposal = ops.gate.look(ops.owner, id)
    assert (proposal.status, proposal.as_predicted) == ("executed", True)


def test_an_approval_answers_with_the_outcome(ops, quick):
    approved = ops.approve(write(ops), content="four")

    assert (approved.status, quick.files, sends(ops)) == ("executed", {"a.txt": "four"}, [])


def test_an_approval_still_checks_what_the_system_holds(ops, quick):
    pending = write(ops)
    quick.files["a.txt"] = "a colleague's"
    ops.approve(pending)

    assert (ops.ending(pending), quick.files) == ("stale", {"a.txt": "a colleague's"})


def test_an_approval_sends_nothing_during_a_freeze(ops, quick):
    pending = write(ops)
    freeze.freeze(ops.gate, ops.owner, freeze.FreezeRequest())
    with refused("denied"):
        ops.approve(pending)

    assert (ops.ending(pending), quick.written) == ("pending", [])


def test_an_approval_does_not_overtake_an_earlier_one(ops, quick):
    first, second = (ops.call("files_echo", number=number) for number in range(2))
    quick.script.append((429, {"Retry-After": "5"}, b""))

    assert [ops.approve(each).status for each in (first, second)] == ["approved", "approved"]
    assert ops.ending(second, seconds=10) == "executed"
    assert [each["number"] for each in quick.written] == [0, 0, 1]


def test_a_write_that_was_turned_away_goes_to_the_worker_with_a_timer(ops, quick):
    quick.script.append((429, {"Retry-After": "5"}, b""))
    ops.approve(pending := ops.call("files_echo"))

    [alarm] = sends(ops)
    table = ops.gate.view(ops.owner).table
    assert [it.get("kind") for it in table.scan() if it["sk"] == alarm.job] == ["job"]
    assert ops.ending(pending, seconds=10) == "executed"


def test_a_death_between_claim_and_send_ends_as_unknown(ops, quick, on_write):
    def die():
        raise Died

    ops.set_policy(AUTOMATIC)
    on_write(die)
    with pytest.raises(Died):
        ops.call("files_echo", idempotency_key="once")

    again = ops.call("files_echo", idempotency_key="once")

    assert (again["replayed"], again["proposal_status"]) == (True, "auto_approved")
    assert (ops.ending(again, minutes=6), quick.written) == ("delivery_unknown", [])


def test_an_agent_is_told_not_to_repeat_a_write_whose_answer_was_lost(ops, quick):
    ops.set_policy(AUTOMATIC)
    quick.script.append(HANG_UP)

    with pytest.raises(Refusal, match=r"may or may not have happened.* Do not repeat it") as lost:
        ops.call("files_echo")

    assert lost.value.details["code"] == "delivery_unknown"
    assert lost.value.details["next_step"].startswith("Do not repeat it")


def test_an_outcome_is_recorded_although_others_committed_during_the_send(ops, quick, on_write):
    ops.set_policy(AUTOMATIC)
    write(ops)
    other = type(ops.world)(ops.world.app.config, ops.world.clock)
    on_write(lambda: freeze.freeze(other.gate, ops.owner, freeze.FreezeRequest()))

    assert write(ops, "four")["proposal_status"] == "executed"
    assert ops.gate.view(ops.owner).workspace.frozen
    assert ops.cli("audit", "verify")["ok"]


def test_a_change_by_another_container_is_seen_by_the_next_write(ops, quick):
    ops.set_policy(AUTOMATIC)
    write(ops)
    other = type(ops.world)(ops.world.app.config, ops.world.clock)
    other.app.workspaces.set_policy(ops.owner, "rules: []")

    assert write(ops, "four")["proposal_status"] == "pending"


def test_a_write_that_was_slow_is_left_to_the_worker_until_it_is_quick_again(ops, quick, on_write):
    on_write(lambda: ops.world.clock.advance(seconds=3))
    statuses = []
    for content in "abc":
        statuses.append(ops.approve(pending := write(ops, content)).status)
        assert ops.ending(pending) == "executed"

    assert statuses == ["executed", "approved", "executed"]


def test_a_tool_with_a_long_timeout_is_always_left_to_the_worker(ops, quick):
    ops.cli("connection", "tool", "files", "write", "--timeout", "40")

    for content in "ab":
        assert ops.approve(pending := write(ops, content)).status == "approved"
        assert ops.ending(pending) == "executed"


def test_a_request_whose_commit_took_too_long_gives_the_write_up_unsent(ops, quick, monkeypatch):
    pending, table = write(ops), type(ops.gate.view(ops.owner).table)

    def slowly(self, *writes, usual=table.commit, **options):
        monkeypatch.undo()
        ops.world.clock.advance(seconds=10)
        usual(self, *writes, **options)

    monkeypatch.setattr(table, "commit", slowly)

    assert (ops.approve(pending).status, quick.written) == ("approved", [])
    assert (ops.ending(pending), len(quick.written)) == ("executed", 1)


def test_an_outcome_that_cannot_be_recorded_is_never_sent_again(ops, quick, on_write, monkeypatch):
    def unreachable(*_, **__):
        raise Busy

    pending = write(ops)
    with monkeypatch.context() as outage:
        table = type(ops.gate.view(ops.owner).table)
        on_write(lambda: outage.setattr(table, "commit", unreachable))
        assert ops.approve(pending).status == "approved"

    assert (ops.ending(pending, minutes=6), len(quick.written)) == ("delivery_unknown", 1)


@pytest.mark.parametrize(("lanes", "edits"), [("on", {}), ("off", {"content": "five"})])
def test_a_read_from_before_a_colleagues_approval_does_not_pass_the_check(
    ops, quick, monkeypatch, lanes, edits
):
    ops.cli("workspace", "set", f"lanes={lanes}")
    theirs = write(ops, "three")
    ops.token = ops.world.token(ops.owner)
    ours, reads = write(ops, "four"), []

    def read_and_be_overtaken(self, request, usual=RemoteUpstream.send):
        reply = usual(self, request)
        if request.action == "call" and not reads:
            reads.append(request)
            other = type(ops.world)(ops.world.app.config, ops.world.clock)
            assert other.gate.approve(ops.owner, theirs["proposal_id"]).status == "executed"
        return reply

    monkeypatch.setattr(RemoteUpstream, "send", read_and_be_overtaken)
    ops.approve(ours, **edits)

    assert (ops.ending(ours), quick.files) == ("stale", {"a.txt": "three"})


@pytest.mark.parametrize("losing", [1, 2], ids=["the claim", "the outcome"])
def test_a_commit_that_keeps_losing_races_does_not_make_its_system_look_slow(
    ops, quick, monkeypatch, losing
):
    ops.set_policy(AUTOMATIC)
    state, commits, ages = ops.gate.view(ops.owner), [], []

    def lose_three_times(self, *writes, usual=Table.commit, **options):
        commits.append(writes)
        if not losing <= len(commits) < losing + 3:
            return usual(self, *writes, **options)
        ops.world.clock.advance(seconds=1.1)
        places = state.table.get(Key("calls-under-way#files"))
        since = [int(name.split()[1]) for name in places if name.startswith("call ")]
        ages.extend(millis(ops.world.clock.now()) - each for each in since)
        raise Conflict

    monkeypatch.setattr(Table, "commit", lose_three_times)

    assert (ops.ending(ops.call("files_echo")), len(quick.written)) == ("executed", 1)
    assert len(commits) >= 5
    assert [each for each in ages if each > QUICK_SECONDS * 1000] == []


def test_in_a_lane_the_head_is_read_again_after_the_arguments_are_checked(ops, quick, monkeypatch):
    ops.cli("workspace", "set", "lanes=on")
    ops.set_policy(AUTOMATIC)
    other = type(ops.world)(ops.world.app.config, ops.world.clock)

    def check_and_be_overtaken(self, request, usual=RemoteUpstream.send):
        if request.action == "validate":
            other.gate.settle(ops.owner)
        return usual(self, request)

    monkeypatch.setattr(RemoteUpstream, "send", check_and_be_overtaken)
    ops.world.calls.clear()

    assert ops.call("files_echo")["proposal_status"] == "executed"
    assert ops.world.calls.count("TransactWriteItems") == 2


@pytest.mark.parametrize(("since_answer", "status"), [(1, "executed"), (3, "auto_approved")])
def test_an_overdue_send_stops_the_short_cut_unless_others_are_being_answered(
    ops, quick, since_answer, status
):
    ops.set_policy(AUTOMATIC)
    with Place(ops.gate.view(ops.owner), "files", "send", 20):
        ops.world.clock.advance(seconds=1.5)
        assert ops.call("files_echo", number=1)["proposal_status"] == "executed"
        ops.world.clock.advance(seconds=since_answer)

        assert ops.call("files_echo", number=2)["proposal_status"] == status
