"""Declaring tools. Every catalogue, route, form and reference page comes from these."""

import inspect
from collections.abc import Callable, Iterable, MutableMapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypedDict, TypeVar, Unpack

from pydantic import Field

from greenroom.base.secret_fields import declared_in
from greenroom.gate.model.plans import Effects, Job, Plan, Repeat
from greenroom.gate.storage.records import Record, Ref
from greenroom.gate.storage.workspace import Settings
from greenroom.gate.tools.interfaces import State, Work
from greenroom.gate.tools.on_demand import OnDemand
from greenroom.gate.values.arguments import Input
from greenroom.gate.values.corrections import tidy
from greenroom.gate.values.schemas import Schema, input_schema, output_schema, portable

if TYPE_CHECKING:
    from greenroom.gate.model.proposal import Failure, Proposal
    from greenroom.gate.storage.principal import Principal

A = TypeVar("A", bound=Input)
J = TypeVar("J", bound=Job)
Out = TypeVar("Out")
# The gate's own tools and jobs take the engine's classes, which a pack cannot import.
S = TypeVar("S", bound=State)
W = TypeVar("W", bound=Work)
Planned = TypeVar("Planned", bound=Plan | Repeat)

NAME_LENGTH = 32


class CallOptions(Input):
    """What every write tool takes besides its own arguments."""

    dry_run: bool = Field(False, description="Preview only.")
    idempotency_key: Annotated[str, Field(min_length=1, max_length=255)] | None = Field(
        None, description="Reuse it to retry safely."
    )
    justification: Annotated[str, Field(max_length=500)] | None = Field(
        None, description="Why, for reviewers."
    )


# A tool may have a `justification` of its own, which then serves as the option too.
RESERVED_ARGUMENTS = ("dry_run", "idempotency_key")


class Traits(TypedDict, total=False):
    """The optional parts of a declaration, each explained at its field in `Tool`."""

    title: str
    people_only: bool
    consequential: bool
    external: bool
    destructive: bool
    overwrites: bool
    idempotent: bool
    redraft: bool
    previews: Sequence[str]
    review: type[Input]
    follow: Callable[[State, "Proposal"], Effects | None]
    redact: Callable[[State, "Proposal"], dict[str, Any] | None]
    expiry: timedelta
    preload: Callable[[Any], Iterable[Ref[Record]]]
    lane: Callable[[Any], str]


@dataclass(frozen=True, eq=False)
class Tool:
    pack: "Pack"
    run: Callable[[Any, Any], Any]
    input: type[Input]
    output: Any
    writes: bool
    # An agent's call of a write tool with an agent type becomes a proposal.
    agent_type: str | None = None
    title: str = ""
    people_only: bool = False
    # Waits for a person under the `supervised` policy.
    consequential: bool = False
    # Acts outside Greenroom, so it waits for a person under the `open` policy too.
    external: bool = False
    # Takes something away, so the console asks before approving it.
    destructive: bool = False
    # Replaces a value that another call could restore. MCP's hints count that as destructive.
    overwrites: bool = False
    idempotent: bool = False
    # Whether the same call may be proposed again right after a person rejected or edited it.
    redraft: bool = False
    # Keys of the preview to include in a pending or dry-run result. None may imply that it ran.
    previews: Sequence[str] = ()
    # Choices that a reviewer has beyond the arguments; the tool reads them with `state.choices`.
    review: type[Input] | None = None
    # Returns effects to add to each commit that creates one of its proposals or changes its status.
    follow: Callable[[State, "Proposal"], Effects | None] | None = None
    # When one of its proposals is erased: the `proposal_data` to keep, if the rest is about
    # others. Its summary and arguments then stay too.
    redact: Callable[[State, "Proposal"], dict[str, Any] | None] | None = None
    expiry: timedelta = timedelta(hours=24)
    # Records, named from the arguments, to read in the gate's own first batch.
    preload: Callable[[Any], Iterable[Ref[Record]]] = lambda _: ()
    # What a call is about, from its arguments. Calls about different things commit side by side.
    lane: Callable[[Any], str] | None = None

    @property
    def name(self) -> str:
        return self.run.__name__

    @cached_property
    def description(self) -> str:
        guidance = " ".join((inspect.getdoc(self.run) or "").split())
        if self.agent_type is None:
            return guidance
        return f"{guidance} {'Usually waits' if self.consequential else 'May wait'} for approval."

    @property
    def arguments_schema(self) -> Schema:
        """Its own arguments, without the options that every write takes."""
        return input_schema(self.input)

    def _first_batch(self, arguments: Any, caller: "Principal") -> list[Ref[Record]]:
        """All that the gate reads for it in its own first batch."""
        return [*self.pack.preload, *self.preload(arguments)]

    @property
    def preview_schema(self) -> Schema:
        """What its `proposal_data` can hold. A pack's plan may put anything there."""
        return {}

    @cached_property
    def secret_paths(self) -> frozenset[str]:
        """The fields that are secret whatever their names are."""
        choices = [input_schema(self.review)] if self.review else []
        schemas = self.arguments_schema, output_schema(self.output), *choices
        return frozenset().union(*map(declared_in, schemas))

    @property
    def editable(self) -> list[str]:
        """The names that a reviewer could change, if no rule narrowed them."""
        choices = input_schema(self.review)["properties"] if self.review else {}
        return [*self.arguments_schema["properties"], *choices]

    @property
    def listed_schema(self) -> Schema:
        """Its own arguments, as agents are shown them."""
        return portable(self.arguments_schema)

    @property
    def withheld(self) -> bool:
        """Whether it cannot be called for now, though its proposals stand."""
        return False

    def agent_type_for(self, arguments: dict[str, Any]) -> str | None:
        """The agent type under which this call's proposal is listed."""
        return self.agent_type

    def corrected(self, fields: dict[str, Any]) -> dict[str, Any]:
        """An agent's arguments, without its client's usual mistakes."""
        return tidy(fields, self.input_schema)

    def option_name(self, name: str) -> str:
        """The name of one of the gate's options: prefixed, if the tool has an argument so named."""
        taken = name in RESERVED_ARGUMENTS and name in self.arguments_schema["properties"]
        return f"greenroom_{name}" if taken else name

    @cached_property
    def input_schema(self) -> Schema:
        own = self.listed_schema
        usual = input_schema(CallOptions)["properties"] if self.writes else {}
        options = {self.option_name(name): each for name, each in usual.items()}
        added = {name: each for name, each in options.items() if name not in own["properties"]}
        return own | {"properties": own["properties"] | added}

    @property
    def annotations(self) -> dict[str, bool]:
        return {
            "readOnlyHint": not self.writes,
            "destructiveHint": self.destructive or self.overwrites,
            "idempotentHint": self.idempotent or not self.writes,
            "openWorldHint": self.external,
        }


