"""What an approval promises. Each function tries one promise on one random call of a tool."""

from contextlib import suppress

from greenroom import Plan, Refusal
from greenroom.access import freeze as freezing
from greenroom.base.aws.items import Key, stored_key
from greenroom.gate.storage.head import Head
from greenroom.gate.values.canonical import plain
from tests.properties.episodes import (
    approve,
    at_the_first_commit,
    plannings,
    something_happens,
    valid_call,
    waiting,
)
from tests.properties.generators import GENERATORS

EVERYTHING = {"name": "everything", "effect": "auto_approve"}


def read(preview):
    """What a reviewer reads of a plan or a proposal: its changes, or else its summary."""
    return plain(preview.proposal_data).get("changes") or preview.summary


def must_run(outcome, complaint):
    assert isinstance(outcome, Plan), f"{complaint}: {outcome.message}"
    return outcome


def what_was_shown_is_what_happens(scene, tool):
    id, arguments = waiting(scene, tool)
    stakes, shown = GENERATORS[tool].stakes(scene, arguments), scene.gate.look(scene.owner, id)
    # The console sends the digest of what it drew. The command line goes by the stored preview.
    digest = scene.pick(shown.digest, None)
    for _ in range(scene.random.randint(1, 3)):
        something_happens(scene, tool)
    stakes_now = GENERATORS[tool].stakes(scene, arguments)

    outcome = approve(scene, id, digest=digest)

    if isinstance(outcome, Plan):
        assert read(outcome) == read(shown), "what ran is not what was shown"
        assert stakes_now == stakes, "the preview left out something that matters"
        return
    assert GENERATORS[tool].stakes(scene, arguments) == stakes_now, "a refused approval acted"
    stored = scene.proposal(id)
    if stored["status"] != "expired":
        assert (outcome.code, stored["status"]) == ("conflict", "pending"), outcome.message
        ran = must_run(approve(scene, id), "the new preview could not be approved")
        assert read(ran) == (stored["proposal_data"].get("changes") or stored["summary"])


def nothing_that_merely_ticks_holds_up_an_approval(scene, tool):
    id, _ = waiting(scene, tool)
    scene.world.run_jobs(seconds=scene.random.randint(1, 20))
    if GENERATORS[tool].stage == "voting":
        scene.vote(scene.ideas[scene.pick(0, 1)], scene.fresh("viewer"))  # Both are winning.

    must_run(approve(scene, id), "an approval was held up by something that only ticks")


def an_open_proposal_shows_what_it_would_do_now(scene, tool):
    id, _ = waiting(scene, tool)
    revoked = scene.random.random() < 0.25
    scene.revoke() if revoked else something_happens(scene, tool)

    listed = id in scene.pending_list()
    seen = scene.gate.look(scene.owner, id)

    assert listed == (seen.status == "pending"), "a proposal that cannot run is still listed"
    assert not (revoked and listed), "a revoked token's proposal is still pending"
    if listed:
        ran = must_run(approve(scene, id, digest=seen.digest), "the preview was out of date")
        assert read(ran) == read(seen)


def after_an_edit_everyone_reads_what_ran(scene, tool):
    id, _ = waiting(scene, tool)
    before, edits = scene.gate.look(scene.owner, id), GENERATORS[tool].edit(scene)
    try:
        preview = scene.gate.preview_edit(scene.owner, id, edits)
    except Refusal:
        assert isinstance(approve(scene, id, edits), Refusal), "an edit ran with no preview"
        return

    ran = must_run(approve(scene, id, edits, preview["digest"]), "a previewed edit was refused")

    told = scene.world.call(scene.proposer, "get_proposal", proposal_id=id)
    [listed] = scene.list_inbox(status="all", agent_type=told["agent_type"], limit=1)
    truth = ran.summary, plain(ran.proposal_data).get("changes")
    for view in plain(preview), told, listed:
        said = view["summary"], view["proposal_data"].get("changes")
        assert said == truth, "an edited proposal does not say what ran"
    if told["decision"] == "edited":
        assert (told["original"]["summary"], told["arguments"]) == (
            before.summary,
            before.arguments,
        )


def the_claim_checks_everything_again(scene, tool):
    def freeze():
        freezing.freeze(scene.gate, scene.owner, freezing.FreezeRequest())

    def deny():
        scene.set_policy({"name": "no", "tools": [tool], "effect": "deny"})

    for stop in freeze, deny, scene.revoke:
        (id, _), sent = waiting(scene, tool), scene.sent
        must_run(approve(scene, id), "it could not be approved")
        # The hardest moment: the job has begun, and is about to commit its claim.
        with at_the_first_commit(scene, "before-send", lambda stop=stop, **_: stop()):
            scene.world.run_jobs(minutes=1)
        assert scene.sent == sent, f"something was sent after {stop.__name__}"

        freezing.unfreeze(scene.gate, scene.owner)
        scene.hold_every_call()
        scene.world.run_jobs(minutes=1)
        ending = scene.proposal(id)["status"], scene.sent - sent
        assert ending == (("executed", 1) if stop is freeze else ("failed", 0))


def no_call_is_refused_only_for_losing_a_race(scene, tool):
    arguments, declared = valid_call(scene, tool), scene.tool(tool)
    stakes = GENERATORS[tool].stakes(scene, arguments)
    scene.set_policy(EVERYTHING)

    with at_the_first_commit(scene, "before-send", lambda **_: something_happens(scene, tool)):
        try:
            scene.propose(tool, arguments)
        except Refusal as refusal:
            lost = refusal
        else:
            return

    # The loser of two cancellations must not go on to cancel the fresh round.
    guarded = declared.destructive and not declared.idempotent
    if not (guarded and GENERATORS[tool].stakes(scene, arguments) != stakes):
        with suppress(Refusal):
            scene.propose(tool, arguments)
            raise AssertionError(f"a call was refused only for losing a race: {lost.message}")


def the_commit_guards_all_that_the_plan_read(scene, tool):
    (id, _), guarded = waiting(scene, tool), []

    def note(params, **_):
        for (action,) in map(dict.values, params["TransactItems"]):
            item = action.get("Key") or action["Item"]
            if "ConditionExpression" in action:
                guarded.append({"pk": item["pk"], "sk": item["sk"]})

    state = scene.world.gate.view(scene.owner)
    # The head's own condition guards an item whose present revision it remembers.
    remembered = [
        key
        for name, revision in state.head.revisions.items()
        if (state.table.get(key := Key(*name.split("\n"))) or {}).get("rev", 0) == revision
    ]

    with plannings(scene, tool) as got, at_the_first_commit(scene, "before-parameter-build", note):
        must_run(approve(scene, id), "it could not be approved")

    scope = scene.owner.workspace.scope
    assert stored_key(scope, Head.key().key) in guarded
    unguarded = [k for k in got[0] if k not in remembered and stored_key(scope, k) not in guarded]
    assert not unguarded, f"the commit does not guard what the plan read: {unguarded}"


def nothing_plans_a_call_again_once_it_is_committed(scene, tool):
    arguments, planned = valid_call(scene, tool), []

    def break_down(**_):
        planned.append(len(plans))
        raise MemoryError

    with (
        plannings(scene, tool) as plans,
        at_the_first_commit(scene, "after-call", break_down),
        suppress(MemoryError, Refusal),
    ):
        scene.world.call(scene.owner, tool, **arguments)

    assert [len(plans)] == planned, "a call was planned again after its commit"
