"""Ana and Ben, each with an agent and a key of their own for one tracker, and Rae, who reviews."""

import json
from collections import defaultdict
from dataclasses import dataclass, field

import pytest

from greenroom.base.aws.parameters import Parameters
from greenroom.connections.admin.setup import NewConnection, Setup
from greenroom.gate.storage.people import find_person
from greenroom.upstream.messages import packed
from tests.api.console.visitors import member
from tests.connections.sets.tracker import DESCRIPTION, Tracker
from tests.upstream.fakes import JSON, serving

ANA, BEN, RAE = (f"{name}@example.com" for name in ("ana", "ben", "rae"))
OPS = "/api/console/workspaces/ops"


@dataclass
class Forge(Tracker):
    """It knows each key's holder, and notes whose key every request has."""

    holders: dict = field(default_factory=lambda: {"key-of-ana": ANA, "key-of-ben": BEN})
    down_for: set = field(default_factory=set)
    seen: list = field(default_factory=list)

    def answer(self, request):
        holder = self.holders.get(request.headers.get("authorization"))
        self.seen.append((holder, request.method))
        if holder in self.down_for:
            return 503, JSON, {"error": "Down"}
        return super().answer(request) if holder else (401, JSON, {"error": "Who are you?"})

    def heard(self):
        """Whose keys have been used since this was last asked, and with which methods."""
        methods = defaultdict(list)
        while self.seen:
            holder, method = self.seen.pop(0)
            methods[holder].append(method)
        return dict(methods)


class Crew:
    def __init__(self, world):
        self.world, self.gate = world, world.gate
        world.workspace("ops", [])
        self.setup = Setup(world.gate, world.app.tokens, world.app.upstream)
        self.browsers, self.tokens = {}, {}
        for person in ANA, BEN, RAE:
            self.join(person)
            self.tokens[person] = world.token(self.owner, sponsor=person)

    @property
    def owner(self):
        return self.world.app.workspaces.owner("ops")

    @property
    def rae(self):
        return find_person(self.gate.view(self.owner), RAE)[0]

    def join(self, person, role="reviewer"):
        self.browsers[person] = member(self.world, self.owner, person, role)

    def add(self, name, **wanted):
        return self.setup.add(self.owner, NewConnection(name=name, personal=True, **wanted))[0]

    def connect(self, person, key=None, name="forge", **more):
        body = {"login": {"headers": {"Authorization": key}}} if key else {}
        return self.browsers[person].request("PUT", f"{OPS}/my-connections/{name}", body | more)

    def disconnect(self, person, name="forge"):
        assert self.browsers[person].request("DELETE", f"{OPS}/my-connections/{name}").status == 200

    def mine(self, person, name="forge"):
        listed = self.browsers[person].get(f"{OPS}/my-connections").json
        return next(each for each in listed if each["name"] == name)

    def agent(self, person):
        return self.world.app.tokens.authenticate(f"Bearer {self.tokens[person]}")

    def call(self, person, step):
        return self.world.call(self.agent(person), step["tool"], **step["arguments"])

    def propose(self, person, *steps):
        return self.world.call(self.agent(person), "propose_changes", title="Tidy", steps=[*steps])

    def look(self, held):
        return self.gate.look(self.rae, held["proposal_id"])

    def take(self, way, held, **options):
        """Rae does it, and the worker then does all that is due."""
        done = getattr(self.gate, way)(self.rae, held["proposal_id"], **options)
        self.world.run_jobs()
        return done

    def ending(self, held):
        found = self.look(held)
        return found.error.code if found.error else found.status

    def stored_credentials(self):
        self.world.run_jobs()
        return Parameters(self.world.app.aws).names("connections")


def get(number):
    return {"tool": "forge_get", "arguments": {"number": number}}


@pytest.fixture
def crew(world):
    return Crew(world)


@pytest.fixture
def forge(crew):
    with serving(Forge()) as forge:
        crew.add("forge", description=packed(json.dumps(DESCRIPTION).encode()), base_url=forge.url)
        for key, person in forge.holders.items():
            assert crew.connect(person, key).status == 200
        forge.heard()
        yield forge
