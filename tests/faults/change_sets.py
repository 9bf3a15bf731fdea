"""Stories of tasks of several writes: a change set, writes approved together, and an undo.

Each is played directly and through runners. `Trackers` judges the writes as they arrive.
"""

from contextvars import Context
from unittest.mock import patch

from greenroom.connections.runner import relay
from tests.connections.sets.tracker import create, notify, result_of, update
from tests.faults.callers import RETRIES
from tests.faults.cloud import outside_any_event_loop
from tests.faults.connected import Died, Process, connect
from tests.faults.recovery import recover
from tests.faults.stories import EVERYTHING, done
from tests.faults.trackers import DESCRIPTION, Trackers

ROUNDS, LONGEST_PAUSE = 400, 70
# With no limit, a rough run can spend most of its time cancelling and retrying one step.
MOST_CANCELS = 6


class Runners:
    """Two of one connection. They answer reads while a function waits, and write when stepped."""

    def __init__(self, run, name, url):
        self.run, self._is_reading = run, False
        token = connect(run, name, runner=True)
        self.processes = [Process(run, token, url, DESCRIPTION) for _ in range(2)]

        def ask_all(*request, usual=relay.ask_all):
            with patch.object(run.clock, "sleep", self._read):
                return usual(*request)

        run.cloud.enter_context(patch.object(relay, "ask_all", ask_all))

    def work(self):
        """Both are offered each write before either claims it."""
        if not (offered := self.processes[0].poll()):
            return
        for place, tasks in enumerate([offered, self.processes[1].poll()]):
            try:
                for task in tasks:
                    self.processes[place].write(task)
            except Died:
                self.processes[place] = self.processes[place].restarted()

    def _read(self, seconds):
        self.run.clock.advance(seconds=seconds)
        if not self._is_reading:
            with patch.object(self, "_is_reading", True), outside_any_event_loop():
                Context().run(self.processes[0].read)


class Team:
    """An agent, and a careful person who sees each task through. `desk` never has runners."""

    def __init__(self, run, *, runners):
        self.run, self.trackers, self.work = run, Trackers(run), lambda: None
        for name, url in self.trackers.urls.items():
            if runners and name == "forge":
                self.work = Runners(run, name, url).work
            else:
                connect(run, name, description=DESCRIPTION, base_url=url)

    def call(self, tool, arguments):
        """Again if the connections function was down, since nothing was proposed then."""
        while True:
            self.run.sources.run(1)
            self.work()
            answer = self.run.agent(tool, **arguments)
            if answer.get("proposal_id"):
                return answer
            assert answer.get("code") == "upstream_error", answer

    def propose(self, *steps):
        return self.call("propose_changes", {"title": "Tidy up", "steps": list(steps)})

    def approve(self, proposed, after=None, **edits):
        """It asks again if it is shown a new preview, and agrees to send what cannot be read."""
        way = "approve?unchecked=true" + (f"&after={after['proposal_id']}" if after else "")
        for _ in range(RETRIES):
            if self.run.proposal(proposed)["status"] != "pending":
                return
            self.work()
            route = f"proposals/{proposed['proposal_id']}/{way}"
            answer = self.run.owner("approve a task", "POST", route, edits, logged=False).answer
        raise AssertionError(f"a proposal could not be approved: {answer}")

    def undo(self, proposed):
        """Again if the connections function was down, or a step's issue could not be read."""
        for _ in range(RETRIES):
            self.work()
            if not (call := recover(self.run, "undo", proposed)).accepted:
                assert call.answer["code"] == "upstream_error", call.answer
            elif "cannot be checked" in str(self.run.proposal(call.answer)["steps"]):
                # Such a step is left out, and this person wants it.
                self.run.review("reject", call.answer, reason="Later.")
            else:
                return call.answer
            self.run.sources.run(LONGEST_PAUSE)
        raise AssertionError("a proposal could not be undone")

    def see_through(self, *task, by_hand=None):
        """The task's proposals, oldest first. `by_hand` is the edit that replaces references."""
        run, pause = self.run, 0
        for _ in range(ROUNDS):
            before = self.trackers.done
            run.sources.run(pause)
            self.work()
            self.trackers.check()
            found = [run.proposal(each) for each in task]
            recorded = sum(step["status"] == "executed" for it in found for step in it["steps"])
            assert recorded <= self.trackers.done, "a step that did not happen is shown as executed"
            if all(each["status"] == "executed" for each in found):
                assert self.trackers.done == len(self.trackers.expected), "a step was never sent"
                return
            acted = self._recover(task, found, recorded, by_hand)
            is_moving = acted or self.trackers.done > before
            pause = 0 if is_moving else min(10 * pause + 6, LONGEST_PAUSE)
        raise AssertionError("a proposal had no way forward")

    def _recover(self, task, found, recorded, by_hand):
        """Continue each one that has stopped, oldest first, for as long as that is accepted."""
        acted = False
        for place, (proposed, proposal) in enumerate(zip(task, found, strict=True)):
            ways = proposal["ways_forward"]
            if "resolve" in ways:
                said = {"happened": self.trackers.vouch(recorded), "attempt": proposal["attempt"]}
                recover(self.run, "resolve", proposed, **said)
            elif "has no value at" in (proposal["error"] or {}).get("error", ""):
                # A step whose answer was lost has no result for a later one to use.
                recover(self.run, "reopen", proposed)
                self.approve(proposed, edit=by_hand)
            elif "retry" in ways:
                if recover(self.run, "retry", proposed).accepted:
                    acted = True
                    # The worker is as quick as the person, who does not look again in between.
                    self.run.sources.run()
                    self.work()
                    continue
            elif "reopen" in ways:
                recover(self.run, "reopen", proposed)
            elif proposal["status"] == "pending":
                self.approve(proposed, task[place - 1] if place else None)
            else:
                continue
            return True
        return acted

    def cancels_at_times(self, proposed):
        """In the middle of other calls, so that some come while a step is being sent."""
        functions, usual = self.run.functions, self.run.functions.rival
        cancels = []

        def rival():
            if len(cancels) < MOST_CANCELS and functions.dice.random.random() < 0.3:
                cancels.extend(recover(self.run, "cancel", proposed).accepted)
            else:
                usual()

        return patch.object(functions, "rival", rival)


