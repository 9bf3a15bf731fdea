"""The bounds in tools' and routes' schemas, found by walking them."""

import re
from types import SimpleNamespace
from urllib.parse import urlencode
from uuid import UUID

from greenroom.access.freeze import FreezeRequest
from greenroom.access.members import Membership
from greenroom.access.sso.mappings import MappingRequest
from greenroom.access.sso.sign_on import ProviderRequest
from greenroom.access.token_changes import Rotation, TokenUpdate
from greenroom.access.token_records import TokenRequest
from greenroom.access.workspaces import Basics
from greenroom.api.console import connections, inbox, insights, policy
from greenroom.app import BUILT_IN
from greenroom.connections.admin.setup import NewConnection
from greenroom.connections.admin.tool_settings import ToolChange
from greenroom.gate.policy.rules import Rule
from greenroom.gate.reports.search import Search
from greenroom.gate.review.comments import NewComment
from greenroom.gate.review.recovery import Note
from greenroom.gate.review.verdicts import Rejection
from greenroom.gate.tools.catalogue import Catalogue
from greenroom.gate.values.schemas import input_schema, without_null
from greenroom.notifications import webhooks
from greenroom.packs.board.routes import Trial
from greenroom.packs.board.settings import Settings
from greenroom.packs.board.viewers import ChatBatch
from greenroom.packs.outreach import mailbox
from tests.api.console.visitors import SHOW
from tests.bench.limits.case import Refused, fits, refused
from tests.bench.limits.site import PACKS, WIDE, encoded
from tests.harness.http import Client
from tests.properties.generators import GENERATORS, Generator
from tests.properties.scene import Scene
from tests.upstream.fakes import Api

OUT_OF_BOUNDS = re.compile("at most|at least|less than|greater than")


def setting(changes):
    return {"changes": changes}


def in_a_policy(rule):
    return {"source": encoded({"rules": [rule]}).decode()}


# A route, its model, and what makes its body. No text here is an address, so none is called.
ROUTES = [
    ("PUT", f"{SHOW}/freeze", FreezeRequest),
    ("POST", f"{SHOW}/people", Membership),
    ("PUT", f"{SHOW}/sso/mappings", MappingRequest),
    ("PUT", "/api/console/sso", ProviderRequest),
    ("POST", f"{SHOW}/tokens", TokenRequest),
    ("PATCH", f"{SHOW}/tokens/{{token}}", TokenUpdate),
    ("POST", f"{SHOW}/tokens/{{token}}/rotate", Rotation),
    ("POST", f"{SHOW}/connections", NewConnection),
    ("POST", f"{SHOW}/connections/up/accept", connections.Accepting),
    ("PATCH", f"{SHOW}/connections/up/tools/get", ToolChange),
    ("POST", f"{SHOW}/inbox/check", inbox.OnScreen),
    ("GET", f"{SHOW}/inbox", Search),
    ("GET", f"{SHOW}/metrics", insights.Period),
    ("GET", f"{SHOW}/audit", insights.AuditPage),
    ("GET", f"{SHOW}/audit/reads", policy.ReadsPage),
    ("GET", f"{SHOW}/policy/versions", policy.VersionsPage),
    ("POST", f"{SHOW}/policy/restore", policy.Restoration),
    ("POST", f"{SHOW}/proposals/{{proposal}}/comments", NewComment),
    ("POST", f"{SHOW}/proposals/{{proposal}}/cancel", Note),
    ("POST", f"{SHOW}/proposals/{{proposal}}/reject", Rejection),
    ("PUT", f"{SHOW}/webhook", webhooks.Request),
    ("PUT", f"{SHOW}/mailbox", mailbox.Connection),
    ("POST", f"{SHOW}/chat", Trial),
    ("POST", "/api/v1/board/chat", ChatBatch),
    ("PATCH", f"{SHOW}/settings", Basics, setting),
    ("PATCH", f"{SHOW}/settings", Settings, setting),
    ("PUT", f"{SHOW}/policy", Rule, in_a_policy),
]


