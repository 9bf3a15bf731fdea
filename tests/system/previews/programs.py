"""Starting the systems that `make test-systems` installs. Each listens on loopback only."""

import os
import pwd
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from tests.system.upstreams.programs import free_port, listening

HERE = Path(__file__).parent
MODULES = HERE / "node_modules"
TOOLS = HERE.parents[2] / ".tools"

FILESYSTEM = ["node", MODULES / "@modelcontextprotocol/server-filesystem/dist/index.js"]
MEMORY = ["node", MODULES / "@modelcontextprotocol/server-memory/dist/index.js"]
PYTHON = [TOOLS / "systems/bin/python", "-P"]
GIT = [*PYTHON, "-m", "mcp_server_git"]
DIRECT = {"timeout": 60, "trust_env": False}

GITEA_SETTINGS = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
[cron.update_checker]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
; Gitea's background work after a push changes the repository, as a colleague would.
[queue]
TYPE = immediate
[log]
LEVEL = error
"""


@contextmanager
def gitea():
    """Yields a client of a new Gitea's API, signed in as its administrator `sample`.

    Gitea refuses to run as root, so root starts it as `nobody`. That user may be unable to enter
    this clone or pytest's folders, so the program is copied into a folder of its own.
    """
    with TemporaryDirectory(prefix="gitea-") as home:
        port, settings, account = free_port(), Path(home, "app.ini"), {}
        settings.write_text(GITEA_SETTINGS.format(port=port))
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in home, settings:
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        program = [shutil.copy(TOOLS / "gitea/bin/gitea", home), "-w", home, "-c", settings]
        options = {"cwd": home, "env": {"HOME": home, "PATH": os.environ["PATH"]}, **account}

        def run(words):
            return subprocess.check_output([*program, *words.split()], text=True, **options)

        run("migrate")
        run("admin user create --admin --username sample --email sample@example.com"
            " --random-password --must-change-password=false")  # fmt: skip
        token = run("admin user generate-access-token --username sample --scopes all --raw")
        headers = {"Authorization": f"token {token.strip()}"}
        with (
            listening([*program, "web"], port, **options) as url,
            httpx.Client(base_url=f"{url}/api/v1", headers=headers, **DIRECT) as client,
        ):
            yield client


def as_openapi_3(swagger, folder):
    """Greenroom does not read Swagger 2, so this does what the manual tells users to do."""
    (given := folder / "swagger.json").write_bytes(swagger)
    converter = MODULES / "swagger2openapi/swagger2openapi.js"
    subprocess.run(["node", converter, "-p", "-o", folder / "openapi.json", given], check=True)
    return folder / "openapi.json"


@contextmanager
def django(folder):
    """Yields a client of the app in `billing_app.py`."""
    port = free_port()
    command = [*PYTHON, HERE / "billing_app.py", folder, str(port)]
    with listening(command, port) as url, httpx.Client(base_url=url, **DIRECT) as client:
        yield client
