"""The two ways in which the calling code gives up."""

from greenroom.upstream.messages import Cause, Reply


class Unsent(Exception):
    """Nothing has reached the upstream's tool, and nothing will."""

    def __init__(
        self,
        cause: Cause,
        problem: str,
        retry_after: float | None = None,
        status: int | None = None,
    ) -> None:
        super().__init__(problem)
        self.reply = Reply(
            outcome="not_delivered",
            cause=cause,
            problem=problem,
            retry_after=retry_after,
            status=status,
        )


class Unsupported(Exception):
    """One tool cannot be offered. The message says why, and the other tools are unaffected."""
