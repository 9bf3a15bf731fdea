"""Every route that reads a body refuses a hostile one before building it in memory."""

import tracemalloc

from greenroom.gate.values.arguments import BODY_BYTES
from tests.api.console.visitors import signed_in
from tests.harness.http import Client, event
from tests.isolation.table import CONSOLE_ROUTES, TOKEN_ROUTES, url

# Parsed, the large body would take about 100 MB. Carrying it takes a few copies.
MEMORY_CAP = 32 * 2**20
BODIES = [
    (b"[" + b"{}," * (4 * 2**20 // 3) + b"{}]", 413),
    (b"[" * (BODY_BYTES // 2) + b"]" * (BODY_BYTES // 2), 400),
    (b'{"a":' * 33 + b"1" + b"}" * 33, 400),
]
NO_BODY = {"/api/console/links"} | {
    f"/api/console/workspaces/{{workspace}}/{path}"
    for path in (
        "connections/{id}/test",
        "my-connections/{id}/test",
        "proposals/{id}/reveal",
        "proposals/{id}/erase",
        "proposals/{id}/undo",
    )
}


def test_oversized_and_deep_bodies_are_refused_under_a_memory_cap(world):
    owner = world.workspace("ours", ["board", "outreach"])
    agent = Client(world.app, world.token(owner))
    browser = signed_in(world, world.app.people.owner_link())
    routes = [(agent, *route) for route in TOKEN_ROUTES]
    routes += [(browser, *route) for route in CONSOLE_ROUTES]
    logged = world.audit(owner)

    for client, method, path in routes:
        if method in ("GET", "DELETE") or path in NO_BODY:
            continue
        # Last to first, so that a route has loaded its modules before memory is measured.
        for body, status in reversed(BODIES):
            sent = event(method, url(path, workspace="ours"), body, client.headers, client.cookies)
            if status == 413:
                tracemalloc.start()
            reply = client.send(sent)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            assert (reply.status, peak < MEMORY_CAP) == (status, True), (path, peak, reply.text)
    assert world.audit(owner) == logged
