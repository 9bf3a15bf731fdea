"""What a runner and the gate say to each other. The runner makes every request.

Each route is a POST of one message, with the runner's token as the bearer token. Each can be
repeated, because the runner retries whatever gets no answer, a 429 or a 5xx.
"""

from typing import Annotated

from pydantic import Field

from greenroom.upstream.messages import Call, Definitions, Discover, Message, Reply

PREFIX = "/api/v1/runner"
# An idle runner polls this often. One that has been silent for `OFFLINE_SECONDS` is offline.
IDLE_SECONDS = 4
OFFLINE_SECONDS = 20
MOST_POLLS = 25

# Random, and new each time that a process starts to serve a connection.
RunnerId = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]


class FromRunner(Message):
    runner: RunnerId


class Hello(FromRunner):
    """To `/hello`, which answers with an `Assignment`."""


class Assignment(Message):
    workspace: str
    connection: str
    only: tuple[str, ...] = ()
    must_match: bool = True


class Tools(FromRunner):
    """To `/tools`, at each start. The answer is empty."""

    tools: Definitions
    # Whether it was given a header, or a key in an address.
    has_credential: bool = False
    server: str | None = Field(default=None, max_length=200)


class Poll(FromRunner):
    """To `/poll`, which answers with `Tasks` at once."""

    # Tasks that this runner already has, and need not be sent again.
    busy: tuple[str, ...] = ()
    # Its last poll, after which it counts as offline at once.
    leaving: bool = False


class Task(Message):
    """A read goes to one runner only. A write may be offered to any, until one has claimed it."""

    # New for each attempt at a write.
    id: str
    request: Discover | Call = Field(discriminator="action")
    # Read just before a write is claimed, so that the claim can be checked against it.
    preview: Call | None = None
    # Whether the write carries that read's ETag.
    if_match: bool = False


class Tasks(Message):
    """The runner runs reads side by side, and writes one at a time in this order."""

    tasks: tuple[Task, ...] = ()


class Polls(Message):
    """To `/polls`: an idle `Poll` for each of several connections. It answers `TasksOfEach`."""

    # Each connection's token, by the id of its runner.
    tokens: dict[RunnerId, str] = Field(max_length=MOST_POLLS, repr=False)


class TasksOfEach(Message):
    """A runner that is left out must poll by itself."""

    runners: dict[str, Tasks]


class Claim(FromRunner):
    """To `/claim`, which answers with a `Grant`. A repeat by the holder is granted again."""

    task: str
    preview: Reply | None = None


class Grant(Message):
    granted: bool


class Report(FromRunner):
    """To `/outcome`. The answer is empty, also for a task that has already ended."""

    task: str
    reply: Reply
    # Of a write that has a preview: that read just before it, and again just after.
    readings: tuple[Reply, Reply] | None = None
