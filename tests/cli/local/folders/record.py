"""How the data folders here were made, each by its own release's `greenroom dev`.

It runs in a checkout of that release, with this file copied in:
.venv/bin/python -m tests.cli.local.folders.record FOLDER
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.harness.running import running_dev

if __name__ == "__main__":
    (kept := Path(sys.argv[1])).mkdir()
    with TemporaryDirectory() as data:
        with running_dev(Path(data), "--no-demo") as dev:
            dev.cli("workspace", "create", "show", "--pack", "board")
            # It opens nothing but a stack that is started on a copy of this folder.
            token = dev.cli("token", "issue", "show")["token"]
            named = dev.call(token, "set_round_name", name="지난 라운드", idempotency_key="kept")
        shutil.copy(Path(data, "data.json"), kept)
    known = {"token": token, "proposal_id": named["proposal_id"]}
    (kept / "known.json").write_text(f"{json.dumps(known)}\n")
