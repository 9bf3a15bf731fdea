"""Connections' credentials: stored, bound to one origin, and renewed by one holder at a time."""

import asyncio
import base64
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Protocol
from uuid import uuid4

from pydantic import Field

from greenroom.base.net.addresses import Destinations
from greenroom.upstream.address_keys import (
    DECOY,
    bare,
    basic,
    keys_in,
    keys_of_user,
    with_decoys,
)
from greenroom.upstream.addresses import check_address, origin
from greenroom.upstream.messages import (
    NOT_STORED,
    KeepCredential,
    Message,
    StartSignIn,
    Target,
    Unsent,
)
from greenroom.upstream.oauth_records import PendingSignIn, Tokens

if TYPE_CHECKING:
    from greenroom.upstream.oauth import OAuth

# Longer than a renewal can take. After it, the holder is taken to have died.
LEASE_SECONDS = 45
# Anything shorter, such as a version number, would be struck from results by chance.
_SHORTEST_SECRET = 8
LAPSED = "The sign-in has lapsed."


class Vault(Protocol):
    def get(self, name: str, /) -> str | None: ...

    def put(self, name: str, value: str) -> None: ...

    def create(self, name: str, value: str) -> bool:
        """Store `value` unless the name is taken. Of several who try at once, one succeeds."""

    def delete(self, name: str) -> None: ...

    def under(self, folder: str) -> list[str]: ...


class Credential(Message):
    format: int = 1
    # The only origin that it is sent to, so that even a forged request cannot redirect it.
    origin: str | None = None
    headers: dict[str, str] = Field(default={}, repr=False)
    query: dict[str, str] = Field(default={}, repr=False)
    # For client credentials. An app through which a person signed in is kept with the tokens.
    client_id: str | None = None
    client_secret: str | None = Field(default=None, repr=False)
    token_url: str | None = Field(default=None, repr=False)
    scopes: tuple[str, ...] = ()
    # With its query and user part.
    address: str | None = Field(default=None, repr=False)
    pending: PendingSignIn | None = None
    tokens: Tokens | None = None
    # Counts those that failed too.
    renewals: int = 0

    @property
    def sent(self) -> dict[str, str]:
        bearer = {"authorization": f"Bearer {self.tokens.access_token}"} if self.tokens else {}
        return self.headers | bearer | {f"?{name}": key for name, key in self.query.items()}

    @property
    def is_due(self) -> bool:
        return self.tokens.expires_soon if self.tokens else bool(self.client_id or not self.sent)

    @property
    def secrets(self) -> list[str]:
        values = [*self.sent.values(), self.client_secret, *keys_in(self.token_url or "")]
        # Each token alone, without a scheme such as Bearer or a cookie's name.
        values += [value.rpartition(" ")[2] for value in self.sent.values()]
        values.append(self.headers.get("cookie", "").partition("=")[2])
        scheme, _, encoded = self.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "basic":
            with suppress(ValueError):
                name, _, password = base64.b64decode(encoded).decode().partition(":")
                values += keys_of_user(name, password)
        for holder in self.pending, self.tokens:
            values.append(holder.client.client_secret if holder and holder.client else None)
        values.append(self.tokens.refresh_token if self.tokens else None)
        # With its name, even a short key can be struck from a link to the next page.
        values += [f"{name}={it}" for name, it in self.query.items() if len(it) < _SHORTEST_SECRET]
        return [value for value in values if value]


