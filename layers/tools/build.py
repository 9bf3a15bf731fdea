"""Build the layer: our code, its locked dependencies for both processors, and bytecode.

Run from the repository's root by the runtime's Python: -m layers.tools.build UV TARGET
"""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import cache_from_source
from pathlib import Path

from layers import libraries
from layers.tools import services

# What runs only on an operator's or a developer's machine. `stack` is in a wheel only.
OPERATORS_CODE = ["cli", "client", "stack", "testing"]
# Parts of libraries that we do not use.
LEFT_OUT = [
    "slack",
    "aws_lambda_powertools/event_handler",
    *(f"slack_sdk/{part}" for part in ("audit_logs", "oauth", "rtm", "scim", "socket_mode")),
]
# Shipped as bytecode alone, to fit the size limit. Their lines in a traceback have a file and a
# number, but no text. A library that reads its own source, as anyio does, cannot be listed.
SOURCELESS = ["aws_lambda_powertools", "botocore", "fastapi", "openpyxl", "pydantic", "slack_sdk"]
LIMIT_MB = 40
START = """
import sys, slack_sdk.web, slack_sdk.signature
import greenroom.app, greenroom.base.config, greenroom.api.mcp, greenroom.api.rest
app = greenroom.app.App(greenroom.base.config.Config(
    "", packs=tuple(sys.argv[1:]), region="us-east-1", credentials=("none", "none", None)
))
app.aws.client("dynamodb")
app.check_packs()
import greenroom.connections.profiles.files as profiles
assert [profiles.shipped(name) for name in profiles.shipped_names()]
greenroom.api.rest.api.routes(app)
"""


def copy_code(source: Path, target: Path) -> None:
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(source, target, ignore=ignore, dirs_exist_ok=True)


def leave_out_operators_code(target: Path) -> None:
    for name in OPERATORS_CODE:
        shutil.rmtree(target / "greenroom" / name, ignore_errors=True)


def starts(target: Path, packs: list[str]) -> bool:
    """Whether everything imports from this folder alone."""
    # It makes a client, which must not depend on this machine's AWS settings.
    environment = {name: each for name, each in os.environ.items() if not name.startswith("AWS_")}
    environment["AWS_CONFIG_FILE"] = os.devnull
    command = [sys.executable, "-ESBc", START, *packs]
    return not subprocess.run(command, cwd=target, env=environment).returncode


def prune(target: Path) -> None:
    leave_out_operators_code(target)
    services.trim(target / "botocore/data")
    for name in LEFT_OUT:
        shutil.rmtree(target / name)
    # PyYAML works without its C parser, and reads nothing larger than a policy here.
    for parser in target.glob("yaml/*.so"):
        parser.unlink()
    for other_client in ("async_client.py", "legacy_client.py"):
        (target / "slack_sdk/web" / other_client).unlink()


def drop_sources(target: Path) -> None:
    """Python finds bytecode that lies where its source did. Call this after compiling."""
    for package in SOURCELESS:
        for source in list((target / package).rglob("*.py")):
            Path(cache_from_source(str(source))).rename(source.with_suffix(".pyc"))
            source.unlink()


def own_packs() -> list[str]:
    sources = [path for path in Path("shared").rglob("*.py") if path.parts[1] != "greenroom"]
    return [
        ".".join(path.with_suffix("").parts[1:]).removesuffix(".__init__")
        for path in sources
        if re.search(r"^pack\b.*=", path.read_text(), re.MULTILINE)
    ]


def build(uv: str, target: Path) -> None:
    libraries.install(uv, libraries.locked(uv, "layer"), target)
    copy_code(Path("shared"), target)
    prune(target)
    # FastAPI would import this only to check that no route uses it. A pack of your own may need it.
    if not (packs := own_packs()):
        shutil.rmtree(target / "pydantic/v1")
    libraries.compile_bytecode(target)
    drop_sources(target)
    if not starts(target, packs):
        sys.exit("The code in shared/ cannot run from the layer.")
    libraries.check_size(target, LIMIT_MB)


if __name__ == "__main__":
    build(sys.argv[1], Path(sys.argv[2]))
