"""The control room and the overlay, as the show's tests use them."""

from playwright.sync_api import expect

from tests.system.browser.stage import Console


class Host(Console):
    """Presses buttons by keyboard, since the room drops a click on one that has only just moved."""

    def click(self, name):
        self.catch_up()
        expect(self.button(name).first).to_be_enabled()
        self.button(name).first.press("Enter")
        self.idle()

    def catch_up(self):
        """Wait until a poll finds nothing new, so that all that the other host did is on screen."""
        with self.page.expect_response(lambda reply: reply.status == 304 and "/live?" in reply.url):
            self.page.evaluate("dispatchEvent(new Event('online'))")

    def shortlist(self, title):
        self.field(f"Shortlist {title}").press("Space")
        expect(self.page.get_by_role("list", name="Shortlist")).to_contain_text(title)

    def say(self, name, text):
        self.field("Viewer's name").fill(name)
        self.field("Chat message").fill(text)
        self.click("Send")
        expect(self.field("Chat message")).to_have_value("")

    def is_told(self, text):
        expect(self.page.get_by_role("dialog").get_by_role("alert")).to_contain_text(text)


def host_of(show, console):
    host = Host(console.page, console.url)
    host.go(show, "control")
    return host


def overlay_of(show, visit):
    url = f"{show.dev.url}/overlay?channel={show.id}"
    return visit(url, viewport={"width": 1920, "height": 1080})
