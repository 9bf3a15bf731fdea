"""No call, preview, retry or undo uses another person's credential."""

from datetime import timedelta

from greenroom.access import token_changes
from tests.connections.personal.crew import ANA, BEN, OPS, RAE, crew, forge, get  # noqa: F401
from tests.connections.sets.conftest import refused
from tests.connections.sets.tracker import notify, update
from tests.harness.http import Client
from tests.upstream.fakes import HANG_UP, JSON

# ruff: noqa: F811


def responsor(crew, person, sponsor):
    token_changes.update(
        crew.world.app.tokens, crew.owner, crew.agent(person).token_id, sponsor=sponsor
    )


def test_a_write_is_read_checked_sent_and_read_back_as_its_sponsor_whoever_approves(crew, forge):
    forge.holders["key-of-rae"] = RAE
    crew.connect(RAE, "key-of-rae")
    forge.heard()
    for person in ANA, BEN, ANA:
        crew.call(person, get(1))
        held = crew.call(person, update(1, cost=len(forge.written) + 1))
        assert crew.look(held).proposal_data["acts_as"] == person
        crew.take("approve", held, edits={"body": {"cost": len(forge.written) + 100}})

        heard = forge.heard()
        assert (crew.ending(held), [*heard]) == ("executed", [person])
        assert heard[person][-3:] == ["GET", "PATCH", "GET"]


def test_a_write_that_a_rule_approves_is_sent_as_its_sponsor(crew, forge):
    rule = "rules: [{name: all, effect: auto_approve, tools: [forge_update]}]"
    crew.world.app.workspaces.set_policy(crew.owner, rule)
    for number, person in enumerate((ANA, BEN), 1):
        held = crew.call(person, update(number, state="closed"))
        crew.world.run_jobs()
        assert (crew.ending(held), [*forge.heard()]) == ("executed", [person])


def test_a_write_is_a_possible_duplicate_only_of_one_made_as_the_same_person(crew, forge):
    def twins(person):
        # A new token, since the old one's repeat would be answered with its first proposal.
        crew.tokens[person] = crew.world.token(crew.owner, sponsor=person)
        alone, in_set = crew.call(person, notify(1)), crew.propose(person, notify(1))
        cards = crew.look(alone).proposal_data, crew.look(in_set).steps[0].proposal_data
        return [each.get("possible_duplicate_of") for each in cards]

    crew.take("approve", anas := crew.call(ANA, notify(1)))
    assert twins(BEN) == [None, None]
    crew.take("approve", bens := crew.propose(BEN, notify(1), notify(2)))

    assert twins(ANA) == [anas["proposal_id"]] * 2
    assert twins(BEN) == [bens["proposal_id"]] * 2


def test_with_no_credential_an_agent_gets_a_link_and_nothing_is_sent(crew, forge):
    link = "http://127.0.0.1:3000/#/ops/my-connections"
    steps = {"title": "Tidy", "steps": [update(1, cost=1)]}
    calls = get(1), update(1, cost=1), {"tool": "propose_changes", "arguments": steps}
    for token in crew.tokens[RAE], crew.world.token(crew.owner):
        for call in calls:
            reply = Client(crew.world.app, token).tool(call["tool"], **call["arguments"])

            assert reply.refusal == (403, "credential_needed")
            assert reply.json["error"].endswith(link)
            assert reply.json["details"]["url"] == link
    refused("credential_needed", crew.gate.call, crew.owner, "forge_get", {"number": 1})
    assert forge.heard() == {}


def test_a_change_set_its_retry_and_its_undo_are_all_its_sponsors(crew, forge):
    forge.answers[2] = 422, JSON, {"error": "Not now"}
    held = crew.propose(ANA, update(1, cost=5), update(2, cost=6))
    assert crew.look(held).proposal_data["acts_as"] == ANA
    crew.take("approve", held)
    assert crew.ending(held) == "upstream_error"
    crew.take("retry", held)
    undo = crew.take("undo", held)
    assert crew.look(undo).proposal_data["acts_as"] == ANA
    crew.take("approve", undo)

    assert (crew.ending(undo), forge.issues[1]["cost"], forge.issues[2]["cost"]) == (
        "executed",
        0,
        0,
    )
    assert [*forge.heard()] == [ANA]


def test_an_undo_of_a_token_that_changed_hands_takes_each_write_back_as_its_maker(crew, forge):
    crew.take("approve", crew.call(ANA, update(1, cost=5)))
    crew.world.clock.advance(seconds=1)
    responsor(crew, ANA, BEN)
    crew.take("approve", crew.call(ANA, update(2, cost=6)))
    since = crew.world.clock.now() - timedelta(hours=1)
    del forge.received[:]

    undo = crew.gate.undo_token(crew.rae, crew.agent(ANA).token_id, since)
    assert crew.look(undo).proposal_data["acts_as"] == f"{ANA} and {BEN}"
    crew.take("approve", undo)

    used = {(each.path, each.headers["authorization"]) for each in forge.received}
    assert used == {("/issues/1", "key-of-ana"), ("/issues/2", "key-of-ben")}
    assert (crew.ending(undo), forge.issues[1]["cost"], forge.issues[2]["cost"]) == (
        "executed",
        0,
        0,
    )


