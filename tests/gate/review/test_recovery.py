"""Cancel, resolve and retry, with packs that are less careful than the guide's."""

from contextlib import suppress
from datetime import timedelta

import pytest

from greenroom import Change, Effects, Failure, Later, Plan
from tests.gate import notes
from tests.packs.board.show import refused


class Desk:
    """The notes pack with another `post_note` and another job."""

    def __init__(self, world, callers, monkeypatch):
        self.world, self.gate, self.patch = world, world.gate, monkeypatch
        self.owner, self.agent = callers
        self.posted = []
        self.job(self.post)

    def post(self, work, job):
        work.claim()
        self.posted.append(job.name)

    def job(self, run, failed=None):
        runner = notes.pack.runners["notes.post"]._replace(run=run, failed=failed)
        self.patch.setitem(notes.pack.runners, "notes.post", runner)

    def propose(self, plan=None, **tool):
        if plan:
            plan.__name__ = "post_note"
        for name, value in (tool | ({"run": plan} if plan else {})).items():
            self.patch.setitem(vars(notes.pack.tools["post_note"]), name, value)
        return self.world.call(self.agent, "post_note")["proposal_id"]

    def look(self, id):
        return self.gate.look(self.owner, id)

    @property
    def likes(self):
        return self.world.call(self.owner, "read_note")["likes"]


@pytest.fixture
def pack(world, desk, monkeypatch):
    return Desk(world, desk, monkeypatch)


def like_and_post(state, _):
    return Plan(save=notes.like(state, notes.Liking()).save, finish=notes.Post(name="first"))


def unlike(state, *_):
    note = state.get(notes.Note.key(name="first"))
    return Effects(save=[note.model_copy(update={"likes": note.likes - 1})])


def show_likes(state, _):
    likes = notes.read_note(state, notes.Named()).likes
    return Plan(changes=[Change("Likes", None, likes)], finish=notes.Post(name="first"))


def failing(code):
    return lambda work, _: work.fail(code, "It went wrong.")


def broken(*_):
    raise KeyError("a made-up secret")


def test_a_failed_function_that_ignores_the_code_undoes_once(pack):
    pack.job(failing(Failure.UNKNOWN), unlike)
    id = pack.propose(like_and_post)
    pack.world.run_jobs()

    pack.gate.resolve(pack.owner, id, happened=False)
    assert pack.likes == 0

    pack.job(pack.post, unlike)
    pack.gate.retry(pack.owner, id)
    pack.world.run_jobs()
    assert (pack.likes, pack.posted) == (1, ["first"])


@pytest.mark.parametrize("ending", ["cancelled", "declined", "not_delivered"])
def test_a_broken_failed_function_blocks_no_way_forward(pack, ending):
    pack.job(failing("declined" if ending == "declined" else Failure.UNKNOWN), broken)
    id = pack.propose(like_and_post)
    if ending == "cancelled":
        pack.gate.cancel(pack.owner, id)
    pack.world.run_jobs()
    if ending == "not_delivered":
        pack.gate.resolve(pack.owner, id, happened=False)

    error = pack.look(id).error
    assert (error.code, "own records (KeyError)" in error.error) == (ending, True)
    pack.job(pack.post)
    pack.gate.retry(pack.owner, id)
    pack.world.run_jobs()
    assert (pack.likes, pack.posted) == (1, ["first"])


def test_a_failed_function_knows_its_proposal_when_the_agent_withdraws(pack):
    seen = []
    pack.job(pack.post, lambda state, *_: seen.append(state.proposal_id))
    id = pack.propose()

    pack.world.call(pack.agent, "withdraw_proposal", proposal_id=id)

    assert seen == [id]


def test_a_retry_does_not_bring_a_scheduled_job_forward(pack):
    def tomorrow(state, call):
        post = notes.Post(name="first", due=state.now + timedelta(days=1))
        return Plan(save=like_and_post(state, call).save, finish=post)

    id = pack.propose(tomorrow)
    pack.gate.cancel(pack.owner, id)
    pack.gate.retry(pack.owner, id)

    pack.world.run_jobs(hours=23)
    assert pack.posted == []
    pack.world.run_jobs(hours=1)
    assert pack.posted == ["first"]


