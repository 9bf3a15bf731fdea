"""Each client's file as its servers, with its variables in the runner's syntax."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from greenroom.base.errors import Refusal
from greenroom.cli.client_files import Client, documents
from greenroom.cli.client_files.documents import Document, Keys, TomlDocument
from greenroom.cli.client_files.runner_file import Server, explained
from greenroom.cli.client_files.variables import NAME, literal

_BRACED = rf"\$\{{(?P<name>{NAME})(?P<default>:-[^}}]*)?\}}"
# The editors leave `${UPPER_CASE}` as it is, for the program to expand.
_OF_EDITORS = (
    rf"\$\{{(?:env:(?P<name>{NAME})|input:(?P<input>[^}}]+)|(?P<own>/|[a-z]\w*(:[^}}]*)?))\}}"
)
_SYNTAX: dict[Client, str] = {
    "claude-code": _BRACED,
    "gemini": rf"{_BRACED}|\$(?P<bare>{NAME})",
    "cursor": _OF_EDITORS,
    "vscode": _OF_EDITORS,
}
# The MCP client sets these itself.
_PROTOCOL_HEADERS = ("accept", "content-type")


def _named(*names: str) -> Any:
    return Field(None, validation_alias=AliasChoices(*names))


class _Written(BaseModel):
    """An entry, under every client's names for its fields."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    type: str | None = None
    command: str | None = None
    args: list[str] | None = None
    env: dict[str, str | bool | None] | None = None
    env_vars: list[str | dict[str, str]] = []
    env_file: str | None = _named("envFile")
    cwd: str | None = None
    url: str | None = _named("httpUrl", "url")
    headers: dict[str, str] | None = _named("headers", "http_headers")
    env_http_headers: dict[str, str] = {}
    bearer_token_env_var: str | None = None
    include: list[str] | None = _named("includeTools", "enabled_tools")
    exclude: list[str] | None = _named("excludeTools", "disabled_tools")
    helper: str | None = _named("headersHelper", "http_headers_helper")
    provider: str | None = _named("authProviderType")
    sandboxed: bool | None = _named("sandboxEnabled")
    environment_id: str = "local"

    def check(self) -> None:
        if bool(self.command) == bool(self.url):
            problem = "It needs either a command or a URL."
        elif self.type not in (None, "stdio", "local", "http", "streamable-http", "sse"):
            problem = "Its transport is not stdio, HTTP or SSE."
        elif self.helper or self.provider not in (None, "dynamic_discovery"):
            problem = "Its credential comes from another program. Use `connection add`."
        elif self.sandboxed or self.environment_id != "local":
            problem = "The client runs it in a sandbox, and a runner has none."
        elif self.include == []:
            problem = "None of its tools is turned on."
        else:
            return
        raise Refusal("invalid_input", problem)

    def only(self) -> list[str]:
        """Its choice of tools, as patterns for `--only`."""

        def exactly(name: str) -> str:
            return re.sub(r"[*?[]", r"[\g<0>]", name.partition("(")[0])

        left_out = (f"!{exactly(each)}" for each in self.exclude or ())
        return [*map(exactly, self.include or ()), *left_out]


@dataclass(frozen=True)
class Entry:
    keys: Keys
    written: Any = field(repr=False)
    # Why this client does not use it here.
    unused: str | None

    @property
    def name(self) -> str:
        return self.keys[-1]


@dataclass(frozen=True)
class Question:
    """One of VS Code's inputs, whose answer it keeps where nothing else can read it."""

    text: str
    default: str | None


