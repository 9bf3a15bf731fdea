"""Adding, replacing and removing people's own credentials."""

import io
import json

import httpx
import pytest

from greenroom.cli.operations.exports import export_workspace
from greenroom.cli.operations.imports import import_workspace
from greenroom.connections.admin import personal
from greenroom.connections.records import LoginKind
from tests.connections.personal.crew import ANA, BEN, OPS, RAE, Forge, crew, forge, get  # noqa: F401
from tests.connections.sets.conftest import refused
from tests.connections.sets.tracker import DESCRIPTION, update
from tests.upstream.fakes import serving, tool
from tests.upstream.protected import Protected

# ruff: noqa: F811


@pytest.fixture
def run(greenroom, monkeypatch, capsys):
    def command(*words, stdin="", by=greenroom.json):
        capsys.readouterr()
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        return by("connection", words[0], "ops", *words[1:])

    return command


def people(shown):
    return {each["person"]: each["health"]["status"] for each in shown["people"]}


def test_an_admin_adds_it_and_gives_people_their_keys_at_the_command_line(
    crew, run, greenroom, tmp_path
):
    (file := tmp_path / "tracker.json").write_text(json.dumps(DESCRIPTION))
    with serving(Forge()) as forge:
        added = run("add", "forge", "--openapi", file, "--base-url", forge.url, "--personal")
        assert (added["personal"], added["offered"], added["people"]) == (True, 5, [])

        wrong = run("credential", "forge", "--as", ANA, stdin="wrong\n", by=greenroom.fails)
        assert "refused that credential" in wrong
        stranger = "credential", "forge", "--as", "zed@example.com"
        assert "not in this workspace" in run(*stranger, stdin="key\n", by=greenroom.fails)
        assert crew.stored_credentials() == []

        shown = run("credential", "forge", "--as", "Ana@Example.com", stdin="key-of-ana\n")
        assert people(shown) == {ANA: "ok"}
        assert run("test", "forge", "--as", ANA)["ok"]
        held = crew.call(ANA, update(1, cost=5))
        assert f"Made as\n  {ANA}" in greenroom(
            "inbox", "show", "ops", held["proposal_id"]
        ).replace(":", "")

        assert people(run("credential", "forge", "--as", ANA, "--remove")) == {}
        assert crew.stored_credentials() == []


def test_a_key_that_is_given_as_it_is_added_is_the_adders_own(crew, run, tmp_path):
    (file := tmp_path / "tracker.json").write_text(json.dumps(DESCRIPTION))
    with serving(Forge()) as forge:
        words = (
            "--openapi",
            file,
            "--base-url",
            forge.url,
            "--personal",
            "--header",
            "Authorization",
        )
        assert people(run("add", "forge", *words, stdin="key-of-ben\n")) == {"owner": "ok"}
        assert crew.gate.call(crew.owner, "forge_get", {"number": 1})["status"] == 200
        refused("credential_needed", crew.call, ANA, get(1))


def test_a_shared_connection_has_nobodys_own_credential_and_a_personal_one_no_shared_key(
    crew, run, greenroom, server
):
    run("add", "docs", "--mcp", server.url)
    assert "not personal" in run("credential", "docs", "--as", ANA, by=greenroom.fails)
    assert "not personal" in crew.connect(ANA, "key", "docs").json["error"]
    keyed = "add", "wiki", "--mcp", f"{server.url}?api_key=0123456789abcdef", "--personal"
    assert "would be everyone's" in run(*keyed, by=greenroom.fails)


def test_a_working_key_is_replaced_only_by_one_that_works_and_the_old_one_is_deleted(crew, forge):
    before = crew.stored_credentials()
    assert crew.connect(ANA, "mistyped").refusal == (400, "invalid_input")
    assert crew.stored_credentials() == before

    forge.holders["new-key-of-ana"] = ANA
    assert crew.connect(ANA, "new-key-of-ana").status == 200

    assert len({*crew.stored_credentials()} ^ {*before}) == 2
    row = crew.world.audit(crew.owner)[-1]
    assert (row.actor, row.connection, row.sponsor) == (ANA, "forge", ANA)
    assert "key-of" not in crew.browsers[ANA].get(f"{OPS}/my-connections").text


def test_a_person_brings_only_the_kind_of_credential_that_the_admin_named(crew, server):
    crew.add("docs", mcp=server.url, asks_for=LoginKind(headers=["X-Key"]))
    logins = {"x-key": "hers"}, {"X-Key": "hers", "X-Forwarded-User": BEN}, {"Authorization": "a"}
    replies = [crew.connect(ANA, name="docs", login={"headers": each}) for each in logins]
    assert [each.status for each in replies] == [200, 403, 403]


def test_people_sign_in_with_oauth_and_each_gets_a_session_of_their_own(crew):
    with serving(Protected(tools=[tool("me", annotations={"readOnlyHint": True})])) as server:
        assert crew.add("docs", mcp=f"{server.url}/mcp").tools == []
        used = []
        for person in ANA, BEN:
            begun = crew.browsers[person].post(f"{OPS}/my-connections/docs/sign-in", {}).json
            back = httpx.get(begun["url"], trust_env=False).headers["location"]
            login = {"browser": True, "attempt": begun["attempt"], "callback_url": back}
            assert crew.connect(RAE, name="docs", login=login).status == 400
            assert crew.connect(person, name="docs", login=login).status == 200
        for person in ANA, BEN, ANA:
            crew.call(person, {"tool": "docs_me", "arguments": {}})
            headers = server.received[-1].headers
            used.append((headers["authorization"], headers["mcp-session-id"]))

        assert used[0] == used[2]
        assert not {*used[0]} & {*used[1]}
        crew.world.run_jobs(hours=2)
        assert len(crew.stored_credentials()) == 2


def test_everyones_credentials_go_with_the_connection(crew, forge, monkeypatch):
    monkeypatch.setattr(personal, "_FORGOTTEN_AT_ONCE", 1)
    crew.setup.remove(crew.owner, "forge")

    assert crew.stored_credentials() == []
    items = crew.gate.view(crew.owner).table.scan()
    assert [it["pk"] for it in items if it["pk"].endswith(("accounts", "connection-health"))] == []


def test_an_export_has_the_connection_and_nobodys_credential(crew, forge, tmp_path):
    export_workspace(crew.gate, crew.owner, file := tmp_path / "ops.jsonl")
    assert not any(
        name.rpartition("/")[2] in file.read_text() for name in crew.stored_credentials()
    )

    import_workspace(crew.gate, file, "copy")

    owner = crew.world.app.workspaces.owner("copy")
    crew.world.app.members.add(owner, ANA, "reviewer")
    agent = crew.world.agent(owner, sponsor=ANA)
    refused("credential_needed", crew.gate.call, agent, "forge_get", {"number": 1})
