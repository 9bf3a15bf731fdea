import json
from types import SimpleNamespace

import pytest

from greenroom.api import worker
from tests.packs.board.show import Show


@pytest.fixture
def heard(world, stream):
    """The events that a rule on the bus has passed to a queue since the last look."""
    aws, name = world.app.aws, f"{world.app.config.event_bus}-heard"
    sqs, bus = aws.client("sqs"), {"EventBusName": aws.config.event_bus}
    queue = {"QueueUrl": sqs.create_queue(QueueName=name)["QueueUrl"]}
    arn = sqs.get_queue_attributes(**queue, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
    aws.client("events").put_rule(**bus, Name=name[-60:], EventPattern='{"source": ["greenroom"]}')
    aws.client("events").put_targets(**bus, Rule=name[-60:], Targets=[{"Id": "1", "Arn": arn}])

    def look(prefix):
        assert stream() == []
        events = []
        while messages := sqs.receive_message(**queue, MaxNumberOfMessages=10).get("Messages"):
            events += [json.loads(message["Body"]) for message in messages]
        return [
            (e["detail-type"], e["detail"]) for e in events if e["detail-type"].startswith(prefix)
        ]

    return look


def test_each_transition_is_an_event_with_no_ones_text(world, heard):
    owner = world.workspace("desk", ["notes"])
    agent = world.agent(owner)
    world.call(agent, "like")
    held = world.call(agent, "write_note", text="private")["proposal_id"]
    world.gate.reject(owner, held, "private")
    events = heard("proposal.")
    steps = ["proposed", "auto_approved", "executed", "proposed", "rejected"]
    assert [name for name, _ in events] == [f"proposal.{step}" for step in steps]
    row = world.audit(owner)[-1]
    assert (
        events[-1][1].items()
        >= {"workspace": "desk", "proposal_id": held, "hash": row.hash}.items()
    )
    assert "private" not in str(events)


def test_a_round_is_told_whoever_moves_it(world, heard):
    show = Show(world)
    winner, _ = show.voting(2, 1)
    show.vote(winner, "viewer")
    world.run_jobs(seconds=61)
    show.agent("start_challenge", challengeId=winner)
    world.run_jobs(seconds=70)
    show.resolve_challenge(challengeId=winner, result="chat_won")
    show.complete_round()
    show.start_next_round()
    show.cancel_round(dry_run=True)
    show.cancel_round()
    events = heard("round.")
    assert " ".join(name.removeprefix("round.") for name, _ in events) == (
        "submissions_opened submissions_closed vote_opened vote_closed challenge_started time_up "
        "challenge_resolved completed started cancelled started"
    )
    details = dict(events)
    assert details["round.vote_closed"]["winner_ids"] == [winner]
    assert details["round.completed"]["winner"] == "chat"
    assert (details["round.cancelled"]["number"], details["round.started"]["number"]) == (2, 3)


def refuse_entries(world, positions):
    """Make the bus turn down the entry at each of these positions, one in each call."""
    calls = []

    def answer(params, **_):
        entries = json.loads(params["body"])["Entries"]
        calls.append([entry["DetailType"] for entry in entries])
        refused = next(positions, None)
        results = [
            {"ErrorCode": "InternalFailure"} if n == refused else {} for n in range(len(entries))
        ]
        return SimpleNamespace(status_code=200), {"Entries": results}

    world.app.aws.client("events").meta.events.register("before-call.*.PutEvents", answer)
    return calls


def test_only_the_entries_that_the_bus_refused_are_sent_again(world, stream, heard):
    agent = world.agent(world.workspace("desk", ["notes"]))
    stream()
    world.call(agent, "like")
    calls = refuse_entries(world, iter([1]))
    assert stream() == []
    assert calls[1:] == [["proposal.auto_approved"]]


def test_a_bus_that_keeps_refusing_fails_the_record(world, stream, heard):
    world.workspace("desk", ["notes"])
    refuse_entries(world, iter([0] * 10))
    assert stream() == [{"itemIdentifier": "000000000001"}]


@pytest.fixture
def sent(world):
    """Makes one write, and returns what a worker that stays warm then puts on the bus."""
    agent, handle = (
        world.agent(world.workspace("desk", ["notes"])),
        worker.handler(world.app),
    )
    calls = refuse_entries(world, iter([]))

    def write():
        calls.clear()
        world.call(agent, "like")
        scan = world.app.aws.client("dynamodb").scan(TableName=world.app.config.table)
        entries = [item for item in scan["Items"] if item.get("kind") == {"S": "audit"}]
        latest = max(entries, key=lambda item: item["sk"]["S"])
        assert not handle({"Records": [{"dynamodb": {"NewImage": latest}}]}, None)[
            "batchItemFailures"
        ]
        return [name.removeprefix("proposal.") for call in calls for name in call]

    return write


def put_rule(world, name, pattern, state="ENABLED"):
    aws = world.app.aws
    rule = {"Name": name, "EventPattern": json.dumps(pattern), "State": state}
    aws.client("events").put_rule(EventBusName=aws.config.event_bus, **rule)


ALL = ["proposed", "auto_approved", "executed"]


def test_only_what_a_rule_could_match_is_sent_and_a_new_rule_misses_nothing(world, sent):
    assert sent() == []
    put_rule(world, "off", {"source": ["greenroom"]}, "DISABLED")
    assert sent() == []
    put_rule(world, "done", {"detail-type": ["proposal.executed", "round.started"]})
    assert sent() == ["executed"]
    put_rule(world, "new", {"detail-type": ["proposal.proposed"]})
    assert sent() == ["proposed", "executed"]
    put_rule(world, "new", {"detail-type": [{"prefix": "proposal."}]})
    assert sent() == ALL

    world.calls.clear()
    put_rule(world, "new", {"detail-type": ["round.started"]})
    assert (sent(), world.calls.count("ListRules")) == (ALL, 0)
    world.clock.advance(seconds=61)
    assert sent() == ["executed"]


@pytest.mark.parametrize(
    ("status", "reply"),
    [(400, {"Error": {"Code": "ThrottlingException"}}), (200, {"Rules": [], "NextToken": "more"})],
)
def test_everything_is_sent_if_the_rules_are_not_all_known(world, sent, status, reply):
    events = world.app.aws.client("events").meta.events
    events.register(
        "before-call.*.ListRules", lambda **_: (SimpleNamespace(status_code=status), reply)
    )
    assert sent() == ALL


def test_an_entry_costs_no_read_in_a_workspace_with_neither_slack_nor_a_webhook(world, stream):
    owner = world.workspace("quiet", ["board"], "strict")
    stream()
    pending = world.call(world.agent(owner), "set_round_name", name="First")
    world.gate.approve(owner, pending["proposal_id"])
    world.calls.clear()

    assert (stream(), world.calls) == ([], ["Scan", "ListRules"])
