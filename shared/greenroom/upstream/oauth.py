"""Getting tokens from an upstream's authorization server, by the official client's steps."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from mcp.client.oauth import (
    AuthorizationServerMetadata,
    Discovery,
    OAuthError,
    OAuthSteps,
    OAuthUnavailableError,
    PendingAuthorization,
    PreRegistrationRequiredError,
    RegisteredClient,
    ServerSettings,
    StepContext,
)
from mcp.client.oauth import Tokens as ClientTokens
from pydantic import BaseModel

from greenroom.base.net.addresses import Destinations
from greenroom.upstream.addresses import check_address, origin
from greenroom.upstream.exchange import Exchange
from greenroom.upstream.messages import StartSignIn, Unsent
from greenroom.upstream.oauth_records import PendingSignIn, Tokens
from greenroom.upstream.transport import Transport, client

TOKEN_SECONDS = 10

M = TypeVar("M", bound=BaseModel)


class OAuth:
    def __init__(self, url: str, destinations: Destinations) -> None:
        self._url = url
        self._destinations = destinations
        self._steps = OAuthSteps()

    async def start(self, request: StartSignIn) -> PendingSignIn:
        check_address(self._url, self._destinations)
        with self._context(request.redirect_uri) as context:
            found = await self._steps.discover(context)
            scopes = request.scopes or await self._steps.select_scopes(context, found)
            if request.client_id:
                registered = _client(found, request.client_id, request.client_secret)
            else:
                registered = await self._steps.get_client(context, found, scopes)
            pending = await self._steps.start_authorization(context, found, registered, scopes)
        # A person's browser is about to be sent there.
        check_address(pending.url, self._destinations)
        return _as(PendingSignIn, pending)

    async def finish(self, stored: PendingSignIn, callback_url: str) -> Tokens:
        pending = _as(PendingAuthorization, stored)
        if time.time() > pending.expires_at:
            raise Unsent("credential", "The sign-in took too long. Start it again.")
        with self._context(pending.redirect_uri) as context:
            tokens = await self._steps.finish_authorization(context, pending, callback_url)
        return _as(Tokens, tokens)

    async def refresh(self, tokens: Tokens) -> Tokens:
        with self._context() as context:
            return _as(Tokens, await self._steps.refresh(context, _as(ClientTokens, tokens)))

    async def for_client(
        self,
        client_id: str,
        secret: str | None,
        issuer: str | None,
        token_url: str | None,
        scopes: Sequence[str],
    ) -> Tokens:
        """The secret goes only to `issuer`, once there is one, whatever the server says later."""
        with self._context(issuer=issuer) as context:
            found = _named(token_url) if token_url else await self._steps.discover(context)
            tokens = await self._steps.request_tokens(
                context,
                found,
                _client(found, client_id, secret),
                scopes or found.scopes,
                grant_type="client_credentials",
                resource=found.resource or None,
            )
        return _as(Tokens, tokens)

    @contextmanager
    def _context(
        self, redirect_uri: str | None = None, issuer: str | None = None
    ) -> Iterator[StepContext]:
        # A sign-in is pending for one server at a time, so its redirect need not name the issuer.
        settings = ServerSettings(
            redirect_uri=redirect_uri,
            allow_fixed_redirect_uri=True,
            issuer=issuer,
            token_timeout=TOKEN_SECONDS,
        )
        with Exchange().watching() as exchange:
            try:
                yield StepContext(
                    server_url=self._url,
                    settings=settings,
                    client_name="Greenroom",
                    http_client_factory=lambda: client(Transport(self._destinations)),
                )
            except OAuthUnavailableError as error:
                unavailable = Unsent(
                    "unavailable", f"Signing in failed. {error}.", error.retry_after
                )
                raise exchange.unsent or unavailable from None
            except PreRegistrationRequiredError:
                problem = (
                    "It takes only OAuth apps that are registered by hand. Register one there, "
                    "and use --client-id with --redirect-port."
                )
                raise Unsent("credential", problem) from None
            except OAuthError as error:
                raise Unsent("credential", f"Signing in failed. {error}.") from None


def _as(kind: type[M], record: BaseModel) -> M:
    """One of the client's records as ours, or ours as the client's."""
    return kind.model_validate_json(record.model_dump_json(exclude_none=True))


def _named(token_url: str) -> Discovery:
    """A plain API publishes no metadata, and its server may refuse MCP's `resource` parameter."""
    server = AuthorizationServerMetadata(issuer=origin(token_url), token_endpoint=token_url)
    return Discovery(authorization_server=server, resource="")


def _client(found: Discovery, client_id: str, secret: str | None) -> RegisteredClient:
    issuer = found.authorization_server.issuer
    return RegisteredClient(issuer=issuer, client_id=client_id, client_secret=secret)
