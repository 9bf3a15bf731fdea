"""The steps for `connections`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from greenroom.access.accounts import ForgetAccount
from greenroom.base.errors import Refusal
from greenroom.cli.configuration import describe, tools
from greenroom.cli.configuration.describe import Described
from greenroom.cli.configuration.draft import Draft
from greenroom.cli.configuration.model import VARIABLE, ConnectionEntry
from greenroom.cli.configuration.source import tidied
from greenroom.cli.configuration.steps import Session
from greenroom.connections.admin import refresh
from greenroom.connections.admin.logins import Login, stored_names
from greenroom.connections.admin.pins import WAITING
from greenroom.connections.admin.setup import (
    NewConnection,
    NewCredential,
    Setup,
    blank_connection,
    plan_addition,
    plan_removal,
)
from greenroom.connections.records import Connection, LoginKind
from greenroom.connections.revisions import change, load, retarget
from greenroom.connections.runner.keys import new_key
from greenroom.gate.context import Context
from greenroom.gate.model.plans import Plan
from greenroom.gate.values.arguments import validate
from greenroom.upstream.address_keys import bare
from greenroom.upstream.messages import NOT_STORED
from greenroom.upstream.openapi.bundle import packed_file

_ADDRESSES = ("address", "description_address")


def add_removals(draft: Draft) -> None:
    if (wanted := draft.source.wanted.connections) is None:
        return
    for old in list(draft.rehearsal.state().query(Connection.within())):
        name = old.name
        if name in wanted:
            if not (fixed := _fixed_difference(old, wanted[name])):
                continue
            if not draft.prune:
                with draft.source.at("connections", name):
                    way = "With --prune, the connection is removed and added again."
                    raise Refusal("conflict", f"{fixed}: it cannot change. {way}")
        draft.remove(_subject(name), partial(_look, name), partial(_remove, name))


def add_steps(draft: Draft) -> None:
    for name, wanted in (draft.source.wanted.connections or {}).items():
        with draft.source.at("connections", name):
            _Steps(draft, name, wanted).add()


class _Steps:
    def __init__(self, draft: Draft, name: str, wanted: ConnectionEntry) -> None:
        self._draft, self._name, self._wanted = draft, name, wanted
        self._step = partial(draft.add, _subject(name), partial(_look, name))
        self._kind = _login_kind(wanted)

    def add(self) -> None:
        draft, name, wanted = self._draft, self._name, self._wanted
        is_new = not draft.rehearsal.state().workspace.connections.get(name)
        if is_new:
            self._add_connection()
        elif not _is_same_kind(self._stored().login, self._kind):
            self._add_credential()
        if not is_new and self._needs_listing():
            self._step(partial(_refresh, name, self._description()))
        stored = self._stored()
        # With no list of tools, a runner needs no second apply: its first list is pinned.
        if not stored.tools and (
            wanted.tools or not (stored.listed or wanted.runner or wanted.personal)
        ):
            draft.waiting[name] = self._first(stored)
            return
        edit = partial(tools.plan_tools, source=draft.source, wanted=wanted, prune=draft.prune)
        self._step(lambda it: change(it.gate, it.owner, name, "connection.tool", edit))
        draft.notes += [
            f"{each.name} is {each.state}, and withheld. After reading `connection show`, accept "
            + (
                f"it with `digest: {each.found}`."
                if each.found
                else "it by leaving it out, with --prune."
            )
            for each in self._stored().tools
            if each.state in WAITING
        ]

    def _stored(self) -> Connection:
        return load(self._draft.rehearsal.state(), self._name)

    def _add_connection(self) -> None:
        wanted, file = self._wanted, str(path) if (path := self._file()) else None
        given = wanted.model_dump(include=set(NewConnection.model_fields), exclude_none=True)
        new = validate(NewConnection, given | {"name": self._name})
        new.profile, new.description = tidied(wanted.profile), self._description()
        new.openapi = None if file else new.openapi
        secrets = self._secrets()
        if wanted.runner or secrets is None:
            self._step(partial(_add_unlisted, new, file, wanted))
            return
        for key, field in zip(
            _ADDRESSES, ("mcp" if new.mcp else "base_url", "openapi"), strict=True
        ):
            if whole := secrets.pop(key, None):
                if bare(whole) != getattr(new, field):
                    message = f"credential.{key}: its variable must begin with the `{field}` here."
                    raise Refusal("invalid_input", message)
                setattr(new, field, whole)
        new.login = validate(Login, secrets) if wanted.credential.kind() else None
        withhold = bool(wanted.tools)
        self._step(lambda it: _setup(it, withhold).add(it.owner, new, file))

    def _add_credential(self) -> None:
        name, kind = self._name, self._kind
        if (secrets := self._secrets()) is None:
            self._step(partial(_set_kind, name, kind))
            return
        login = validate(Login, {key: it for key, it in secrets.items() if key not in _ADDRESSES})
        new = NewCredential(login=login, force=self._wanted.force)
        self._step(lambda it: _setup(it).replace_credential(it.owner, name, new))

    def _secrets(self) -> dict[str, Any] | None:
        """The credential with its variables read, or None if it cannot be had now."""
        given = self._wanted.credential.model_dump(exclude_defaults=True)
        if not given:
            return {}
        if self._draft.variables is None or self._signs_in():
            return None
        filled: dict[str, Any] = self._filled(given, self._draft.variables, "credential")
        return filled

    def _filled(self, value: Any, variables: Mapping[str, str], field: str) -> Any:
        if isinstance(value, dict):
            return {key: self._filled(it, variables, f"{field}.{key}") for key, it in value.items()}
        if not (isinstance(value, str) and (named := re.match(VARIABLE, value))):
            return value
        # Some APIs take their key as a user name, with an empty password.
        secret = variables.get(named[2])
        if secret is None or not (secret.strip() or field.endswith(".password")):
            raise Refusal("invalid_input", f"{field}: the variable {named[2]} is not set.")
        return (named[1] or "") + secret.strip("\r\n")

    def _signs_in(self) -> bool:
        return bool(self._kind and self._kind.uses_browser and not self._wanted.personal)

    def _needs_listing(self) -> bool:
        """Whether the file names a tool or a digest that the upstream was not seen to have."""
        stored = self._stored()
        # A runner reports its tools as it starts, and so does a person's first credential.
        if not stored.target or (stored.target.credential == NOT_STORED and not stored.tools):
            return False
        known = {each.upstream: each for each in stored.tools}
        return not stored.listed or any(
            name not in known or not tools.has_digest(known[name], tool.digest)
            for name, tool in (self._wanted.tools or {}).items()
        )

    def _first(self, stored: Connection) -> str:
        if not stored.target:
            return "Start its runner, and apply the file again."
        if self._signs_in() or stored.personal:
            command = f"greenroom connection credential {self._draft.source.wanted.workspace}"
            return f"Run `{command} {self._name}`, and apply the file again."
        return "`apply` lists them, with its credential."

    def _file(self) -> Path | None:
        path = self._wanted.openapi
        return (
            (self._draft.source.path.parent / path).resolve() if _is_file(path) and path else None
        )

    def _description(self) -> str | None:
        try:
            return packed_file(file) if (file := self._file()) else None
        except OSError as error:
            raise Refusal("not_found", f"openapi: {error.filename}: {error.strerror}.") from None


def _fixed_difference(old: Connection, wanted: ConnectionEntry) -> str | None:
    """The first key that differs, of those that a connection keeps for life."""
    was, kind = describe.connection("", old), _login_kind(wanted)
    now = wanted.model_dump(include={"mcp", "openapi", "runner", "only", "personal"})
    if old.needs_file and _is_file(wanted.openapi):
        del now["openapi"]
    if key := next((key for key in now if (now[key] or None) != was.get(key)), None):
        return key
    if wanted.base_url and wanted.base_url.rstrip("/") != was["base_url"].rstrip("/"):
        return "base_url"
    if describe.keyed_addresses(old) != [it for it in _ADDRESSES if getattr(wanted.credential, it)]:
        return "credential"
    # Only a credential whose secrets are in variables can replace another.
    if not _is_same_kind(old.login, kind) and (old.personal or not kind or kind.uses_browser):
        return "asks_for" if old.personal else "credential"
    return None


def _is_file(description: str | None) -> bool:
    return description is not None and "://" not in description


def _login_kind(wanted: ConnectionEntry) -> LoginKind | None:
    asked = wanted.asks_for
    return LoginKind(**asked.model_dump()) if asked else wanted.credential.kind()


def _is_same_kind(one: LoginKind | None, other: LoginKind | None) -> bool:
    def plain(kind: LoginKind) -> Described:
        values = kind.model_dump() | {"browser": kind.uses_browser}
        return {key: sorted(it) if isinstance(it, list) else it for key, it in values.items()}

    return (one and plain(one)) == (other and plain(other))


def _subject(name: str) -> str:
    return f"connection {name}"


def _look(name: str, state: Context) -> Described | None:
    if (connection := state.get(Connection.key(name=name))) is None:
        return None
    waiting = {it.upstream: it.found or it.state for it in connection.tools if it.state in WAITING}
    described = describe.connection(state.workspace.id, connection)
    return described | ({"withheld": waiting} if waiting else {})


def _setup(session: Session, withhold: bool = False) -> Setup:
    return Setup(session.gate, session.tokens, session.upstream, withhold=withhold)


def _add_unlisted(
    new: NewConnection, file: str | None, wanted: ConnectionEntry, session: Session
) -> None:
    """Add a connection whose tools cannot be listed yet."""
    owner, target, keys = session.owner, new.target(), []
    blank = blank_connection(session.gate.view(owner), new, file)
    blank.login = _login_kind(wanted)
    if target:
        given = wanted.credential
        names = {"credential": True, "url_key": given.address}
        names["description_key"] = given.description_address
        blank.target = target.model_copy(update={k: NOT_STORED for k, it in names.items() if it})
    elif not new.personal:
        key, text = new_key(owner, new.name)
        # Shown before it is stored, so that no runner can exist whose token nobody saw.
        session.reveal(f"runner {new.name}", text)
        keys.append(key)
    plan = partial(plan_addition, blank=blank, found=None, keys=keys, withhold=bool(wanted.tools))
    session.gate.commit(owner, "connection.add", plan)


def _set_kind(name: str, kind: LoginKind | None, session: Session) -> None:
    """How a new credential would look, for a comparison that is given no secrets."""
    old = load(session.state(), name)
    retarget(session.gate, session.owner, old, old.model_copy(update={"login": kind}), "Replaced.")


def _refresh(name: str, description: str | None, session: Session) -> None:
    refresh.refresh(session.gate, session.owner, name, description)


def _remove(name: str, session: Session) -> None:
    def plan(state: Context) -> Plan:
        removal = plan_removal(state, name)
        # As jobs, since a second run would not find the connection that had these credentials.
        names = stored_names(removal.result.target).values()
        forgetting = [ForgetAccount(credential=each) for each in names if each != NOT_STORED]
        return replace(removal, jobs=[*removal.jobs, *forgetting])

    session.gate.commit(session.owner, "connection.remove", plan)
