"""A workspace on a running Greenroom, and a console open on it."""

from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from playwright.sync_api import expect

from tests.harness.running import eventually

AXE = Path(__file__).with_name("node_modules") / "axe-core" / "axe.min.js"
MARKUP = "<img src=x onerror=alert(1)>"


class Space:
    """The other side of the console: an agent and viewers over HTTP, and the owner's own view."""

    def __init__(self, dev, app, id, packs, policy):
        self.dev, self.app, self.id = dev, app, id
        self.owner = app.workspaces.create(id, list(packs), policy)

    @cached_property
    def token(self):
        return self.app.tokens.issue(self.owner, name="Sample agent")[1]

    def agent(self, name):
        text = self.app.tokens.issue(self.owner, name=name)[1]
        return self.app.tokens.authenticate(f"Bearer {text}")

    def propose(self, tool, /, **arguments):
        return self.dev.call(self.token, tool, **arguments)["proposal_id"]

    def call(self, tool, /, **arguments):
        return self.app.gate.call(self.owner, tool, arguments)

    def proposal(self, id):
        return self.call("get_proposal", proposal_id=id)

    def ideas(self, *texts, author="SampleOtter"):
        self.call("set_submissions", open=True)
        return [
            self.call("create_challenge", text=t, authorDisplayName=author)["id"] for t in texts
        ]

    def draft(self, handle="sample_hiker", variants=("One", "Two", "Three"), **profile):
        campaign = self.call("create_campaign", name="Autumn", brief="Outdoors")["campaign"]
        influencer = self.call("upsert_influencer", handle=handle, **profile)["influencer"]
        pair = {"campaignId": campaign["id"], "influencerId": influencer["id"]}
        self.call("enroll_influencer", **pair)
        return self.propose("generate_dm", **pair, variants=variants)

    def moderator_link(self, name="Sam"):
        return self.app.people.invite(self.owner, name).url


class Console:
    """Controls are found as a screen reader would name them, in the dialog if one is open."""

    def __init__(self, page, url):
        self.page, self.url = page, url

    @property
    def front(self):
        return self.page.locator("dialog[open], body:not(:has(dialog[open]))").last

    def go(self, space, page):
        self.page.goto(f"{self.url}/#/{space.id}/{page}")
        expect(
            self.page.locator(f".tabs [aria-current=page][href$='{space.id}/{page}']")
        ).to_be_visible()
        expect(self.page.locator(".loading")).to_have_count(0)

    def new_tab(self, url):
        page = self.page.context.new_page()
        page.goto(url)
        return Console(page, self.url)

    def pages(self, space):
        """Every page that the navigation leads to."""
        self.go(space, "review")
        for section in self._linked(".sidebar nav a"):
            self.go(space, section)
            yield from self._linked(".tabs a")

    def _linked(self, links):
        addresses = self.page.locator(links).evaluate_all("all => all.map((each) => each.hash)")
        return [address.split("/")[2] for address in addresses]

    def button(self, name):
        return self.front.get_by_role("button", name=name, exact=True)

    def click(self, name):
        """Click, and wait for what that began: an opened form, or a write and its result."""
        self.button(name).first.click()
        self.idle()

    def idle(self):
        expect(self.page.locator("[aria-busy]")).to_have_count(0)

    @contextmanager
    def holding(self, pattern):
        """The next request to such an address does not leave until the block ends."""
        held = []
        self.page.route(pattern, lambda route: held.append(route), times=1)
        yield
        eventually(lambda: self.page.wait_for_timeout(1) or held)[0].continue_()

    def field(self, label):
        kinds = self.front.locator("input, select, textarea")
        return self.front.get_by_label(label).and_(kinds).first

    def submit(self, name, **fields):
        """Fill in the dialog, send it, and wait for it to close."""
        dialog = self.page.locator("dialog[open]").last.element_handle()
        for label, value in fields.items():
            self.field(label.replace("_", " ")).fill(value)
        self.click(name)
        dialog.wait_for_element_state("hidden")

    def approve_edit(self, **fields):
        """Fill in the edit form, look at the plan, and approve it."""
        expect(self.button("Preview")).to_be_visible()
        for label, value in fields.items():
            self.field(label.replace("_", " ")).fill(value)
        self.click("Preview")
        self.click("Save and approve")
        expect(self.page.locator("dialog")).to_have_count(0)

    def decide(self, key):
        """Press a verdict's key, once the proposal has been on screen long enough to take it."""
        expect(self.button("Reject").first).to_be_enabled()
        self.press(key)

    def press(self, key):
        self.page.keyboard.press(key)

    def at_once_after(self, summary, script):
        """Run a script in the page as a proposal appears, which no test could time from outside."""
        shown = f"document.querySelector('article h2')?.textContent.includes({summary!r})"
        self.at_once_when(shown, script)

    def at_once_when(self, condition, script):
        self.page.evaluate(f"""new MutationObserver((_, observer) => {{
          if (!({condition})) return;
          observer.disconnect();
          setTimeout(() => {script}, 100);
        }}).observe(document.body, {{childList: true, subtree: true}})""")

    def sees(self, text, patience=None):
        """`patience` is in seconds, for what takes many requests."""
        found = self.page.get_by_text(text).filter(visible=True).first
        expect(found).to_be_visible(timeout=patience and patience * 1000)

    def reads(self, summary):
        """The proposal that the keys would act on."""
        expect(self.page.locator("article h2")).to_contain_text(summary)

    def serious_findings(self):
        return self.findings("serious", "critical")

    def findings(self, *impacts):
        """What axe objects to on the page, by default of any impact."""
        # Evaluating is not subject to the page's Content-Security-Policy, as a script tag is.
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        found = self.page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
        return [
            (self.page.url, each["id"], node["html"], node["failureSummary"])
            for each in found["violations"]
            if not impacts or each["impact"] in impacts
            for node in each["nodes"]
        ]
