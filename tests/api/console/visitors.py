"""People at the console, through the real REST handler."""

from tests.harness.http import Client

ORIGIN = "http://127.0.0.1:3000"
SESSION = "/api/console/session"
SHOW = "/api/console/workspaces/show"


class Browser(Client):
    """Keeps its cookie, and names its origin as a page does."""

    def __init__(self, world):
        super().__init__(world.app, headers={"origin": ORIGIN})

    def open(self, link):
        reply = self.post(SESSION, {"secret": link.url.partition("#login=")[2]})
        self.cookies = [cookie.partition(";")[0] for cookie in reply.cookies] or self.cookies
        return reply

    def workspaces(self):
        return [each["id"] for each in self.get(SESSION).json["workspaces"]]


def signed_in(world, link):
    browser = Browser(world)
    assert browser.open(link).status == 200
    return browser


def member(world, owner, address, role, *groups):
    """Add a person to the owner's workspace, and sign them in."""
    world.app.members.add(owner, address, role, groups)
    return signed_in(world, world.app.people.link_for(owner, address))
