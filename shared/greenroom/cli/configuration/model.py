"""What a configuration file holds. Its JSON Schema is generated from these classes."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from greenroom.access.members import Group
from greenroom.access.workspaces import SLUG, Basics
from greenroom.connections.admin.logins import Scope
from greenroom.connections.admin.setup import Url
from greenroom.connections.profiles.keys import Expression, Keys, SecretPaths
from greenroom.connections.records import Access, LoginKind
from greenroom.gate.policy.examples import WrittenPolicy
from greenroom.gate.storage.people import Role
from greenroom.gate.values.arguments import Input, Verbatim
from greenroom.gate.values.schemas import input_schema
from greenroom.upstream.address_keys import bare, keys_in

SCHEMA_FILE = Path(__file__).with_name("schema.json")
# A variable's name, after a word such as `Bearer` if the header needs one.
VARIABLE = r"^([A-Za-z]{1,10} )?\$\{([A-Za-z_][A-Za-z0-9_]*)\}$"


def _bare(address: str) -> str:
    if bare(address) != address:
        raise ValueError(
            "a query or a user part can hold a key. Leave it out here, and name a variable that "
            "has the whole address under `credential`, as `address` or `description_address`"
        )
    return address


def _keyless(address: str) -> str:
    if keys_in(address):
        raise ValueError("it holds a key, and this file holds no secrets")
    return address


def _moment(text: Any) -> Any:
    moment = datetime.fromisoformat(text) if isinstance(text, str) else text
    return moment.replace(tzinfo=moment.tzinfo or UTC) if isinstance(moment, datetime) else moment


Variable = Annotated[str, Field(pattern=VARIABLE, description="Such as ${DOCS_KEY}.")]
Address = Annotated[Url, AfterValidator(_bare)]


class Standing(Input):
    role: Role
    groups: list[Group] = Field([], max_length=50)


class Credential(Input):
    headers: dict[str, Variable] = Field({}, max_length=10)
    query: dict[str, Variable] = Field({}, max_length=10)
    user: Variable | None = None
    password: Variable | None = None
    client_id: str | None = Field(None, max_length=500)
    client_secret: Variable | None = None
    token_url: Annotated[Url, AfterValidator(_keyless)] | None = None
    scopes: list[Scope] = Field([], max_length=100)
    browser: bool = Field(False, description="Someone signs in through the browser.")
    redirect_port: int | None = Field(None, ge=1, le=65535)
    address: Variable | None = Field(None, description="The address, with its query or user part.")
    description_address: Variable | None = Field(None, description="The same for `openapi`.")

    def kind(self) -> LoginKind | None:
        kind = LoginKind(
            headers=[*self.headers],
            query=[*self.query],
            basic=self.user is not None,
            **self.model_dump(include=LoginKind.model_fields.keys() - {"headers", "query"}),
        )
        return None if kind == LoginKind() else kind


class AskedFor(LoginKind, Input):
    """The kind of credential that each person brings."""


class ToolEntry(Keys):
    digest: Annotated[str, Field(pattern=r"^[0-9a-f]{24}$")] | None = Field(
        None, description="Of the definition that is accepted."
    )
    access: Access | None = None
    timeout: Annotated[int, Field(ge=1)] | None = None
    no_preview: bool = False
    # A profile and `connection tool` have these two names.
    arguments: Expression | None = Field(None, alias="with")
    secrets: SecretPaths | None = Field(None, alias="secret")


class ConnectionEntry(Input):
    mcp: Address | None = Field(None, description="An MCP server's URL.")
    openapi: Address | None = Field(None, description="A URL, or a path from this file's folder.")
    base_url: Address | None = None
    runner: bool = False
    only: list[Annotated[str, Field(min_length=1, max_length=200)]] = Field([], max_length=200)
    credential: Credential = Field(default_factory=Credential)
    personal: bool = Field(False, description="Each person brings their own credential or runner.")
    asks_for: AskedFor | None = Field(None, description="The kind of credential that they bring.")
    force: bool = Field(False, description="Use a credential even if it cannot be checked.")
    profile: Verbatim = Field("auto", description="auto, none, a shipped one's name, or its text.")
    tools: dict[str, ToolEntry] | None = Field(None, description="By the upstream's names.")

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if [bool(self.mcp), bool(self.openapi), self.runner].count(True) != 1:
            raise ValueError("give one of `mcp`, `openapi` and `runner`")
        if self.base_url and not self.openapi:
            raise ValueError("`base_url` goes with `openapi`")
        if self.runner and (self.asks_for or self.credential != Credential()):
            raise ValueError("a runner's credentials stay with it")
        if self.personal and self.credential.kind():
            raise ValueError("people bring their own credentials. Give the kind as `asks_for`")
        if self.asks_for and not self.personal:
            raise ValueError("`asks_for` goes with `personal: true`")
        return self


class TokenEntry(Input):
    """`TokenRequest` has the bounds. An expiry is a date, or it would move at every apply."""

    name: str
    id: str | None = Field(None, description="Needed only to tell apart tokens of one name.")
    role: Literal["agent", "chat"] = "agent"
    allowed_agent_types: list[str] | None = None
    allowed_tools: list[str] | None = None
    read_only: bool = False
    rate_limit: Annotated[int, Field(ge=1)] | None = None
    sponsor: str | None = None
    expires_at: Annotated[datetime, BeforeValidator(_moment)] | None = None


class Configuration(Input):
    """A section that is left out is left alone."""

    workspace: str = Field(pattern=f"^{SLUG}$", description="The workspace's id.")
    settings: dict[str, Any] = Field({}, description="As `workspace show` prints them.")
    policy: Verbatim | dict[str, Any] | None = Field(None, description="A preset, or a policy.")
    people: dict[str, Standing] | None = Field(None, description="By email address.")
    provider_groups: dict[str, Standing] | None = Field(
        None, description="What each of the single sign-on provider's groups lets a person do."
    )
    connections: dict[str, ConnectionEntry] | None = None
    tokens: list[TokenEntry] | None = None


def schema() -> str:
    """The text of `SCHEMA_FILE`. Packs add settings of their own, so any name is let through."""
    whole = json.loads(json.dumps(input_schema(Configuration)))
    keys = whole["properties"]
    keys["settings"]["properties"] = input_schema(Basics)["properties"]
    keys["policy"]["anyOf"] = [{"type": "string"}, input_schema(WrittenPolicy)]
    # A date alone will do.
    del keys["tokens"]["items"]["properties"]["expires_at"]["format"]
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "A Greenroom workspace"}
    return json.dumps(head | whole, indent=2) + "\n"


if __name__ == "__main__":
    SCHEMA_FILE.write_text(schema())
