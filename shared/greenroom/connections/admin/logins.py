"""Handing a connection's credential to the connections function, which alone keeps it."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Annotated, Self, cast

from pydantic import Field

from greenroom.access.accounts import Account
from greenroom.base.errors import Refusal
from greenroom.connections.jobs import ForgetSignIn
from greenroom.connections.records import Connection, LoginKind
from greenroom.gate.authorize import Action
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.plans import Plan
from greenroom.gate.values.arguments import Input, Verbatim
from greenroom.upstream.address_keys import bare, basic, keys_in
from greenroom.upstream.messages import (
    FinishSignIn,
    ForgetCredential,
    KeepCredential,
    Reply,
    StartSignIn,
    Target,
    Upstream,
)
from greenroom.upstream.remote import RemoteUpstream

Scope = Annotated[str, Field(min_length=1, max_length=500)]
_APP = {"client_id", "client_secret", "scopes"}
# A sign-in can be finished for half as long.
_ABANDONED_AFTER = timedelta(hours=1)


class Login(Input):
    """Keys, a password or a client's id and secret, or else a sign-in through the browser."""

    headers: dict[str, str] = Field({}, repr=False, max_length=10)
    query: dict[str, str] = Field({}, repr=False, max_length=10)
    user: str | None = Field(None, repr=False)
    password: Verbatim = Field("", repr=False)
    client_id: str | None = Field(None, max_length=500)
    client_secret: str | None = Field(None, repr=False)
    token_url: str | None = Field(None, repr=False, max_length=2000)
    scopes: list[Scope] = Field([], max_length=100)
    # Whether the client is an app through which a person signs in.
    browser: bool = False
    redirect_port: int | None = Field(None, ge=1, le=65535)
    # For a sign-in that the console began: what `start` returned, and where the browser came back.
    attempt: str | None = Field(None, pattern=r"^[0-9a-f]{16}$")
    callback_url: str | None = Field(None, repr=False, max_length=8000)

    @classmethod
    def blank(cls, kind: LoginKind) -> Self:
        """One of this kind with no secrets in it, by which the kind can be checked."""
        return cls(
            headers=dict.fromkeys(kind.headers, ""),
            query=dict.fromkeys(kind.query, ""),
            user="" if kind.basic else None,
            **kind.model_dump(exclude={"headers", "query", "basic"}),
        )

    def kind(self) -> LoginKind:
        return LoginKind(
            headers=list(self.headers),
            query=list(self.query),
            basic=self.user is not None,
            token_url=None if keys_in(self.token_url or "") else self.token_url,
            **self.model_dump(include={"client_id", "scopes", "browser", "redirect_port"}),
        )

    def check(self, target: Target) -> None:
        kind, is_api = self.kind(), target.kind != "mcp"
        has_header = "authorization" in map(str.lower, self.headers)
        if has_header + kind.basic + kind.is_oauth > 1:
            problem = "A password, OAuth and a header Authorization exclude each other. Choose one."
        elif kind.uses_browser and (self.headers or self.query or self.token_url):
            problem = "A sign-in through the browser goes with no other credential or token URL."
        elif kind.uses_browser and is_api:
            problem = "Only an MCP server has a sign-in. Give an API a key, or client credentials."
        elif is_api and bool(self.client_id) != bool(self.token_url):
            problem = "An API's client credentials need both --client-id and --token-url."
        elif ":" in (self.user or ""):
            problem = "A user name cannot hold a colon."
        else:
            return
        raise Refusal("invalid_input", problem)


