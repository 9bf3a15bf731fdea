"""Connections' messages name the command line's flags. The console shows its own controls."""

import re

_CONTROLS = {
    "address": "A key in the address",
    "base-url": "Base URL",
    "client-id": "Client id",
    "dry-run-with": "Arguments that make it a dry run",
    "fails-when": "It refused when",
    "only": "Only these tools",
    "preview": "Read that previews it",
    "token-url": "Token URL",
    "undo": "Tool that reverses it",
}
_FLAG = re.compile(r"(?<!\S)--([a-z]+(?:-[a-z]+)*)(?: \(([A-Z][\w ]+)\))?")
_PHRASES = {
    r"To renew it: greenroom connection credential \S+ \S+": (
        "To renew it, open the connection and choose Credential."
    ),
    r"\S+ can renew it at \S+": "It needs a new credential.",
    "`connection show`": "Its page",
    "--client-id with --redirect-port": "“Sign in through an OAuth app of your own”",
}


def for_console(message: str) -> str:
    """A message can name the control itself, as in `--force (Add it anyway)`."""
    for phrase, instead in _PHRASES.items():
        message = re.sub(phrase, instead, message)
    return _FLAG.sub(_control, message)


def _control(flag: re.Match[str]) -> str:
    name = flag[2] or _CONTROLS.get(flag[1]) or flag[1].replace("-", " ").capitalize()
    return f"“{name}”"