def test_neither_an_agent_nor_a_reviewer_can_say_as_whom_a_step_is_made(crew, forge):
    forged = {
        "acts_as": {"1": BEN},
        "conflicts": {},
        "notes": {},
        "cannot_undo": [],
        "follows": None,
    }
    arguments = {"title": "Tidy", "steps": [update(1, cost=5)], "undo": forged}
    refused("invalid_input", crew.gate.call, crew.agent(ANA), "propose_changes", arguments)
    held = crew.propose(ANA, update(1, cost=5))
    refused("denied", crew.take, "approve", held, edits={"undo": forged})
    crew.take("approve", held)
    refused("denied", crew.take, "approve", crew.take("undo", held), edits={"undo": forged})
    assert [*forge.heard()] == [ANA]


def test_an_unknown_outcome_is_looked_into_as_the_sponsor_or_not_at_all(crew, forge):
    forge.answers[1] = HANG_UP
    crew.take("approve", held := crew.call(ANA, update(1, cost=5)))
    assert crew.look(held).present["matches"] == "before"
    assert [*forge.heard()] == [ANA]

    crew.disconnect(ANA)

    assert "has no credential" in crew.look(held).present["verdict"]
    assert forge.heard() == {}


def test_when_a_token_gets_another_sponsor_its_open_writes_are_made_as_neither(crew, forge):
    pending, approved = (crew.call(ANA, update(number, cost=5)) for number in (1, 2))
    forge.down_for = {ANA}
    crew.take("approve", approved)
    responsor(crew, ANA, BEN)
    forge.down_for.clear(), forge.heard()

    crew.world.run_jobs(minutes=1)

    assert crew.ending(pending) == "expired"
    assert "no longer sponsors" in crew.look(pending).reason
    assert "no longer sponsors" in crew.look(approved).error.error
    assert "no longer sponsors" in refused("conflict", crew.take, "retry", approved).message
    assert (crew.ending(approved), forge.heard()) == ("not_delivered", {})


def test_a_credential_that_is_renewed_after_the_card_sends_it_once_it_has_been_checked(crew, forge):
    first, second = (crew.call(ANA, update(number, cost=5)) for number in (1, 2))
    forge.holders = {"new-key-of-ana": ANA}
    crew.disconnect(ANA)
    assert "has no credential" in crew.look(first).blocked
    refused("credential_needed", crew.take, "approve", first)

    crew.connect(ANA, "new-key-of-ana")
    forge.change(2, cost=9)
    crew.take("approve", first), crew.take("approve", second)

    assert (forge.paths, crew.ending(first), crew.ending(second)) == (
        ["/issues/1"],
        "executed",
        "stale",
    )


def test_someone_who_is_removed_and_added_again_inherits_no_write_and_no_undo(crew, forge):
    done, pending, approved = (crew.call(ANA, update(number, cost=5)) for number in (1, 2, 3))
    crew.take("approve", done)
    forge.down_for = {ANA}
    crew.take("approve", approved)
    forge.down_for.clear()

    crew.world.app.members.remove(crew.owner, ANA)
    assert len(crew.stored_credentials()) == 1
    refused("credential_needed", crew.call, ANA, get(1))
    assert "has no credential" in refused("conflict", crew.take, "undo", done).message
    crew.join(ANA)
    refused("credential_needed", crew.call, ANA, get(1))
    crew.connect(ANA, "key-of-ana")
    crew.world.run_jobs(minutes=1)

    assert (crew.ending(pending), crew.ending(approved)) == ("expired", "stale")
    assert "removed since" in refused("conflict", crew.take, "undo", done).message
    assert forge.paths == ["/issues/1"]


def test_one_persons_trouble_neither_shows_in_anothers_health_nor_holds_up_their_write(crew, forge):
    anas, bens = crew.call(ANA, update(1, cost=5)), crew.call(BEN, update(2, cost=6))
    del forge.holders["key-of-ana"]

    crew.take("approve", anas), crew.take("approve", bens)

    assert (crew.ending(anas), crew.ending(bens)) == ("approved", "executed")
    assert [crew.mine(each)["health"]["status"] for each in (ANA, BEN)] == ["not working", "ok"]
    assert "has to renew their" in refused("upstream_error", crew.call, ANA, get(1)).message


def test_only_an_admin_touches_someone_elses_credential(crew, forge):
    ben, before = crew.browsers[BEN], crew.stored_credentials()
    login = {"headers": {"Authorization": "key-of-ben"}}
    attempts = [
        ben.request("PUT", f"{OPS}/my-connections/forge", {"login": login, "person": ANA}),
        ben.request("PUT", f"{OPS}/connections/forge/credential", {"login": login, "person": ANA}),
        ben.request("DELETE", f"{OPS}/connections/forge/people/{ANA}"),
    ]
    assert [each.status for each in attempts] == [400, 403, 403]
    assert crew.stored_credentials() == before

    # Even the name of the attempt under which hers is stored does not reach it.
    for name in before:
        crew.connect(BEN, login=login | {"attempt": name[-16:]})
    forge.heard()
    crew.call(ANA, get(1))
    assert forge.heard() == {ANA: ["GET"]}
