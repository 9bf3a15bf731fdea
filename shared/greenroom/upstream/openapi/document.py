"""An OpenAPI 3.0 or 3.1 file, in JSON or YAML."""

import base64
import gzip
import io
import json
import re
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

import yaml

from greenroom.base import plain_yaml
from greenroom.upstream.messages import DESCRIPTION_BYTES, Json, Unsent, count_values

# In memory, an empty list takes twenty times its size in a file.
MOST_VALUES = 3_000_000
# YAML is slower to read, and more would not be read before the request's time was up.
MOST_YAML_VALUES = 2_000_000


def unpacked(description: str) -> bytes:
    with gzip.open(io.BytesIO(base64.b64decode(description))) as file:
        return file.read(DESCRIPTION_BYTES + 1)


def read(content: bytes) -> Json:
    if len(content) > DESCRIPTION_BYTES:
        raise _refusal(f"is larger than {DESCRIPTION_BYTES // 10**6} MB")
    if count_values(content) > MOST_VALUES:
        raise _refusal(f"has more than {MOST_VALUES:,} values")
    document = _parsed(content)
    if isinstance(document, dict) and "swagger" in document:
        raise _refusal("is Swagger 2. Convert it first, as with `npx swagger2openapi FILE`")
    if not isinstance(document, dict) or "openapi" not in document:
        raise _refusal("is not OpenAPI: it has no `openapi` field")
    if not re.match(r"3\.[01]\b", version := str(document["openapi"])):
        raise _refusal(f"is OpenAPI {version:.20}, and only 3.0 and 3.1 can be read")
    return document


def _parsed(content: bytes) -> Any:
    try:
        with suppress(ValueError):
            return json.loads(content)
        return plain_yaml.load_large(content, MOST_YAML_VALUES)
    except plain_yaml.TooManyValues:
        problem = f"has more than {MOST_YAML_VALUES:,} values"
        raise _refusal(f"{problem}, or repeats its YAML anchors into as many") from None
    except yaml.MarkedYAMLError as error:
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise _refusal(f"is neither JSON nor YAML: {error.problem}{line}") from None
    except (yaml.YAMLError, ValueError):
        raise _refusal("is neither JSON nor YAML") from None
    except RecursionError:
        raise _refusal("is nested too deeply") from None


def first_server(holder: Json, description_url: str | None = None) -> str | None:
    """The first of `servers`, with its variables at their defaults."""
    match holder.get("servers"):
        case [{"url": str(url)} as server, *_]:
            variables = server.get("variables")
            for name, variable in variables.items() if isinstance(variables, dict) else ():
                if isinstance(variable, dict):
                    url = url.replace(f"{{{name}}}", str(variable.get("default", "")))
            return urljoin(description_url or "", url).rstrip("/")
    return None


def base_url(document: Json, description_url: str | None) -> str:
    url = first_server(document, description_url) or urljoin(description_url or "", "/")
    if "://" not in url:
        raise _refusal("names no server. Give one with --base-url")
    return url.rstrip("/")


def _refusal(problem: str) -> Unsent:
    return Unsent("misconfigured", f"The description {problem}.")
