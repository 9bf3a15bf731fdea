"""A person's account comes with what a call reads anyway."""

import json

from greenroom.connections.admin.logins import Login
from greenroom.connections.admin.setup import NewConnection
from greenroom.upstream.messages import packed
from tests.connections.personal.crew import ANA, crew, forge  # noqa: F401
from tests.connections.sets.tracker import DESCRIPTION, update

# ruff: noqa: F811


def test_an_agents_call_makes_as_many_aws_requests_as_on_a_shared_connection(crew, forge):
    file, login = (
        packed(json.dumps(DESCRIPTION).encode()),
        Login(headers={"Authorization": "key-of-ben"}),
    )
    shared = NewConnection(name="desk", description=file, base_url=forge.url, login=login)
    crew.setup.add(crew.owner, shared)
    rule = "rules: [{name: all, effect: auto_approve, tools: ['*_update']}]"
    crew.world.app.workspaces.set_policy(crew.owner, rule)

    def requests(step):
        crew.world.calls.clear()
        crew.call(ANA, step)
        made = len(crew.world.calls)
        crew.world.run_jobs()
        return made

    def warm(on):
        read = {"tool": f"{on}_get", "arguments": {"number": 1}}
        return [(requests(update(1, on, title=f"{on} {n}")), requests(read)) for n in range(3)][-1]

    assert warm("forge") == warm("desk")