class ClientFile:
    def __init__(self, path: Path, client: Client | None = None) -> None:
        self.document = documents.read(path)
        self.client = client or _client_of(self.document)
        folder = path.absolute().parent
        in_project = folder.name in (".cursor", ".vscode", ".gemini", ".codex")
        is_shared = folder.parent == Path.home() if in_project else path.name != ".mcp.json"
        # A file for all projects is read as if the client had been started here.
        self.project = Path.cwd() if is_shared else folder.parent if in_project else folder
        self.project = self.project.resolve()
        # By the variable that stands for each.
        self.questions: dict[str, Question] = {}

    def entries(self) -> list[Entry]:
        """Those for all projects come first."""
        tables: dict[Keys, str | None] = dict.fromkeys(
            [("mcpServers",), ("servers",), ("mcp", "servers"), ("mcp_servers",)]
        )
        for project in _mapping(self.document.at("projects")):
            elsewhere = f"It belongs to the project {project}. Run this in that folder."
            is_here = Path(project).resolve() == self.project
            tables["projects", project, "mcpServers"] = None if is_here else elsewhere
        is_off = self._switches()
        found = []
        for keys, unused in tables.items():
            for name, written in _mapping(self.document.at(*keys)).items():
                flags = _mapping(written)
                off = is_off(name) or flags.get("disabled") is True or flags.get("enabled") is False
                reason = unused or ("It is turned off." if off else None)
                found.append(Entry((*keys, name), written, reason))
        return found

    def server(self, entry: Entry) -> tuple[Server, list[str]]:
        """Also returns its choice of tools. Raises a `Refusal` if Greenroom cannot serve it."""
        if not isinstance(entry.written, dict):
            raise Refusal("invalid_input", "It is not a server's settings.")
        try:
            written = _Written.model_validate(entry.written)
        except ValidationError as error:
            raise Refusal("invalid_input", explained(error)) from None
        written.check()
        text = self._translated
        if written.url:
            headers = {name: text(each) for name, each in (written.headers or {}).items()}
            headers |= {name: f"${{{it}:-}}" for name, it in written.env_http_headers.items()}
            if written.bearer_token_env_var:
                headers["Authorization"] = f"Bearer ${{{written.bearer_token_env_var}}}"
            headers = {k: it for k, it in headers.items() if k.lower() not in _PROTOCOL_HEADERS}
            return Server(url=text(written.url).strip(), headers=headers), written.only()
        env = {name: it for name, it in (written.env or {}).items() if it is not None}
        return Server(
            command=text(written.command or ""),
            args=[text(each) for each in written.args or ()],
            env={k: text(it) if isinstance(it, str) else str(it).lower() for k, it in env.items()},
            pass_env=[it if isinstance(it, str) else it.get("name", "") for it in written.env_vars],
            env_file=self._path(written.env_file) if written.env_file else "",
            cwd=self._path(written.cwd or "."),
        ), written.only()

    def _path(self, written: str) -> str:
        path = self._translated(written)
        return path if path.startswith(("$", "~")) else str(Path(literal(str(self.project)), path))

    def _translated(self, text: str) -> str:
        """A variable stays one, so that a key which was kept out of files is written to none."""
        syntax = _SYNTAX.get(self.client)
        return re.sub(rf"{syntax}|\$", self._variable, text) if syntax else literal(text)

    def _variable(self, found: re.Match[str]) -> str:
        parts = found.groupdict()
        if own := parts.get("own"):
            return literal(self._predefined(own))
        if id := parts.get("input"):
            return f"${{{self._input(id)}}}"
        if not (name := parts["name"] or parts.get("bare")):
            return "$$"
        if name in ("PWD", "CLAUDE_PROJECT_DIR"):
            return literal(str(self.project))
        return f"${{{name}{parts.get('default') or ''}}}"

    def _predefined(self, name: str) -> str:
        values = dict.fromkeys(["workspaceFolder", "workspaceRoot", "cwd"], str(self.project))
        values |= {"workspaceFolderBasename": self.project.name, "userHome": str(Path.home())}
        values |= {"pathSeparator": os.sep, "/": os.sep}
        if name not in values:
            raise Refusal("invalid_input", f"Only the editor knows ${{{name[:60]}}}.")
        return values[name]

    def _input(self, id: str) -> str:
        inputs = _listed(self.document.at("inputs") or self.document.at("mcp", "inputs"))
        declared = _mapping(next((it for it in inputs if _mapping(it).get("id") == id), None))
        variable = "INPUT_" + re.sub(r"\W", "_", id, flags=re.ASCII).upper()
        default = str(declared["default"]) if "default" in declared else None
        self.questions[variable] = Question(str(declared.get("description") or id), default)
        return variable

    def _switches(self) -> Callable[[str], bool]:
        """Whether the client has a server turned off outside its entry."""
        if self.client == "gemini":
            allowed, excluded = (self.document.at("mcp", each) for each in ("allowed", "excluded"))
            states = _settings(Path.home() / ".gemini/mcp-server-enablement.json")
            return lambda name: (
                name in _listed(excluded)
                or (bool(allowed) and name not in _listed(allowed))
                or _mapping(states.get(name.lower())).get("enabled") is False
            )
        if self.client != "claude-code":
            return lambda _: False
        user = _mapping(_settings(Path.home() / ".claude.json").get("projects"))
        own = self.document.at("projects", str(self.project)) or user.get(str(self.project))
        off = _listed(_mapping(own).get("disabledMcpServers"))
        if self.document.path.name == ".mcp.json":
            files = (self.project / f".claude/settings{each}.json" for each in ("", ".local"))
            for settings in own, *map(_settings, [*files, Path.home() / ".claude/settings.json"]):
                off = [*off, *_listed(_mapping(settings).get("disabledMcpjsonServers"))]
        return lambda name: name in off


def _client_of(document: Document) -> Client:
    path = document.path.absolute()
    if isinstance(document, TomlDocument):
        return "codex"
    if document.at("servers") is not None or document.at("mcp", "servers") is not None:
        return "vscode"
    if path.name == "claude_desktop_config.json":
        return "claude-desktop"
    if path.name == "settings.json":
        return "gemini"
    return "cursor" if path.parent.name == ".cursor" else "claude-code"


def _settings(path: Path) -> dict[str, Any]:
    return documents.read(path).data if path.is_file() else {}


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
