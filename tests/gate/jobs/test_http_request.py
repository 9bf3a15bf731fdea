"""`work.send` against a server whose reply is slow, long or broken."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, repeat
from time import sleep

import pytest

from tests.gate import notes

OK = b"HTTP/1.1 200 OK\r\n"


def endless(start):
    """Each byte comes well within the timeout, and there is no last one."""
    return chain([start], (sleep(0.01) or byte for byte in repeat(b"x")))


@pytest.fixture
def send(world, desk, monkeypatch):
    """Runs a job that is answered with these pieces, and returns its proposal and what it read."""

    def run(pieces, timeout=20):
        def answer():
            with listener.accept()[0] as client, suppress(OSError):
                client.recv(10_000)
                for piece in pieces:
                    client.sendall(piece)

        def post(work, _):
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            read.append(work.send("POST", url, timeout=timeout).body)

        read, runner = [], notes.pack.runners["notes.post"]._replace(run=post)
        monkeypatch.setitem(notes.pack.runners, "notes.post", runner)
        with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
            pool.submit(answer)
            id = world.call(desk[1], "post_note")["proposal_id"]
            world.run_jobs()
        return world.gate.look(desk[0], id), read

    return run


def test_a_status_that_never_comes_is_an_unknown_outcome(send):
    proposal, _ = send(endless(b"HTTP/1.1"), timeout=1)
    assert proposal.error.code == "delivery_unknown"
    assert "did not answer within 1 seconds" in proposal.error.error


@pytest.mark.parametrize("start", [b"Slow: ", b"\r\n", b"Content-Length: 999999\r\n\r\n"])
def test_a_reply_that_drips_ends_at_the_deadline_and_is_not_taken_as_whole(send, start):
    proposal, read = send(endless(OK + start), timeout=1)
    assert (proposal.status, read) == ("executed", [])
    assert "did not end in time" in proposal.decisions[-1].reason


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (b"\r\n" + b"x" * 1_000_001, "longer than 1,000,000 bytes"),
        (b"Content-Length: 3\r\n\r\n12", "broke off"),
        (b"Transfer-Encoding: chunked\r\n\r\n2\r\n12\r\n", "broke off"),
    ],
    ids=["long", "short", "no last chunk"],
)
def test_a_job_never_reads_part_of_a_body_as_the_whole(send, rest, cause):
    proposal, read = send([OK + rest])
    assert (proposal.status, read) == ("executed", [])
    assert cause in proposal.decisions[-1].reason


def test_a_body_of_the_largest_size_is_whole(send):
    proposal, read = send([OK + b"Content-Length: 1000000\r\n\r\n" + b"x" * 1_000_000])
    assert (proposal.decisions[-1].reason, read) == (None, [b"x" * 1_000_000])
