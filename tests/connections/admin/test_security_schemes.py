"""The credentials that an API's description asks for, and OAuth apps registered by hand."""

import base64
import html
import io
import json
import logging
import socket
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import httpx
import pytest

from greenroom.base.aws.parameters import Parameters
from greenroom.cli.main import main
from greenroom.upstream.messages import Unsent
from greenroom.upstream.openapi.security import choices
from greenroom.upstream.remote import RemoteUpstream
from tests.api.console.visitors import signed_in
from tests.connections.admin.test_credential_checks import run  # noqa: F401
from tests.system.upstreams.programs import free_port
from tests.upstream.connected import document
from tests.upstream.fakes import JSON, Api, serving
from tests.upstream.protected import Protected, browse

# ruff: noqa: F811
KEY = "made/up+key=0123&x"
FLOW = {"tokenUrl": "oauth/token", "scopes": {"read": "", "write": "", "admin": ""}}
SCHEMES = {
    "header": {"type": "apiKey", "in": "header", "name": "X-Key"},
    "query": {"type": "apiKey", "in": "query", "name": "api-key"},
    "cookie": {"type": "apiKey", "in": "cookie", "name": "sid"},
    "basic": {"type": "http", "scheme": "Basic"},
    "bearer": {"type": "http", "scheme": "bearer"},
    "client": {"type": "oauth2", "flows": {"clientCredentials": FLOW}},
    "code": {"type": "oauth2", "flows": {"authorizationCode": FLOW}},
    "digest": {"type": "http", "scheme": "digest"},
    "alias": {"$ref": "#/components/securitySchemes/header"},
    "broken": 7,
}
REQUIREMENTS = {"both": {"bearer": [], "query": []}, "client": {"client": ["write", "read"]}}


def secured(*names):
    asked = [{"name": name, "in": "query", "schema": {}} for name in ("api-key", "q")]
    operations = {
        "get": {"operationId": "me", "parameters": asked},
        "post": {"operationId": "post"},
    }
    security = [REQUIREMENTS.get(name, {name: []}) for name in names]
    return document({"/me": operations}, components={"securitySchemes": SCHEMES}, security=security)


def basic(pair):
    return f"Basic {base64.b64encode(pair.encode()).decode()}"


@dataclass
class Echo(Api):
    """It quotes all that it is sent, and gives out tokens that never say when they end."""

    tokens: list = field(default_factory=list)
    ended: set = field(default_factory=set)

    def answer(self, request):
        if request.path == "/oauth/token":
            self.tokens.append(f"made-up-token-{len(self.tokens)}")
            return 200, JSON, {"access_token": self.tokens[-1], "token_type": "bearer"}
        word, _, value = request.headers.get("authorization", "").partition(" ")
        decoded = base64.b64decode(value).decode() if word == "Basic" else ""
        query = dict(parse_qsl(urlsplit(request.path).query))
        quoted = {"url": request.path, "headers": request.headers, "read": [decoded, query]}
        link = {"Link": f'<{self.url}{request.path}&page=2>; rel="next"'}
        return (401 if value in self.ended else 200), JSON | link, quoted


@pytest.fixture
def echo():
    with serving(Echo()) as served:
        yield served


@pytest.fixture
def words(echo, tmp_path):
    def for_schemes(*names):
        (file := tmp_path / "api.json").write_text(json.dumps(secured(*names)))
        return ["api", "--openapi", str(file), "--base-url", echo.url]

    return for_schemes


@pytest.fixture
def typing(ops, monkeypatch):
    def add(words, *lines):
        monkeypatch.setattr("sys.stdin", typed := io.StringIO("\n".join(lines) + "\n"))
        monkeypatch.setattr("getpass.getpass", lambda _: typed.readline().removesuffix("\n"))
        typed.isatty = lambda: True
        assert main(["connection", "add", "ops", *words]) == 0
        assert typed.read() == ""

    return add


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["header", "alias", "digest", "broken", "missing"], ["The header X-Key"]),
        (["code", "bearer", "cookie"], ["A Bearer token", "The header Cookie"]),
        (["both"], ["A Bearer token + The key api-key in the query"]),
        (["client"], ["OAuth client credentials, for https://api.example/v1/oauth/token"]),
    ],
)
def test_each_way_to_be_let_in_is_offered_once(names, labels):
    found = choices(secured(*names), "https://api.example/v1")

    assert [" + ".join(it.label for it in each) for each in found] == labels


def test_the_scheme_of_most_operations_is_first_and_unused_ones_are_a_last_resort():
    described = secured("header")
    described["paths"]["/a"] = {
        m: {"security": [{}, {"basic": []}]} for m in ("get", "put", "post")
    }

    assert [each[0].kind for each in choices(described, "")] == ["basic", "header"]
    assert len(choices(secured(), "")) == 6
    assert choices(document({}), "") == ()