@dataclass(frozen=True)
class Logins:
    """Each `name` is that of the credential's holder: a connection, or a person's account."""

    upstream: Upstream
    browse: Callable[[str], object] | None = None

    def start(
        self,
        state: Context,
        name: str,
        server: Target,
        redirect_uri: str,
        app: Login,
        *,
        needs: Action = "workspace.manage",
    ) -> dict[str, str]:
        """The address to send the person to, and the attempt to name when they are back."""
        attempt = secrets.token_hex(8)
        # The person may never come back, and what is stored next can hold an app's secret.
        plan = partial(plan_forgetting, name=name, attempt=attempt)
        cast(Gate, state.store).commit(state.caller, ForgetSignIn.kind, plan, needs=needs)
        target = server.model_copy(update={"credential": _name(state, name, attempt)})
        reply = self.upstream.send(
            StartSignIn(target=target, redirect_uri=redirect_uri, **app.model_dump(include=_APP))
        )
        if not reply.url:
            raise Refusal("invalid_input", reply.problem or "The sign-in did not start.")
        return {"url": reply.url, "attempt": attempt}

    @contextmanager
    def trying(
        self, state: Context, name: str, target: Target, login: Login | None
    ) -> Iterator[Target]:
        """Yields the target with its credential, which is forgotten unless a connection took it."""
        if not login:
            yield target
            return
        login.check(target)
        credential = _name(state, name, login.attempt)
        target = target.model_copy(update={"credential": credential})
        with self._unless_taken(state, name, [credential]):
            if problem := self._keep(target, login).problem:
                raise Refusal("invalid_input", problem)
            yield target

    @contextmanager
    def stowing(self, state: Context, name: str, target: Target) -> Iterator[Target]:
        """As `trying`, for the queries and user parts of the target's addresses."""
        names: list[str] = []

        def keep(address: str) -> str:
            names.append(credential := _name(state, name))
            holder = Target(kind=target.kind, url=bare(address), credential=credential)
            if problem := self.upstream.send(
                KeepCredential(target=holder, address=address)
            ).problem:
                raise Refusal("invalid_input", problem)
            return credential

        with self._unless_taken(state, name, names):
            yield stowed(target, keep)

    def forget(self, state: Context, old: Target | None, new: Target | None = None) -> None:
        """Delete what is stored for `old`, unless `new` uses it too."""
        self._forget(state, stored_names(old).values(), stored_names(new).values())

    def forget_named(self, state: Context, credential: str) -> None:
        """For a job, which is tried again a few times if this raises."""
        # A job that was imported with its workspace may name a credential of the original's.
        if credential.startswith(_folder(state)) and (
            problem := self.upstream.send(ForgetCredential(credential=credential)).problem
        ):
            raise ConnectionError(problem)

    def _forget(self, state: Context, names: Iterable[str], kept: Iterable[str]) -> None:
        for each in set(names) - set(kept):
            if each.startswith(_folder(state)):
                self.upstream.send(ForgetCredential(credential=each))

    @contextmanager
    def _unless_taken(self, state: Context, holder: str, names: list[str]) -> Iterator[None]:
        try:
            yield
        except BaseException:
            # The commit may have gone through with its reply lost.
            self._forget(state, names, _held_by(state.store.view(state.caller), holder))
            raise

    def _keep(self, target: Target, login: Login) -> Reply:
        if not login.kind().uses_browser:
            secret = login.model_dump(include={"headers", "query", "token_url", *_APP})
            if login.user is not None:
                secret["headers"]["Authorization"] = f"Basic {basic(login.user, login.password)}"
            return self.upstream.send(KeepCredential(target=target, **secret))
        if login.callback_url:
            return self.upstream.send(FinishSignIn(target=target, callback_url=login.callback_url))
        if not self.browse:
            raise Refusal("invalid_input", "Give a header or a client, or sign in first.")
        from greenroom.upstream.browser import sign_in  # Only the command line gets here.

        app = login.model_dump(include=_APP)
        return sign_in(self.upstream, target, self.browse, login.redirect_port, **app)


def plan_forgetting(state: Context, name: str, attempt: str) -> Plan:
    return Plan(jobs=[ForgetSignIn(name=name, attempt=attempt, due=state.now + _ABANDONED_AFTER)])


def forget_if_abandoned(work: JobRun, job: ForgetSignIn) -> None:
    state = work.state()
    if (credential := _name(state, job.name, job.attempt)) not in _held_by(state, job.name):
        Logins(RemoteUpstream(state.store.aws)).forget_named(state, credential)


def _held_by(state: Context, holder: str) -> list[str]:
    if "~" in holder:
        return [it.credential for it in state.get_many([Account.key(name=holder)]) if it.credential]
    connection = state.get(Connection.key(name=holder))
    return [*stored_names(connection.target if connection else None).values()]


def stored_names(target: Target | None) -> dict[str, str]:
    """The fields of a target that name something in the vault."""
    fields = {"credential", "url_key", "description_key"}
    return target.model_dump(include=fields, exclude_none=True) if target else {}


def stowed(target: Target, keep: Callable[[str], str]) -> Target:
    """The target with bare addresses. `keep` stores a whole one, and returns its name."""
    changes: dict[str, str | bool] = {}
    if bare(url := target.url) != url:
        changes |= {"url": bare(url), "url_key": keep(url), "keyed": bool(keys_in(url))}
    if bare(url := target.description_url or "") != url:
        changes |= {"description_url": bare(url), "description_key": keep(url)}
    return target.model_copy(update=changes)


def _name(state: Context, holder: str, attempt: str | None = None) -> str:
    """It has its holder's name in it, so that nobody can finish someone else's sign-in."""
    return f"{_folder(state)}{holder.replace('~', '_')}-{attempt or secrets.token_hex(8)}"


def _folder(state: Context) -> str:
    return f"{state.caller.workspace.scope}/"
