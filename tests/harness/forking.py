"""Runs a command in a process of its own, forked from one that has already imported the package.

Importing is most of what a short command costs.
"""

import multiprocessing
import os
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

_forks = multiprocessing.get_context("forkserver")
# Each child runs the parent's main script again, which imports pytest.
_forks.set_forkserver_preload(["greenroom.cli", "pytest", __name__])


def can_fork():
    """These variables change what a process imports, which a fork is too late for."""
    return not any(name.startswith(("GREENROOM_", "PYTHONPATH")) for name in os.environ)


def _command(words, folder, environment):
    from greenroom.cli.main import main

    os.environ.clear()
    os.environ.update(environment)
    for descriptor, name in enumerate(("in", "out", "err")):
        os.dup2(os.open(folder / name, os.O_RDWR | os.O_CREAT), descriptor)
    sys.stdin, sys.argv = os.fdopen(0), ["greenroom", *words]
    sys.exit(main())


def run_forked(words, input=""):
    """As `subprocess.run(["greenroom", *words], capture_output=True, text=True)` would."""
    with TemporaryDirectory() as name:
        folder, words = Path(name), [str(word) for word in words]
        (folder / "in").write_text(input)
        child = _forks.Process(target=_command, args=(words, folder, dict(os.environ)))
        child.start()
        child.join(60)
        if child.is_alive():
            child.kill()
            raise TimeoutError(f"greenroom {' '.join(words)} did not end.")
        printed = (folder / "out").read_text(), (folder / "err").read_text()
        return CompletedProcess(words, child.exitcode, *printed)