def test_a_retry_does_not_replace_another_proposals_job(pack):
    def named_job(state, call):
        post = notes.Post(name="first", job_id="the-post")
        return Plan(save=like_and_post(state, call).save, finish=post)

    first = pack.propose(named_job)
    pack.gate.cancel(pack.owner, first)
    second = pack.propose()

    with refused("conflict", "taken its place"):
        pack.gate.retry(pack.owner, first)
    pack.world.run_jobs()
    assert pack.look(second).status == "executed"


def test_cancelling_stops_the_plans_other_outside_jobs(pack):
    posts = {"finish": notes.Post(name="first"), "jobs": [notes.Post(name="receipt")]}
    id = pack.propose(lambda *_: Plan(**posts))

    pack.gate.cancel(pack.owner, id)
    pack.world.run_jobs()

    assert (pack.posted, pack.world.alarms()) == ([], [])


def test_a_job_that_has_acted_is_not_reported_as_unsent_by_its_second_claim(pack):
    def two_steps(work, job):
        pack.post(work, job)
        pack.world.app.tokens.revoke(pack.owner, pack.agent.token_id)
        pack.post(work, job)

    pack.job(two_steps)
    id = pack.propose()
    pack.world.run_jobs()

    assert pack.look(id).status == "executed"


def test_a_dismissed_failure_keeps_what_was_approved_and_is_followed_once(pack):
    followed = []
    pack.job(failing("declined"))
    id = pack.propose(show_likes, follow=lambda _, proposal: followed.append(proposal.status))
    pack.world.run_jobs()
    pack.world.call(pack.owner, "like")
    with refused("conflict", "Now: Likes null → 1"):
        pack.gate.retry(pack.owner, id)

    dismissed = pack.gate.dismiss(pack.owner, id)

    assert (dismissed.shown.changes[0]["after"], followed) == (0, ["auto_approved", "failed"])


@pytest.mark.parametrize("size", [375_000, 407_000])
def test_a_proposal_is_accepted_only_with_room_to_end(pack, size):
    def large(*_):
        return Plan(changes=[Change("Text", None, "x" * size)], finish=notes.Post(name="first"))

    pack.job(lambda work, _: work.fail(Failure.UNKNOWN, "가" * 2000))
    if size > 380_000:
        with refused("too_large", "can hold 380 KB"):
            pack.propose(large)
        return
    id = pack.propose(large)
    pack.world.run_jobs()
    pack.gate.resolve(pack.owner, id, happened=False, note="가" * 500)

    assert pack.gate.dismiss(pack.owner, id, "가" * 500).error.code == "not_delivered"


@pytest.mark.parametrize("how", ["cancel", "withdraw"])
def test_a_job_that_never_claims_cannot_be_cancelled_while_it_acts(pack, how):
    def post(work, job):
        pack.posted.append(job.name)
        with refused("conflict", "too late to cancel"):
            if how == "cancel":
                pack.gate.cancel(pack.owner, id)
            else:
                pack.world.call(pack.agent, "withdraw_proposal", proposal_id=id)

    pack.job(post)
    id = pack.propose()
    pack.world.run_jobs(minutes=10)
    assert (pack.look(id).status, pack.posted) == ("executed", ["first"])


def test_a_job_that_has_put_itself_off_can_be_cancelled_again(pack):
    def wait(work, _):
        raise Later(work.state().now + timedelta(hours=1))

    pack.job(wait)
    id = pack.propose()
    pack.world.run_jobs(minutes=1)
    assert pack.gate.cancel(pack.owner, id).error.code == "cancelled"


def test_a_job_that_kills_every_worker_before_it_claims_still_ends(pack):
    class Killed(BaseException):
        pass

    def die(*_):
        pack.posted.append("run")
        raise Killed

    pack.job(die)
    id = pack.propose()
    for _ in range(12):
        with suppress(Killed):
            pack.world.run_jobs(hours=1)
    assert (pack.look(id).error.code, len(pack.posted)) == ("not_delivered", 5)
