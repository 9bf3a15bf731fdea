"""When a credential counts as checked, and what may replace it."""

import io
import json
from dataclasses import dataclass, field

import pytest

from greenroom.base.aws.parameters import Parameters
from tests.upstream.connected import document
from tests.upstream.fakes import JSON, Api, Mcp, serving, tool

KEY, NEW = "made-up-key-0123", "made-up-key-4567"
PATHS = {
    "/about": {"get": {"operationId": "about"}},
    "/me": {"get": {"operationId": "me"}},
    "/notes": {"post": {"operationId": "post"}},
    "/notes/{id}": {"get": {"operationId": "note"}},
}


@dataclass
class Guarded(Api):
    """Like most APIs, it has nothing at its base URL and looks at no key there."""

    keys: set = field(default_factory=lambda: {KEY, NEW})

    def answer(self, request):
        if request.path in ("/", "/about"):
            return (404, {}, b"") if request.path == "/" else (200, JSON, {})
        return (200 if request.headers.get("x-key") in self.keys else 401), JSON, {}


@pytest.fixture
def run(ops, greenroom, monkeypatch, capsys):
    def command(word, *words, stdin="", fails=False):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        capsys.readouterr()
        return (greenroom.fails if fails else greenroom.json)("connection", word, "ops", *words)

    return command


@pytest.fixture
def guarded():
    with serving(Guarded()) as served:
        yield served


@pytest.fixture
def add(run, guarded, tmp_path):
    def added(key, *only):
        (file := tmp_path / "api.json").write_text(json.dumps(document(PATHS)))
        picked = [word for each in only for word in ("--only", each)]
        words = "--openapi", file, "--base-url", guarded.url, "--header", "X-Key", *picked
        return run("add", "api", *words, stdin=key)["health"]["status"]

    return added


@pytest.fixture
def status(run):
    return lambda: run("show", "api")["health"]["status"]


def read(ops, name, **arguments):
    return ops.client.post(f"/api/v1/tools/api_{name}", arguments).status


def test_a_wrong_key_is_never_working_and_its_first_401_shows(ops, add, run, status):
    assert add("mistyped") == "not checked"
    assert (read(ops, "about"), status()) == (200, "not checked")

    assert read(ops, "note", id="1") == 424

    problem = run("list")[0]["health"]["problem"]
    assert "HTTP 401" in problem
    assert "greenroom connection credential ops api" in problem
    read(ops, "about")
    ops.world.run_jobs(days=1, minutes=5)
    assert status() == "not working"


def test_a_read_that_needs_it_checks_it_and_is_repeated_once(ops, add, guarded, status):
    add(KEY)
    for name in "about", "about", "me", "me":
        read(ops, name)

    sent = [(it.path, it.headers["x-key"] == KEY) for it in guarded.received if it.method == "GET"]
    assert sent == [(path, ours) for path in ("/about", "/me") for ours in (True, False, True)]
    assert status() == "ok"


def test_a_write_is_never_repeated_and_shows_in_the_health(ops, add, guarded, status):
    def post():
        ops.approve(pending := ops.call("api_post"))
        return ops.ending(pending), status()

    add(KEY)
    assert post() == ("executed", "ok")
    guarded.keys.clear()
    assert post() == ("upstream_error", "not working")
    guarded.keys.add(KEY)
    assert post() == ("executed", "ok")
    assert [each.method for each in guarded.received].count("POST") == 3


def test_a_write_taken_out_of_review_is_not_repeated_either(ops, add, run, guarded):
    add(KEY)
    run("tool", "api", "post", "--access", "read")

    assert read(ops, "post") == 200
    assert [each.method for each in guarded.received].count("POST") == 1


def test_a_test_checks_it_with_a_read_that_needs_no_arguments(add, run, guarded):
    add(KEY)
    guarded.keys.clear()
    assert "HTTP 401" in run("test", "api", fails=True)
    guarded.keys.add(KEY)
    assert run("test", "api")["status"] == "ok"


def test_a_mistyped_key_does_not_replace_the_good_one(ops, add, run, guarded):
    add(KEY)
    stored = Parameters(ops.world.app.aws).names("connections")

    assert "the old one stays. It answered HTTP 401" in run(
        "credential", "api", stdin="x", fails=True
    )

    assert Parameters(ops.world.app.aws).names("connections") == stored
    assert read(ops, "me") == 200
    assert run("credential", "api", stdin=NEW)["health"]["status"] == "ok"
    guarded.keys.remove(KEY)
    assert read(ops, "me") == 200


def test_one_that_cannot_be_checked_needs_force_unless_the_old_one_was_refused(ops, add, run):
    add(KEY, "about", "note")
    assert read(ops, "note", id="1") == 200

    assert "--force" in run("credential", "api", stdin="mistyped", fails=True)
    forced = run("credential", "api", "--force", stdin="mistyped")

    assert forced["health"]["status"] == "not checked"
    assert read(ops, "note", id="1") == 424
    assert run("credential", "api", stdin=NEW)["health"]["status"] == "not checked"
    assert read(ops, "note", id="1") == 200


def test_a_hidden_read_or_a_write_taken_out_of_review_is_not_used_to_check(add, run, guarded):
    add(KEY)
    run("tool", "api", "me", "--access", "hidden")
    run("tool", "api", "post", "--access", "read")

    assert run("test", "api")["status"] == "not checked"
    assert {each.path for each in guarded.received} == {"/", "/about"}


def test_a_server_that_lists_its_tools_to_anyone_is_checked_by_a_call(ops, run, status):
    with serving(Mcp(tools=[tool("me", annotations={"readOnlyHint": True})])) as server:
        answer = server.answer

        def guarding(request):
            is_refused = b"tools/call" in request.body and request.headers["x-key"] != KEY
            return (401, {}, b"") if is_refused else answer(request)

        server.answer = guarding
        run("add", "api", "--mcp", server.url, "--header", "X-Key", stdin=KEY)

        assert status() == "not checked"
        assert "HTTP 401" in run("credential", "api", stdin="mistyped", fails=True)
        assert (read(ops, "me"), status()) == (200, "ok")
