"""Adding a connection for a client's server. Each step can be repeated after a failure."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from greenroom.app import App
from greenroom.base.errors import Refusal
from greenroom.base.net.addresses import is_guarded, public_host, resolve
from greenroom.cli.client_files import documents, private_files
from greenroom.cli.client_files.clients import ClientFile, Entry, Question
from greenroom.cli.client_files.documents import JsonDocument
from greenroom.cli.client_files.runner_file import RunnerFile, Served, Server
from greenroom.cli.client_files.variables import expanded
from greenroom.connections.admin.logins import Login
from greenroom.connections.admin.setup import MOST_CONNECTIONS as MOST
from greenroom.connections.admin.setup import NewConnection, NewCredential, Setup, check_room
from greenroom.connections.records import Connection
from greenroom.connections.runner_service import RunnerService
from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.arguments import validate
from greenroom.upstream.address_keys import bare, keys_in, without_user

# The gate shows and exports a connection's path, and some services put the key there.
_KEY_IN_PATH = re.compile(r"(?=[^/]*\d)[^/]{20,}")


@dataclass(frozen=True)
class Imported:
    name: str
    # Its name in the client's file.
    server: str
    kind: Literal["mcp", "runner"]
    status: Literal["added", "unchanged"]
    # What the runner's environment must set for it.
    variables: list[str] = field(default_factory=list)


@dataclass
class Importer:
    app: App
    owner: Principal
    setup: Setup
    file: ClientFile
    runner_path: Path
    dry_run: bool
    # None in a script, where nobody can answer or sign in.
    ask: Callable[[Question], str] | None
    _answers: dict[str, str] = field(default_factory=dict, repr=False)
    # The connections that a dry run would have added by now.
    _planned: set[str] = field(default_factory=set)
    _names: dict[str, tuple[Server, list[str]]] = field(default_factory=dict, repr=False)

    def check(self) -> None:
        """Refuse, before anything has changed, a runner's file that cannot be added to."""
        if not self.runner_path.exists():
            return
        if private_files.is_tracked(self.runner_path):
            problem = "is in git, and would hold secrets"
        elif RunnerFile.read(self.runner_path).url.rstrip("/") != self.app.config.url:
            problem = f"is for another stack than {self.app.config.url}"
        else:
            return
        raise Refusal(
            "conflict", f"{self.runner_path} {problem}. Name another with --runner-config."
        )

    def add(self, entry: Entry) -> Imported:
        """Raises a `Refusal` that says why the entry is skipped."""
        server, only = wanted = self.file.server(entry)
        name = _slug(entry.name)
        if self._names.setdefault(name, wanted) != wanted:
            raise Refusal("conflict", f"Another entry is also called {name}. Rename one of them.")
        state = self.app.gate.view(self.owner)
        if old := state.get(Connection.key(name=name)):
            self._check_same(old, server, only)
        else:
            check_room(state, name)
            if sum(map(bool, state.workspace.connections.values())) + len(self._planned) >= MOST:
                raise Refusal("conflict", f"A workspace has up to {MOST} connections.")
        imported = self._add(entry, name, server, only, old)
        if self.dry_run and not old:
            self._planned.add(name)
        return imported

    def _add(
        self, entry: Entry, name: str, server: Server, only: list[str], old: Connection | None
    ) -> Imported:
        if old.target if old else self._is_in_reach(server):
            if not old:
                self._add_direct(name, server, only)
            return Imported(name, entry.name, "mcp", "unchanged" if old else "added")
        served = self._served(name)
        is_done = bool(old and served and served.token)
        if not (served and is_done):
            served = self._add_runner(name, server, only, is_begun=bool(old))
        variables = sorted(served.needs() - served.variables.keys())
        return Imported(name, entry.name, "runner", "unchanged" if is_done else "added", variables)

    def _check_same(self, old: Connection, server: Server, only: list[str]) -> None:
        if old.personal:
            remedy = "Connect to it under My connections, and remove this entry."
            raise Refusal("conflict", f"{old.name} is a personal connection. {remedy}")
        if old.only != only or not self._is_same(old, server):
            remedy = "Rename this entry, or remove that connection."
            raise Refusal("conflict", f"There is a different connection {old.name}. {remedy}")

    def _is_same(self, old: Connection, server: Server) -> bool:
        if old.target:
            if old.imported:
                return old.imported == self._digest(server)
            # Someone added it by hand, as they must if it needs an OAuth app of their own.
            return old.kind == "mcp" and bare(self._text(server.url)) == bare(old.target.url)
        served = self._served(old.name)
        if not (served and served.serves(server)):
            return False
        # With no token, an import was stopped before it could save one.
        return self._opened_by(served.token) == old.id if served.token else not old.listed

    def _is_in_reach(self, server: Server) -> bool:
        """Whether the gate can call it by itself."""
        if not server.url:
            return False
        url = without_user(self._text(server.url))
        try:
            parts = urlsplit(url)
            host, port = parts.hostname, parts.port
        except ValueError:
            host = None
        if not (host and parts.scheme in ("http", "https")):
            raise Refusal("invalid_input", "Its URL must look like https://example.com/path.")
        if _KEY_IN_PATH.search(parts.path):
            return False
        if is_guarded(host, "loopback" if self.app.config.endpoint else "public"):
            # A name that this machine cannot look up is left for the gate to explain.
            try:
                with suppress(OSError):
                    resolve(public_host(url), port or 443)
            except Refusal:
                return False
        return True

    def _add_direct(self, name: str, server: Server, only: list[str]) -> None:
        headers = {key: it for key, each in server.headers.items() if (it := self._text(each))}
        given = {"name": name, "mcp": (url := self._text(server.url)), "only": only}
        wanted = validate(
            NewConnection, given | {"login": {"headers": headers} if headers else None}
        )
        if self.dry_run:
            return
        try:
            self.setup.add(self.owner, wanted, imported=self._digest(server))
        except Refusal as refusal:
            if headers or keys_in(url) or "HTTP 401" not in refusal.message:
                raise
            if not self.ask:
                command = f"greenroom connection add {self.owner.workspace.id} {name} --mcp URL"
                remedy = f"Run this at a terminal, or after `{command} --oauth`."
                raise Refusal("invalid_input", f"It needs a sign-in. {remedy}") from None
            wanted.login = Login(browser=True)
            self.setup.add(self.owner, wanted, imported=self._digest(server))

    def _add_runner(self, name: str, server: Server, only: list[str], *, is_begun: bool) -> Served:
        wanted = validate(NewConnection, {"name": name, "runner": True, "only": only})
        self._check_hidden_from(server)
        earlier = self._served(name)
        if earlier and self._opened_by(earlier.token):
            problem = f"{self.runner_path} has a {name} of another workspace."
            raise Refusal("conflict", f"{problem} Name another file with --runner-config.")
        served = Served(**server.model_dump())
        # The rest stay variables, for the runner's environment to fill.
        inputs = sorted(server.needs() & self.file.questions.keys())
        served.variables = {name: it for name in inputs if (it := self._value(name)) is not None}
        if self.dry_run:
            return served
        # Saved first, so that the next import knows a connection whose token was lost for its own.
        self._save(name, served)
        if is_begun:
            _, token = self.setup.replace_credential(self.owner, name, NewCredential())
        else:
            _, token = self.setup.add(self.owner, wanted)
        served.token = str(token)
        self._save(name, served)
        return served

    def _check_hidden_from(self, server: Server) -> None:
        for folder in server.folders():
            if self.runner_path.resolve().is_relative_to(folder):
                problem = f"It is given {folder}, so agents could read the runner's secrets."
                remedy = "Give it a narrower folder, or name a file elsewhere with --runner-config."
                raise Refusal("conflict", f"{problem} {remedy}")

    def _served(self, name: str) -> Served | None:
        path = self.runner_path
        return RunnerFile.read(path).servers.get(name) if path.exists() else None

    def _save(self, name: str, served: Served) -> None:
        path, empty = self.runner_path, {"url": self.app.config.url, "servers": {}}
        if path.exists():
            document = documents.read(path)
        else:
            document = JsonDocument(path, f"{json.dumps(empty, indent=2)}\n")
        saved = document.edited({("servers", name): served.model_dump(exclude_defaults=True)})
        private_files.write(path, saved.content())

    def _opened_by(self, token: str) -> str | None:
        """The id of the connection that a runner's token serves."""
        try:
            return RunnerService.of(self.app.gate, f"Bearer {self._text(token)}").connection.id
        except Refusal as refusal:
            if refusal.code != "unauthenticated":
                raise
            return None

    def _digest(self, server: Server) -> str:
        """Two entries can differ only in a query or a key, which cannot be read back.

        It is as slow as a password's hash, since the entry may hold one.
        """
        text = json.dumps([server.url, server.headers], sort_keys=True).encode()
        salt = self.owner.workspace.id.encode()
        return hashlib.scrypt(text, salt=salt, n=2**14, r=8, p=1, dklen=16).hex()

    def _text(self, template: str) -> str:
        return expanded(template, self._value)

    def _value(self, variable: str) -> str | None:
        question = self.file.questions.get(variable)
        if variable in os.environ or not question:
            return os.environ.get(variable)
        if self.ask and variable not in self._answers:
            self._answers[variable] = self.ask(question)
        return self._answers.get(variable, question.default)


def _slug(name: str) -> str:
    """`My Files` becomes `my-files`."""
    slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
    if not slug:
        raise Refusal("invalid_input", "A connection's name needs Latin letters. Rename it.")
    return (slug if slug[0].isalpha() else f"mcp-{slug}")[:24].rstrip("-")
