"""All that a pack's code may ask of the gate. `Context` and `JobRun` are the engine behind it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from pydantic import BaseModel

from greenroom.base.aws.clients import Aws
from greenroom.base.aws.items import Item, Update
from greenroom.gate.model.plans import Effects
from greenroom.gate.storage.principal import Principal
from greenroom.gate.storage.records import Record, Ref, Span
from greenroom.gate.storage.workspace import Settings, Workspace

if TYPE_CHECKING:
    from greenroom.base.net.http import Response

R = TypeVar("R", bound=Record)
S = TypeVar("S", bound=Settings)
M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Question(Generic[M]):
    """For a model. `instructions` are ours; `data` may be anyone's text, and is fenced."""

    instructions: str
    data: Any
    answer: type[M]


class State(Protocol):
    """A workspace as a tool reads it. Each read is a fresh copy, to change and plan to save."""

    caller: Principal
    now: datetime
    proposal_id: str | None
    dry_run: bool

    @property
    def workspace(self) -> Workspace: ...

    @property
    def aws(self) -> Aws: ...

    @property
    def random(self) -> Random: ...

    @property
    def cache(self) -> dict[str, Any]:
        """It lasts as long as the container, and all workspaces share it."""

    def get(self, ref: Ref[R]) -> R | None: ...

    def get_many(self, refs: Iterable[Ref[R]]) -> list[R]:
        """The records that exist, in the order asked."""

    def query(
        self,
        span: Span[R],
        *,
        reverse: bool = False,
        after: str | None = None,
        until: str | None = None,
        limit: int | None = None,
        page: int | None = None,
    ) -> Iterator[R]:
        """Records in sort order, from past the sort key `after` to `until`, loaded on demand."""

    def load(self, refs: Iterable[Ref[Record]]) -> None:
        """Read these in one round trip, ahead of the `get` calls that need them."""

    def is_staged(self, ref: Ref[Record]) -> bool:
        """Whether this commit changes the record, so that what is read may never be stored."""

    def update_now(self, update: Update) -> Item:
        """Write at once, whether or not anything is committed, and return the item."""

    def settings(self, model: type[S]) -> S: ...

    def secret(self, name: str) -> str:
        """What the owner stored with `greenroom secret set`, if the pack declares it."""

    def new_id(self) -> str:
        """Planning the same call again gives the same ids."""

    def ask(self, question: Question[M]) -> M | None:
        """The model's answer, or None for "use the fallback". A call asks at most once."""

    def choices(self, model: type[M]) -> M:
        """What the reviewer chose in the tool's `review` model: its defaults, if nobody did."""


Planner = Callable[[State], Effects | None]


class Work(Protocol):
    """What a running job can do. Each step is one commit, and returning finishes the job."""

    @property
    def tries(self) -> int:
        """How many times the job has been claimed."""

    def state(self) -> State:
        """The workspace as it is now. Decide in a planner, which the commit protects."""

    def secret(self, name: str) -> str:
        """What the owner stored with `greenroom secret set`. Without it, the job fails."""

    def claim(
        self,
        planner: Planner | None = None,
        *,
        basis: Callable[[State], Any] | None = None,
        lock: str = "",
        within: timedelta = ...,
    ) -> None:
        """Call this just before an effect that must not happen twice."""

    def send(
        self,
        method: str,
        url: str,
        *,
        json: Any = None,
        body: bytes = b"",
        headers: Mapping[str, str] | None = None,
        timeout: float = 20,
        basis: Callable[[State], Any] | None = None,
        lock: str = "",
    ) -> Response:
        """Claim the job and send its one HTTP request. It returns only if that succeeded."""

    def finish(self, planner: Planner | None = None, *, note: str | None = None) -> None:
        """End the job and its proposal, with the planner's effects."""

    def fail(self, code: str, message: str) -> None:
        """End the job and fail its proposal. A `Refusal` raised in a job does the same."""
