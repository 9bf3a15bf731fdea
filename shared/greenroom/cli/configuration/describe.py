"""A workspace in the file's words. `show` prints these, and a difference is between two of them."""

import re
from datetime import UTC
from pathlib import Path
from typing import Any

import yaml

from greenroom.access import policies
from greenroom.access.sso.mappings import Mapping
from greenroom.access.token_records import RATE_LIMITS, Token, TokenRequest
from greenroom.access.workspaces import settings_of
from greenroom.cli.configuration.model import ToolEntry
from greenroom.cli.configuration.source import tidied
from greenroom.cli.output import printable
from greenroom.connections.records import Connection, Entry, LoginKind, Settings
from greenroom.gate.context import Context
from greenroom.gate.policy.parser import Dumper, as_yaml
from greenroom.gate.storage.people import Person
from greenroom.upstream.address_keys import bare

Described = dict[str, Any]


class _Dumper(Dumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = '"' if _escaped(text) != text else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def as_text(described: Any) -> str:
    text = yaml.dump(described, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000)
    return _escaped(text)


def _escaped(text: str) -> str:
    """As double quotes allow. A no-break space would otherwise be read back as a plain one."""
    return printable(text).replace("\xa0", "\\u00a0")


def workspace(state: Context) -> Described:
    held = [each for each in tokens(state) if not has_expired(state, each)]
    names = [each.name for each in held]
    return {
        "workspace": state.workspace.id,
        "settings": settings(state),
        "policy": policy(state),
        "people": {each.address: standing(each) for each in people(state)},
        "provider_groups": {
            each.provider_group: standing(each) for each in state.query(Mapping.within())
        },
        "connections": {
            each.name: connection(state.workspace.id, each)
            for each in state.query(Connection.within())
        },
        "tokens": [token(it) | ({"id": it.id} if names.count(it.name) > 1 else {}) for it in held],
    }


def settings(state: Context) -> Described:
    return settings_of(state.catalogue, state.workspace)


def policy(state: Context) -> str:
    kept = policies.current(state)
    is_preset = kept.source == as_yaml(state.workspace.policy)
    return (is_preset and kept.preset) or tidied(kept.source)


def people(state: Context) -> list[Person]:
    """Those whom a provider's groups let in come and go with those groups."""
    return [each for each in state.query(Person.within()) if each.provider_groups is None]


def standing(holder: Person | Mapping) -> Described:
    return _said({"role": holder.role, "groups": holder.groups})


def tokens(state: Context) -> list[Token]:
    """OAuth grants and the tokens that people issue themselves are theirs, and not the file's."""
    live = (each for each in state.query(Token.within()) if not each.revoked_at)
    shared = (each for each in live if not (each.client or each.self_issued))
    return sorted(shared, key=lambda each: (each.name, each.created_at, each.id))


def has_expired(state: Context, token: Token) -> bool:
    return token.expires_at is not None and token.expires_at <= state.now


def token(token: Token) -> Described:
    values = token.model_dump(include=set(TokenRequest.model_fields))
    values["role"] = token.role != "agent" and token.role
    values["rate_limit"] = token.rate_limit != RATE_LIMITS[token.role] and token.rate_limit
    end = token.expires_at and f"{token.expires_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    return _said(values | {"expires_at": end})


def connection(workspace_id: str, connection: Connection) -> Described:
    target, login = connection.target, connection.login
    values: Described = {"runner": not target}
    if target and target.kind == "mcp":
        values["mcp"] = bare(target.url)
    elif target:
        # One that was uploaded in the console has no path, so this says where to put it.
        file = Path(connection.file or f"{connection.name}.openapi.yaml")
        file = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
        values["openapi"] = bare(target.description_url or "") or file.as_posix()
        values["base_url"] = bare(target.url)
    values |= {"only": connection.only, "credential": _credential(workspace_id, connection)}
    values["personal"] = connection.personal
    values["asks_for"] = connection.personal and login and _said(login.model_dump())
    values["profile"] = connection.wanted_profile and tidied(connection.wanted_profile)
    values["tools"] = {each.upstream: tool(each) for each in connection.tools if each.pinned}
    return _said(values)


def tool(entry: Entry) -> Described:
    own = entry.model_dump(include={*Settings.model_fields, "timeout", "no_preview"})
    if rule := own["preview"]:
        own |= {"preview": rule.pop("tool")} | rule
    keys = ToolEntry.model_fields.items()
    given = {field.alias or key: own[key] for key, field in keys if own.get(key) is not None}
    return {"digest": entry.pinned, "access": entry.access} | given


def keyed_addresses(connection: Connection) -> list[str]:
    """The keys of `credential` that hold one of its addresses whole."""
    if not (target := connection.target):
        return []
    addresses = {
        "address": (target.url_key, target.url),
        "description_address": (target.description_key, target.description_url or ""),
    }
    return [key for key, (kept, url) in addresses.items() if kept or bare(url) != url]


def _credential(workspace_id: str, connection: Connection) -> Described:
    """Variables' names are not stored, so these are made up, and a file may use any others."""

    def variable(part: str) -> str:
        name = re.sub(r"[^A-Z0-9]", "_", f"{workspace_id}_{connection.name}_{part}".upper())
        return f"${{{'_' * name[0].isdigit()}{name}}}"

    login = connection.login if connection.login and not connection.personal else None
    kind = login or LoginKind()
    secrets = ["user", "password"] * kind.basic + keyed_addresses(connection)
    secrets += ["client_secret"] * bool(kind.client_id and not kind.browser)
    values = kind.model_dump(exclude={"basic"}) | {each: variable(each) for each in secrets}
    values["headers"] = {each: variable(each) for each in kind.headers}
    values["query"] = {each: variable(f"query_{each}") for each in kind.query}
    values["browser"] = login and login.uses_browser
    return _said(values)


def _said(values: Described) -> Described:
    return {key: value for key, value in values.items() if value}