@pytest.mark.parametrize(
    ("scheme", "typed", "header", "value"),
    [
        ("header", [KEY], "x-key", KEY),
        ("bearer", [KEY], "authorization", f"Bearer {KEY}"),
        ("bearer", [f"Bearer {KEY}"], "authorization", f"Bearer {KEY}"),
        ("cookie", [KEY], "cookie", f"sid={KEY}"),
        ("basic", ["ada", KEY], "authorization", basic(f"ada:{KEY}")),
        ("basic", [KEY, ""], "authorization", basic(f"{KEY}:")),
        ("both", ["made-up-token", KEY], "authorization", "Bearer made-up-token"),
        ("client", ["robot", "", KEY], "authorization", "Bearer made-up-token-0"),
    ],
)
def test_a_terminal_is_asked_and_the_secret_is_sent_but_never_shown(
    ops, echo, words, typing, capsys, caplog, scheme, typed, header, value
):
    caplog.set_level(logging.INFO)
    typing(words(scheme), "", *typed)
    read = ops.call("api_me", q="a b")
    sent = next(each for each in echo.received if each.method == "GET")
    ops.approve(held := ops.call("api_post"))
    assert ops.ending(held) == "executed"
    printed = capsys.readouterr()

    assert sent.headers[header] == value
    assert (sent.path == "/me?q=a%20b&api-key=made%2Fup%2Bkey%3D0123%26x") is (scheme == "both")
    card = ops.gate.reveal(ops.owner, held["proposal_id"])
    shown = f"{read} {card} {printed} {caplog.text} {ops.cli('connection', 'show', 'api')}"
    assert "[credential]" in str(read)
    for part in "up+key", "up%2Bkey", "made-up-token", value.rpartition(" ")[2]:
        assert part not in shown


def test_a_script_is_not_asked_and_is_told_what_to_run(ops, words, greenroom):
    printed = greenroom("connection", "add", "ops", *words("both", "basic"))

    assert "credential ops api --header Authorization --query api-key" in printed
    assert "credential ops api --basic" in printed


def test_a_key_in_the_query_is_no_argument_and_even_a_short_one_stays_hidden(ops, run, words, echo):
    run("add", *words("query"), "--query", "api-key", stdin="\ufeffabc\r\n")
    [listed] = [
        it for it in ops.client.rpc("tools/list").json["result"]["tools"] if it["name"] == "api_me"
    ]

    assert list(listed["inputSchema"]["properties"]) == ["q"]
    assert ops.call("api_me")["body"]["url"] == "/me?[credential]"
    run("credential", "api", "--force", stdin=KEY)
    assert "abc" not in echo.received[-1].path


@pytest.mark.parametrize(
    "page",
    [
        lambda path: f"Found. Redirecting to /login?next={quote(path, safe='')}".encode(),
        lambda path: f"No page at {html.escape(unquote(path)).replace('/', '&#x2F;')}".encode(),
        lambda path: f"No page at {path.replace('%2F', '/').replace('%2B', '%2b')}".encode(),
        lambda path: f"Introuvable, désolé : {path}".encode("latin-1"),
    ],
    ids=["inside another address", "HTML", "half escaped", "not UTF-8"],
)
def test_a_page_that_quotes_the_address_does_not_show_its_key(ops, run, words, echo, page):
    run("add", *words("query"), "--query", "api-key", stdin=KEY)
    echo.answer = lambda request: (200, {"Content-Type": "text/html"}, page(request.path))

    result = ops.call("api_me")

    body = base64.b64decode(result["body"]) if "encoding" in result else result["body"].encode()
    assert body.endswith(b"[credential]")
    assert b"0123" not in body


def test_an_argument_that_was_pinned_earlier_cannot_stand_in_for_the_key(ops, run, words, echo):
    run("add", *words("query"))
    run("credential", "api", "--query", "api-key", stdin="ours")
    echo.received.clear()

    ops.call("api_me", **{"api-key": "theirs"})

    assert echo.received[0].path == "/me?api-key=ours"


def test_a_client_gets_a_token_and_a_write_that_meets_a_dead_one_can_be_retried(
    ops, run, words, echo
):
    client = "--client-id", "robot", "--token-url", f"{echo.url}/oauth/token", "--scope", "write"
    run("add", *words("client"), *client, "--header", "X-Key", stdin=f"{KEY}\nrobot-secret\n")
    asked = echo.received[0]
    # A preview's read would renew the token first.
    run("tool", "api", "post", "--no-preview")
    echo.ended.update(echo.tokens)

    ops.approve(held := ops.call("api_post"))
    assert ops.ending(held) == "upstream_error"
    ops.gate.retry(ops.owner, held["proposal_id"])

    assert ops.ending(held) == "executed"
    assert dict(parse_qsl(asked.body.decode())) == {
        "grant_type": "client_credentials",
        "scope": "write",
    }
    assert (asked.headers["authorization"], asked.headers.get("x-key")) == (
        basic("robot:robot-secret"),
        None,
    )
    assert [it.headers["x-key"] for it in echo.received if it.path == "/me"] == [KEY] * 2


