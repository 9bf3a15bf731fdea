"""A connection as it is stored. All that can change is in one item, so a change is all or none."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, Self

from pydantic import Field

from greenroom.base.aws.items import Item, Put
from greenroom.connections.names import account_name
from greenroom.gate.context import Context
from greenroom.gate.storage.records import Record
from greenroom.gate.values.arguments import Model
from greenroom.gate.values.canonical import digest
from greenroom.upstream.messages import Definition, Target

Access = Literal["read", "write", "hidden"]
ToolState = Literal["pinned", "new", "changed", "gone", "unsupported"]


class StoredDefinition(Record):
    """Filed under its own digest. It never changes, so a container keeps it."""

    partition = "definitions"
    sort = "{id}"
    guarded = False

    id: str
    definition: Definition

    @classmethod
    def of(cls, definition: Definition) -> Self:
        return cls(id=digest(definition)[:24], definition=definition)


class PreviewRule(Model):
    """The read that shows what a write would change. The expressions are JMESPath."""

    # The upstream's name for the read.
    tool: str
    # From the write's arguments to the read's. Without it, they are passed as they are.
    arguments: str | None = None
    # From the write's arguments to the new value.
    after: str | None = None
    # From the read's result to what must not change.
    basis: str | None = None


class Inference(Model):
    """The read that previews a write if neither an admin nor a profile has named one."""

    # The upstream's name for the read.
    tool: str
    # For an MCP tool, the write's arguments that the read is given.
    arguments: list[str] | None = None
    # Whether it reads the very thing that the write changes. If not, no effect is predicted.
    is_target: bool = False
    # If it reads a list, the write's argument that names one entry.
    entry: str | None = None


class Reversal(Model):
    """The write that reverses another if neither an admin nor a profile has named one."""

    # The upstream's name for it, and JMESPath to its arguments, as `undo` and `undo_with` are.
    tool: str
    arguments: str
    # Whether it reverses every call, one that found no such thing, or one that deleted the thing.
    when: Literal["always", "absent", "deleted"]


class Settings(Model):
    """What an admin or a profile says of one tool. None is "not said", and empty is "none"."""

    preview: PreviewRule | None = None
    # Arguments that make the tool itself a dry run, which is then its preview.
    dry_run_with: dict[str, Any] | None = None
    # JMESPath that is true of a preview's answer which means "there is no such thing".
    absent_when: str | None = None
    # Paths in a preview's answer that may change without making a write stale.
    ignore: list[str] | None = None
    # Paths of fields that hold base64 text, in the record and in the new value.
    decode: list[str] | None = None
    # Paths of lists whose order means nothing.
    unordered: list[str] | None = None
    # Paths of arguments that the read needs no word of, since they pick no version of the thing.
    unrelated: list[str] | None = None
    # The value that the system gives each of these fields if the write leaves it out.
    resets: dict[str, Any] | None = None
    # Whether the system may keep a field that a replacement leaves out.
    may_keep: bool | None = None
    # JMESPath over `arguments` and `before`. Unless it is true, the effect is not predicted.
    exact_when: str | None = None
    # A sentence for every card.
    note: str | None = None
    # Whether a write carries its preview's ETag. Without it, the operation's description decides.
    if_match: bool | None = None
    # JMESPath that is true of a reply with which the system refuses a write.
    fails_when: str | None = None
    # The upstream's name for the write that reverses it, and JMESPath to that write's arguments.
    undo: str | None = None
    undo_with: str | None = None
    # Why it cannot be undone, where it would otherwise seem that it can.
    irreversible: str | None = None
    # Paths of fields that are secret, beside those that its schema or their names give away.
    secrets: list[str] | None = None
    # The summary's wording. Each `{…}` in it is JMESPath over the arguments: "Close {body.title}".
    summary: str | None = None


# These describe one read's answer, so they are wrong for any other.
_OF_THE_READ = {"preview", "dry_run_with", "absent_when", "ignore", "decode", "unrelated", "note"}
# These are set aside when an admin names a reverse of their own.
_OF_THE_UNDO = {"undo_with", "irreversible"}


class Entry(Settings):
    """One of a connection's tools. Its own settings are an admin's."""

    # What agents call it: the connection's name, `_`, and the rest.
    name: str
    upstream: str
    access: Access
    # The access that it had before it was hidden.
    hidden_as: Access | None = None
    state: ToolState
    # Why it is unsupported.
    reason: str | None = None
    # Ids of stored definitions: the accepted one, and the upstream's while that differs.
    pinned: str | None = None
    found: str | None = None
    # The id that `pinned` had when it was accepted, if an upgrade has since added facts to it.
    accepted_as: str | None = None
    timeout: int | None = None
    # Whether an admin has removed its preview, so that no profile's or inferred one is used.
    no_preview: bool | None = None
    # What the connection's profile says of it, and why a part of that is not used.
    profile: Settings | None = None
    misfit: str | None = None
    inferred: Inference | None = None
    reversal: Reversal | None = None

    def in_force(self) -> Self:
        """With its profile's settings wherever an admin has set none. Inference fills the rest."""
        if (profile := self.profile) is None:
            return self
        said = {key: it for key, it in profile if getattr(self, key) is None}
        own, theirs = (each.preview and each.preview.tool for each in (self, profile))
        if self.no_preview or (own and own != theirs) or (self.dry_run_with and theirs):
            said = {key: it for key, it in said.items() if key not in _OF_THE_READ}
        if self.undo:
            said = {key: it for key, it in said.items() if key not in _OF_THE_UNDO}
        secrets = sorted({*(self.secrets or ()), *(profile.secrets or ())})
        return self.model_copy(update=said | {"secrets": secrets or None})

    def reads(self, definition: Definition) -> bool:
        """Whether it may be called before anyone has approved anything, as a preview is."""
        access = self.hidden_as or definition.access if self.access == "hidden" else self.access
        return access == "read"

    @property
    def version(self) -> str:
        """What an approval is bound to. It changes only when an admin accepts a change."""
        return str(self.accepted_as or self.pinned)


