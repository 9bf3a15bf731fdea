import pytest

from greenroom.base.aws.items import Put
from greenroom.base.aws.table import Table
from greenroom.gate.values.arguments import Input
from tests.gate import notes
from tests.packs.board.show import refused


def test_a_round_that_was_empty_when_shown_is_not_wiped(show):
    pending = show.agent("cancel_round")
    show.play(show.lineup()[0], "streamer_won")
    played = show.get_board()

    with refused("conflict", "Nothing ran"):
        show.approve(pending)

    assert show.get_board() == played
    assert show.approve(pending).status == "executed"


def test_a_vote_closes_at_the_first_try_unless_its_winners_changed(show):
    first, second, third = show.voting(3, 1)
    show.vote(first, "a")
    pending = show.agent("close_vote", ballotId=show.ballot)
    show.vote(third, "b"), show.vote(third, "c")
    with refused("conflict", "Stunt 3"):
        show.approve(pending)

    show.vote(third, "d"), show.vote(second, "e")

    assert show.approve(pending).result["winnerIds"] == [third]


def test_a_count_of_attempts_is_the_one_shown(show):
    playing = show.lineup()[0]
    show.start_challenge(challengeId=playing)
    show.hold_every_call()
    pending = show.agent("adjust_attempts", challengeId=playing, delta=1)
    show.adjust_attempts(challengeId=playing, delta=1)

    with refused("conflict", "0 → 1. Now: Attempts used 1 → 2"):
        show.approve(pending)


def test_a_vote_does_not_air_a_title_that_was_edited_since(show):
    ids = show.candidates(3)
    show.hold_every_call()
    pending = show.agent("open_vote", challengeIds=ids, durationSeconds=60)
    show.update_challenge(challengeId=ids[0], updates={"title": "Something else"})

    with refused("conflict", "Something else"):
        show.approve(pending)


def test_a_digest_binds_an_approval_whatever_another_reviewer_has_seen(show):
    id = show.agent("cancel_round")["proposal_id"]
    drawn = show.gate.look(show.owner, id)
    show.lineup()
    now = show.gate.look(show.owner, id, keep=True)
    assert now.difference.now

    with refused("conflict"):
        show.gate.approve(show.owner, id, digest=drawn.digest)

    assert show.gate.approve(show.owner, id, digest=now.digest).proposal_data == now.proposal_data


def test_looking_in_the_console_is_not_showing_on_the_command_line(show):
    pending = show.agent("cancel_round")
    show.lineup()
    show.gate.look(show.owner, pending["proposal_id"])

    with refused("conflict"):
        show.approve(pending)


def test_after_an_edit_the_summary_and_changes_are_those_of_what_ran(shop, payments):
    id, edit = shop.refund(600)["proposal_id"], {"order_id": "B-2", "cents": 99_000}
    unedited = shop.proposal(id).digest
    preview = shop.gate.preview_edit(shop.owner, id, edit)
    assert (preview["summary"], shop.proposal(id).status) == (
        "Refund $990.00 on order B-2",
        "pending",
    )
    with refused("conflict"):
        shop.gate.approve(shop.owner, id, edit, unedited)

    shop.gate.approve(shop.owner, id, edit, preview["digest"])

    assert (shop.ending(id), payments.paid) == ("executed", [("B-2", 99_000)])
    seen = shop.world.call(shop.agent, "get_proposal", proposal_id=id)
    assert (seen["summary"], seen["proposal_data"]) == (
        preview["summary"],
        preview["proposal_data"],
    )
    assert seen["original"]["summary"] == "Refund $6.00 on order A-1"


@pytest.mark.parametrize(("editable", "allowed"), [("[cents]", ["cents"]), ("[]", [])])
def test_a_rule_limits_what_a_reviewer_may_change(shop, editable, allowed):
    shop.set_policy(f"rules: [{{name: refunds, effect: review, editable: {editable}}}]")
    id = shop.refund()["proposal_id"]
    assert shop.proposal(id).editable == allowed

    with refused("denied", "not order_id"):
        shop.gate.approve(shop.owner, id, {"order_id": "B-2"})

    edit = {"order_id": "A-1"} | dict.fromkeys(allowed, 5)
    assert shop.gate.approve(shop.owner, id, edit).status == ("edited" if allowed else "approved")


