"""What must hold after any run. The races check the log in the same way."""

from collections import Counter, defaultdict

from greenroom.base.aws.items import decode
from greenroom.gate.audit.log import Entry
from greenroom.gate.audit.verification import verify
from tests.faults.history import History

DECISIONS = ("approved", "edited", "auto_approved", "rejected")
# Rows in a proposal's history that leave its status as it was.
NOTES = ("approval_added", "revised", "escalated", "commented", "dismissed")
# Rows about a proposal that its own history does not repeat.
LOG_ONLY = ("erased", "step_executed")
# Refusals that keep no key, so that an overlapping request can get another answer.
PASSING = ("daily_cap", "unauthenticated", "upstream_error", "credential_needed")


def state_agrees_with_the_log(world, owner):
    """Returns each proposal's transitions."""
    verification = verify(world.gate.view(owner))
    assert verification.ok, verification.message
    rows, lives = world.audit(owner), defaultdict(list)
    for lane in {row.lane or 0 for row in rows}:
        times = [row.at for row in rows if (row.lane or 0) == lane]
        assert times == sorted(times), "the log runs backwards"
    for row in filter(lambda row: row.proposal_id and row.transition not in LOG_ONLY, rows):
        lives[row.proposal_id].append(row.transition)
    assert all(life.count("executed") <= 1 for life in lives.values()), "a proposal ran twice"

    def listed(status):
        return world.call(owner, "list_inbox", status=status, limit=200)

    kept = {each["id"]: [row["transition"] for row in each["decisions"]] for each in listed("all")}
    assert kept == lives, "the proposals and the log disagree"
    lives = {id: [step for step in life if step not in NOTES] for id, life in lives.items()}
    verdicts = {id: life[1] for id, life in lives.items() if life[1:]}
    statuses = {id: life[-1] if life[1:] else "pending" for id, life in lives.items()}
    for shelf in ("pending", *DECISIONS, "executed", "failed", "expired"):
        places = verdicts if shelf in DECISIONS else statuses
        logged = {id for id, place in places.items() if place == shelf}
        assert {each["id"] for each in listed(shelf)} == logged, f"the {shelf} list is wrong"
    metrics = world.call(owner, "get_agent_first_metrics")
    steps = Counter(step for life in lives.values() for step in life[:2])
    for name in ("proposed", *DECISIONS, "expired"):
        assert sum(row[name] for row in metrics) == steps[name], f"the count of {name} is wrong"
    return lives


def each_step_that_happened_is_logged_once(rows, proposals):
    logged = defaultdict(list)
    for row in filter(lambda row: row.transition == "step_executed", rows):
        logged[row.proposal_id].append(row.tool)
    for proposal in proposals:
        if proposal["tool"] == "propose_changes":
            ran = [step["tool"] for step in proposal["steps"] if step["status"] == "executed"]
            assert sorted(logged[proposal["id"]]) == sorted(ran), "the steps and the log disagree"


def _keeps_its_key(call, answer):
    # In a freeze, a connected call is denied before it is previewed, so it has no proposal.
    if call.path.startswith("agent shop_") and answer.get("code") == "denied":
        return bool(answer.get("proposal_id"))
    return answer.get("code") not in PASSING


def each_proposal_is_one_that_a_caller_was_told_of(account, lives):
    told = Counter()
    for call in account:
        if call.path.startswith(("agent", "person undo")):
            answers = [each for each in call.told if not each.get("dry_run")]
            ids = {each.get("proposal_id") for each in answers if _keeps_its_key(call, each)}
            assert len(ids) <= 1, f"{call.path} was answered with several proposals"
            told.update(filter(None, ids))
            for answer in answers:
                status = answer.get("proposal_status") or "pending"
                life = ["pending", *lives.get(answer.get("proposal_id"), ())]
                assert status in life, f"{call.path} was told {status}, which the log lacks"
    assert told.keys() <= lives.keys(), "an acknowledged write is missing"
    # An agent that is revoked before it can ask again never learns what became of its call.
    cut_off = sum(len(c.answers) > 1 and c.answer.get("code") == "unauthenticated" for c in account)
    assert len(lives.keys() - told.keys()) <= cut_off, "a write exists that nobody was told of"


def each_action_of_a_person_is_logged_as_often_as_it_was_done(account, rows):
    """With a key, exactly once. Without, a request that went unanswered may have counted too."""
    least, most = Counter(), Counter()
    for call in filter(lambda call: call.action, account):
        least[call.action] += bool(call.accepted)
        unkeyed = len(call.accepted) + call.answers.count(None)
        most[call.action] += bool(call.accepted) if call.keyed else unkeyed
    logged = Counter(row.tool for row in rows if row.actor == "owner" and not row.proposal_id)
    for action in least:
        times = logged[action]
        assert least[action] <= times <= most[action], f"{action} was logged {times} times"


def nobody_got_mail_twice(mail):
    recipients = Counter(letter["To"] for letter in mail)
    assert max(recipients.values(), default=0) <= 1, f"a message was sent twice: {recipients}"


def only_what_was_approved_left(run, history):
    """`History` has judged each claim, so each request and email needs a claim of its own."""
    assert len(run.mail) <= history.claims["send_email"], "mail was sent without a claim"
    for system in run.systems:
        for id, requests in system.requests.items():
            assert system.effects[id] <= 1, "an outside effect happened twice"
            assert len(requests) <= history.claims[id], "a request was sent without a claim"
            approved = history.proposals[id].approved_arguments.items()
            assert all(each.items() <= approved for each in requests), "an unapproved request left"


def only_a_crash_paid_a_model_twice(functions):
    for subject, paid in functions.paid.items():
        assert paid <= 1 + functions.wasted[subject], f"a model was paid twice for {subject}"


def the_log_reached_the_bus_and_the_webhook(run, rows, lives):
    """Except for the stream records that were never delivered."""
    items = [decode(record["dynamodb"]["NewImage"]) for record in run.sources.lost]
    entries = [Entry.from_item(item) for item in items if item["kind"] == "audit"]
    lost = {row.hash for entry in entries for row in entry.rows}
    due = [row for row in rows if row.hash not in lost]
    events = run.cloud.memory.bus.events
    published = {(each.get("lane"), each["seq"], each["hash"]) for each in events if "hash" in each}
    assert published <= {(row.lane, row.seq, row.hash) for row in rows}, "an event is false"
    assert published >= {(row.lane, row.seq, row.hash) for row in due}, (
        "a row never reached the bus"
    )
    waiting = {row.proposal_id for row in due if lives.get(row.proposal_id) == ["proposed"]}
    assert waiting <= set(run.announced) <= lives.keys(), "a proposal was not announced"


def check(run):
    if run.crashes:
        raise AssertionError(f"a handler crashed: {run.crashes!r}") from run.crashes[0]
    rows, lives = (
        run.world.audit(run.workspace),
        state_agrees_with_the_log(run.world, run.workspace),
    )
    each_proposal_is_one_that_a_caller_was_told_of(run.account, lives)
    each_action_of_a_person_is_logged_as_often_as_it_was_done(run.account, rows)
    nobody_got_mail_twice(run.mail)
    history = run.history = History(run.sources.changes)
    only_what_was_approved_left(run, history)
    each_step_that_happened_is_logged_once(rows, run.read("list_inbox", status="all", limit=200))
    for own in run.checks:
        own(history)
    only_a_crash_paid_a_model_twice(run.functions)
    the_log_reached_the_bus_and_the_webhook(run, rows, lives)