class LoginKind(Model):
    """All of a connection's credential that is no secret."""

    headers: list[str] = Field(default_factory=list)
    query: list[str] = Field(default_factory=list)
    basic: bool = False
    client_id: str | None = None
    token_url: str | None = None
    scopes: list[str] = Field(default_factory=list)
    browser: bool = False
    redirect_port: int | None = None

    @property
    def uses_browser(self) -> bool:
        return self.browser or not (self.headers or self.query or self.basic or self.client_id)

    @property
    def is_oauth(self) -> bool:
        return self.uses_browser or self.client_id is not None


class Connection(Record):
    partition = "connections"
    _logged_as = (("connection", "name"),)
    sort = "{name}"
    sparse = True
    # The workspace holds its revision, and every commit checks that.
    guarded = False

    name: str
    # Random, so that a connection that is removed and added again runs nothing of the old one's.
    id: str
    revision: str
    kind: Literal["mcp", "openapi", "runner"]
    # None for a runner.
    target: Target | None = None
    only: list[str] = Field(default_factory=list)
    tools: list[Entry] = Field(default_factory=list)
    # Whether its first list of tools has been pinned. A runner's comes with its first start.
    listed: bool = False
    # For a personal connection, the kind of credential that each person brings.
    login: LoginKind | None = None
    personal: bool = Field(default=False, exclude_if=lambda personal: not personal)
    # Set on the copy that has this person's credential or runner, which is never stored.
    person: str | None = Field(default=None, exclude=True)
    # Where the command line read its OpenAPI description, so that a refresh can read it again.
    file: str | None = None
    # A digest of the client's entry that `connection import` made it from.
    imported: str | None = None
    # What the upstream calls itself, by which its profile is picked.
    server: str | None = None
    # What an admin asked for instead: `none`, a shipped profile's name, or YAML.
    wanted_profile: str | None = None
    # The name of the profile in use, which is `own` for an admin's YAML.
    profile: str | None = None
    added_at: datetime

    def attributes(self) -> Item:
        # The entries of 1,500 tools would not fit in an item otherwise.
        return {"zip": True}

    @property
    def line(self) -> str:
        """The queue that its writes wait in. Each person's is their own."""
        return account_name(self.name, self.person)

    @property
    def shared_id(self) -> str:
        return self.id.partition("~")[0]

    @property
    def signs_in(self) -> bool:
        """Whether it uses OAuth, where getting a token at all shows that the credential works."""
        return self.login is not None and self.login.is_oauth

    @property
    def needs_file(self) -> bool:
        return self.kind == "openapi" and not (self.target and self.target.description_url)


def store_definitions(state: Context, definitions: Iterable[Definition]) -> list[str]:
    """Write them ahead of the commit that refers to them, and return their ids."""
    stored = [StoredDefinition.of(each) for each in definitions]
    state.table.write_many({s.id: Put(s.ref.key, s.to_item()) for s in stored}.values())
    return [each.id for each in stored]


def definitions_of(state: Context, entries: Iterable[Entry]) -> dict[str, Definition]:
    ids = {id for entry in entries for id in (entry.pinned, entry.found) if id}
    stored = state.get_many(StoredDefinition.key(id=id) for id in ids)
    return {each.id: each.definition for each in stored}
