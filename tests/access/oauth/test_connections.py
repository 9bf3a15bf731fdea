"""A connection's name is an agent type, so a grant can be given its tools."""

from greenroom import Plan


def test_a_connections_tools_can_be_chosen_on_the_consent_page(world, ops, owner, application):
    connected = ops.workspace.model_copy(update={"connections": ["billing"]})
    world.gate.write_apart(ops, lambda _: Plan(save=[connected]))
    assert "billing" in application.shown_to(owner).json["workspaces"][0]["agent_types"]
    assert application.allowed_by(owner, allowed_agent_types=["billing"]).status == 200
