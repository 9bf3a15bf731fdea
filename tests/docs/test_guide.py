import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.harness.running import GREENROOM

GUIDE = Path("docs/guide.md").read_text(encoding="utf-8")


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL))


@pytest.mark.skipif(not shutil.which("jq"), reason="The guide's commands need jq.")
def test_the_guides_commands_print_what_it_shows(dev):
    path = f"{Path(GREENROOM).parent}{os.pathsep}{os.environ['PATH']}"
    shell = os.environ | {"PATH": path, "URL": dev.url, "GREENROOM_DATA": str(dev.data)}

    printed = subprocess.check_output(
        ["bash", "-euo", "pipefail", "-c", blocks("sh")], env=shell, text=True, timeout=120
    )

    assert [line for line in blocks("text").splitlines() if line not in printed] == []