class JobKind(NamedTuple):
    job: type[Job]
    run: Callable[[Any, Any], None]
    failed: Callable[[Any, Any, "Failure"], Effects | None] | None


@dataclass(eq=False)
class Pack:
    """A set of tools and jobs. A module offers one as `pack`, and the module's name names it."""

    # Records that most of its tools read, fetched in the gate's own first batch.
    preload: Sequence[Ref[Record]] = ()
    settings: type[Settings] | None = None
    # Whether moderators may call its tools, other than those for people only.
    moderated: bool = False
    # It has no effect: every pack's reasons can be erased from the audit log.
    personal_data: bool = False
    # A sentence or two for the agents of a workspace that has this pack.
    guidance: str = ""
    # The module that offers its `Extension`: routes, pages, commands, checks and a demo.
    extension: str | None = None
    # The secrets that its reads and previews may use, with `state.secret`.
    secrets: Sequence[str] = ()
    # Modules that declare its tools and jobs, to import in this order as far as a call needs.
    modules: Sequence[str] = ()
    # The last part of its module's name, set when it is loaded.
    name: str = field(default="", init=False)
    tools: MutableMapping[str, Tool] = field(default_factory=dict, init=False)
    runners: MutableMapping[str, JobKind] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if self.modules:
            self.tools, self.runners = OnDemand(self.modules), OnDemand(self.modules)

    @property
    def agent_types(self) -> list[str]:
        return list(dict.fromkeys(t.agent_type for t in self.tools.values() if t.agent_type))

    def read(
        self, input: type[A], output: Any, **traits: Unpack[Traits]
    ) -> Callable[[Callable[[S, A], Out]], Callable[[S, A], Out]]:
        """Declare a tool that changes nothing. Its docstring is its guidance for agents."""
        return lambda run: self._add(Tool(self, run, input, output, writes=False, **traits))

    def write(
        self, input: type[A], output: Any, agent_type: str | None = None, **traits: Unpack[Traits]
    ) -> Callable[[Callable[[S, A], Planned]], Callable[[S, A], Planned]]:
        """Declare a tool that returns a `Plan`. With no agent type, it is for people only."""
        traits.setdefault("people_only", agent_type is None)
        return lambda run: self._add(Tool(self, run, input, output, True, agent_type, **traits))

    def job(
        self, job: type[J], *, failed: Callable[[S, J, "Failure"], Effects | None] | None = None
    ) -> Callable[[Callable[[W, J], None]], Callable[[W, J], None]]:
        """Declare what runs a kind of job. `failed` joins the commit that records a failure."""

        def declare(run: Callable[[W, J], None]) -> Callable[[W, J], None]:
            self.runners[job.kind] = JobKind(job, run, failed)
            return run

        return declare

    def _add(self, tool: Tool) -> Callable[[Any, Any], Any]:
        if len(tool.name) > NAME_LENGTH:
            raise ValueError(f"{tool.name}: some clients hide names over {NAME_LENGTH} characters")
        if not tool.title:
            object.__setattr__(tool, "title", tool.name.replace("_", " ").capitalize())
        self.tools[tool.name] = tool
        return tool.run
