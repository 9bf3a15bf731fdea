"""One connected tool, with all that is needed to call it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from greenroom.base.errors import Refusal
from greenroom.base.secret_fields import declared_in
from greenroom.connections import accounts, health, under_way
from greenroom.connections.records import Connection, Entry, Inference, definitions_of
from greenroom.gate.context import ConnectedTool, Context
from greenroom.gate.values.canonical import canonical, digest
from greenroom.gate.values.secrets import is_secret_name
from greenroom.upstream.messages import (
    Batch,
    Call,
    Definition,
    Json,
    Reply,
    Request,
    Unsent,
    Upstream,
    Validate,
)

if TYPE_CHECKING:
    from greenroom.gate.model.stored import StoredProposal

READ_SECONDS = 20
# The field of a card that says as whom a personal connection's write is made.
ACTS_AS = "acts_as"
# Of the request's deadline, what the function's own start and our answer need.
_MARGIN_SECONDS = 4
# A function takes 6 MB.
_BATCH_BYTES = 4_000_000
_TYPES = {bool: "boolean", str: "string", list: "array", dict: "object"}


class Binding(NamedTuple):
    upstream: Upstream
    connection: Connection
    # With the settings that are in force: an admin's, or else its profile's.
    entry: Entry
    definition: Definition
    # The read that previews a write, if it has one, and what agents would call that read.
    reader: Definition | None = None
    reader_name: str | None = None
    # Set if nobody named that read, and it is not the GET of a PUT's, PATCH's or DELETE's path.
    inferred: Inference | None = None

    @property
    def creates(self) -> str | None:
        """What it is taken to make, if it posts to a collection and nobody has said otherwise."""
        said = self.entry.preview or self.entry.no_preview or self.entry.dry_run_with
        return None if said else self.definition.adds_to

    @property
    def secret_paths(self) -> frozenset[str]:
        # A definition that an earlier release pinned lists none until it is next refreshed.
        declared = self.definition.secrets or declared_in(self.definition.validated_by)
        answers = [self.definition, *filter(None, [self.reader])]
        # What is secret in the read's answer is as secret on the card that shows it.
        reads = [it.in_force() for it in self.connection.tools if it.name == self.reader_name]
        paths = frozenset(declared).union(
            *(each.reply_secrets for each in answers),
            *(each.secrets or () for each in (self.entry, *reads)),
        )
        # An argument is as secret under its safe name as under the upstream's.
        renamed = (pair for each in answers for pair in each.renamed.items())
        return paths | {safe for safe, own in renamed if own in paths or is_secret_name(own)}

    def as_person(
        self, state: Context, person: str | None, token_id: str | None = None
    ) -> "Binding":
        """With this person's credential or runner, if the connection is personal."""
        return self._replace(
            connection=accounts.as_person(state, self.connection, person, token_id)
        )

    def as_sponsor(self, state: Context, proposal: "StoredProposal | None" = None) -> "Binding":
        """As whoever answers for this proposal, or else for the caller."""
        if proposal:
            return self.as_person(state, proposal.review.sponsor, proposal.token_id)
        return self.as_person(state, accounts.person_behind(state.caller))

    def beside(self, other: "Binding") -> "Binding":
        """As the same person as another tool, if the two are of one connection."""
        is_same = self.connection.shared_id == other.connection.shared_id
        return self._replace(connection=other.connection) if is_same else self

    def call(self, definition: Definition, arguments: Json, **options: Any) -> Call:
        return Call(target=self.connection.target, tool=definition, arguments=arguments, **options)

    def ask(self, state: Context, request: Request, *, turn: int = 1) -> Reply:
        """Send what changes nothing. It is sent once for each `turn`, however often planned."""
        key = self._key(request, turn)
        if key not in state.memo:
            self._keep(state, key, request, self._send(state, request))
        reply: Reply = state.memo[key]
        return reply

    def answered(self, state: Context, request: Request) -> Reply | None:
        """What `ask` has been told in this request, if it has asked."""
        return state.memo.get(self._key(request, 1))

    def refusal(self, reply: Reply) -> Refusal:
        if reply.cause == "invalid_arguments":
            return Refusal("invalid_input", str(reply.problem))
        why = problem(self.connection.name, reply, self.connection.person)
        return Refusal("upstream_error", why, details=reply.result)

    def _key(self, request: Request, turn: int) -> str:
        return digest([self.connection.id, request, turn])

    def _keep(self, state: Context, key: str, request: Request, reply: Reply) -> None:
        state.memo[key] = reply
        if isinstance(request, Call):
            health.note_read(state, self.connection, request, reply, partial(self._send, state))

    def _send(self, state: Context, request: Request) -> Reply:
        if not isinstance(request, Call):
            return self.upstream.send(request)
        timeout = _seconds(state, request.timeout)
        request = traced(request, state.caller.traceparent).model_copy(update={"timeout": timeout})
        if self.connection.kind != "runner":
            return self._given_room(state, partial(self.upstream.send, request))
        from greenroom.connections.runner import relay  # Most connections have no runner.

        return self._given_room(state, partial(relay.ask, state, self.connection, request))

    def _send_batch(self, state: Context, batch: Batch, *, by_runner: bool) -> Reply:
        calls = [each for each in batch.requests if isinstance(each, Call)]
        if not by_runner:
            send = partial(self.upstream.send, batch)
            return self._given_room(state, send) if calls else send()
        from greenroom.connections.runner import relay

        ask = partial(relay.ask_all, state, self.connection, calls)
        return self._given_room(state, lambda: Reply(replies=tuple(ask())))

    def _given_room(self, state: Context, send: Callable[[], Reply]) -> Reply:
        system, seconds = under_way.system_of(self.connection), state.clock.remaining()
        try:
            with under_way.Place(state, system, "read", seconds):
                return send()
        except under_way.Crowded:
            return Unsent("unavailable", under_way.CROWDED, under_way.QUICK_SECONDS).reply


