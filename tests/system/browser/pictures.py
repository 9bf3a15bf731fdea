"""Takes the manual's pictures, from the demo of a new local run. Run it by name, with pytest."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.harness.running import running_dev
from tests.system.browser.stage import Space

IMAGES = Path(__file__).parents[3] / "docs/images"
VIEWPORT = {"width": 1280, "height": 760}


class Demo(Space):
    def __init__(self, dev, app, id):
        self.dev, self.app, self.id, self.owner = dev, app, id, app.workspaces.owner(id)


@pytest.fixture(scope="session")
def dev(tmp_path_factory):
    with running_dev(tmp_path_factory.mktemp("pictures")) as running:
        yield running


def take(console, name):
    expect(console.button("Approve").first).to_be_enabled()
    console.page.screenshot(path=IMAGES / name)


def test_review(dev, app, visit):
    shop = Demo(dev, app, "demo-shop")
    [waiting] = shop.call("list_inbox")
    shop.propose("shop_refund_order", order_id=1003, body={"cents": 1500, "reason": "Torn strap"})
    owner = visit(viewport=VIEWPORT | {"height": 960})
    owner.page.goto(f"{owner.url}/#/{shop.id}/review/{waiting['id']}")
    owner.sees("2 proposals waiting")
    take(owner, "review.png")


def test_control_room(dev, app, visit):
    show = Demo(dev, app, "demo")
    ideas = sorted(show.call("get_board")["challenges"], key=lambda each: each["createdAt"])
    playing, played, waiting = (each["id"] for each in ideas[:3])
    for id in (played, playing, waiting):
        show.call("set_challenge_status", challengeId=id, status="queued")
    show.call("start_challenge", challengeId=played)
    show.call("resolve_challenge", challengeId=played, result="streamer_won")
    show.call("start_challenge", challengeId=playing)
    show.propose("resolve_challenge", challengeId=playing, result="chat_won")
    owner = visit(viewport=VIEWPORT, color_scheme="dark")
    owner.go(show, "control")
    owner.sees("Time left")
    take(owner, "control-room.png")
