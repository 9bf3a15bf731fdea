"""From a spreadsheet to one delivered email, against a running `greenroom dev`."""

import asyncio
import json

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.harness.running import eventually, running_dev
from tests.packs.outreach.post_office import PASSWORD, USER

EDITED = "민지님, 가을 캠페인을 함께해요."


async def draft_and_read_the_verdict(dev, token):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=30) as http,
        Client(streamable_http_client(f"{dev.url}/mcp", http_client=http)) as client,
    ):

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return json.loads(result.content[0].text)

        [found] = (await call("list_influencers", search="민지"))["influencers"]
        made = await call("create_campaign", name="Autumn", brief="Show the flask.")
        pair = {"influencerId": found["id"], "campaignId": made["campaign"]["id"]}
        await call("enroll_influencer", **pair)
        preview = await call("generate_dm", **pair, language="ko", dry_run=True)
        assert (preview["channel"], preview["policy_effect"]) == ("email", "review")
        held = await call("generate_dm", **pair, language="ko")

        edit = json.dumps({"text": EDITED})
        await asyncio.to_thread(
            dev.cli, "inbox", "approve", "brand", held["proposal_id"], "--edit", edit
        )

        return await call("list_inbox", status="edited"), await call("get_agent_first_metrics")


def test_an_imported_influencer_gets_the_edited_email_once(tmp_path, office):
    sheet = tmp_path / "list.csv"
    sheet.write_bytes("계정,이름,이메일\n@madeup,가상 민지,minji@example.com\n".encode("cp949"))
    with running_dev(tmp_path / "data", "--no-demo") as dev:
        dev.cli("workspace", "create", "brand", "--pack", "outreach")
        dev.cli("influencers", "import", "brand", sheet)
        server = ["--host", "127.0.0.1", "--port", str(office.port)]
        dev.cli("mail", "connect", "brand", "--address", USER, *server, input=f"{PASSWORD}\n")
        token = dev.cli("token", "issue", "brand")["token"]

        inbox, metrics = asyncio.run(draft_and_read_the_verdict(dev, token))
        eventually(
            lambda: dev.call(token, "list_inbox", status="executed", agent_type="dm_generation")
        )

    [mail] = office.inbox
    assert (mail["To"], mail.get_content().strip()) == ("minji@example.com", EDITED)
    assert [proposal["edits"]["text"]["after"] for proposal in inbox] == [EDITED]
    ratios = {row["agent_type"]: row["agent_first_ratio"] for row in metrics}
    assert ratios == {"campaign_management": 1, "dm_generation": 0}
