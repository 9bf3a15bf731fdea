"""The data folder: one run at a time owns it, and tells the command line where it listens."""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO, TextIOWrapper
from pathlib import Path
from typing import IO, Any

from greenroom.base.errors import Refusal


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser()
        self.data = self.path / "data.sqlite"
        # Where releases up to 0.2.0 kept the data.
        self.snapshot = self.path / "data.json"
        self.log = self.path / "functions.log"
        self._published = self.path / "environment.json"

    @property
    def has_data(self) -> bool:
        return self.data.exists() or self.snapshot.exists()

    @contextmanager
    def owned(self) -> Iterator[None]:
        # It holds mail passwords. The system frees the lock however the process ends.
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (self.path / "run.lock").open("w") as lock:
            if not _take(lock, fcntl.LOCK_EX):
                raise Refusal(
                    "conflict",
                    f"Another `greenroom dev` is using {self.path}. "
                    "Stop it, or give this one its own --data folder.",
                )
            yield

    @contextmanager
    def publishing(self, environment: dict[str, str]) -> Iterator[None]:
        # It holds the emulator's key, so it is a new file that nobody else has ever opened.
        self._published.unlink(missing_ok=True)
        self._published.touch(mode=0o600, exist_ok=False)
        with self._published.open("w") as file:
            file.write(json.dumps(environment))
            file.flush()
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def open_log(self) -> IO[str]:
        return TextIOWrapper(_LogFile(self.log, "w"), "utf-8", write_through=True)

    def environment(self) -> dict[str, str]:
        """The running stack's environment. A file that nobody locks is left from an earlier run."""
        with suppress(FileNotFoundError), self._published.open() as file:
            if not _take(file, fcntl.LOCK_SH):
                return dict(json.load(file))
        raise Refusal(
            "not_found",
            f"No local stack is running on {self.path}. Start `greenroom dev`, "
            "or name its folder with --data, or a deployed stack with --stack.",
        )


class _LogFile(FileIO):
    """Drops what a full disk refuses, since a lost log line must not change a request's answer."""

    def write(self, data: Any, /) -> int:
        with suppress(OSError):
            super().write(data)
        return len(data)


def _take(file: IO[str], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
