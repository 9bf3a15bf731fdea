"""Writing files that hold secrets: whole or not at all, for their owner, and out of git."""

import hashlib
import os
import re
import shutil
import subprocess
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile

import typer


def folder_for(project: Path) -> Path:
    """Among the user's own settings, since servers are often given the project's folder."""
    return Path(typer.get_app_dir("greenroom"), name_for(project))


def name_for(path: Path) -> str:
    """A file name that no other path has."""
    path = path.resolve()
    return f"{path.name}-{hashlib.sha256(bytes(path)).hexdigest()[:12]}"


def write(path: Path, content: bytes) -> None:
    # A link into someone's dotfiles stays a link.
    path = path.resolve()
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    _hide_from_git(path)
    with NamedTemporaryFile(dir=path.parent, prefix=f"{path.name}.", delete=False) as draft:
        try:
            draft.write(content)
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def back_up(path: Path, folder: Path) -> Path:
    """An earlier backup is never overwritten."""
    content = path.read_bytes()
    copies = (folder / f"{path.name}.backup{f'-{n}' if n > 1 else ''}" for n in count(1))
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
