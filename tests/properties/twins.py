"""One task on two like deployments: as a change set, and then as its steps, one call at a time.

Nothing here knows what a rule means. Whatever the set sent, the steps alone must be able to send,
with the help of no one but the people who approved the set.
"""

import json
from collections import Counter
from contextlib import contextmanager, suppress
from functools import partial

from greenroom.base.errors import Refusal
from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.gate.limits.budget_use import budget_use
from greenroom.gate.limits.daily_limits import proposals_today
from greenroom.gate.storage.people import find_person
from tests.connections.sets.tracker import Tracker
from tests.faults.cloud import Cloud
from tests.faults.dice import Dice
from tests.faults.run import Deployment, quiet
from tests.faults.trackers import DESCRIPTION, NAMES, served, write_of
from tests.harness.world import FakeClock
from tests.properties.tasks import GROUPS, SPONSOR


class Office:
    """A workspace with the task's policy, people and token, and two trackers."""

    def __init__(self, task, cloud, clock):
        self.task, self.world = task, Deployment(cloud.config, clock)
        self.gate, app = self.world.gate, self.world.app
        cloud.attach(app.aws, lambda _, __, request, send: send(request))
        self.written, self._refused_after = [], task.refused_after
        self.world.workspace("ops", [], "strict")
        for name in NAMES:
            url = f"http://127.0.0.1:{cloud.listen(partial(self._answer, name, Tracker()))}"
            connection = NewConnection(name=name, description=DESCRIPTION, base_url=url)
            Setup(app.gate, app.tokens, app.upstream).add(self.owner, connection)
        for name, groups in GROUPS.items():
            app.members.add(self.owner, f"{name}@example.com", "reviewer", groups)
        app.workspaces.set_policy(self.owner, json.dumps({"rules": task.rules}))
        app.workspaces.change(self.owner, {"daily_cap": task.daily_cap})
        sponsor = f"{SPONSOR}@example.com"
        self.agent = self.world.agent(self.owner, allowed_agent_types=task.scope, sponsor=sponsor)

    @property
    def owner(self):
        return self.world.app.workspaces.owner("ops")

    def call(self, tool, arguments, **options):
        given = {"justification": self.task.justification, **options}
        return self.gate.call(self.agent, tool, arguments | {k: v for k, v in given.items() if v})

    def approve(self, name, id, edits):
        """Whether it was accepted. They read the preview of an edit first."""
        person = self._person(name)
        with suppress(Refusal):
            shown = self.gate.preview_edit(person, id, edits)["digest"] if edits else None
            return bool(self.gate.approve(person, id, edits, shown, unchecked=True))
        return False

    def ended(self, id):
        """After a failure, someone tries to continue, and again if they are shown a new preview."""
        for _ in range(2):
            self.world.run_jobs(seconds=5)
            with suppress(Refusal):
                self.gate.retry(self._person(self.task.retrier), id)
        self.world.run_jobs(seconds=5)
        return self.proposal(id)

    def proposal(self, id):
        return self.gate.call(self.owner, "get_proposal", {"proposal_id": id})

    def counted(self):
        state = self.gate.view(self.owner)
        spent = Counter({(each.rule, each.group): each.used for each in budget_use(state)})
        return proposals_today(state), +spent

    def _person(self, name):
        return find_person(self.gate.view(self.owner), f"{name}@example.com")[0]

    def _answer(self, name, api, request):
        if request.method in ("GET", "HEAD"):
            return served(api, request)
        if len(self.written) == self._refused_after:
            self._refused_after = None
            return 422, {}
        if (answer := served(api, request))[0] >= 300:
            return answer
        self.written.append(write_of(name, request))
        # No preview can foresee this, yet it changes what a rule reads of the next step.
        if request.path.endswith("/notify"):
            api.change(int(request.path.split("/")[2]), state="closed")
        return answer


@contextmanager
def office_for(task):
    with Cloud(clock := FakeClock(), Dice()) as cloud, quiet():
        yield Office(task, cloud, clock)
        assert not cloud.crashes


def no_set_does_what_its_steps_could_not(task):
    """Returns how the set ended, in words, so that a test can tell that its tasks vary."""
    with office_for(task) as office:
        try:
            id = office.call("propose_changes", {"title": "Task", "steps": task.steps})[
                "proposal_id"
            ]
        except Refusal as refusal:
            office.world.run_jobs(seconds=5)
            assert not office.written, "a set that was refused sent something"
            return {refusal.code}
        helpers, revision = _review(office, id)
        proposal, (calls, spent) = office.ended(id), office.counted()
    sent = [each["number"] for each in proposal["steps"] if each["status"] == "executed"]
    assert len(sent) == len(office.written), "the card does not say what was sent"
    assert not {*sent} & {*revision.get("drop", ())}, "a dropped step was sent"
    if sent:
        with office_for(task) as alone:
            results = {}
            for number in sent:
                edit = revision.get("edit", {}).get(str(number), {})
                results[number] = _send_alone(alone, number, results, edit, helpers)
            assert alone.written == office.written, "the set sent something else"
            calls_alone, spent_alone = alone.counted()
        assert calls >= calls_alone, "the set counts for less against the daily cap"
        # What a person approves or retries is not taken from a budget.
        if not helpers and proposal["attempt"] == 1:
            assert spent >= spent_alone, "the set counts for less against a budget"
    facts = {
        "unaided": sent and not helpers,
        "several approvers": sent and len(helpers) > 1,
        "dropped": sent and revision.get("drop"),
        "edited": {*map(str, sent)} & {*revision.get("edit", ())},
        "referred": any("$step" in str(task.steps[number - 1]) for number in sent),
        "continued": sent and proposal["attempt"] > 1,
    }
    return {(proposal["error"] or {}).get("code", proposal["status"]), *filter(facts.get, facts)}


def _review(office, id):
    """Those whose approval or edit was accepted, and the drops and edits that stand."""
    helpers, revision = [], {}
    for name, edits in office.task.reviews:
        if office.proposal(id)["status"] == "pending" and office.approve(name, id, edits):
            helpers.append(name)
            revision |= edits
    return helpers, revision


def _send_alone(office, number, results, edit, helpers):
    step, options = office.task.steps[number - 1], {"idempotency_key": f"step-{number}"}
    arguments = _resolved(step["arguments"], results)
    try:
        if edit and office.call(step["tool"], arguments, dry_run=True)["policy_effect"] != "review":
            # Alone, no reviewer would have had it to edit. So the agent asks for the edited call.
            arguments, edit, options["justification"] = arguments | edit, {}, "As edited."
        id = office.call(step["tool"], arguments, **options)["proposal_id"]
    except Refusal as refusal:
        # A write that a rule approves is sent within the call, and the system may refuse it.
        if refusal.code != "failed":
            raise AssertionError(f"alone, step {number} is refused: {refusal.code}") from None
        id = refusal.proposal_id
    # Twice, since whoever may make the edit need not come first.
    for name in helpers * 2:
        if office.proposal(id)["status"] == "pending":
            office.approve(name, id, edit)
    proposal = office.ended(id)
    assert proposal["status"] == "executed", f"alone, step {number} is {proposal['status']}"
    return proposal["result"]


def _resolved(value, results):
    if not isinstance(value, dict):
        return value
    if "$step" not in value:
        return {name: _resolved(each, results) for name, each in value.items()}
    assert value["$step"] in results, "a step was sent without the one whose result it uses"
    return results[value["$step"]]["body"][value["path"].removeprefix("body.")]
