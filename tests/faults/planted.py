"""`make planted-bugs`: plant each bug in turn, and expect the runs of `make faults` to find it.

The search skips the stories that cannot reach a bug, but is not told which fault exposes it. A seed
counts only if it passes without the bug, and if a check failed. A crash could as well mean that
a patch no longer fits the code.
"""

import gc
import sys
from contextlib import contextmanager
from itertools import islice
from unittest.mock import patch

from greenroom.connections import accounts
from greenroom.gate.context import Context
from greenroom.gate.jobs import timers, upkeep
from greenroom.gate.jobs.final_check import Later
from greenroom.gate.jobs.own_job import OwnJob
from greenroom.gate.jobs.runs import settle
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.limits import budget_use
from greenroom.gate.proposals import quorum
from greenroom.gate.proposals.transaction import Transaction
from greenroom.gate.storage.head import Reach
from greenroom.packs.outreach.mail import smtp
from greenroom.packs.outreach.mail.letter import NotSent
from greenroom.upstream import remote
from tests.faults import change_sets, connected, fleet, personal
from tests.faults.campaign import play_seed, seeds, story_of

MOST_RUNS = 100


def a_freeze_or_a_new_policy_leaves_the_other_lanes_heads_alone():
    def stage(state, *changes, usual=Context.stage, **named):
        needs = state.needs
        usual(state, *changes, **named)
        state.needs = min(state.needs, max(needs, Reach.LANE_0))

    return patch.object(Context, "stage", stage)


def an_approval_counts_after_its_giver_is_removed():
    def count(state, proposal, usual=quorum._count):
        given = proposal.review.signatures or ()
        usual(state, proposal)
        current = [each for each in given if each.digest == proposal.shown.digest]
        proposal.review.signatures = current or None

    return patch.object(quorum, "_count", count)


def a_payment_in_doubt_is_given_back_to_its_budget():
    def fail(tx, proposal, failure, usual=Transaction.fail):
        budget_use.give_back(tx.state, proposal)
        usual(tx, proposal, failure)

    return patch.object(Transaction, "fail", fail)


def a_write_to_a_connection_is_invoked_again_when_its_answer_is_lost():
    def invoke(*request, repeatable, usual=remote.invoke):
        return usual(*request, repeatable=True)

    return patch.object(remote, "invoke", invoke)


@contextmanager
def a_write_is_sent_again_when_the_request_that_claimed_it_dies():
    by_requests = set()

    def claim(*own, usual=OwnJob.claim):
        unfinished = usual(*own)
        if unfinished.job.claimed:
            by_requests.add((unfinished.job.id, unfinished.job.due))
        return unfinished

    def run_job(store, caller, job, usual=timers.run_job, **named):
        if job.claimed and (job.id, job.due) in by_requests:
            settle(work := JobRun(store, caller, job), lambda it: it.put_off(Later(job.due)))
            return work
        return usual(store, caller, job, **named)

    with patch.object(OwnJob, "claim", claim), patch.object(timers, "run_job", run_job):
        yield


def a_mail_server_that_hangs_up_is_taken_to_have_sent_nothing():
    return patch.object(smtp, "MaybeSent", NotSent("It hung up.", temporary=True))


def a_set_that_is_retried_starts_again_from_its_first_step():
    def advance(tx, proposal, to, *reason, usual=Transaction.advance, **named):
        if proposal.status == "failed" and to == "approved":
            proposal.payload.outcomes = []
        usual(tx, proposal, to, *reason, **named)

    return patch.object(Transaction, "advance", advance)


def a_write_follows_one_that_failed_as_if_it_had_run():
    return patch.object(upkeep, "_goes_ahead", lambda *_: True)


def the_first_credential_that_a_personal_connection_used_is_kept_for_everyone():
    first = {}

    def through(connection, account, usual=accounts.through):
        own = usual(connection, account)
        return own.model_copy(update={"target": first.setdefault(connection.shared_id, own.target)})

    return patch.object(accounts, "through", through)


BUGS = {
    "lanes": a_freeze_or_a_new_policy_leaves_the_other_lanes_heads_alone,
    "quorum": an_approval_counts_after_its_giver_is_removed,
    "budgets": a_payment_in_doubt_is_given_back_to_its_budget,
    "connections": a_write_to_a_connection_is_invoked_again_when_its_answer_is_lost,
    "requests": a_write_is_sent_again_when_the_request_that_claimed_it_dies,
    "mail": a_mail_server_that_hangs_up_is_taken_to_have_sent_nothing,
    "sets": a_set_that_is_retried_starts_again_from_its_first_step,
    "together": a_write_follows_one_that_failed_as_if_it_had_run,
    "personal": the_first_credential_that_a_personal_connection_used_is_kept_for_everyone,
}
TASKS = (*change_sets.STORIES, personal.tasks_made_as_a_sponsor)
SENDS = (connected.a_direct_connection, connected.writes_that_requests_send)
STORIES = {
    "lanes": [fleet.a_fleet],
    "quorum": [fleet.a_fleet],
    "budgets": [fleet.a_fleet],
    "connections": SENDS,
    "requests": SENDS,
    "mail": [fleet.a_fleet_that_sends_mail],
    "sets": TASKS,
    "together": TASKS,
    "personal": [personal.a_fleet_with_personal_credentials],
}


def find(bug, stories):
    """How it was found, or None."""
    reaching = (seed for seed in seeds(1) if story_of(seed) in stories)
    for runs, seed in enumerate(islice(reaching, MOST_RUNS), 1):
        with bug():
            failure = play_seed(seed).failures.get(seed)
        if failure and not play_seed(seed).failures:
            complaint = next(line for line in failure.splitlines()[1:] if line[0] != " ")
            if complaint.startswith("AssertionError") and "Crashes: []" in failure:
                return f"Found in run {runs} (seed {seed}, {story_of(seed).__name__}). {complaint}"
    return None


def main(areas):
    gc.set_threshold(50_000, 20, 100)
    missed = False
    for area in areas or BUGS:
        print(f"{area}: {BUGS[area].__name__.replace('_', ' ')}", flush=True)
        found = find(BUGS[area], STORIES[area])
        print(f"  {found or f'NOT FOUND in {MOST_RUNS} runs.'}", flush=True)
        missed |= not found
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
