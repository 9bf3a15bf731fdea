"""Putting Greenroom's entry in place of the servers that are now behind it."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from greenroom.access.clients import bridged, direct
from greenroom.access.token_plans import checked, new_token
from greenroom.app import App
from greenroom.base.errors import Refusal
from greenroom.cli.client_files import Client, documents, private_files
from greenroom.cli.client_files.clients import ClientFile, Entry
from greenroom.cli.client_files.documents import Document, Keys
from greenroom.gate.storage.principal import Principal

VARIABLE = "GREENROOM_TOKEN"
_TOKEN = re.compile(r"grn_([0-9a-f]{16})_[0-9a-f]{64}")


@dataclass(frozen=True)
class Rewritten:
    backup: str
    # None if the file already had an entry for this workspace.
    token_id: str | None = None
    # Given only if the file is in git, where it names `VARIABLE` instead.
    token: str | None = None


def is_greenroom(entry: Entry, app: App) -> bool:
    text = _text(entry)
    return f'"{app.config.url}/mcp' in text or VARIABLE in text or bool(_TOKEN.search(text))


def check(file: ClientFile, entries: Sequence[Entry]) -> None:
    """Refuse, before anything has changed, a file that cannot be rewritten."""
    path = file.document.path
    if not os.access(path.resolve().parent, os.W_OK):
        raise Refusal("forbidden", f"The folder of {path} cannot be written to.")
    if file.client == "claude-desktop" and private_files.is_tracked(path):
        problem = "is in git, and Claude Desktop can take a token only from that file."
        raise Refusal("conflict", f"{path} {problem} Import it without --rewrite.")
    if entries:
        ours = {_free_place(file.document, entries): {"url": ""}}
        file.document.edited(ours, [each.keys for each in entries])


def rewrite(
    app: App, owner: Principal, file: ClientFile, moved: Sequence[Entry], folder: Path
) -> Rewritten:
    """`folder` is where secrets are kept, and so gets the backup."""
    # Read again, since a running client rewrites its own file all the time.
    document = documents.read(path := file.document.path)
    if any(document.at(*each.keys) != each.written for each in moved):
        raise Refusal("conflict", f"{path} was changed meanwhile. Run this again.")
    removed, backup = [each.keys for each in moved], str(private_files.back_up(path, folder))
    if any(_covers(app, owner, each, moved) for each in file.entries()):
        private_files.write(path, document.edited({}, removed).content())
        return Rewritten(backup)
    is_shared = private_files.is_tracked(path)
    # Until the file holds the token, a note holds its id, for the run after one that is killed.
    note = folder / f"{private_files.name_for(path)}.issuing"
    _revoke_noted(app, owner, note)
    token, text = new_token(owner, checked(app.gate, owner, {"name": file.client}), app.clock.now())
    private_files.write(note, token.id.encode())
    app.tokens.store(owner, token, text)
    try:
        entry = _entry(file.client, f"{app.config.url}/mcp", None if is_shared else text)
        edited = document.edited({_free_place(document, moved): entry}, removed)
        private_files.write(path, edited.content())
    except (OSError, Refusal):
        _revoke_noted(app, owner, note)
        raise
    note.unlink()
    return Rewritten(backup, token.id, text if is_shared else None)


def _revoke_noted(app: App, owner: Principal, note: Path) -> None:
    if not note.exists():
        return
    id = note.read_text()
    if any(each.id == id and not each.revoked_at for each in app.tokens.list(owner)):
        app.tokens.revoke(owner, id)
    note.unlink()


def _covers(app: App, owner: Principal, entry: Entry, moved: Sequence[Entry]) -> bool:
    """Whether this entry already gives the client the moved servers' tools."""
    text, table = _text(entry), entry.keys[:-1]
    is_in_force = table[0] != "projects" or all(each.keys[:-1] == table for each in moved)
    if entry.unused or not is_in_force or f'"{app.config.url}/mcp' not in text:
        return False
    if not (found := _TOKEN.search(os.environ.get(VARIABLE, "") if VARIABLE in text else text)):
        # It signs in with OAuth, or takes a token that cannot be seen from here.
        return True
    token = next((each for each in app.tokens.list(owner) if each.id == found[1]), None)
    if not token or token.revoked_at or (token.expires_at and token.expires_at < app.clock.now()):
        return False
    return not (token.allowed_agent_types or token.allowed_tools or token.read_only)


def _free_place(document: Document, moved: Sequence[Entry]) -> Keys:
    names = (f"greenroom-{n}" if n > 1 else "greenroom" for n in count(1))
    table = moved[0].keys[:-1]
    return *table, next(name for name in names if name not in document.at(*table))


def _entry(client: Client, url: str, token: str | None) -> dict[str, Any]:
    """With no token, it takes one from the environment."""
    variable = f"${{env:{VARIABLE}}}" if client in ("cursor", "vscode") else f"${{{VARIABLE}}}"
    entry = direct(url, token or variable)
    match client:
        case "claude-desktop":
            return bridged(url, str(token))
        case "codex" if token:
            return {"url": url, "http_headers": entry["headers"]}
        case "codex":
            return {"url": url, "bearer_token_env_var": VARIABLE}
        case "gemini":
            return {"httpUrl": url, "headers": entry["headers"]}
        case "cursor":
            return entry
    return {"type": "http", **entry}


def _text(entry: Entry) -> str:
    return json.dumps(entry.written, default=str)
