"""One client for every kind of caller that the workspace `ours` can meet."""

from tests.access.oauth.application import Application
from tests.api.console.visitors import Browser, member, signed_in
from tests.harness.http import Client

ROLES = ("admin", "reviewer", "viewer", "member")


def every_caller(world, ours):
    people, theirs = world.app.people, world.workspace("theirs", ours.workspace.packs)
    forged = Browser(world)
    forged.cookies = ["__Host-greenroom=made-up"]
    revoked, text = world.app.tokens.issue(ours)
    world.app.tokens.revoke(ours, revoked.id)
    named = {role: member(world, ours, f"{role}@example.com", role) for role in ROLES}
    removed = member(world, ours, "removed@example.com", "admin")
    world.app.members.remove(ours, "removed@example.com")
    application, owner = Application(world), signed_in(world, people.owner_link())
    return named | {
        "removed": removed,
        "other-admin": member(world, theirs, "other-admin@example.com", "admin"),
        "nobody": Browser(world),
        "forged": forged,
        "revoked": Client(world.app, text),
        "agent": Client(world.app, world.token(ours)),
        "read-only": Client(world.app, world.token(ours, read_only=True)),
        "oauth": application.agent(application.connect(owner, workspace="ours")),
        "chat": Client(world.app, world.token(ours, role="chat")),
        "other-agent": Client(world.app, world.token(theirs)),
        "owner": signed_in(world, people.owner_link()),
        "moderator": signed_in(world, people.invite(ours, "Sam")),
    }
