"""The credentials that a description asks for."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from greenroom.upstream.messages import Json, Scheme, Unsupported
from greenroom.upstream.references import resolved

MOST_CHOICES = 10
_MOST_SCOPES = 50


def choices(document: Json, base_url: str) -> tuple[tuple[Scheme, ...], ...]:
    """Each is a set of schemes to send together. The one that serves most operations is first."""
    declared = _object(_object(document.get("components")).get("securitySchemes"))
    uses: Counter[tuple[str, ...]] = Counter()
    scopes: dict[str, set[str]] = {name: set() for name in declared}
    for requirement in _requirements(document):
        if requirement and requirement.keys() <= declared.keys():
            uses[tuple(requirement)] += 1
            for name, needed in requirement.items():
                scopes[name].update(map(str, needed if isinstance(needed, list) else ()))
    found: dict[frozenset[tuple[str, ...]], tuple[Scheme, ...]] = {}
    # Many descriptions declare a scheme, and forget to say which operations need it.
    for names in [names for names, _ in uses.most_common()] or [(name,) for name in declared]:
        with suppress(Unsupported, ValueError):
            schemes = [_scheme(resolved(document, declared[n]), scopes[n], base_url) for n in names]
            alike = frozenset((it.kind, it.name, it.prefix, it.token_url) for it in schemes)
            found.setdefault(alike, tuple(schemes))
    return tuple(found.values())[:MOST_CHOICES]


def _requirements(document: Json) -> Iterator[Json]:
    for path in _object(document.get("paths")).values():
        for operation in _object(path).values():
            if isinstance(operation, dict):
                listed = operation.get("security", document.get("security"))
                yield from map(_object, listed if isinstance(listed, list) else ())


def _scheme(declared: Json, scopes: set[str], base_url: str) -> Scheme:
    about = " ".join(str(declared.get("description") or "").split())[:200]
    match declared:
        case {"type": "apiKey", "in": "header" | "query" as place, "name": str(name)}:
            return Scheme(kind=place, name=name, about=about)
        case {"type": "apiKey", "in": "cookie", "name": str(name)}:
            return Scheme(kind="header", name="Cookie", prefix=f"{name}=", about=about)
        case {"type": "http", "scheme": str(word)} if word.lower() == "basic":
            return Scheme(kind="basic", about=about)
        # A digest differs for each request, so no stored header could serve.
        case {"type": "http", "scheme": str(word)} if word.lower() != "digest":
            prefix = f"{word.capitalize()} "
            return Scheme(kind="header", name="Authorization", prefix=prefix, about=about)
        case {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": str(url)}}}:
            url, asked = urljoin(f"{base_url}/", url), tuple(sorted(scopes))
            asked = asked if len(asked) <= _MOST_SCOPES else ()
            return Scheme(kind="client", token_url=url, scopes=asked, about=about)
        # The other flows need a person, who can get a token there and paste it here.
        case {"type": "oauth2" | "openIdConnect"}:
            return Scheme(kind="header", name="Authorization", prefix="Bearer ", about=about)
    raise Unsupported("Greenroom cannot send this kind of credential.")


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}
