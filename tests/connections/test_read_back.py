"""What is read after a write: what really changed, and what an unknown outcome looks like now."""

# ruff: noqa: F811

import json

import pytest

from tests.connections.previews.test_previews import TEXT, api, shown  # noqa: F401
from tests.upstream.fakes import HANG_UP, JSON


def applying(server, effect, answer=(200, JSON, {})):
    """A write changes the thing as `effect(thing, body)` says."""
    usual = server.answer

    def act(request):
        if request.method in ("GET", "HEAD"):
            return usual(request)
        server.thing = effect(server.thing, request.body and request.json)
        return answer

    server.answer = act
    return server


def rows(changes):
    return [(row["kind"], row["label"], row["before"], row["after"]) for row in changes]


def ended(ops, pending):
    ops.approve(pending), ops.world.run_jobs()
    return ops.gate.look(ops.owner, pending["proposal_id"])


def misses(ops):
    return {
        each["upstream"]: each["misses"] for each in ops.cli("connection", "show", "api")["tools"]
    }


def test_what_changed_is_listed_with_the_systems_own_fields_and_no_colleagues(ops, api, shown):
    server = applying(api({"n": 1, "v": 1, "note": "a"}), lambda it, body: it | body | {"v": 2})
    pending = ops.call("api_patch", id="7", body={"n": 2})
    server.thing["note"] = "A colleague's"

    done = ended(ops, pending)

    assert rows(done.observed) == [("changed", "n", 1, 2), ("changed", "v", 1, 2)]
    assert (done.as_predicted, misses(ops)["patch"]) == (True, 0)
    assert "and as predicted\n  ~ n: 1 → 2" in shown(pending)
    assert ops.call("get_proposal", proposal_id=done.id)["as_predicted"] is True


@pytest.mark.parametrize(
    "effect",
    [
        lambda it, _: it,
        lambda it, _: it | {"name": "B"},
        lambda it, body: it | body | {"note": ""},
        lambda _, body: body,
    ],
    ids=["ignored", "stored otherwise", "another field cleared", "another field dropped"],
)
def test_a_preview_that_did_not_come_true_is_counted(ops, api, shown, effect):
    described = {"properties": {"name": TEXT, "note": TEXT}}
    applying(api({"name": "a", "note": "kept"}, body=described), effect)
    pending = ops.call("api_patch", id="7", body={"name": "b"})

    done = ended(ops, pending)

    assert (done.status, done.as_predicted) == ("executed", False)
    assert (misses(ops)["patch"], misses(ops)["put"]) == (1, 0)
    assert "NOT as predicted" in shown(pending)


def test_a_delete_and_an_unpredicted_write_are_read_back(ops, api):
    applying(api({"data": "old"}), lambda _, body: {"data": body["value"]} if body else None)

    renamed = ended(ops, ops.call("api_put", id="7", body={"value": "new"}))
    deleted = ended(ops, ops.call("api_delete", id="7"))

    assert (rows(renamed.observed), renamed.as_predicted) == (
        [("changed", "data", "old", "new")],
        None,
    )
    assert (rows(deleted.observed), deleted.as_predicted) == (
        [("removed", "data", "new", None)],
        True,
    )


def test_a_failed_read_back_changes_no_outcome(ops, api):
    server = api({"n": 1})
    applying(server, lambda it, _: setattr(server, "down", True) or it)

    done = ended(ops, ops.call("api_patch", id="7", body={"n": 2}))

    assert (done.status, done.observed, done.as_predicted) == ("executed", None, None)


def test_what_was_observed_is_masked_and_kept_from_an_agent_that_may_not_read_it(ops, api):
    issued = {"api_key": "made-up-key-1", "plan": "MARKER"}
    applying(api({"n": 1}), lambda it, body: it | body | issued)
    ops.cli("connection", "tool", "api", "get", "--access", "hidden")

    done = ended(ops, ops.call("api_patch", id="7", body={"n": 2}))

    assert [row["after"] for row in done.observed] == [2, "[secret, 13 characters]", "MARKER"]
    assert "MARKER" not in json.dumps(ops.call("get_proposal", proposal_id=done.id))


@pytest.mark.parametrize(("now", "matches"), [(1, "before"), (2, "after"), (9, "neither")])
def test_an_unknown_outcome_shows_which_side_the_present_state_matches(
    ops, api, shown, now, matches
):
    applying(api({"n": 1}), lambda *_: {"n": now}, HANG_UP)
    pending = ops.call("api_patch", id="7", body={"n": 2})

    doubted = ended(ops, pending)

    assert (doubted.ways_forward, doubted.present["matches"]) == (["resolve"], matches)
    assert f"n: before 1, predicted 2, now {now}" in shown(pending)


def test_what_was_predicted_is_listed_first(ops, api):
    applying(api({"hash": "a", "n": 1}), lambda it, body: it | body | {"hash": "b"})

    done = ended(ops, ops.call("api_patch", id="7", body={"n": 2}))

    assert [row["label"] for row in done.observed] == ["n", "hash"]


def test_an_unchanged_state_is_no_sign_against_an_unpredicted_write(ops, api):
    applying(api({"n": 1}), lambda it, _: it, HANG_UP)

    doubted = ended(ops, ops.call("api_patch", id="7", body={"unseen": 2}))

    assert doubted.present["matches"] == "before"
    assert "may not show the write's effect" in doubted.present["verdict"]


def test_a_large_record_fits_a_screen_unless_all_of_it_is_asked_for(ops, api, greenroom, shown):
    api({f"field{n}": "x" * 300 for n in range(200)})
    pending = ops.call("api_patch", id="7", body={"other": 1})

    brief = shown(pending)

    assert len(brief.splitlines()) <= 50
    assert "are not shown. To see them, add --full." in brief
    assert "body.other: 1" in brief
    assert "field199" in greenroom("inbox", "show", "ops", pending["proposal_id"], "--full")
