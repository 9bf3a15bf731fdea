"""Who a client says it is: in a document at its own address, or in its registration.

Neither is stored, so strangers cannot fill the table: a document is only kept in memory for a
while. A registered client's id is its metadata, encoded. That needs no signature, since anyone may
register any name and any redirect.
"""

import base64
import re
from datetime import datetime, timedelta
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, ValidationError, field_validator

from greenroom.access.oauth.metadata import GRANT_TYPES
from greenroom.base.errors import Refusal
from greenroom.base.net import http
from greenroom.base.net.addresses import is_loopback
from greenroom.gate.storage.view import Container
from greenroom.gate.values.arguments import Model

ID_LENGTH = 2000
DOCUMENT_BYTES = 64 * 1024
NAME_LENGTH = 64
# Long enough to sign in and consent, and short enough for a withdrawn redirect to stop working.
DOCUMENT_LIFE = timedelta(minutes=15)
MOST_DOCUMENTS = 100

_REGISTERED = "client_"
# A browser would run or show these itself, instead of handing them to an application.
_BROWSER_SCHEMES = {"about", "blob", "data", "file", "filesystem", "ftp", "javascript", "vbscript"}


def _checked_redirect(uri: str) -> str:
    # Browsers read a backslash as a slash, so the consent page would name the wrong host.
    if not re.fullmatch(r"[a-z][a-z0-9+.-]*:/[!-~]+", uri) or re.search(r"[#\\]", uri):
        raise ValueError("must be an absolute address in ASCII, with no fragment")
    parts = urlsplit(uri)
    if parts.scheme in _BROWSER_SCHEMES or (parts.scheme == "http" and not is_loopback(uri)):
        raise ValueError("must use https, http on loopback, or an application's own scheme")
    if "@" in parts.netloc or parts.port == 0 or (parts.scheme == "https" and not parts.hostname):
        raise ValueError("must name a host, and no user")
    return uri


Redirect = Annotated[str, Field(max_length=500), AfterValidator(_checked_redirect)]


class Client(Model):
    client_name: str = ""
    redirect_uris: list[Redirect] = Field(min_length=1, max_length=20)

    @field_validator("client_name", mode="before")
    @classmethod
    def _on_one_line(cls, name: Any) -> str:
        words = "".join(each if each.isprintable() else " " for each in str(name or "")).split()
        return " ".join(words)[:NAME_LENGTH].strip()

    def redirects_to(self, uri: str) -> bool:
        """Exactly as listed, except that an application on loopback takes any free port."""
        return _without_loopback_port(uri) in map(_without_loopback_port, self.redirect_uris)


class Document(Client):
    client_id: str


class BadMetadata(Exception):
    """`error` is the code that RFC 7591 gives it."""

    def __init__(self, invalid: ValidationError) -> None:
        problem = invalid.errors()[0]
        field = str(problem["loc"][0]) if problem["loc"] else "The metadata"
        super().__init__(f"{field}: {problem['msg'].removeprefix('Value error, ')}.")
        redirect = field == "redirect_uris"
        self.error = "invalid_redirect_uri" if redirect else "invalid_client_metadata"


class _Registration(Model):
    client_id: str = Field(max_length=ID_LENGTH)


def register(body: bytes) -> dict[str, Any]:
    """The reply of RFC 7591. Every client is a public one, whatever it asked to be."""
    try:
        client = Client.model_validate_json(body)
        encoded = base64.urlsafe_b64encode(client.model_dump_json().encode()).decode().rstrip("=")
        registration = _Registration(client_id=f"{_REGISTERED}{encoded}")
    except ValidationError as invalid:
        raise BadMetadata(invalid) from None
    return {
        **registration.model_dump(),
        **client.model_dump(exclude_defaults=True),
        "token_endpoint_auth_method": "none",
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
    }


def find(container: Container, client_id: str) -> Client:
    return _published(container, client_id) if publisher(client_id) else _registered(client_id)


def are_same(one_id: str, other_id: str) -> bool:
    """A desktop client registers again with whichever port is free, and so gets another id."""

    def identity(client_id: str) -> object:
        if not client_id.startswith(_REGISTERED):
            return client_id
        client = _registered(client_id)
        return client.client_name, {*map(_without_loopback_port, client.redirect_uris)}

    return identity(one_id) == identity(other_id)


def _published(container: Container, url: str) -> Client:
    kept: dict[str, tuple[datetime, Client]] = container.cache.setdefault("client-documents", {})
    now, found = container.aws.clock.now(), kept.get(url)
    if found is None or now >= found[0]:
        kept[url] = found = now + DOCUMENT_LIFE, _fetch(url)
        for oldest in [*kept][:-MOST_DOCUMENTS]:
            kept.pop(oldest, None)
    return found[1]


def _registered(client_id: str) -> Client:
    try:
        encoded = _Registration(client_id=client_id).client_id.removeprefix(_REGISTERED)
        return Client.model_validate_json(base64.urlsafe_b64decode(f"{encoded}=="))
    except ValueError:
        message = "client_id: this client has not registered here. Remove it and add it again."
        raise Refusal("invalid_input", message) from None


def publisher(client_id: str) -> str | None:
    """The host that vouches for the client's name and redirects, if its id is an address."""
    found = re.match(r"https?://([^/]+)/.", client_id)
    return found[1] if found else None


def _fetch(url: str) -> Client:
    subject = "The client's metadata document"
    way_out = (
        "Some hosts refuse requests from data centres. If this goes on, the owner can run "
        "greenroom token oauth --no-client-documents. Then remove the client and add it again."
    )
    try:
        accept = {"Accept": "application/json"}
        reply = http.request("GET", url, headers=accept, subject=subject, most=DOCUMENT_BYTES + 1)
        if reply.status != 200:
            raise Refusal("invalid_input", f"{subject} answered {reply.status}. {way_out}")
        if len(reply.received) > DOCUMENT_BYTES:
            raise Refusal("invalid_input", f"{subject} is over {DOCUMENT_BYTES // 1024} KB.")
        document = Document.model_validate_json(reply.received)
    except ConnectionError:
        raise Refusal("invalid_input", f"{subject} could not be reached. {way_out}") from None
    except ValidationError as invalid:
        raise Refusal("invalid_input", f"{subject} is not valid. {BadMetadata(invalid)}") from None
    if document.client_id != url:
        raise Refusal("invalid_input", f"{subject} is for another client_id.")
    return document


def _without_loopback_port(uri: str) -> str:
    return re.sub(r"^(http://(?:127\.0\.0\.1|\[::1\]|localhost)):\d{1,5}(?=[/?]|$)", r"\1", uri)
