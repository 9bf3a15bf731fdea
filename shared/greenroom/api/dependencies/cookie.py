"""The sign-in cookie, and the requests that may use it."""

from datetime import timedelta

from fastapi import Request, Response

from greenroom.access.sessions import SESSION_LIFE
from greenroom.api.dependencies.inputs import current_app
from greenroom.base.errors import Refusal

# With this prefix, browsers let no other host set the cookie, not even a sibling on AWS's domain.
COOKIE = "__Host-greenroom"


def set_cookie(response: Response, secret: str | None, life: timedelta = SESSION_LIFE) -> None:
    """None removes it."""
    age = int(life.total_seconds()) if secret else 0
    response.set_cookie(COOKIE, secret or "", age, secure=True, httponly=True, samesite="strict")


async def same_origin(request: Request) -> None:
    """Browsers name the origin on every write, and a page cannot forge it."""
    app, origin = await current_app(request), request.headers.get("origin")
    configured = "/".join(app.config.url.split("/")[:3])
    requested = f"{request.url.scheme}://{request.headers.get('host')}"
    if origin not in (configured, requested) and (origin or request.method != "GET"):
        raise Refusal("forbidden", "This request must come from the console's own pages.")
