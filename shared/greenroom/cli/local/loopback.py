"""Listening sockets that only this machine can reach, and the key that their callers show."""

import hmac
import re
import socket

# The access key id of stacks that hold nothing but a test's data.
TEST_KEY = "test"
# Where the emulator says whether it can save.
HEALTH_PATH = "/greenroom/health"


def listen(port: int) -> socket.socket:
    """Listen on `port`, or on any free one if it is 0."""
    listener = socket.create_server(("127.0.0.1", port), backlog=1024)
    # Connections inherit this. Without it, each small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    return f"http://127.0.0.1:{listener.getsockname()[1]}"


def shows_key(authorization: str, key: str) -> bool:
    """Whether a request names `key` as its AWS access key id.

    The id is itself the secret, since no other user can read what passes over loopback.
    """
    named = re.search(r"Credential=([^/]*)", authorization)
    return bool(named and hmac.compare_digest(named[1].encode(), key.encode()))
