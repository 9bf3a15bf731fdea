"""The emulator's process: MiniStack on a free loopback port, for callers who have its key.

MiniStack's own start-up is left out. It would run the machine's LocalStack scripts and remove
Docker containers, and it saves only on a clean stop. So this module and `persistence.py` use some
of its private names, and its version is pinned.
"""

import asyncio
import logging
import os
import socket
import sys
from pathlib import Path
from typing import Any

import uvicorn
from ministack import app as ministack
from ministack.core import responses
from ministack.services import dynamodb, scheduler, ses
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from greenroom.base.aws.items import RANGE
from greenroom.cli.local.data_file import CannotSave
from greenroom.cli.local.folder import DataFolder
from greenroom.cli.local.loopback import HEALTH_PATH, address, listen, shows_key
from greenroom.cli.local.persistence import Persistence


class Emulator:
    def __init__(self, key: str, persistence: Persistence | None = None) -> None:
        self._key = key
        self._persistence = persistence

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        # MiniStack checks no signature, and allows every origin.
        if "origin" in headers or not shows_key(headers.get("authorization", ""), self._key):
            answer = Response(status_code=403)
        elif scope["path"] == HEALTH_PATH:
            answer = Response(self._persistence and self._persistence.problem())
        else:
            answer = ministack.app
        await answer(scope, receive, send)

    async def serve(self, listener: socket.socket) -> None:
        """Answer requests until standard input closes. Nothing is ever left to save."""
        config = uvicorn.Config(
            self, lifespan="off", ws="none", log_config=None, timeout_keep_alive=3600
        )
        ends = [
            asyncio.create_task(uvicorn.Server(config).serve([listener])),
            asyncio.create_task(asyncio.to_thread(sys.stdin.read)),
        ]
        await asyncio.wait(ends, return_when="FIRST_COMPLETED")
        os._exit(0)


def speed_up_ranges() -> None:
    """MiniStack parses a query's condition again for each item of the partition, on every page.

    On a long history that outlasts the client's timeout, so our one range query skips it.
    """
    evaluate = dynamodb._evaluate_condition

    def holds(condition: str, item: Any, values: Any, *rest: Any, **options: Any) -> Any:
        if condition != RANGE:
            return evaluate(condition, item, values, *rest, **options)
        return values[":first"]["S"] <= item["sk"]["S"] <= values[":last"]["S"]

    dynamodb._evaluate_condition = holds


def main(folder: DataFolder | None) -> None:
    """Reads its key from standard input, and prints its address or why it cannot start."""
    logging.disable(logging.WARNING)
    key = sys.stdin.readline().strip()
    try:
        persistence = Persistence(folder) if folder else None
    except (CannotSave, OSError) as error:
        print(error)
        sys.exit(1)
    speed_up_ranges()
    # It would load botocore and each service's model, only to choose between two JSON content types
    # that botocore reads alike.
    responses._service_model = lambda _: None
    scheduler.start_scheduler()
    # Mail is only captured here, and a verified sender would be forgotten at each restart.
    ses._identity_verified = lambda *_, **__: True
    listener = listen(0)
    print(address(listener), flush=True)
    asyncio.run(Emulator(key, persistence).serve(listener))


if __name__ == "__main__":
    main(DataFolder(Path(sys.argv[1])) if sys.argv[1:] else None)
