"""Real servers on the HTTP+SSE transport, and ones that are strict about their first message."""

from tests.system.upstreams import programs
from tests.system.upstreams.programs import EARLY, HERE, free_port, listening
from tests.system.upstreams.test_servers import text
from tests.upstream.connected import Connected
from tests.upstream.test_transports import over_stdio

SERVER = [str(EARLY / "python"), "-P", str(HERE / "early_server.py")]


def test_an_early_python_server_is_called_over_stdio():
    found, reply = over_stdio([*SERVER, "stdio"], "add_note", {"text": "a"})

    assert (found.server, text(reply)) == ("notes", "1")


def test_an_early_python_server_is_called_over_sse_and_again_after_a_restart(function):
    port = free_port()
    command = [*SERVER, "sse", str(port)]
    with listening(command, port) as url:
        notes = Connected(function, f"{url}/sse")
        counts = [text(notes.write("add_note", {"text": "a"})) for _ in range(3)]
        astray = Connected(function, f"{url}/mcp").found
    down = notes.write("add_note", {"text": "a"})
    with listening(command, port):
        counts.append(text(notes.write("add_note", {"text": "a"})))

    assert (counts, down.outcome) == (["1", "2", "3", "1"], "not_delivered")
    assert "usually ends in /mcp or /sse" in astray.problem


def test_the_typescript_sdk_is_called_over_sse(function):
    with programs.everything(free_port(), "sse") as url:
        server = Connected(function, f"{url}/sse")

        assert text(server.write("get-sum", {"a": 2, "b": 3})) == "The sum of 2 and 3 is 5."
        assert text(server.read("echo", {"message": "hello"})) == "Echo: hello"