def sample(schema, number=0):
    """A small value of the schema. Another number gives another value."""
    schema = without_null(schema)
    match schema:
        case {"enum": choices}:
            return choices[number % len(choices)]
        case {"anyOf": [first, *_]}:
            return sample(first, number)
        case {"format": "uuid"}:
            return str(UUID(int=number))
        case {"type": "object"}:
            required = schema.get("required", ())
            return {name: sample(schema["properties"][name], number) for name in required}
        case {"type": "array"}:
            return [sample(schema["items"], each) for each in range(schema.get("minItems", 0))]
        case {"type": "integer" | "number"}:
            return schema.get("minimum", 1)
        case {"type": "boolean"}:
            return True
    return f"s{number}"


def edges(schema, usual=None, field=""):
    """For each bound: the field's name, a whole value that is at it, and one that is past it."""
    schema = without_null(schema)
    if most := schema.get("maxLength"):
        yield field, WIDE * most, WIDE * (most + 1)
    if most := schema.get("maxItems"):
        items = [sample(schema["items"], number) for number in range(most + 1)]
        yield field, items[:-1], items
    for word, step in ("maximum", 1), ("minimum", -1):
        if word in schema:
            yield field, schema[word], schema[word] + step
    if "items" in schema:
        first, *rest = usual or sample(schema) or [None]
        for name, at, past in edges(schema["items"], first, field):
            yield name, [at, *rest], [past, *rest]
    for name, inner in schema.get("properties", {}).items():
        others = usual or sample(schema)
        for leaf, at, past in edges(inner, others.get(name), name):
            yield leaf, others | {name: at}, others | {name: past}


def check(send, field, value, *, is_past):
    """At its bound a value may still be refused for another reason, such as an unknown id."""
    try:
        send(value)
        words = ""
    except Refused as refusal:
        words = str(refusal)
    named = field.lower().replace("_", "") in words.lower().replace("_", "")
    assert (named and bool(OUT_OF_BOUNDS.search(words))) == is_past, (field, words[:300])


def try_tools(site, *, is_past):
    scene = Scene(
        site.app.config, SimpleNamespace(port=site.serve(Api()).url.rpartition(":")[2], posts=[])
    )
    browser = Client(scene.app, headers=site.browser.headers, cookies=site.browser.cookies)
    for tool in TOOLS:
        generator, path = GENERATORS.get(tool.name, Generator("collecting")), "workspaces/studio"

        def send(value, url=f"/api/console/{path}/actions/{tool.name}"):
            site.send(browser, "POST", url, value)

        scene.stage(generator.stage)
        usual = sample(tool.arguments_schema) | generator.arguments(scene)
        for field, at, past in edges(tool.arguments_schema, usual):
            scene.stage(generator.stage)
            check(send, field, past if is_past else at, is_past=is_past)


def try_routes(site, *, is_past):
    assert site.connections_function
    for method, path, model, *wrap in reversed(ROUTES):
        site.console("PUT", "/policy", {"source": "strict"})
        token = site.console("POST", "/tokens", {})["id"]
        url = path.format(token=token, proposal=site.rest("like", name=token)["proposal_id"])

        def send(value, method=method, url=url, wrap=wrap[0] if wrap else dict):
            if method == "GET":
                site.send(site.browser, method, f"{url}?{urlencode(value)}")
            else:
                site.send(site.browser if "console" in url else site.bot, method, url, wrap(value))

        for field, at, past in edges(input_schema(model)):
            check(send, field, past if is_past else at, is_past=is_past)
        site.console("PATCH", "/settings", setting({"daily_cap": 100, "packs": PACKS}))


def declare(subject, attempt, schemas):
    count = sum(1 for schema in schemas for _ in edges(schema))

    @fits(f"Bounds in {subject} schemas, each tried at its bound", count)
    def _(site, _):
        attempt(site, is_past=False)

    @refused(f"Bounds in {subject} schemas, each tried just past it", count, "Each")
    def _(site, _):
        attempt(site, is_past=True)
        raise Refused("Each refusal named its field and its bound.")


_catalogue = Catalogue(BUILT_IN, core="greenroom.packs.inbox")
TOOLS = list(_catalogue.tools(_catalogue.names))
declare("tools'", try_tools, [tool.arguments_schema for tool in TOOLS])
declare("routes'", try_routes, [input_schema(route[2]) for route in ROUTES])
