"""Every route and command against every kind of caller. A new one fails until it has a row."""

import pytest

from greenroom.api.rest.api import routes
from greenroom.cli.main import all_commands, main
from tests.api.console.visitors import ORIGIN
from tests.cli.conftest import greenroom  # noqa: F401
from tests.isolation.callers import ROLES, every_caller
from tests.isolation.table import COMMANDS, ROUTES, url

ADVICE = "Each needs exactly one row in tests/isolation/permissions/*.txt."


def leaves(command, name="greenroom"):
    if not hasattr(command, "commands"):
        return {name: command}
    found = (leaves(each, f"{name} {word}") for word, each in command.commands.items())
    return {name: leaf for each in found for name, leaf in each.items()}


def turned_away(reply):
    return reply.status in (401, 403) or "There is no workspace" in reply.text


def test_every_route_has_a_row(world):
    served = {(method, route.path) for route in routes(world.app) for method in route.methods}
    assert {("POST", "/mcp"), *served} ^ ROUTES.keys() == set(), ADVICE


def test_every_command_has_a_row():
    assert leaves(all_commands()).keys() ^ COMMANDS.keys() == set(), ADVICE


def test_each_route_admits_exactly_the_callers_in_its_row(world):
    ours = world.workspace("ours", world.app.catalogue.names)
    world.app.workspaces.change(ours, {"publicPage": True})
    callers = every_caller(world, ours)
    # These are valid, so that the answer depends on the caller alone.
    bodies = {"chat": {"messages": []}, "vote": {"challengeId": "x", "voterId": "x"}}
    wrong = []
    # Signing out comes last, since it does what it says.
    for method, path in sorted(ROUTES, key=lambda each: each == ("DELETE", "/api/console/session")):
        admitted = ROUTES[method, path]
        query = "" if path.startswith("/api/console/") else "?channel=ours"
        for caller, client in callers.items():
            body = bodies.get(path.rpartition("/")[2])
            address = url(path, workspace="ours") + query
            reply = client.request(method, address, body, headers={"origin": ORIGIN})
            expected = "anyone" in admitted or caller in admitted
            if reply.status >= 500 or turned_away(reply) == expected:
                wrong.append(f"{method} {path} as {caller}: {reply.status} {reply.text[:80]}")
    assert wrong == []


def test_a_command_is_the_owners_alone_unless_its_row_names_people():
    """Whoever holds the AWS credentials is the owner, and only `--as` makes them anyone else."""
    for name, command in leaves(all_commands()).items():
        # `whose` only names a personal connection's credential. The owner is still the one acting.
        takes_as = any("--as" in it.opts and it.name != "whose" for it in command.params)
        assert "owner" in COMMANDS[name], name
        assert takes_as == (COMMANDS[name] != {"owner"}), name


@pytest.mark.usefixtures("greenroom")
def test_each_command_admits_exactly_the_people_in_its_row(world, capsys):
    ours = world.workspace("ours")
    every_caller(world, ours)
    world.app.members.add(ours, "moderator@example.com", "moderator")
    people = (*ROLES, "moderator", "other-admin", "removed", "nobody")
    refusals = ("has not been added", "is in no workspace", "Only ", "Your role")
    for name, command in leaves(all_commands()).items():
        words = name.split()[1:]
        for each in (parameter for parameter in command.params if parameter.required):
            words += [each.opts[0], "x"] if each.opts[0].startswith("-") else ["ours"]
        words += ["--happened"] if name.endswith("resolve") else []
        for person in people if COMMANDS[name] != {"owner"} else ():
            main([*words, "--as", f"{person}@example.com"])
            error = capsys.readouterr().err
            admitted = not any(refusal in error for refusal in refusals)
            assert admitted == (person in COMMANDS[name]), (name, person, error)
