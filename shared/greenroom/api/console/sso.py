"""Signing in through the identity provider, and its settings."""

from typing import Any

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from greenroom.access.sso import mappings
from greenroom.access.sso.mappings import Mapping, MappingRequest, ProviderGroup
from greenroom.access.sso.sign_on import CALLBACK, SESSION_LIFE, START, ProviderRequest, Settings
from greenroom.api.console.notice import notice
from greenroom.api.dependencies import Admin, CurrentApp, FromBody, Owner, json_router
from greenroom.api.dependencies.principals import COOKIE, set_cookie
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import allows

ATTEMPT_SECONDS = 600
_WORKSPACE = "/api/console/workspaces/{workspace}"

router = json_router()


@router.get("/api/console/sso/offer")
def offer(app: CurrentApp) -> dict[str, str | None]:
    """The whole address, since the provider returns to that host and the cookie must be there."""
    return {"url": f"{app.config.url}{START}" if app.sso.settings() else None}


@router.get(START)
def start(app: CurrentApp) -> Response:
    from greenroom.access.sso.provider import Attempt

    attempt = Attempt()
    try:
        response = RedirectResponse(app.sso.provider().authorization_url(attempt), 302)
    except Refusal as refusal:
        return _failed(refusal)
    _keep(response, attempt.state, f"{attempt.nonce}.{attempt.verifier}")
    return response


@router.get(CALLBACK)
def finish(app: CurrentApp, request: Request) -> Response:
    from greenroom.access.sso.provider import Attempt

    state, response = request.query_params.get("state", ""), Response(None, 302, {"Location": "/"})
    if not (kept := request.cookies.get(_cookie(state))):
        message = "This sign-in was not started in this browser, took too long or is already over."
        return _failed(Refusal("invalid_input", message))
    try:
        if not (code := request.query_params.get("code")):
            reason = request.query_params.get("error", "no reason")[:60]
            raise Refusal("forbidden", f"The identity provider did not sign you in ({reason}).")
        nonce, _, verifier = kept.partition(".")
        set_cookie(response, app.sso.finish(code, Attempt(state, nonce, verifier)), SESSION_LIFE)
    except Refusal as refusal:
        response = _failed(refusal)
    _keep(response, state, "")
    return response


@router.put("/api/console/sso")
def set_provider(app: CurrentApp, owner: Owner, wanted: FromBody[ProviderRequest]) -> Settings:
    return app.sso.set(owner, **dict(wanted))


@router.delete("/api/console/sso")
def clear_provider(app: CurrentApp, owner: Owner) -> None:
    app.sso.clear(owner)


@router.get(f"{_WORKSPACE}/sso")
def overview(app: CurrentApp, principal: Admin) -> dict[str, Any]:
    return {
        "settings": app.sso.settings(),
        "redirect_uri": app.sso.redirect_uri,
        "may_change": allows(principal, "stack.manage"),
        "mappings": mappings.listed(app.gate, principal),
    }


@router.put(f"{_WORKSPACE}/sso/mappings")
def map_group(app: CurrentApp, principal: Admin, wanted: FromBody[MappingRequest]) -> Mapping:
    return mappings.add(app.gate, principal, **dict(wanted))


@router.post(f"{_WORKSPACE}/sso/mappings/remove")
def unmap_group(app: CurrentApp, principal: Admin, wanted: FromBody[ProviderGroup]) -> None:
    mappings.remove(app.gate, principal, wanted.provider_group)


def _cookie(state: str) -> str:
    """Finding it is the check of `state`. Each attempt has its own, so tabs do not collide."""
    return f"{COOKIE}-sso-{state}"


def _keep(response: Response, state: str, value: str) -> None:
    # Lax, or the browser would not send it on the way back from the provider's site.
    age = ATTEMPT_SECONDS if value else 0
    response.set_cookie(_cookie(state), value, age, secure=True, httponly=True, samesite="lax")


def _failed(refusal: Refusal) -> Response:
    link = ("Open Greenroom", "/") if refusal.code == "not_found" else ("Try again", START)
    return notice("You could not be signed in", refusal, *link)
