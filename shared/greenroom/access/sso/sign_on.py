"""The stack's identity provider, and turning the account that it vouches for into a session."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, Field

from greenroom.access.people import People
from greenroom.access.sso import mappings
from greenroom.base.aws.parameters import Parameters
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import authorize
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.people import Person, email_address
from greenroom.gate.storage.principal import OUTSIDE, Principal
from greenroom.gate.storage.records import Record
from greenroom.gate.values.arguments import Input, validate
from greenroom.gate.values.settings import from_to

if TYPE_CHECKING:
    from greenroom.access.sso.provider import Attempt, Provider

SESSION_LIFE = timedelta(hours=12)
START, CALLBACK = "/auth/sso", "/auth/sso/callback"
SECRET = "sso/client-secret"


def _domain(text: str) -> str:
    domain = text.strip().removeprefix("@").lower()
    if not re.fullmatch(r"([a-z0-9-]{1,63}\.){1,10}[a-z0-9-]{1,63}", domain):
        raise ValueError("must be a whole domain, such as example.com, with no wildcard")
    return domain


class ProviderRequest(Input):
    issuer: str = Field(min_length=1, max_length=500)
    client_id: str = Field(min_length=1, max_length=200)
    client_secret: str = Field(min_length=1, max_length=1000)
    groups_claim: str | None = Field(None, max_length=200)
    domains: list[Annotated[str, AfterValidator(_domain)]] = Field([], max_length=50)


class Settings(Record):
    partition = "sso"
    shared = True

    issuer: str
    client_id: str
    groups_claim: str
    # The owner's word that only the provider's admins can give an account an address in these.
    domains: list[str] = Field(default_factory=list)


class Identity(Record):
    """Ties an address to one provider account, so that a reassigned address gains no access."""

    partition = "sso-identities"
    sort = "{address}"
    shared = True

    address: str
    issuer: str
    subject: str
    signed_in_at: datetime


@dataclass(frozen=True)
class SingleSignOn:
    gate: Gate
    people: People

    @property
    def redirect_uri(self) -> str:
        return f"{self.gate.aws.config.url}{CALLBACK}"

    def settings(self) -> Settings | None:
        return self.gate.view(OUTSIDE).get(Settings.key())

    def set(self, owner: Principal, **fields: Any) -> Settings:
        """Takes the fields of `ProviderRequest`. The provider must answer."""
        authorize(owner, "stack.manage")
        wanted = validate(ProviderRequest, fields)
        settings = Settings(
            issuer=wanted.issuer,
            client_id=wanted.client_id,
            groups_claim=wanted.groups_claim or "groups",
            domains=sorted(set(wanted.domains)),
        )
        settings.issuer = self._provider(settings).metadata.issuer
        Parameters(self.gate.aws).put(SECRET, wanted.client_secret, secret=True)
        before = self.settings()
        self.gate.write_apart(OUTSIDE, lambda _: Plan(save=[settings]))
        done = "Stored a client secret" if before else "Turned single sign-on on"
        changed = from_to(dict(before or {}), dict(settings))
        self._log(owner, "sso.set", f"{done}, and set {changed}." if changed else f"{done}.")
        return settings

    def clear(self, owner: Principal) -> None:
        authorize(owner, "stack.manage")
        if self.settings():
            self.gate.write_apart(OUTSIDE, lambda _: Plan(delete=[Settings.key()]))
            self._log(owner, "sso.clear", "Turned single sign-on off.")
        Parameters(self.gate.aws).delete(SECRET)

    def forget(self, owner: Principal, address: str) -> None:
        """Let the next account that signs in with this address have it."""
        authorize(owner, "stack.manage")
        address = email_address(address)
        if (identity := self.gate.view(OUTSIDE).get(Identity.key(address=address))) is None:
            raise Refusal("not_found", f"{address} has not signed in through the provider.")
        self.gate.write_apart(OUTSIDE, lambda _: Plan(delete=[identity.ref]))
        self._log(owner, "sso.forget", f"Untied {address} from its account.", member=address)

    def provider(self) -> "Provider":
        if (settings := self.settings()) is None:
            raise Refusal("not_found", "Single sign-on is off here. Sign in with a link.")
        return self._provider(settings)

    def finish(self, code: str, attempt: "Attempt") -> str:
        """Redeem the provider's code, and return the new session's secret."""
        provider, now = self.provider(), self.gate.aws.clock.now()
        secret = Parameters(self.gate.aws).get(SECRET) or ""
        account = provider.account(code, attempt, secret, now)
        address, issuer = email_address(account.email), provider.metadata.issuer
        identity = Identity(
            address=address, issuer=issuer, subject=account.subject, signed_in_at=now
        )

        def tie(state: Context) -> Plan:
            known = state.get(identity.ref)
            if known and known.issuer == issuer and known.subject != account.subject:
                message = f"{address} belongs to another account at the identity provider."
                advice = "If yours replaces it, ask the owner to run greenroom sso forget."
                raise Refusal("forbidden", f"{message} {advice}")
            return Plan(save=[identity])

        # Checked now but stored last, so that someone who is turned away leaves nothing behind.
        tie(self.gate.view(OUTSIDE))
        workspaces = self.people.workspaces.addresses()
        actors = [replace(Principal.timer(each), name="sso") for each in workspaces]
        if account.groups is None:
            self._check_needs_no_groups(actors, address)
        else:
            for actor in actors:
                mappings.apply(self.gate, actor, address, account.groups)
        cookie = self.people.start_session(address, SESSION_LIFE)
        self.gate.write_apart(OUTSIDE, tie)
        return cookie

    def refuse_link(self) -> None:
        """For the console, where a link would be a way around the provider."""
        if self.settings():
            message = "Single sign-on is on, so people sign in through the identity provider."
            raise Refusal("conflict", f"{message} Only greenroom login makes links now.")

    def check_groups_are_fresh(self, person: Principal) -> None:
        """For acting without a session. Only a sign-in shows that a mapped group still has them."""
        refs = Person.key(address=person.name), Identity.key(address=person.name)
        state = self.gate.view(person, refs)
        member, identity = state.get(refs[0]), state.get(refs[1])
        fresh = identity and state.now < identity.signed_in_at + SESSION_LIFE
        if member and member.provider_groups is not None and not fresh:
            message = "Your role comes from the identity provider, and has to be confirmed."
            raise Refusal("forbidden", f"{message} Sign in to the console, then try again.")

    def _check_needs_no_groups(self, actors: list[Principal], address: str) -> None:
        """Unknown groups neither remove a person nor confirm a role that a mapping gave them."""
        found = (self.gate.view(actor).get(Person.key(address=address)) for actor in actors)
        seats = [person for person in found if person]
        if not seats or any(person.provider_groups is not None for person in seats):
            raise Refusal(
                "forbidden",
                "You are in too many groups for the identity provider to list them, so your role "
                "cannot be confirmed. Nothing was changed. Ask whoever runs the provider to send "
                "only the groups assigned to Greenroom, or an admin here to add you by address.",
            )

    def _provider(self, settings: Settings) -> "Provider":
        # These bring in the libraries, which only signing in needs.
        from greenroom.access.sso.provider import Provider
        from greenroom.base.net.addresses import is_loopback

        local = is_loopback(self.gate.aws.config.url)
        return Provider.discover(**dict(settings), redirect_uri=self.redirect_uri, loopback=local)

    def _log(self, owner: Principal, action: str, summary: str, member: str = "") -> None:
        """In every workspace, or only in those of `member`, since the stack has no log."""
        for workspace in self.people.workspaces.addresses():
            actor = replace(owner, workspace=workspace)
            if not member or self.gate.view(actor).get(Person.key(address=member)):
                self.gate.commit(actor, action, lambda _: Plan(summary=summary))
