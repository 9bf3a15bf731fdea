"""A Swagger 2, OpenAPI 3.0 or OpenAPI 3.1 file, in JSON or YAML."""

import json
import re
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin, urlsplit

import yaml

from greenroom.base import plain_yaml
from greenroom.upstream.messages import DESCRIPTION_BYTES, Json, Unsent, count_values
from greenroom.upstream.openapi.swagger import as_openapi_3

# In memory, an empty list takes twenty times its size in a file.
MOST_VALUES = 3_000_000
# YAML is slower to read, and more would not be read before the request's time was up.
MOST_YAML_VALUES = 2_000_000


class Unreadable(Unsent):
    def __init__(self, why: str) -> None:
        """`why` follows the name of a file: "is not OpenAPI"."""
        super().__init__("misconfigured", f"The description {why}.")
        self.why = why


def read(content: bytes) -> Json:
    return understood(parsed(content))


def understood(document: Any) -> Json:
    """The description in the form of OpenAPI 3."""
    if not isinstance(document, dict) or not document.keys() & {"openapi", "swagger"}:
        raise Unreadable("is not OpenAPI: it has neither an `openapi` nor a `swagger` field")
    version = str(document.get("openapi", document.get("swagger")))
    if not re.match(r"3\.[01]\b|2(\.0)*$", version):
        raise Unreadable(f"is OpenAPI {version:.20}, and only 2.0, 3.0 and 3.1 can be read")
    return as_openapi_3(document) if version.startswith("2") else document


def parsed(content: bytes) -> Any:
    if len(content) > DESCRIPTION_BYTES:
        raise Unreadable(f"is larger than {DESCRIPTION_BYTES // 10**6} MB")
    if count_values(content) > MOST_VALUES:
        raise Unreadable(f"has more than {MOST_VALUES:,} values")
    try:
        with suppress(ValueError):
            return json.loads(content)
        return plain_yaml.load_large(content, MOST_YAML_VALUES)
    except plain_yaml.TooManyValues:
        problem = f"has more than {MOST_YAML_VALUES:,} values"
        raise Unreadable(f"{problem}, or repeats its YAML anchors into as many") from None
    except yaml.MarkedYAMLError as error:
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise Unreadable(f"is neither JSON nor YAML: {error.problem}{line}") from None
    except (yaml.YAMLError, ValueError):
        raise Unreadable("is neither JSON nor YAML") from None
    except RecursionError:
        raise Unreadable("is nested too deeply") from None


def first_server(holder: Json, description_url: str | None = None) -> str | None:
    """The first of `servers`, with its variables at their defaults."""
    match holder.get("servers"):
        case [{"url": str(url)} as server, *_]:
            variables = server.get("variables")
            for name, variable in variables.items() if isinstance(variables, dict) else ():
                if isinstance(variable, dict):
                    url = url.replace(f"{{{name}}}", str(variable.get("default", "")))
            # `//example.com` takes the scheme of the description's address, and a file has none.
            return urljoin(description_url or ("https:" if url[:2] == "//" else ""), url).rstrip(
                "/"
            )
    return None


def base_url(document: Json, description_url: str | None, given: str = "") -> str:
    """A `given` address outranks `servers`. One with no path keeps that of a relative server."""
    if not given:
        url = first_server(document, description_url) or urljoin(description_url or "", "/")
        if "://" not in url:
            raise Unreadable("names no server. Give one with --base-url")
        return url.rstrip("/")
    start, question, query = given.partition("?")
    server = first_server(document)
    if server and "//" not in server and start.rstrip("/").count("/") == 2:
        start = start.rstrip("/") + urljoin(urlsplit(description_url or "/").path or "/", server)
    return start.rstrip("/") + question + query
