"""Every promise, over every write tool. `make properties` plays many more episodes."""

import os
from dataclasses import replace

import pytest

from greenroom.gate.calls import writes
from greenroom.gate.jobs import final_check
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.proposals import replans
from greenroom.gate.review import previews, verdicts
from greenroom.gate.storage import guards
from greenroom.gate.storage.view import View
from tests.properties import promises
from tests.properties.generators import GENERATORS

EPISODES = int(os.environ.get("EPISODES", 1))
# Each promise, and how many episodes of it each tool gets in one round.
PROMISES = {
    promises.what_was_shown_is_what_happens: 2,
    promises.nothing_that_merely_ticks_holds_up_an_approval: 1,
    promises.an_open_proposal_shows_what_it_would_do_now: 1,
    promises.after_an_edit_everyone_reads_what_ran: 1,
    promises.the_claim_checks_everything_again: 1,
    promises.no_call_is_refused_only_for_losing_a_race: 1,
    promises.the_commit_guards_all_that_the_plan_read: 1,
    promises.nothing_plans_a_call_again_once_it_is_committed: 1,
}


def test_every_write_tool_has_a_generator(scene):
    assert {tool.name for tool in scene.write_tools()} == GENERATORS.keys()


@pytest.mark.parametrize("round", range(EPISODES))
@pytest.mark.parametrize("promise", PROMISES)
def test_the_promise_holds_for_every_tool(scene, promise, round):
    tools = [tool for tool in scene.write_tools() if tool.agent_type]
    if promise is promises.the_claim_checks_everything_again:
        tools = [tool for tool in tools if tool.external]

    for tool in tools * PROMISES[promise]:
        try:
            promise(scene, tool.name)
        except Exception as failure:
            failure.add_note(f"The tool was {tool.name}.")
            raise


def reworded(tool, reword):
    """A pack's author gets the preview wrong."""

    def take_out(patch, scene):
        run = scene.tool(tool).run

        def plan(state, call):
            planned = run(state, call)
            return (
                replace(planned, **reword(planned, state)) if hasattr(planned, "save") else planned
            )

        plan.__name__ = tool
        patch.setitem(vars(scene.tool(tool)), "run", plan)

    return take_out


def patched(owner, name, value):
    return lambda patch, _: patch.setattr(owner, name, value, raising=name != "sent")


def guarding_only_what_is_written(patch, _):
    patch.setattr(guards, "checks", lambda *_: ())
    patch.setattr(guards, "remember", lambda _, head, *__: head.revisions.clear())


def checking_only_at_the_start(state, job, check=final_check.check_allowed):
    if not state._writing:
        check(state, job)


def holding_every_basis(call, plan, hold=writes.WriteCall._hold_basis):
    tool, call.tool = call.tool, replace(call.tool, destructive=True, idempotent=False)
    hold(call, plan)
    call.tool = tool


CHECKS = {
    "comparing the preview at approval": (
        patched(verdicts, "_was_shown", lambda *_: True),
        (promises.what_was_shown_is_what_happens, "adjust_attempts"),
        "what ran is not what was shown",
    ),
    "the winners in a vote's preview": (
        reworded("close_vote", lambda *_: {"changes": [], "summary": "Close the vote"}),
        (promises.what_was_shown_is_what_happens, "close_vote"),
        "left out something that matters",
    ),
    "keeping the time out of a preview": (
        reworded("close_vote", lambda _, state: {"changes": [], "summary": f"Close {state.now}"}),
        (promises.nothing_that_merely_ticks_holds_up_an_approval, "close_vote"),
        "only ticks",
    ),
    "expiring what a list shows": (
        patched(previews, "expire_dead", lambda *_: set()),
        (promises.an_open_proposal_shows_what_it_would_do_now, "set_round_name"),
        "cannot run is still listed",
    ),
    "looking for a revoked token": (
        patched(replans, "why_dead", lambda *_: None),
        (promises.an_open_proposal_shows_what_it_would_do_now, "refund_order"),
        "revoked token's proposal is still pending",
    ),
    "storing the edited preview": (
        patched(StoredProposal, "show", lambda *_: None),
        (promises.after_an_edit_everyone_reads_what_ran, "refund_order"),
        "does not say what ran",
    ),
    "checking in the claim's own commit": (
        patched(final_check, "check_allowed", checking_only_at_the_start),
        (promises.the_claim_checks_everything_again, "refund_order"),
        "something was sent after freeze",
    ),
    "planning a race's loser afresh": (
        patched(writes.WriteCall, "_hold_basis", holding_every_basis),
        (promises.no_call_is_refused_only_for_losing_a_race, "set_round_name"),
        "refused only for losing a race",
    ),
    "guarding items that were only read": (
        guarding_only_what_is_written,
        (promises.the_commit_guards_all_that_the_plan_read, "adjust_attempts"),
        "does not guard what the plan read",
    ),
    "remembering that a commit was sent": (
        patched(View, "sent", property(lambda _: False, lambda *_: None)),
        (promises.nothing_plans_a_call_again_once_it_is_committed, "adjust_attempts"),
        "planned again after its commit",
    ),
}


@pytest.mark.parametrize("check", CHECKS)
def test_a_promise_fails_when_its_check_is_taken_out(scene, monkeypatch, check):
    take_out, (promise, tool), complaint = CHECKS[check]
    take_out(monkeypatch, scene)

    with pytest.raises(AssertionError, match=complaint):  # noqa: PT012
        for _ in range(100):
            promise(scene, tool)