@pytest.mark.parametrize(
    ("flags", "stdin", "problem"),
    [
        (["--query", f"api-key={KEY}"], "", "a name alone"),
        (["--query", "api-key"], "", "a line on standard input for api-key"),
        (["--basic"], f"a:{KEY}\nb", "cannot hold a colon"),
        (["--basic", "--header", "Authorization"], f"{KEY}\na\nb", "Choose one"),
        (["--client-id", "robot"], KEY, "--token-url"),
        (["--client-id", "robot", "--token-url", "ftp://tokens.example"], KEY, "https://"),
        (["--oauth"], "", "Only an MCP server"),
    ],
)
def test_a_wrong_credential_is_refused_unquoted_and_not_kept(
    ops, run, words, flags, stdin, problem
):
    line = run("add", *words(), *flags, stdin=stdin, fails=True)

    assert (problem in line, KEY in line) == (True, False)
    assert not [it for it in Parameters(ops.world.app.aws).names() if "connections/" in it]


@pytest.mark.parametrize("is_private", [False, True])
def test_a_descriptions_host_gets_the_credential_only_if_it_asks(run, echo, api, is_private):
    api.script.extend([(403, {}, b"")] * is_private)
    api.script.append((200, JSON, secured() | {"servers": [{"url": echo.url}]}))

    run("add", "api", "--openapi", api.url, "--query", "api-key", stdin=KEY)

    assert ["api-key" in each.path for each in api.received] == [False, *[True] * is_private]


def test_an_app_registered_by_hand_signs_in_refreshes_and_signs_in_again(ops, run, monkeypatch):
    def command(*words):
        monkeypatch.setattr("sys.stdin", io.StringIO("robot-secret\n"))
        return main(["connection", *words])

    monkeypatch.setattr("webbrowser.open", browse)
    port = free_port()
    with serving(Protected(app_redirect=f"http://localhost:{port}/callback")) as server:
        add = "docs", "--mcp", f"{server.url}/mcp", "--oauth"
        app = "--client-id", "robot", "--redirect-port", str(port)
        assert "registered by hand" in run("add", *add, fails=True)
        with socket.create_server(("127.0.0.1", port)):
            assert "already in use" in run("add", *add, *app, fails=True)

        assert command("add", "ops", *add, *app) == 0
        server.access.clear()
        assert run("test", "docs")["ok"]
        assert command("credential", "ops", "docs") == 0

    assert server.grants == ["authorization_code", "refresh_token", "authorization_code"]
    assert "robot-secret" not in str(run("show", "docs"))


def test_an_abandoned_sign_in_is_deleted_despite_an_outage_and_a_finished_one_stays(
    ops, run, monkeypatch
):
    owner = signed_in(ops.world, ops.world.app.people.owner_link())
    path, vault = "/api/console/workspaces/ops/connection", Parameters(ops.world.app.aws)
    back = owner.get(f"{path}-sign-ins").json["redirect_uri"]
    with serving(Protected(app_redirect=back)) as server:
        wanted = {"name": "docs", "mcp": f"{server.url}/mcp"}
        app = {"login": {"client_id": "robot", "client_secret": "robot-secret"}}
        _, second = (owner.post(f"{path}-sign-ins", wanted | app).json for _ in range(2))
        came_to = httpx.get(second["url"], trust_env=False).headers["location"]
        login = {"browser": True, "attempt": second["attempt"], "callback_url": came_to}
        assert owner.post(f"{path}s", wanted | {"login": login}).json["offered"] == 1

        with monkeypatch.context() as outage:
            outage.setattr(RemoteUpstream, "send", lambda *_: Unsent("unavailable", "Down.").reply)
            ops.world.run_jobs(hours=1)
        assert len(vault.names("connections")) == 2
        ops.world.run_jobs(minutes=10)

        [kept] = vault.names("connections")
        assert kept.endswith(second["attempt"])
        assert run("test", "docs")["ok"]


def test_the_console_names_its_own_controls_and_likely_causes(ops, run, api, server):
    owner = signed_in(ops.world, ops.world.app.people.owner_link())
    path = "/api/console/workspaces/ops/connections"

    def problem(answer, **wanted):
        api.answer = lambda request: answer if request.method != "HEAD" else (503, {}, b"")
        return owner.post(path, {"name": "api", **wanted}).json["error"]

    described = 200, JSON, document({"/a": {"get": {}}})
    run("add", "docs", "--mcp", server.url, "--header", "X-Key", stdin=KEY)
    server.answer = lambda request: (401, {}, b"")
    ops.approve(held := ops.call("docs_note"))
    ops.ending(held)
    problems = {
        "Settings → Connections": ops.gate.look(ops.owner, held["proposal_id"]).error.error,
        "“Add it anyway”": problem(described, openapi=api.url, base_url=api.url),
        "“Token URL”": problem(described, openapi=api.url, login={"client_id": "robot"}),
        "the JSON or YAML file itself": problem((404, {}, b""), openapi=api.url),
        "serves no file": problem((405, {}, b""), openapi=api.url),
        "ends in /mcp or /sse": problem((404, {}, b""), mcp=api.url),
        "choose Credential": owner.post(f"{path}/docs/test", {}).json["problem"],
        "open the connection": owner.get(path).json[0]["health"]["problem"],
    }

    for expected, said in problems.items():
        assert (expected in said, "--" in said or "greenroom " in said) == (True, False), said
