"""python oauth_client.py URL: sign in, call a tool, refresh and call it again, with the Python SDK.

It prints the address to open, and then what happened, as oauth_client.mjs does.
"""

import asyncio
import json
import sys

import httpx2
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client


async def show(address):
    print(address, flush=True)


async def main(url):
    auth, proposals, tokens = BrowserAuth("Sample client", open_url=show), [], []
    async with (
        httpx2.AsyncClient(auth=auth, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        for _ in range(2):
            result = await client.call_tool("cancel_round", {"idempotency_key": "once"})
            proposals.append(result.structured_content["proposal_id"])
            tokens.append((await auth.for_server(url).get_tokens()).refresh_token)
            await auth.for_server(url).refresh()
    print(json.dumps({"proposals": proposals, "refresh_tokens": tokens}))


asyncio.run(main(sys.argv[1]))