def patched(name, number, **fields):
    return name, "PATCH", f"/issues/{number}", fields


def a_set(team):
    """Across connections, with references, two steps on one thing, and one that is dropped."""
    proposed = team.propose(
        create(title="Bug"),
        update(2, on="desk", title=result_of(1, "body.title")),
        update(1, cost=1),
        update(3, cost=3),
        update(1, cost=2),
        notify(result_of(1)),
    )
    team.trackers.expect(
        ("forge", "POST", "/issues", {"title": "Bug"}),
        patched("desk", 2, title="Bug"),
        patched("forge", 1, cost=1),
        patched("forge", 1, cost=2),
        ("forge", "POST", "/issues/61/notify", {"text": "Hello"}),
    )
    team.approve(proposed, drop=[4])
    with team.cancels_at_times(proposed):
        team.see_through(proposed, by_hand={"2": {"body": {"title": "Bug"}}, "6": {"number": 61}})


def a_set_that_a_rule_approves(team):
    team.run.set_policy(EVERYTHING)
    team.trackers.expect(patched("desk", 11, cost=1), patched("forge", 11, cost=1))
    team.see_through(team.propose(update(11, on="desk", cost=1), update(11, cost=1)))


def writes_approved_together(team):
    """Newest first, each to follow the one before it, as the console does."""
    steps = update(21, cost=1), update(21, on="desk", cost=1), update(21, cost=2)
    task = [done(team.call(each["tool"], each["arguments"])) for each in steps]
    team.trackers.expect(
        patched("forge", 21, cost=1), patched("desk", 21, cost=1), patched("forge", 21, cost=2)
    )
    for earlier, each in reversed(list(zip([None, *task], task, strict=False))):
        team.approve(each, earlier)
    team.see_through(*task)


def an_undo(team):
    """Of a set that ran undisturbed. A colleague has since changed two of its issues."""
    run, forge = team.run, team.trackers.apis["forge"]
    costs = ("forge", 31, 1), ("forge", 32, 1), ("desk", 31, 1), ("forge", 31, 2)
    with patch.object(run.functions.dice, "rate", 0):
        # Until the places of dead requests have run out, a preview may not be read.
        run.sources.run(LONGEST_PAUSE)
        team.trackers.expect(*(patched(on, number, cost=cost) for on, number, cost in costs))
        original = team.propose(*(update(number, on, cost=cost) for on, number, cost in costs))
        team.see_through(original)
    forge.change(31, title="Theirs")
    forge.change(32, cost=9)

    team.trackers.expect(
        patched("forge", 31, cost=1), patched("desk", 31, cost=0), patched("forge", 31, cost=0)
    )
    team.see_through(undo := team.undo(original))

    assert run.proposal(original)["undone_by"] == undo["proposal_id"]
    assert (forge.issues[31]["title"], forge.issues[32]["cost"]) == ("Theirs", 9)


TASKS = [a_set, writes_approved_together, a_set_that_a_rule_approves, an_undo]


def tasks_sent_directly(run):
    team = Team(run, runners=False)
    for task in TASKS:
        task(team)


def tasks_sent_by_runners(run):
    team = Team(run, runners=True)
    for task in TASKS:
        task(team)


STORIES = [tasks_sent_directly, tasks_sent_by_runners]
