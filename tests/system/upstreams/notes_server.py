"""One server on four frameworks: notes_server.py sdk|fastmcp PORT sessions|stateless|oauth|URL

A URL is the redirect of an OAuth app that was registered by hand.
"""

import sys
from importlib.metadata import version
from typing import Annotated

import uvicorn
from pydantic import BaseModel, Field

framework, port, mode = sys.argv[1:]
# Without sessions it also answers in JSON, so that both kinds of reply are met.
options = {"stateless_http": mode == "stateless", "json_response": mode == "stateless"}

if framework == "fastmcp":
    from fastmcp import FastMCP
    from fastmcp.server.auth.providers.in_memory import InMemoryOAuthProvider
    from mcp.server.auth.settings import ClientRegistrationOptions
    from mcp.shared.auth import OAuthClientInformationFull

    # It signs anyone in without asking.
    auth = InMemoryOAuthProvider(
        base_url=f"http://127.0.0.1:{port}",
        client_registration_options=ClientRegistrationOptions(enabled=mode == "oauth"),
    )
    if has_app := mode.startswith("http"):
        auth.clients["app"] = OAuthClientInformationFull(
            client_id="app",
            client_secret="made-up-secret",
            redirect_uris=[mode],
            token_endpoint_auth_method="client_secret_post",
        )
    server = FastMCP("notes", auth=auth if mode == "oauth" or has_app else None)
    build = server.http_app
elif version("mcp").startswith("1."):
    from mcp.server.fastmcp import FastMCP

    server, options = FastMCP("notes", **options), {}
    build = server.streamable_http_app
else:
    from mcp.server import MCPServer

    server = MCPServer("notes")
    build = server.streamable_http_app

notes = []


class Author(BaseModel):
    name: str


class Note(BaseModel):
    text: str
    authors: list[Author] = []


@server.tool(annotations={"readOnlyHint": True})
def count_notes(
    region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})] = "all",
) -> int:
    return len(notes)


@server.tool()
def add_note(note: Note) -> str:
    if not note.text:
        raise ValueError("A note needs text.")
    notes.append(note)
    return note.text


uvicorn.run(build(**options), host="127.0.0.1", port=int(port), log_level="critical")
