"""The public page behind an email's unsubscribe link. The link's token is its only credential."""

from html import escape

from fastapi import Response

from greenroom import Refusal, State
from greenroom.dependencies import CurrentApp, json_router
from greenroom.extension import App, Principal
from greenroom.packs.outreach.mail_records import Mailbox
from greenroom.packs.outreach.sent_emails import SentEmail, unsubscribe
from greenroom.packs.outreach.suppression import Suppression

router = json_router("/api/unsubscribe")

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
}
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<style>
main {{ max-width: 28rem; margin: 15vh auto; padding: 0 1.5rem; font: 1.1rem/1.5 system-ui; }}
button {{ padding: 0.6rem 1.4rem; font: inherit; }}
</style>
<main><h1>{title}</h1><p>{text}</p>{form}</main>
</html>"""
_FORM = (
    '<form method="post">'
    '<button name="List-Unsubscribe" value="One-Click">Unsubscribe</button></form>'
)


@router.get("/{workspace}/{token}")
def ask(app: CurrentApp, workspace: str, token: str) -> Response:
    """It changes nothing, because mail scanners follow every link."""
    return _answer(app, workspace, token, confirmed=False)


@router.post("/{workspace}/{token}")
def confirm(app: CurrentApp, workspace: str, token: str) -> Response:
    """From the page's button, or from a mail program's own (RFC 8058)."""
    return _answer(app, workspace, token, confirmed=True)


def _answer(app: App, workspace: str, token: str, *, confirmed: bool) -> Response:
    try:
        # Greenroom acts for the recipient, who has no account.
        principal = Principal.of(app.workspaces.address(workspace), "timer", "unsubscribe link")
        if confirmed:
            app.gate.commit(principal, "mail.unsubscribe", lambda state: unsubscribe(state, token))
        return _page_for(app.gate.view(principal), token)
    except Refusal as refusal:
        if refusal.code == "busy":
            return _page("That did not go through", "Please try again.", _FORM, refusal.status)
        text = "To stop these emails, reply to one with the word “unsubscribe”."
        return _page("This link does not work", text, status=404)


def _page_for(state: State, token: str) -> Response:
    suppression = state.get(Suppression.key(hash=SentEmail.with_token(state, token).address_hash))
    mailbox = state.get(Mailbox.key())
    sender = (mailbox.sender_name or mailbox.address) if mailbox else "this sender"
    if suppression and "unsubscribed" in suppression.sources:
        return _page("You are unsubscribed", f"You will get no more outreach email from {sender}.")
    return _page("Unsubscribe", f"Do you want no more outreach email from {sender}?", _FORM)


def _page(title: str, text: str, form: str = "", status: int = 200) -> Response:
    page = _PAGE.format(title=title, text=escape(text), form=form)
    return Response(page, status, _HEADERS, "text/html")
