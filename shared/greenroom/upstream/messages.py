"""What the gate asks of the connections function or of a runner, and what it gets back."""

import base64
import gzip
import io
import json
import zlib
from collections.abc import Callable
from typing import Annotated, Any, Literal, Protocol

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, WrapSerializer

from greenroom.base import exact_json
from greenroom.base.net.delivery import Outcome
from greenroom.upstream.address_keys import bare, keys_in

Json = dict[str, Any]
# Lambda parses and writes an event itself, so values that it would round travel as JSON text.
ExactJson = Annotated[
    Json,
    BeforeValidator(lambda value: exact_json.loads(value) if isinstance(value, str) else value),
    PlainSerializer(exact_json.text_if_exact, when_used="json"),
]

MOST_TOOLS = 1500
# A list of tools must fit in a function's 6 MB, so one that is larger than this travels packed.
MESSAGE_BYTES = 4_000_000
LIST_BYTES, LIST_VALUES = 32_000_000, 2_000_000
DEFINITION_BYTES = 150_000
DESCRIPTION_BYTES = 32_000_000
RESULT_BYTES = 1_000_000
CUT = f"The result was larger than {RESULT_BYTES // 10**6} MB, and is cut here."
# The most that is read of a result which is wanted only for its digest.
DIGESTED_BYTES = 32_000_000
# In an outline, a field that only the system sets.
READ_ONLY = "readOnly"
JSON_PATCH = "application/json-patch+json"
ANY_PART = "*"
# A direct call has to end inside the worker's minute.
DIRECT_SECONDS = 50
RUNNER_SECONDS = 14 * 60
# No credential is stored under this name, so an imported connection says that it needs its own.
NOT_STORED = "none"


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, hide_input_in_errors=True)


class Target(Message):
    """Where a direct connection's calls go."""

    kind: Literal["mcp", "openapi"]
    # The MCP endpoint, or the API's base URL. Left empty, `Discover` takes it from `servers`.
    url: str = ""
    description_url: str | None = None
    # Letters, digits, `-` and `/`. A replaced credential gets a new name, so none is ever stale.
    credential: str | None = None
    # The names of the credentials that hold each address whole, if it has a query or a user part.
    url_key: str | None = None
    description_key: str | None = None
    # Whether what `url_key` holds looks like a key, and not like a setting.
    keyed: bool = False

    @property
    def has_query_or_user(self) -> bool:
        addresses = self.url, self.description_url or ""
        return bool(self.url_key or self.description_key) or any(bare(a) != a for a in addresses)

    @property
    def has_credential(self) -> bool:
        return bool(self.credential or self.keyed or keys_in(self.url))


class Parameter(Message):
    argument: str
    name: str
    location: Literal["path", "query", "header"]
    # One of OpenAPI's styles, or `json` for a parameter that is described by `content`.
    style: str
    explode: bool


class Part(Message):
    """A field of a multipart body that is a file, or that has a media type of its own."""

    # `ANY_PART` stands for every field.
    name: str
    media_type: str
    is_file: bool = False


class Operation(Message):
    """How to turn a tool's arguments into an HTTP request."""

    method: str
    path: str
    parameters: tuple[Parameter, ...] = ()
    accept: str = "application/json"
    # The media type of the argument `body`, and the fields of a form that have their own style.
    body: str | None = None
    fields: tuple[Parameter, ...] = ()
    # Whether 412 is among its responses. False is not stored, so that older digests still match.
    declares_412: bool = Field(default=False, exclude_if=lambda declared: not declared)
    # How a body is written that is neither JSON nor a form: it is a text, or a file in base64.
    raw: Literal["text", "file"] | None = Field(default=None, exclude_if=lambda kind: not kind)
    parts: tuple[Part, ...] = Field(default=(), exclude_if=lambda parts: not parts)
    # Whether it takes JSON Patch too, beside the media type in `body`.
    json_patch: bool = Field(default=False, exclude_if=lambda taken: not taken)

    def media_type(self, body: Any) -> str:
        """What this body is labelled as."""
        steps = body if self.json_patch and isinstance(body, list) else [None]
        is_patch = all(isinstance(it, dict) and {"op", "path"} <= it.keys() for it in steps)
        return JSON_PATCH if is_patch else self.body or ""

    @property
    def takes_if_match(self) -> bool:
        """Some APIs, such as GitHub's, answer 400 to an `If-Match` that they did not ask for."""
        headers = (each.name.lower() for each in self.parameters if each.location == "header")
        return self.declares_412 or "if-match" in headers


class Nearby(Message):
    """A GET at or above a write's path. It takes the write's arguments as they are."""

    read: "Definition"
    # Whether it reads the very thing that the write changes, and not only what holds that.
    is_target: bool = False
    # If it reads a list, the write's argument that names one entry.
    entry: str | None = None


