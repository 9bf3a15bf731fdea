"""A page with one message, for a browser that another site sent here in vain."""

from html import escape

from fastapi.responses import HTMLResponse

from greenroom.api import web
from greenroom.base.errors import Refusal

_POLICY = "default-src 'none'; style-src 'self'; img-src 'self'; frame-ancestors 'none'"
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Greenroom</title>
<link rel="icon" href="/assets/latest/icon.svg">
<link rel="stylesheet" href="/assets/latest/greenroom.css">
<main class="welcome"><div class="stack">
<h1>{title}</h1>
<p class="notice bad" role="alert">{message}</p>
<a class="button" href="{href}">{label}</a>
</div></main>
</html>"""


def notice(title: str, refusal: Refusal, label: str, href: str) -> HTMLResponse:
    """A page that explains the refusal, with one link to what the person can do next."""
    web.as_refusal(refusal)
    values = {"title": title, "message": refusal.message, "label": label, "href": href}
    page = _PAGE.format_map({name: escape(value) for name, value in values.items()})
    headers = {"Content-Security-Policy": _POLICY, "Referrer-Policy": "no-referrer"}
    return HTMLResponse(page, refusal.status, headers)
