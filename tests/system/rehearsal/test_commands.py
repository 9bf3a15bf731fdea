"""Every command, against a deployed stack, with only the permissions in docs/cli-policy.json.

For a new command, add a `run("its words …")` to a test here, or put it in `EXEMPT`. The first test
checks that, and needs no deployment.
"""

import json
import re
import shlex
from pathlib import Path
from unittest.mock import AsyncMock

import pytest

from greenroom.access.sso.sign_on import Identity
from greenroom.app import App
from greenroom.base.aws.stack import deployed_config
from greenroom.base.clock import Clock
from greenroom.cli.main import all_commands
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import OUTSIDE
from tests.api.slack.stand_in import BOT_TOKEN, FINANCE, MAIN, SIGNING_SECRET, Slack
from tests.harness.receiver import receiving
from tests.harness.running import eventually
from tests.isolation.test_permissions import leaves
from tests.system.rehearsal.cloud import STACK, running_cloud
from tests.system.rehearsal.journeys import over_mcp
from tests.upstream.fakes import HANG_UP, JSON, Api, Mcp, serving, tool

EXEMPT = {
    "needs more than the policy": {"adopt", "purge"},
    "acts on no deployed stack": {
        "config schema",
        "dev",
        "env",
        "init",
        "template",
        "build",
        "policy check",
        "runner",
    },
}
INVOICES = """
openapi: 3.1.0
paths:
  /invoice:
    get: {operationId: read}
    put:
      operationId: save
      requestBody: {content: {application/json: {schema: {type: object}}}}
"""


def test_every_command_is_run_here():
    lines = re.findall(r'\brun\(\s*f?"([^"]+)', Path(__file__).read_text())
    names = {name.removeprefix("greenroom ") for name in leaves(all_commands())}
    run = {name for name in names if any(f"{line} ".startswith(f"{name} ") for line in lines)}
    assert names - run == set().union(*EXEMPT.values())


@pytest.fixture(scope="module")
def cloud(tmp_path_factory):
    with running_cloud(tmp_path_factory.mktemp("cloud")) as cloud:
        cloud.deploy()
        yield cloud


@pytest.fixture
def run(cloud):
    """Returns the JSON of a command that must succeed. `more` are words that need no quoting."""
    return lambda line, *more, stdin="": cloud.cli(*shlex.split(line), *more, stdin=stdin)


def test_workspaces(run, tmp_path):
    run("workspace create moving --pack board")
    run("workspace set moving daily_cap=50 lanes=on audit_reads=on")
    assert run("workspace show moving")
    run("call moving set_round_name", '{"name": "Finals"}')
    run("secret set moving key", stdin="made-up")
    run("freeze moving")
    run("unfreeze moving")
    assert run("audit list moving")
    assert run("audit export moving --since 1h --format ocsf")
    assert run("audit verify moving")["ok"]
    assert run("audit reads moving") == []
    run("workspace export moving", tmp_path / "export")
    run("workspace delete moving --yes")
    run("workspace import", tmp_path / "export")
    assert "moving" in [each["id"] for each in run("workspace list")]


def test_the_stack(run):
    # The emulator ignores the template's time to live, and polls its triggers once a second.
    checks = run("doctor")["checks"]
    assert {each["check"] for each in checks if each["status"] != "ok"} <= {"table", "timer"}


def test_tokens(run, cloud, monkeypatch):
    run("workspace create keys --pack board")
    id = run("token issue keys bot")["id"]
    assert cloud.call(run("token rotate keys", id)["token"], "get_board")
    run("token update keys --rate-limit 10", id)
    run("token revoke keys", id)
    run("token oauth --no-client-documents")
    # Twitch itself is left out. The command issues a token for its own use, and revokes it.
    monkeypatch.setattr(
        "greenroom.packs.board.cli.Twitch.run", AsyncMock(side_effect=lambda until: until.close())
    )
    run("chat twitch keys made_up")
    assert [bool(each["revoked_at"]) for each in run("token list keys")] == [True, True]


def test_people_and_single_sign_on(run, monkeypatch):
    run("workspace create staff")
    run("person add staff ana@example.com --role admin")
    assert run("login --as ana@example.com")["url"]
    run("logout")
    run("person map staff Finance --role reviewer")
    assert run("person mappings staff")
    assert run("person list staff")
    run("person unmap staff Finance")
    run("person remove staff ana@example.com --yes")

    # A deployed stack takes no provider on loopback, so its answer is given here.
    issuer = "https://id.example"
    described = dict.fromkeys(
        ("issuer", "authorization_endpoint", "token_endpoint", "jwks_uri"), issuer
    )
    monkeypatch.setattr("greenroom.access.sso.provider._fetch", lambda *_: described)
    run("sso set --client-id made-up --issuer", issuer, stdin="made-up")
    assert run("sso show")["issuer"] == issuer
    run("sso clear")


def test_forgetting_an_account(run, cloud):
    app, address = App(deployed_config(STACK)), "ana@example.com"
    tie = Identity(address=address, issuer="made-up", subject="1", signed_in_at=app.clock.now())
    app.gate.write_apart(OUTSIDE, lambda _: Plan(save=[tie]))
    assert run("sso forget", address)["ok"]


def test_policies(run):
    run("workspace create ruled --pack board")
    run("policy set ruled strict")
    run("policy test ruled open")
    run("policy restore ruled 1")
    assert len(run("policy history ruled")) == 3
    run("policy show ruled")
    run("policy budgets ruled")
    run("policy standings ruled")


