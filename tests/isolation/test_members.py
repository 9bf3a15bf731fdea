"""A member among other people's proposals, on every route and command that admits members."""

import json
from typing import get_args

import pytest

from greenroom.cli.main import all_commands, main
from greenroom.gate.model.proposal import Shelf
from greenroom.gate.review.permits import Terms
from tests.api.console.visitors import member
from tests.cli.conftest import greenroom  # noqa: F401
from tests.harness.http import Client
from tests.isolation.table import COMMANDS, ROUTES, url
from tests.isolation.test_permissions import leaves

OURS = "/api/console/workspaces/ours"
MIA, BO, THEIR_WORD = "mia@example.com", "bo@example.com", "classified"
POLICY = "rules: [{name: own, effect: review, reviewers: [$sponsor]}]"


class Office:
    """Mia has one pending proposal. Bo has an executed one, a pending one and a permit."""

    def __init__(self, world):
        self.world, self.owner = world, world.workspace("ours", ["notes", "board"], POLICY)
        self.mia, bo = (member(world, self.owner, each, "member") for each in (MIA, BO))
        self.agent = Client(world.app, self.mia.post(f"{OURS}/tokens", {}).json["token"])
        self.token = bo.post(f"{OURS}/tokens", {"name": THEIR_WORD}).json
        # What was written is the workspace's, and shows in anyone's preview of the next write.
        [self.done], [self.pending] = self.more(1, "Public"), self.more(1)
        person = world.app.members.principal(self.owner.workspace, BO, None)
        world.gate.approve(person, self.done, permit=Terms(same=["text"]))
        self.own = self.agent.tool("write_note", text="Mine").json["proposal_id"]

    def more(self, count, word=THEIR_WORD):
        agent = Client(self.world.app, self.token["token"])
        texts = (f"{word} {self.world.gate.new_id()}" for _ in range(count))
        return [agent.tool("write_note", text=text).json["proposal_id"] for text in texts]

    def stored(self):
        return list(self.world.gate.view(self.owner).table.scan())

    def tells(self, text, asked=""):
        facts = {THEIR_WORD, BO, self.token["id"], self.done, self.pending} - {asked}
        return [each for each in facts if each in text]


@pytest.fixture
def office(world):
    return Office(world)


def test_no_route_shows_or_changes_what_is_someone_elses(office):
    before = office.stored()
    bodies = {"reject": {"reason": "No."}, "resolve": {"happened": True}}
    bodies |= {"comments": {"text": "Hello."}}
    bodies |= {each: {"ids": [office.done, office.pending]} for each in ("check", "left-out")}
    for (method, path), admitted in ROUTES.items():
        reads = method == "GET" or "/inbox/" in path
        if not ("member" in admitted and "{workspace}" in path and (reads or "{id}" in path)):
            continue
        for id in office.done, office.pending, office.token["id"]:
            address = url(path, workspace="ours", id=id)
            reply = office.mia.request(method, address, bodies.get(path.rpartition("/")[2]))
            assert office.tells(reply.text, id if "{id}" in path else "") == [], (method, path)
            assert reply.status == (404 if "{id}" in path else 200), (method, path, reply.text)
    assert office.stored() == before


@pytest.mark.usefixtures("greenroom")
def test_no_command_does(office, capsys):
    before, given = office.stored(), {"--token": office.token["id"], "--since": "1h"}
    capsys.readouterr()
    for name, command in leaves(all_commands()).items():
        if "member" not in COMMANDS[name] or name == "greenroom login":
            continue
        for id in office.done, office.pending:
            words, positional = name.split()[1:], ["ours", id, "x"]
            for each in (it for it in command.params if it.required or it.name == "ids"):
                option = each.opts[0]
                is_option = option.startswith("-")
                words += [option, given.get(option, "x")] if is_option else [positional.pop(0)]
            main([*words, *["--happened"] * name.endswith("resolve"), "--as", MIA])
            said = "".join(capsys.readouterr())
            assert office.tells(said, id) == [], name
            assert id not in words or "There is no" in said, (name, said)
    assert office.stored() == before


def test_every_list_count_and_poll_has_only_their_own(office):
    def ids(path):
        found = office.mia.get(f"{OURS}/{path}").json
        return [each["id"] for each in (found["proposals"] if isinstance(found, dict) else found)]

    for status in get_args(Shelf):
        own = [office.own] * (status in ("pending", "all"))
        assert ids(f"inbox?status={status}") == ids(f"proposals?status={status}") == own
        assert [it["id"] for it in office.agent.tool("list_inbox", status=status).json] == own
    assert ids(f"inbox?status=evidence&tool=write_note&token_id={office.token['id']}") == []
    assert ids(f"inbox?status=all&words={THEIR_WORD}") == []

    live = office.mia.get(f"{OURS}/live?board=true").json
    assert (live["waiting"]["pending"], live["board"]) == (1, None)
    office.more(1)
    assert office.mia.post(f"{OURS}/proposals/{office.own}/approve").json["status"] == "executed"
    assert ids(f"inbox/changes?row={live['rows']}") == ids("inbox?status=executed") == [office.own]
    assert office.mia.get(f"{OURS}/live").json["waiting"]["pending"] == 0


def test_their_agent_learns_no_more_than_they_do(office):
    for tool in "get_proposal", "withdraw_proposal":
        assert office.agent.tool(tool, proposal_id=office.pending).refusal == (404, "not_found")
    assert office.agent.tool("get_agent_first_metrics").refusal == (403, "out_of_scope")


def test_a_reviewer_sees_them_all(world, office):
    sam = member(world, office.owner, "sam@example.com", "reviewer")
    assert len(sam.get(f"{OURS}/inbox?status=all").json["proposals"]) == 3


def test_a_members_page_reads_the_same_however_much_others_propose(world, office):
    def bytes_read():
        sizes, events = [], world.gate.aws.client("dynamodb").meta.events

        def note(parsed, **_):
            sizes.append(len(json.dumps(parsed.get("Items", []), default=str)))

        events.register("after-call.dynamodb.Query", note)
        for path in "inbox", "inbox?status=all", "proposals", "live":
            assert office.mia.get(f"{OURS}/{path}").status == 200
        events.unregister("after-call.dynamodb.Query", note)
        return sum(sizes)

    few = bytes_read()
    office.more(20)
    assert bytes_read() == few > 0
