import re

import pytest
from jsonschema import Draft202012Validator

from tests.harness.http import Client

INBOX = ["list_inbox", "get_proposal", "withdraw_proposal", "get_agent_first_metrics"]


def listed(world, owner, **scope):
    return Client(world.app, world.token(owner, **scope)).rpc("tools/list")


def schemas_in(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for each in [*inner, *([schema["items"]] if "items" in schema else [])]:
        yield from schemas_in(each)


@pytest.mark.parametrize("pack", ["board", "outreach"])
def test_a_packs_catalogue_is_small_and_plain_enough_for_strict_clients(world, pack):
    reply = listed(world, world.workspace(packs=[pack]))
    assert 5_000 < len(reply.content) < 30_000
    assert not re.search(r'"\$(ref|defs)"', reply.text)
    for tool in reply.json["result"]["tools"]:
        root = tool["inputSchema"]
        Draft202012Validator.check_schema(root)
        assert re.fullmatch(r"[a-z_]{1,32}", tool["name"])
        assert tool["title"]
        assert root["type"] == "object"
        assert not root.keys() & {"anyOf", "oneOf", "allOf"}
        assert all(each["items"] for each in schemas_in(root) if each.get("type") == "array")
        writes = "dry_run" in root["properties"]
        assert tool["annotations"]["readOnlyHint"] is not writes
        assert "approval" in tool["description"] or not writes


def test_each_token_is_shown_what_it_can_call_in_a_fixed_order(world, owner):
    def names(**scope):
        return [tool["name"] for tool in listed(world, owner, **scope).json["result"]["tools"]]

    notes = ["read_note", "like", "write_note", "title_note", "post_note", "add_pad"]
    assert names() == [*notes, *INBOX]
    assert names(allowed_agent_types=["liking"]) == ["read_note", "like", *INBOX]
    assert names(read_only=True) == ["read_note", *(n for n in INBOX if n != "withdraw_proposal")]
    assert names(role="chat") == []