class Credentials:
    def __init__(self, vault: Vault, destinations: Destinations) -> None:
        self._vault = vault
        self._destinations = destinations
        self._known: dict[str, Credential] = {}
        self._renewing: dict[str, asyncio.Task[Credential]] = {}
        self._leaseholders: set[asyncio.Task[Credential | None]] = set()

    async def keep(self, request: KeepCredential) -> None:
        if not (request.headers or request.query or request.client_id or request.address):
            raise Unsent("credential", "The credential is empty.")
        headers = {name.lower(): value.strip() for name, value in request.headers.items()}
        for name, value in headers.items():
            if not re.fullmatch(r"[a-z0-9_.-]+", name) or name in ("host", "content-length"):
                raise Unsent("credential", "Give a header's name alone, such as Authorization.")
            if not re.fullmatch(r"[ -~]+", value):
                raise Unsent("credential", f"The value of {name} must be one line of ASCII.")
        query = {name.strip(): key.strip() for name, key in request.query.items()}
        if not all(each and each.isprintable() for each in [*query, *query.values()]):
            raise Unsent("credential", "A key in the query needs a name and a value, on one line.")
        if request.token_url:
            check_address(request.token_url, self._destinations)
        rest = request.model_dump(exclude={"action", "target", "headers", "query"})
        await self._save(request.target, Credential(headers=headers, query=query, **rest))

    async def forget(self, name: str) -> None:
        """Also whatever is below `name`: its leases, or a whole workspace's credentials."""
        for each in [*await asyncio.to_thread(self._vault.under, _checked(name)), name]:
            self._known.pop(each, None)
            await asyncio.to_thread(self._vault.delete, each)

    async def start_sign_in(self, request: StartSignIn) -> str:
        pending = await self._oauth(request.target).start(request)
        await self._save(request.target, Credential(pending=pending))
        return pending.url

    async def finish_sign_in(self, target: Target, callback_url: str) -> None:
        if not (pending := (await self._load(target)).pending):
            raise Unsent("credential", "No sign-in is waiting. Start it again.")
        tokens = await self._oauth(target).finish(pending, callback_url)
        await self._save(target, Credential(tokens=tokens))

    async def bind(self, target: Target) -> None:
        """For an API whose base URL was not known until its description had been read."""
        if target.credential and not (credential := await self._load(target)).origin:
            await self._save(target, credential)

    async def whole(self, url: str, name: str) -> str:
        """The address with the query and user part that are stored for it under `name`."""
        if name == NOT_STORED:
            problem = f"The query or user part of {url} is not stored here. Give it with --address."
            raise Unsent("credential", problem)
        stored = self._known.get(name) or await self._load(
            Target(kind="mcp", url=url, credential=name)
        )
        if not stored.address or bare(stored.address) != url:
            raise Unsent("credential", "Its credential is for another address.")
        return stored.address

    async def decoy(self, target: Target) -> Target:
        """The same upstream, with a wrong value in place of each of its keys."""
        headers = {name: _decoy(value) for name, value in (await self.headers(target)).items()}
        name = f"{target.credential}/decoy" if headers else None
        if name:
            self._known[name] = Credential(headers=headers)
        return target.model_copy(update={"url": with_decoys(target.url), "credential": name})

    async def headers(
        self, target: Target, refused: Mapping[str, str] | None = None
    ) -> Mapping[str, str]:
        if not (name := target.credential):
            return {}
        credential = self._known.get(name) or await self._load(target)
        _check_origin(credential, target)
        if credential.is_due or (credential.tokens and credential.sent == refused):
            if name not in self._renewing:
                task = self._renewing[name] = asyncio.create_task(self._renew(target, credential))
                task.add_done_callback(lambda _: self._renewing.pop(name).exception())
            # A refresh token may work only once, so a renewal outlives a caller that gives up.
            credential = await asyncio.shield(self._renewing[name])
        return credential.sent

    async def finish_renewals(self) -> None:
        """Wait for those that hold a lease. One that only waits for a lease has nothing to lose."""
        while self._leaseholders:
            await asyncio.wait(self._leaseholders)

    def secrets(self, target: Target) -> list[str]:
        credential = self._known.get(target.credential or "", Credential())
        values = [*credential.secrets, *keys_in(target.url), *keys_in(target.description_url or "")]
        return [value for value in values if len(value) >= _SHORTEST_SECRET]

    def _oauth(self, target: Target) -> "OAuth":
        from greenroom.upstream.oauth import OAuth  # It imports the whole MCP SDK.

        return OAuth(target.url, self._destinations)

    async def _renew(self, target: Target, stale: Credential) -> Credential:
        """Parameter Store cannot compare and set, but only one caller can create a name."""
        leases = (f"{target.credential}/lease-{stale.renewals}-{turn}" for turn in count())
        lease = next(leases)
        while (stored := await self._load(target)).renewals <= stale.renewals:
            if not (stored.tokens or stored.client_id):
                raise Unsent(
                    "credential", "The sign-in was not finished." if stored.pending else LAPSED
                )
            if not (until := await asyncio.to_thread(self._vault.get, lease)):
                attempt = asyncio.create_task(self._with_lease(target, stored, lease))
                self._leaseholders.add(attempt)
                attempt.add_done_callback(self._leaseholders.discard)
                if renewed := await attempt:
                    return renewed
            elif float(until.split()[0]) < time.time():
                lease = next(leases)
                continue
            await asyncio.sleep(0.25)
        is_usable = stored.tokens and not stored.tokens.expired and stored.sent != stale.sent
        return stored if is_usable else await self._renew(target, stored)

    async def _with_lease(self, target: Target, old: Credential, lease: str) -> Credential | None:
        """None if someone else has the lease, or has been through it since `old` was read."""
        until = f"{time.time() + LEASE_SECONDS} {uuid4()}"
        if not await asyncio.to_thread(self._vault.create, lease, until):
            return None
        if (await self._load(target)).renewals > old.renewals:
            return None
        return await self._renew_alone(target, old)

    async def _renew_alone(self, target: Target, old: Credential) -> Credential:
        oauth = self._oauth(target)
        try:
            if old.client_id:
                issuer = old.tokens.authorization_server.issuer if old.tokens else None
                tokens = await oauth.for_client(
                    old.client_id, old.client_secret, issuer, old.token_url, old.scopes
                )
            else:
                assert old.tokens
                tokens = await oauth.refresh(old.tokens)
        except Unsent as failure:
            if old.client_id or failure.reply.cause != "credential":
                await self._end_renewal(target, old, old)
                raise
            await self._end_renewal(target, old, Credential())
            raise Unsent("credential", LAPSED) from None
        return await self._end_renewal(target, old, old.model_copy(update={"tokens": tokens}))

    async def _end_renewal(self, target: Target, old: Credential, new: Credential) -> Credential:
        """A failed one counts too, so that the next lease has a new name.

        Parameter Store asks for 30 s between deleting a name and creating it again.
        """
        renewed = new.model_copy(update={"renewals": old.renewals + 1})
        await self._save(target, renewed)
        # This lease stays until the next renewal, to stop anyone who still reads the old tokens.
        for each in await asyncio.to_thread(self._vault.under, _checked(target.credential)):
            if f"/lease-{old.renewals}-" not in each:
                await asyncio.to_thread(self._vault.delete, each)
        return renewed

    async def _load(self, target: Target) -> Credential:
        name = _checked(target.credential)
        if not (stored := await asyncio.to_thread(self._vault.get, name)):
            raise Unsent("credential", "Its credential is not stored here.")
        credential = self._known[name] = Credential.model_validate_json(stored)
        _check_origin(credential, target)
        return credential

    async def _save(self, target: Target, credential: Credential) -> None:
        name = _checked(target.credential)
        bound = credential.model_copy(update={"origin": origin(target.url) if target.url else None})
        # An ID token is of no use here, and could fill the parameter by itself.
        stored = bound.model_dump_json(exclude_none=True, exclude={"tokens": {"extra"}})
        await asyncio.to_thread(self._vault.put, name, stored)
        self._known[name] = bound


def _decoy(header: str) -> str:
    """It keeps a scheme such as Bearer, and names no real user, whose account could be locked."""
    scheme, space, _ = header.partition(" ")
    if scheme.lower() == "basic":
        return f"{scheme} {basic(DECOY, DECOY)}"
    return f"{scheme} {DECOY}" if space else DECOY


def _check_origin(credential: Credential, target: Target) -> None:
    if credential.origin and credential.origin != origin(target.url):
        raise Unsent("credential", f"Its credential is for {credential.origin} only.")


def _checked(name: str | None) -> str:
    if not name or not re.fullmatch(r"[\w-]+(/[\w-]+)*", name, re.ASCII):
        raise Unsent("misconfigured", "A credential's name has letters, digits, - and / only.")
    return name
