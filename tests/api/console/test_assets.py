import re

import pytest

from tests.harness.http import Client


@pytest.mark.parametrize("page", ["/", "/overlay?channel=show"])
def test_a_page_is_public_under_a_strict_policy_and_its_files_can_be_kept(world, page):
    anyone = Client(world.app)
    reply = anyone.get(page)
    policy = reply.headers["content-security-policy"]

    assert policy.startswith("default-src 'none'; script-src 'self'; style-src 'self';")
    assert "require-trusted-types-for 'script'" in policy
    assert reply.headers["cache-control"] == "no-store"
    files = [anyone.get(f"/{path}") for path in re.findall(r'(?:href|src)="(.+?)"', reply.text)]
    assert {each.headers["cache-control"] for each in files} == {
        "public, max-age=31536000, immutable"
    }


def test_the_console_cannot_be_framed(world):
    assert "frame-ancestors 'none'" in Client(world.app).get("/").headers["content-security-policy"]


def test_a_file_asked_for_by_an_older_build_is_served_but_not_kept(world):
    reply = Client(world.app).get("/assets/older/greenroom.js")
    assert (reply.status, reply.headers["cache-control"]) == (200, "no-store")


@pytest.mark.parametrize(
    "name", ["../assets.py", "index.html", "board", "board/overlay.html", "missing.js"]
)
def test_only_the_pages_own_files_are_served(world, name):
    assert Client(world.app).get(f"/assets/any/{name}").refusal == (404, "not_found")


def test_a_path_that_is_no_packs_page_is_not_found_by_any_method(world):
    anyone = Client(world.app)
    assert anyone.get("/index").refusal == anyone.post("/index").refusal == (404, "not_found")