def test_notifications(run, monkeypatch):
    """Nothing is pending in this workspace, so the worker calls neither."""
    run("workspace create told")
    run("webhook set told", stdin="https://hooks.example/rehearsal")
    assert run("webhook show told")
    run("webhook clear told")
    run("slack manifest")
    with receiving() as server:
        server.answer = Slack(Clock()).answer
        monkeypatch.setenv("GREENROOM_SLACK_API", f"http://127.0.0.1:{server.port}/api/")
        run("slack connect told --channel", MAIN, stdin=f"{BOT_TOKEN}\n{SIGNING_SECRET}")
        run("slack group told finance --channel", FINANCE)
        assert run("slack show told")["groups"] == {"finance": FINANCE}
        run("slack disconnect told")


def test_outreach(run, cloud, tmp_path):
    cloud.client("sesv2").create_email_identity(EmailIdentity="team@brand.example")
    (sheet := tmp_path / "list.csv").write_text("Handle,Notes\nhiker,Not before May\n")
    run("workspace create brand --pack outreach")
    assert run("influencers import brand", sheet)["created"] == 1
    assert run("influencers checks brand")
    run("influencers answer brand hiker --may-contact --yes")
    run("influencers export brand", sheet)
    run("mail connect brand --provider ses --address team@brand.example")
    assert run("mail show brand")["mailbox"]
    run("mail list brand")
    run("mail disconnect brand")


def test_connections(run):
    run("workspace create linked")
    with serving(Mcp()) as server:
        run("connection add linked docs --header X-Key --mcp", server.url, stdin="first-made-up")
        run("connection credential linked docs --force --header X-Key", stdin="second-made-up")
        assert run("connection test linked docs")["ok"]
        server.tools.append(tool("other"))
        run("connection refresh linked docs")
        run("connection accept linked docs")
        run("connection tool linked docs other --access hidden")
        run("connection profile linked docs none")
        assert len(run("connection show linked docs")["tools"]) == 2
        run("connection remove linked docs --yes")
    assert run("connection list linked") == []


def test_importing_a_clients_file(run, tmp_path):
    run("workspace create moved")
    with serving(Mcp()) as server:
        docs = {"url": server.url, "headers": {"X-Key": "made-up"}}
        listed = {"servers": {"docs": docs, "files": {"command": "made-up"}}}
        (file := tmp_path / "mcp.json").write_text(json.dumps(listed))
        words = file, "--runner-config", tmp_path / "runner.json"
        assert run("connection import moved", *words)["skipped"] == []
        again = run("connection import moved --rewrite", *words)
    assert [each["status"] for each in again["connections"]] == ["unchanged"] * 2
    assert json.loads(file.read_text())["servers"].keys() == {"greenroom"}


def test_configuration(run, tmp_path, monkeypatch):
    file = tmp_path / "coded.yaml"
    monkeypatch.setenv("DOCS_KEY", "made-up")
    with serving(Mcp()) as server:
        docs = {"mcp": server.url, "credential": {"headers": {"X-Key": "${DOCS_KEY}"}}}
        wanted = {"workspace": "coded", "connections": {"docs": docs}, "tokens": [{"name": "bot"}]}
        file.write_text(json.dumps(wanted))
        assert len(run("config apply --yes", file)["secrets"]) == 1
        file.write_text(json.dumps(run("config show coded")))
        assert run("config diff", file)["changes"] == []
    file.write_text(json.dumps(wanted | {"connections": {}, "tokens": []}))
    assert len(run("config apply --prune --yes", file)["changes"]) == 2


class Billing(Api):
    """One invoice. Its script is for writes alone."""

    total = 1

    def answer(self, request):
        if request.method == "PUT" and self.script:
            return self.script.popleft()
        if request.method == "PUT":
            self.total = request.json["total"]
        return 200, JSON, {"total": self.total}


def test_reviewing(run, cloud, tmp_path):
    (description := tmp_path / "api.yaml").write_text(INVOICES)
    run("workspace create ops")

    def propose(total):
        return over_mcp(cloud, token, "billing_save", body={"total": total})["proposal_id"]

    def reaches(status, id):
        eventually(lambda: run("inbox show ops", id)["status"] == status, 60, 1)

    with serving(Billing()) as billing:
        run("connection add ops billing --base-url", billing.url, "--openapi", description)
        token = run("token issue ops --rate-limit 1000")["token"]
        id = propose(2)
        assert [each["id"] for each in run("inbox list ops")] == [id]
        run("inbox comment ops", id, "Why?")
        run("inbox reject ops --reason No", id)
        run("inbox erase ops --yes", id)

        billing.script.append(HANG_UP)
        run("inbox approve ops", id := propose(3))
        reaches("failed", id)
        run("inbox resolve ops --did-not-happen", id)
        run("inbox retry ops", id)
        reaches("executed", id)

        # While it waits to be tried again, someone else changes the invoice.
        billing.script.append((429, {"Retry-After": "5"}, b""))
        run("inbox approve ops", id := propose(4))
        eventually(lambda: not billing.script, 60)
        billing.total = 9
        reaches("failed", id)
        run("inbox reopen ops", id)

        billing.script.append((429, {"Retry-After": "600"}, b""))
        run("inbox approve ops", id)
        eventually(lambda: run("inbox show ops", id)["delay"], 60, 1)
        run("inbox cancel ops", id)

        billing.script.append((400, JSON, {"error": "No."}))
        run("inbox approve ops", id := propose(5))
        reaches("failed", id)
        run("inbox dismiss ops", id)

        run("inbox approve ops --allow-calls 2", id := propose(6))
        [permit] = run("permit list ops")
        run("permit revoke ops", permit["id"])
        reaches("executed", id)

        run("undo ops --since 1h --dry-run --token", token.split("_")[1])
        assert run("inbox undo ops", id)["proposal_id"]
