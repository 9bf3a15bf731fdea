"""An API that keeps secrets, connected to a workspace that Slack and a webhook follow."""

import json
from dataclasses import dataclass, field

import pytest

from greenroom.base.aws.items import decode
from greenroom.gate.storage.principal import Principal
from tests.api.slack.conftest import team, unconnected  # noqa: F401
from tests.cli.conftest import greenroom  # noqa: F401
from tests.upstream.connected import document, json_body
from tests.upstream.fakes import JSON, Api, serving

TEXT = {"type": "string"}
HOOK = {
    "type": "object",
    "properties": {
        "title": TEXT,
        "unlock": {"type": "string", "format": "password"},
        "seed": {"type": "string", "writeOnly": True},
    },
}


@dataclass
class Hooks(Api):
    """It answers a write with what it then holds. A refusal quotes what it was sent."""

    hook: dict = field(default_factory=lambda: {"title": "Old"})
    refusing: bool = False
    echoing: bool = True

    def answer(self, request):
        if request.method == "PATCH" and self.refusing:
            quoted = ", ".join(map(str, request.json.values()))
            return 400, JSON, {"message": f"Will not take {quoted}"}
        if request.method == "PATCH":
            self.hook = self.hook | request.json
        return 200, JSON, self.hook if self.echoing or request.method == "GET" else {}

    @property
    def written(self):
        return [each.json for each in self.received if each.method == "PATCH"]


class Desk:
    def __init__(self, team, terminal, capsys):  # noqa: F811
        self.team, self.world, self.gate = team, team.world, team.world.gate
        self.terminal, self.capsys = terminal, capsys
        self.token = self.world.token(team.owner, name="Asker")

    @property
    def owner(self):
        return self.world.app.workspaces.owner("ops")

    def person(self, role):
        return Principal.of(self.owner.workspace, role, f"{role}@example.com")

    def cli(self, group, command, *words):
        self.capsys.readouterr()
        return self.terminal(group, command, "ops", *words)

    def call(self, tool, /, **arguments):
        agent = self.world.app.tokens.authenticate(f"Bearer {self.token}")
        return self.world.call(agent, tool, **arguments)

    def propose(self, **body):
        return self.call("hooks_update", id=1, body=body)["proposal_id"]

    def executed(self, **body):
        self.gate.approve(self.owner, id := self.propose(**body))
        self.world.run_jobs()
        return id

    def own(self, id):
        return self.call("get_proposal", proposal_id=id)

    def stored(self):
        """All that the table holds, as text."""
        scan = self.world.app.aws.client("dynamodb").scan(TableName=self.world.app.config.table)
        return str([decode(item) for item in scan["Items"]])

    def exported(self, path):
        self.cli("workspace", "export", path)
        return path.read_text()


@pytest.fixture
def hooks():
    with serving(Hooks()) as server:
        yield server


@pytest.fixture
def desk(team, greenroom, capsys, hooks, tmp_path):  # noqa: F811
    id = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}
    hook = {
        "parameters": [id],
        "get": {"operationId": "get"},
        "patch": {"operationId": "update", **json_body(HOOK)},
    }
    (file := tmp_path / "hooks.json").write_text(json.dumps(document({"/hooks/{id}": hook})))
    desk = Desk(team, greenroom, capsys)
    desk.cli("connection", "add", "hooks", "--openapi", file, "--base-url", hooks.url)
    return desk
