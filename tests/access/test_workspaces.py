import pytest

from greenroom.gate.audit.log import latest
from greenroom.gate.storage.head import Head


def test_an_id_is_taken_once(world, owner, refused):
    refused("conflict", world.workspace, "desk", ["notes"])

    assert world.app.workspaces.addresses() == [owner.workspace]


@pytest.mark.parametrize(("id", "packs"), [("Desk", ["notes"]), ("a#b", ["notes"]), ("a", ["x"])])
def test_a_bad_workspace_is_not_made(world, refused, id, packs):
    refused("invalid_input", world.workspace, id, packs)

    assert world.app.workspaces.addresses() == []


def test_a_change_is_whole_or_nothing_and_audited(world, owner, refused):
    change = world.app.workspaces.change

    refused("invalid_input", change, owner, {"name": "Lost", "colour": "red"})
    changed = change(owner, {"daily_cap": "5"})

    assert (changed.name, changed.daily_cap) == ("desk", 5)
    assert [row.tool for row in world.audit(owner)] == ["workspace.create", "workspace.set"]


def test_existing_tokens_follow_a_change_of_packs(world, owner):
    token = world.token(owner)

    world.app.workspaces.change(owner, {"packs": ["notes", "board"]})

    assert world.app.tokens.authenticate(f"Bearer {token}").workspace.packs == ["notes", "board"]


def test_a_newer_storage_format_is_never_written_to(world, owner, refused):
    world.app.aws.client("dynamodb").update_item(
        TableName=world.app.config.table,
        Key={"pk": {"S": f"{owner.workspace.scope}#{Head.partition}"}, "sk": {"S": "-"}},
        UpdateExpression="SET v = :next",
        ExpressionAttributeValues={":next": {"N": "99"}},
    )

    assert "format 99" in refused("busy", world.call, owner, "like").message


def test_the_log_says_from_what_to_what_and_seals_a_packs_text(world):
    owner = world.workspace("show", ["board"])
    world.app.workspaces.change(owner, {"daily_cap": 5, "name": "show", "aiTitles": True})
    assert world.audit(owner)[-1].reason.startswith("Set daily_cap from 10000 to 5")

    world.app.workspaces.change(owner, {"blockedWords": ["ana"]})
    assert world.audit(owner)[-1].reason.startswith("sealed:")
    [row] = latest(world.gate.view(owner), 1)
    assert row.reason == 'Set blockedWords from [] to ["ana"].'