@dataclass(frozen=True, eq=False, kw_only=True)
class BoundTool(ConnectedTool):
    """A tool of the gate that stands for one tool of a connection."""

    binding: Binding


def ask_together(
    state: Context, asked: Iterable[tuple[Binding, Call | Validate]], *, turn: int = 1
) -> None:
    """Send these side by side, so that `Binding.ask` has each answer at hand."""
    wanted = {tool._key(request, turn): (tool, request) for tool, request in asked}
    # A batch is for one connection, so that a slow one takes only its own room.
    batches: dict[tuple[str, bool], list[dict[str, Call | Validate]]] = {}
    sizes: dict[tuple[str, bool], int] = {}
    for key, (tool, request) in wanted.items():
        if key in state.memo:
            continue
        if isinstance(request, Call):
            request = traced(request, state.caller.traceparent)
        way = tool.connection.id, isinstance(request, Call) and tool.connection.kind == "runner"
        own = len(request.model_dump_json().encode())
        sizes[way] = sizes.get(way, _BATCH_BYTES) + own
        if sizes[way] > _BATCH_BYTES:
            batches.setdefault(way, []).append({})
            sizes[way] = own
        batches[way][-1][key] = request
    for (_, by_runner), each in batches.items():
        for batch in each:
            tool = wanted[next(iter(batch))][0]
            together = Batch(requests=tuple(batch.values()), timeout=_seconds(state, READ_SECONDS))
            answer = tool._send_batch(state, together, by_runner=by_runner)
            for key, reply in zip(batch, answer.replies or repeat(answer), strict=False):
                if reply:
                    wanted[key][0]._keep(state, key, wanted[key][1], reply)


def traced(call: Call, traceparent: str | None) -> Call:
    return call.model_copy(update={"traceparent": traceparent}) if traceparent else call


def _seconds(state: Context, wanted: float) -> float:
    return max(1, min(wanted, state.clock.remaining() - _MARGIN_SECONDS))


def bindings(
    upstream: Upstream, state: Context, connection: Connection, entries: Sequence[Entry]
) -> Iterator[Binding]:
    """These pinned tools, each with the read that previews it."""
    entries = [each.in_force() for each in entries]
    pinned = {each.upstream: each for each in connection.tools if each.pinned}
    named = [pinned.get(rule.tool) for each in entries if (rule := each.preview or each.inferred)]
    definitions = definitions_of(state, filter(None, [*entries, *named]))
    for entry in entries:
        tool = Binding(upstream, connection, entry, definitions[str(entry.pinned)])
        if entry.dry_run_with:
            # Its schema may have changed since this was set.
            if not undeclared(entry.dry_run_with, tool.definition.input_schema):
                tool = tool._replace(reader=tool.definition, reader_name=entry.name)
            yield tool
            continue
        inferred = None if entry.preview or entry.no_preview else entry.inferred
        reader = None if entry.no_preview else tool.definition.preview
        chosen = entry.preview or inferred
        read = pinned.get(chosen.tool if chosen else reader.name if reader else "")
        if inferred and tool.definition.nearby:
            reader = next(it.read for it in tool.definition.nearby if it.read.name == inferred.tool)
        elif chosen:
            reader = definitions[str(read.pinned)] if read else None
        # A GET that `--only` left out has no entry, and so no name that an agent could call.
        if reader and (read is None or read.reads(reader)):
            name = read.name if read else reader.name
            tool = tool._replace(reader=reader, reader_name=name, inferred=inferred)
        yield tool


def undeclared(switches: Json, schema: Json, parent: str = "") -> str | None:
    """A dry run's argument that the schema lacks. A server may ignore it, and really write."""
    for name, value in switches.items():
        declared, path = schema.get("properties", {}).get(name), parent + name
        if not isinstance(declared, dict):
            return path
        kind, allowed = _TYPES.get(type(value)), declared.get("type")
        kinds = allowed if isinstance(allowed, list) else [allowed or kind]
        if (kind and kind not in kinds) or value not in declared.get("enum", [value]):
            return f"{path} with that value"
        if isinstance(value, dict) and (inner := undeclared(value, declared, f"{path}.")):
            return inner
    return None


def problem(connection: str, reply: Reply, person: str | None = None) -> str:
    """Agents and reviewers read it, wherever they work, so it names who can act, and no command."""
    renew = " An admin has to renew its credential, as Settings → Connections explains."
    if person and health.is_refusal(reply):
        return f"Connection {connection}: {reply.problem} {person} has to renew their credential."
    return f"Connection {connection}: {reply.problem}{renew if reply.cause == 'credential' else ''}"


def words(result: Json | None) -> str:
    """What an upstream said, as text."""
    if result is None:
        return ""
    if "content" in result:
        blocks = [each for each in result["content"] if isinstance(each, dict)]
        return "\n".join(str(each["text"]) for each in blocks if "text" in each)
    body = result.get("body")
    return body if isinstance(body, str) else "" if body is None else canonical(body)
