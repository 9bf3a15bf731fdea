"""The console's page and files, and those that packs bring."""

import hashlib
import html
import json
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import Scope

from greenroom.api.dependencies import compressed
from greenroom.base.errors import Refusal

BUNDLES = Path(__file__).with_name("bundles")
MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}

# Trusted Types with no policy allowed: the browser refuses to parse any string as markup.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)


class Site:
    """Every file, read on first use, because finding packs' folders imports the packs."""

    def __init__(self, folders: Callable[[], Mapping[str, Path]]) -> None:
        self._folders = folders

    @cached_property
    def files(self) -> dict[str, bytes]:
        """By address: the console's own at the top, and each pack's under its name."""
        return {
            Path(pack, path.relative_to(folder)).as_posix(): path.read_bytes()
            for pack, folder in {"": BUNDLES, **self._folders()}.items()
            for path in sorted(folder.rglob("*"))
            if path.is_file() and path.suffix in (*MEDIA_TYPES, ".html")
        }

    @cached_property
    def build(self) -> str:
        """Part of every file's address, so that browsers can keep files until one changes."""
        return hashlib.sha256(b"".join(self.files.values())).hexdigest()[:12]

    @cached_property
    def public_pages(self) -> dict[str, str]:
        """A pack's NAME.html is served to anyone at /NAME."""
        pages = (name for name in self.files if name.count("/") == 1 and name.endswith(".html"))
        return {Path(name).stem: name for name in pages}

    async def console(self, request: Request) -> Response:
        entries = [name for name in self.files if name.endswith(("/pages.js", "/pages.css"))]
        listing = html.escape(json.dumps(entries)).encode()
        page = self.files["index.html"].replace(b"PACK_FILES", listing)
        return self._page(request, page, f"{_POLICY}; frame-ancestors 'none'")

    async def public_page(self, request: Request) -> Response:
        """These are for showing, not clicking, so tools such as OBS may frame them."""
        name = self.public_pages[request.path_params["page"]]
        return self._page(request, self.files[name], _POLICY)

    async def asset(self, request: Request) -> Response:
        name = request.path_params["name"]
        if name not in self.files or Path(name).suffix not in MEDIA_TYPES:
            raise Refusal("not_found", "There is no such file.")
        response = compressed(request, self.files[name], MEDIA_TYPES[Path(name).suffix])
        if request.path_params["build"] == self.build:
            response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response

    def _page(self, request: Request, page: bytes, policy: str) -> Response:
        page = page.replace(b"assets/BUILD/", f"assets/{self.build}/".encode())
        response = compressed(request, page, "text/html")
        response.headers["Content-Security-Policy"] = policy
        response.headers["Referrer-Policy"] = "same-origin"
        return response


def router(folders: Callable[[], Mapping[str, Path]]) -> APIRouter:
    """`folders` gives each installed pack's folder of browser files, by the pack's name."""
    site, routes = Site(folders), APIRouter()

    class PublicPage(APIRoute):
        """Matches only pages that exist, so that it hides no other route."""

        def matches(self, scope: Scope) -> tuple[Match, Scope]:
            match, found = super().matches(scope)
            exists = match is Match.FULL and found["path_params"]["page"] in site.public_pages
            return (match, found) if exists else (Match.NONE, {})

    reading = ["GET", "HEAD"]
    routes.add_api_route("/", site.console, methods=reading)
    routes.add_api_route("/assets/{build}/{name:path}", site.asset)
    routes.add_api_route(
        "/{page}", site.public_page, methods=reading, route_class_override=PublicPage
    )
    return routes
