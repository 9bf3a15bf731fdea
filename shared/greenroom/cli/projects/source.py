"""Where a new project gets Greenroom from. Never a bare name, which a stranger could own."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from greenroom.base.errors import Refusal

_ADVICE = "Pass --from with Greenroom's git URL, its folder or its wheel."


def installed_source() -> str:
    """What the installer recorded of the running copy, as PEP 610 describes."""
    recorded = distribution("greenroom").read_text("direct_url.json")
    if recorded is None:
        raise Refusal("invalid_input", f"This copy does not record where it came from. {_ADVICE}")
    origin = json.loads(recorded)
    url: str = origin["url"]
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    elif url.startswith("file:") and not Path(url2pathname(urlsplit(url).path)).exists():
        raise Refusal("not_found", f"This copy came from {url}, which is gone. {_ADVICE}")
    return f"{url}#subdirectory={folder}" if (folder := origin.get("subdirectory")) else url


def given_source(text: str) -> str:
    """A path, an archive's URL, or a git URL as pip or as git would take it."""
    text = text.strip()
    if scp := re.fullmatch(r"(\w+@[\w.-]+):(?!/)(\S+)", text):
        return f"git+ssh://{scp[1]}/{scp[2]}"
    if re.fullmatch(r"(git\+\w+|file)://\S+|https?://\S+\.(whl|tar\.gz|zip)([?#]\S*)?", text):
        return text
    if re.fullmatch(r"(https?|ssh)://\S+", text):
        return f"git+{text}"
    path = Path(text).expanduser()
    if text and (path.is_file() or (path / "shared/greenroom").is_dir()):
        return path.resolve().as_uri()
    raise Refusal("invalid_input", f"There is no copy of Greenroom at {text!r}. {_ADVICE}")