class Definition(Message):
    """One upstream tool. Reading an unchanged upstream again gives an equal definition."""

    # Unique in its connection.
    name: str
    title: str | None = None
    description: str = ""
    # For agents: inlined, with a plain object at its root.
    input_schema: Json = {"type": "object", "properties": {}}
    # For validation, where that differs.
    whole_schema: Json | None = None
    access: Literal["read", "write"] = "write"
    unsupported: str | None = None
    tags: tuple[str, ...] = ()
    # The names of the fields that its schema says are secret.
    secrets: tuple[str, ...] = ()
    # None for an MCP tool.
    operation: Operation | None = None
    # The GET of a PUT's, PATCH's or DELETE's path. It takes the write's arguments as they are.
    preview: "Definition | None" = None
    # Of such a GET: whether it has parameters that the write lacks.
    takes_more: bool = True
    # The fields of a read's answer, as `outlines` describes them.
    reply: Any = None
    # The names of its answer's fields that are secret. Stored only if it has any, as above.
    reply_secrets: tuple[str, ...] = Field(default=(), exclude_if=lambda names: not names)
    # The other GETs that could preview a write, the best first.
    nearby: tuple[Nearby, ...] = Field(default=(), exclude_if=lambda reads: not reads)
    # For a POST to a collection, what one of its things is called.
    adds_to: str | None = Field(default=None, exclude_if=lambda noun: not noun)
    # For such a POST, the plain fields of its answer. One inside a wrapper is named as `data.id`.
    answers_with: tuple[str, ...] = Field(default=(), exclude_if=lambda names: not names)
    # Whether a write's description has a 201, which is how a system says that it made something.
    declares_201: bool = Field(default=False, exclude_if=lambda declared: not declared)
    # Whether an MCP tool's annotation says that it destroys something.
    destructive: bool = Field(default=False, exclude_if=lambda said: not said)
    # The upstream's name for each argument that agents know by another. `whole_schema` has those.
    renamed: dict[str, str] = Field(default={}, exclude_if=lambda names: not names)
    # Raised when Greenroom comes to make another `input_schema` of the same upstream schema.
    edition: int = Field(default=1, exclude_if=lambda number: number == 1)

    @property
    def validated_by(self) -> Json:
        return self.input_schema if self.whole_schema is None else self.whole_schema


# Built now, it is reused by the many models that hold one. Otherwise each would build it again.
Definition.model_rebuild()


class Scheme(Message):
    """A credential that an API's description asks for."""

    kind: Literal["header", "query", "basic", "client"]
    # Of the header or the query's parameter, and what comes before the key in its value.
    name: str = ""
    prefix: str = ""
    token_url: str = ""
    scopes: tuple[str, ...] = ()
    about: str = ""

    @property
    def label(self) -> str:
        header = f"A {self.prefix}token" if self.prefix.endswith(" ") else f"The header {self.name}"
        return {
            "header": header,
            "query": f"The key {self.name} in the query",
            "basic": "A user name and password",
            "client": f"OAuth client credentials, for {self.token_url}",
        }[self.kind]


def _tools_to_send(tools: Any, as_json: Callable[[Any], Any]) -> Any:
    text = json.dumps(plain := as_json(tools)).encode()
    return packed(text) if len(text) > MESSAGE_BYTES else plain


def _tools_received(tools: Any) -> Any:
    if not isinstance(tools, str):
        return tools
    try:
        text = unpacked(tools, LIST_BYTES)
    except (OSError, EOFError, zlib.error):
        raise ValueError("The list of tools is damaged.") from None
    if len(text) > LIST_BYTES or count_values(text) > LIST_VALUES:
        raise ValueError("The list of tools is too large.")
    return json.loads(text)


Definitions = Annotated[
    tuple[Definition, ...],
    BeforeValidator(_tools_received),
    WrapSerializer(_tools_to_send, when_used="json"),
]


class Discover(Message):
    """List the tools that `only` picks by name or tag. Answered in `tools` and `url`."""

    action: Literal["discover"] = "discover"
    # None for a runner, which has its own.
    target: Target | None = None
    only: tuple[str, ...] = ()
    # Whether a pattern that matches nothing is a mistake. At a refresh, its tool has gone.
    must_match: bool = True
    # Whether to answer with `security` alone, if a description asks for a credential.
    ask: bool = False
    # An OpenAPI file, as `packed` gives it.
    description: str | None = None
    timeout: float = 20


class Probe(Message):
    """Check that the upstream answers, and does not refuse the credential. No tool is called."""

    action: Literal["probe"] = "probe"
    target: Target
    timeout: float = 10
    # Whether to send a wrong credential on purpose, to learn if the upstream needs the right one.
    decoy: bool = False


class Validate(Message):
    """Check arguments against a tool's whole schema. Nothing is sent."""

    action: Literal["validate"] = "validate"
    tool: Definition
    arguments: ExactJson
    # The places in the arguments whose values are not known yet, and so cannot be wrong.
    unknown: tuple[tuple[str | int, ...], ...] = ()


