import os
import shutil
from itertools import count
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from greenroom.app import App
from greenroom.base.config import Config
from tests.harness.running import running_dev
from tests.packs.outreach.post_office import AUTHORITY
from tests.system.browser.stage import Console, Space

FLAGS = ["--enable-features=WebMCP", "--disable-background-networking", "--disable-sync"]
PATIENCE_MS = 30_000
HOLDING = Path(__file__).with_name("holding.js")

_ids = count(1)
expect.set_options(PATIENCE_MS)


def pytest_addoption(parser):
    for kind in ("reads", "writes"):
        about = f"Hold back the pages' {kind} by up to MS, so that a race shows itself."
        parser.addoption(f"--hold-{kind}", type=int, default=0, metavar="MS", help=about)


@pytest.fixture(scope="session")
def dev(tmp_path_factory):
    # These packs stand for a team's own, of which the console knows nothing.
    env = {"GREENROOM_PACKS": "tests.gate.notes,tests.system.browser.shop", "PYTHONPATH": os.curdir}
    env["SSL_CERT_FILE"] = str(tmp_path_factory.mktemp("trust") / "authority.pem")
    AUTHORITY.cert_pem.write_to_path(env["SSL_CERT_FILE"])
    with running_dev(tmp_path_factory.mktemp("console"), "--no-demo", env=env) as running:
        yield running


@pytest.fixture(scope="session")
def app(dev):
    return App(Config.from_env(dev.cli("env")))


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert path, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def space(dev, app):
    def create(*packs, policy="supervised"):
        return Space(dev, app, f"space-{next(_ids)}", packs or ["board"], policy)

    return create


@pytest.fixture
def visit(chromium, dev, app, pytestconfig):
    """Opens an address in a fresh browser: by default, a new link for the owner.

    An uncaught error or a breach of the Content-Security-Policy fails the test.
    """
    contexts, faults = [], []
    held = [pytestconfig.getoption(f"hold_{kind}") for kind in ("reads", "writes")]

    def note(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def open_browser(url=None, **options):
        contexts.append(chromium.new_context(**options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        if any(held):
            contexts[-1].add_init_script(f"const HELD_MS = {held}; {HOLDING.read_text()}")
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", note)
        page.goto(url or app.people.owner_link().url)
        page.locator("main").wait_for(state="attached")
        return Console(page, dev.url)

    yield open_browser
    for context in contexts:
        context.close()
    assert faults == []
