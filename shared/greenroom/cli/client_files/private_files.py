"""Writing files that hold secrets: whole or not at all, for their owner, and out of git."""

import os
import re
import shutil
import subprocess
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile


def write(path: Path, content: bytes) -> None:
    # A link into someone's dotfiles stays a link.
    path = path.resolve()
    _hide_from_git(path)
    with NamedTemporaryFile(dir=path.parent, prefix=f"{path.name}.", delete=False) as draft:
        try:
            draft.write(content)
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def back_up(path: Path) -> Path:
    """An earlier backup is never overwritten."""
    content = path.read_bytes()
    copies = (Path(f"{path}.backup{f'-{n}' if n > 1 else ''}") for n in count(1))
    copy = next(each for each in copies if not each.exists() or each.read_bytes() == content)
    write(copy, content)
    return copy


def is_tracked(path: Path) -> bool:
    return (
        _git(path.resolve(), "ls-files", "--error-unmatch", "--", path.resolve().name) is not None
    )


def _hide_from_git(path: Path) -> None:
    """In the clone's own list of ignored files, which is not committed."""
    found = _git(path, "rev-parse", "--git-path", "info/exclude", "--show-prefix")
    if not found or is_tracked(path) or _git(path, "check-ignore", "--", path.name):
        return
    exclude, prefix, _ = found.split("\n", 2)
    (file := path.parent / exclude).parent.mkdir(exist_ok=True)
    pattern = re.sub(r"[\\*?[ ]", r"\\\g<0>", f"/{prefix}{path.name}")
    with file.open("a", encoding="utf-8") as lines:
        lines.write(f"\n{pattern}\n")


def _git(beside: Path, *words: str) -> str | None:
    """None if it fails, as it does outside a repository."""
    if not shutil.which("git"):
        return None
    command = ["git", "-C", str(beside.parent), *words]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return None if done.returncode else done.stdout