class Call(Message):
    """Validate the arguments and call the tool. Answered in `result` and `etag`."""

    action: Literal["call"] = "call"
    target: Target | None = None
    tool: Definition
    arguments: ExactJson
    # A write is never repeated, and is not sent to an MCP tool whose schema has changed.
    write: bool
    # Of a write's dry run, which is not sent to such a tool either.
    dry_run: bool = False
    timeout: float = 20
    idempotency_key: str | None = None
    if_match: str | None = None
    traceparent: str | None = None
    # As for a `Probe`. Only a read is ever repeated with one.
    decoy: bool = False
    # Whether a result that is too large to return is read to its end, for `Reply.digest`.
    digest: bool = False


class Batch(Message):
    """Requests that change nothing, made side by side. Answered in `replies`."""

    action: Literal["batch"] = "batch"
    requests: tuple[Annotated[Call | Validate, Field(discriminator="action")], ...]
    timeout: float = 20


class KeepCredential(Message):
    """Store keys, an OAuth client's id and secret, or an address under `target.credential`."""

    action: Literal["keep"] = "keep"
    target: Target
    headers: dict[str, str] = Field(default={}, repr=False)
    query: dict[str, str] = Field(default={}, repr=False)
    client_id: str | None = None
    client_secret: str | None = Field(default=None, repr=False)
    # An MCP server names its own.
    token_url: str | None = Field(default=None, repr=False)
    scopes: tuple[str, ...] = ()
    address: str | None = Field(default=None, repr=False)


class ForgetCredential(Message):
    action: Literal["forget"] = "forget"
    credential: str


class StartSignIn(Message):
    """Begin an OAuth sign-in for `target.credential`. Send the person to the reply's `url`."""

    action: Literal["start_sign_in"] = "start_sign_in"
    target: Target
    redirect_uri: str
    # Of an app that was registered by hand. Without one, Greenroom registers itself.
    client_id: str | None = None
    client_secret: str | None = Field(default=None, repr=False)
    scopes: tuple[str, ...] = ()


class FinishSignIn(Message):
    action: Literal["finish_sign_in"] = "finish_sign_in"
    target: Target
    # The address that the browser came back to, with its query.
    callback_url: str = Field(repr=False)


Request = Annotated[
    Discover
    | Probe
    | Validate
    | Call
    | Batch
    | KeepCredential
    | ForgetCredential
    | StartSignIn
    | FinishSignIn,
    Field(discriminator="action"),
]

# Why nothing was sent. Only `unavailable` is temporary, so only it is worth a retry.
Cause = Literal["unavailable", "invalid_arguments", "schema_changed", "credential", "misconfigured"]


class Reply(Message):
    """The answer to any request. The outcome is `delivered` if it did what was asked."""

    outcome: Outcome = "delivered"
    # Set when the outcome is `not_delivered`.
    cause: Cause | None = None
    # A sentence for any other outcome than `delivered`. It never holds a credential.
    problem: str | None = None
    retry_after: float | None = None
    # The HTTP status of an API's answer, or of an MCP server's refusal.
    status: int | None = None
    # An MCP result (`content`, `structuredContent`, `isError`), or `status`, `body` and `headers`.
    # An `upstream_error` always has one, with the upstream's own words. Past `RESULT_BYTES` it
    # is cut: an MCP result then says so in its last block, and an HTTP one in `cut`.
    result: ExactJson | None = None
    # Of the whole of a result that was cut, if that is known.
    digest: str | None = None
    etag: str | None = None
    tools: Definitions = ()
    url: str | None = None
    # What the upstream calls itself: an MCP server's name, or a description's title.
    server: str | None = None
    # The choices of credential, each of which is one or more schemes to send together.
    security: tuple[tuple[Scheme, ...], ...] = ()
    # One for each of a batch's requests. None is a reply that did not fit, to be asked for alone.
    replies: "tuple[Reply | None, ...]" = ()

    @property
    def is_cut(self) -> bool:
        result = self.result or {}
        return "cut" in result or result.get("content", [])[-1:] == [{"type": "text", "text": CUT}]


class Upstream(Protocol):
    def send(self, request: Request) -> Reply:
        """Every failure, of the upstream or on the way to it, comes back as a reply."""


def seconds_for(request: Request) -> float:
    return request.timeout if isinstance(request, Batch | Call | Discover | Probe) else 20


def count_values(text: bytes) -> int:
    """The most values that this JSON can hold, without parsing it. Commas in texts count too."""
    return sum(map(text.count, b",[{"))


def packed(content: bytes) -> str:
    """An OpenAPI file or a list of tools, small enough for a function's 6 MB."""
    return base64.b64encode(gzip.compress(content, compresslevel=5)).decode()


def unpacked(text: str, most: int) -> bytes:
    """The content, or one byte more than `most` of it."""
    with gzip.open(io.BytesIO(base64.b64decode(text))) as file:
        return file.read(most + 1)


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