def test_two_refunds_approved_back_to_back_pay_once(shop, payments):
    first, second = shop.approved(150_000), shop.approved(150_001)
    earlier, later = sorted(shop.world.alarms(), key=lambda alarm: float(alarm.job))
    # A second worker takes the second job while the first refund is on its way.
    payments.while_paying = lambda: shop.world.deliver(later)

    shop.world.deliver(earlier)

    assert (shop.ending(first), shop.ending(second, minutes=1)) == ("executed", "stale")
    assert payments.paid == [("A-1", 150_000)]
    with refused("conflict", "only 50000 cents"):
        shop.gate.retry(shop.owner, second)


def test_a_preview_that_cannot_be_read_leaves_the_proposal_pending(shop, payments):
    id = shop.refund()["proposal_id"]
    shop.point_at("http://127.0.0.1:1")

    with refused("failed", "did not return order"):
        shop.gate.approve(shop.owner, id)

    assert "cannot be read" in shop.proposal(id).blocked
    assert shop.gate.expire_dead(shop.owner, [id]) == set()


def test_listing_expires_what_can_no_longer_run(world, desk):
    owner, agent = desk
    revoked = world.agent(owner)
    calls = (revoked, "a"), (agent, "b"), (agent, "c")
    ids = [world.call(who, "write_note", name=n, text="x")["proposal_id"] for who, n in calls]
    world.app.tokens.revoke(owner, revoked.token_id)
    world.call(owner, "write_note", name="b", text="newer")

    assert world.gate.expire_dead(owner, ids) == set(ids[:2])

    assert [each["id"] for each in world.call(owner, "list_inbox")] == ids[2:]


def test_a_proposal_whose_argument_was_renamed_expires(world, desk, monkeypatch):
    class Renamed(Input):
        body: str

    owner, agent = desk
    id = world.call(agent, "write_note", text="x")["proposal_id"]
    monkeypatch.setitem(vars(notes.pack.tools["write_note"]), "input", Renamed)

    with refused("expired", "no longer takes these arguments"):
        world.gate.approve(owner, id)


def before_the_first_commit(monkeypatch, action, commit=Table.commit):
    def once(table, writes, **options):
        monkeypatch.setattr(Table, "commit", commit)
        action(table, writes)
        commit(table, writes, **options)

    monkeypatch.setattr(Table, "commit", once)


def test_a_call_that_loses_a_race_goes_ahead(show, monkeypatch):
    agent = show.agent
    before_the_first_commit(monkeypatch, lambda *_: show.set_round_name(name="Theirs"))

    assert agent("set_round_name", name="Mine")["proposal_status"] == "executed"
    assert show.session("name") == ("Mine",)


def test_the_loser_of_two_cancellations_spares_the_fresh_round(show, monkeypatch):
    before_the_first_commit(monkeypatch, lambda *_: show.cancel_round())

    with refused("conflict", "Someone else"):
        show.cancel_round()


def test_an_item_that_a_plan_only_read_is_guarded(world, desk, monkeypatch):
    owner, agent = desk
    locked = notes.Note(name="first", text="locked")
    # As if the head of an earlier commit had become readable before this item of it.
    late = Put(locked.ref.key, locked.to_item() | {"rev": 1})
    world.app.workspaces.set_policy(owner, "strict")
    before_the_first_commit(monkeypatch, lambda table, _: table.write(late))

    with refused("conflict", "locked"):
        world.call(agent, "write_note", text="x")


@pytest.mark.parametrize("moved_on", [False, True])
def test_a_commit_that_is_sent_again_is_not_planned_again(world, desk, monkeypatch, moved_on):
    owner, agent = desk

    def commit_and_lose_the_reply(table, writes):
        table.commit(writes)
        if moved_on:
            world.call(owner, "like", name="other")

    before_the_first_commit(monkeypatch, commit_and_lose_the_reply)

    assert world.call(agent, "like")["likes"] == 1
    assert world.call(owner, "read_note")["likes"] == 1


def test_an_error_after_the_commit_does_not_plan_it_again(world, desk, monkeypatch):
    def commit_and_break(table, writes):
        table.commit(writes)
        raise RuntimeError

    before_the_first_commit(monkeypatch, commit_and_break)

    with pytest.raises(RuntimeError):
        world.call(desk[0], "like")
    assert world.call(desk[0], "read_note")["likes"] == 1
