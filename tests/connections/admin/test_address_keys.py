"""A key in a connection's address is kept as its credential."""

import base64
import json
from dataclasses import dataclass, field

import pytest

from greenroom.base.aws.parameters import Parameters
from greenroom.connections.records import Connection
from greenroom.connections.revisions import change
from greenroom.gate.model.plans import Plan
from greenroom.upstream.address_keys import DECOY, bare, keys_in, with_decoys
from greenroom.upstream.messages import Probe, Target
from tests.connections.admin.test_credential_checks import KEY, NEW, run  # noqa: F401
from tests.upstream.connected import document
from tests.upstream.fakes import JSON, Mcp, serving, tool

# ruff: noqa: F811


@dataclass
class Keyed(Mcp):
    """An MCP server at /mcp, and an API that quotes what it was sent."""

    keys: set = field(default_factory=lambda: {KEY, NEW})

    def answer(self, request):
        basic = base64.b64decode(request.headers.get("authorization", "").removeprefix("Basic "))
        if not any(f"key={it}" in request.path or basic.endswith(it.encode()) for it in self.keys):
            return 401, {}, b""
        if request.path.startswith("/mcp"):
            return super().answer(request)
        if request.path.startswith("/api.json"):
            return 200, JSON, document({"/me": {"get": {"operationId": "me"}}})
        return 200, JSON, {"path": request.path, "basic": basic.decode()}


@pytest.fixture
def keyed():
    with serving(Keyed(tools=[tool("me", annotations={"readOnlyHint": True})])) as served:
        yield served


def addresses(server, form):
    with_user = server.url.replace("://", f"://ana:{KEY}@")
    query = f"?version=2024-10-01&key={KEY}"
    return {
        "mcp query": ["--mcp", f"{server.url}/mcp{query}"],
        "mcp user": ["--mcp", f"{with_user}/mcp"],
        "api query": [
            "--openapi",
            f"{server.url}/api.json{query}",
            "--base-url",
            server.url + query,
        ],
        "api user": ["--openapi", f"{with_user}/api.json"],
    }[form]


def as_stored_by_e797803(ops, target):
    def edit(_, connection):
        connection.target = target
        return Plan(summary="Stored.")

    change(ops.gate, ops.owner, "api", "test", edit)


def everything_shown(ops, run, greenroom, tmp_path):
    shown = [run("list"), run("show", "api"), run("refresh", "api"), ops.call("api_me")]
    greenroom("workspace", "export", "ops", file := tmp_path / "export")
    return json.dumps(shown) + file.read_text()


def table(ops):
    return repr(list(ops.gate.view(ops.owner).table.scan()))


@pytest.mark.parametrize("form", ["mcp query", "mcp user", "api query", "api user"])
def test_it_is_sent_and_checked_but_shown_nowhere(ops, run, keyed, greenroom, tmp_path, form):
    assert run("add", "api", *addresses(keyed, form))["health"]["status"] == "ok"

    assert KEY not in everything_shown(ops, run, greenroom, tmp_path) + table(ops)
    run("remove", "api")
    assert Parameters(ops.world.app.aws).names("connections") == []


def test_a_quoted_key_is_struck_from_a_result_and_a_setting_is_not(ops, run, keyed):
    run("add", "api", *addresses(keyed, "api query"))

    assert ops.call("api_me")["body"]["path"] == "/me?version=2024-10-01&key=[credential]"


def test_one_that_an_earlier_release_stored_works_and_is_moved(
    ops, run, keyed, greenroom, tmp_path
):
    _, description, _, base = words = addresses(keyed, "api query")
    run("add", "api", *words)
    as_stored_by_e797803(ops, Target(kind="openapi", url=base, description_url=description))

    assert KEY not in everything_shown(ops, run, greenroom, tmp_path)
    pending = table(ops)
    ops.world.run_jobs(days=1, minutes=5)

    assert (KEY in pending, KEY in table(ops)) == (True, False)
    assert ops.call("api_me")["status"] == 200
    assert run("refresh", "api")["to_accept"] == 0


def test_it_is_replaced_only_by_one_that_works_at_the_same_address(ops, run, keyed):
    run("add", "api", *addresses(keyed, "mcp query"))

    def replace(address, **options):
        return run("credential", "api", stdin=f"{keyed.url}{address}", **options)

    assert "HTTP 401" in replace("/mcp?key=mistyped", fails=True)
    assert "The address must be" in replace(f"/other?key={NEW}", fails=True)
    assert replace(f"/mcp?key={NEW}")["health"]["status"] == "ok"
    keyed.keys.remove(KEY)
    assert ops.client.post("/api/v1/tools/api_me", {}).status == 200
    assert len(Parameters(ops.world.app.aws).names("connections")) == 1


def test_a_copy_asks_for_each_address_again(run, keyed, greenroom, tmp_path, monkeypatch):
    _, description, _, base = words = addresses(keyed, "api query")
    run("add", "api", *words)
    greenroom("workspace", "export", "ops", file := tmp_path / "export")
    greenroom("workspace", "delete", "ops", "--yes")
    greenroom("workspace", "import", file)

    assert "Give it with --address" in run("test", "api", fails=True)
    assert run("credential", "api", "--address", stdin=base)["health"]["status"] == "ok"
    assert "api.json is not stored here" in run("refresh", "api", fails=True)
    run("credential", "api", "--address", stdin=description)
    assert run("refresh", "api")["health"]["problem"] is None


def test_it_is_sent_to_no_other_address(ops, run, keyed):
    run("add", "api", *addresses(keyed, "mcp query"))
    target = ops.gate.view(ops.owner).get(Connection.key(name="api")).target

    moved = target.model_copy(update={"url": f"{keyed.url}/other"})

    assert "for another address" in ops.world.app.upstream.send(Probe(target=moved)).problem
    assert not any("other" in each.path for each in keyed.received)


@pytest.mark.parametrize(
    ("url", "shown", "key", "decoy"),
    [
        ("https://a.example/x?v=2&Token=a%2Bb", "https://a.example/x", "a+b", "x?v=2&Token={}"),
        ("https://a.example?abc", "https://a.example", "abc", "example?{}"),
        ("https://u:p@ss@a.example/@me", "https://a.example/@me", "p@ss", ":{}@a.example/@me"),
        (f"https://a.example?k={KEY}==", "https://a.example", f"{KEY}==", "?k={}"),
    ],
)
def test_the_forms_of_a_key(url, shown, key, decoy):
    assert bare(url) == shown
    assert key in keys_in(url)
    assert with_decoys(url).endswith(decoy.format(DECOY))
