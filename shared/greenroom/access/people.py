"""Signing in: making links, turning them into sessions, and finding a session's principal."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from pydantic import Field

from greenroom.access.members import not_a_member
from greenroom.access.sessions import LINK_LIFE, SESSION_LIFE, Credential, Link, Session, hashed
from greenroom.access.workspaces import Workspaces
from greenroom.base.aws.items import Delete
from greenroom.base.errors import Refusal
from greenroom.gate.authorize import Action, allows, authorize, own
from greenroom.gate.context import Context
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.people import Moderator, Person, email_address
from greenroom.gate.storage.principal import OUTSIDE, Address, Principal
from greenroom.gate.values.arguments import Input, Model, validate


class Named(Input):
    name: str = Field(min_length=1, max_length=40, pattern=r"^\P{C}*$")


class Invitation(Model):
    url: str
    expires_at: datetime


@dataclass(frozen=True)
class People:
    gate: Gate
    workspaces: Workspaces

    def owner_link(self, via: str | None = None) -> Invitation:
        self._log_as_owner("link.issue", "Issued a sign-in link for the owner.", via)
        return self._link(issued_by="owner")

    def link_for(self, issuer: Principal, address: str) -> Invitation:
        """A person's link. The owner's opens all their workspaces, and an admin's only its own."""
        address, everywhere = email_address(address), allows(issuer, "stack.manage")
        workspaces = self.workspaces.addresses() if everywhere else [issuer.workspace]
        seats = self._seats(address, workspaces)
        if issuer.workspace.scope and issuer.workspace.scope not in seats:
            raise not_a_member(address, issuer.workspace)
        if not seats:
            message = f"{address} is in no workspace. Add them with greenroom person add."
            raise Refusal("not_found", message)
        for workspace in (each for each in workspaces if each.scope in seats):
            summary = f"Issued a sign-in link for {address}."
            self._log(
                replace(issuer, workspace=workspace), "link.issue", summary, "workspace.manage"
            )
        return self._link(
            address=address, seats=seats, everywhere=everywhere, issued_by=issuer.name
        )

    def invite(self, admin: Principal, name: str) -> Invitation:
        """Make this name a moderator of the workspace, if it is not yet, and give it a link."""
        name = validate(Named, {"name": name}).name
        ref = Moderator.key(folded=name.casefold())
        event = "link.issue" if self.gate.view(admin).get(ref) else "moderator.add"
        moderator: Moderator = self.gate.commit(admin, event, partial(plan_moderator, name=name))
        seats = {admin.workspace.scope: moderator.seat}
        return self._link(moderator=moderator.name, seats=seats, issued_by=admin.name)

    def moderators(self, admin: Principal) -> list[Moderator]:
        return list(self.gate.view(admin).query(Moderator.within()))

    def remove(self, admin: Principal, name: str) -> None:
        name = validate(Named, {"name": name}).name
        self.gate.commit(admin, "moderator.remove", partial(plan_moderator_removal, name=name))

    def redeem(self, secret: str, earlier: str | None = None, *, switch: bool = True) -> str:
        """Use up a link, and return a new session's secret. It replaces the session `earlier`.

        Without `switch`, a link for someone else is refused and stays unused.
        """
        cookie = secrets.token_urlsafe(32)

        def plan(state: Context) -> Plan:
            link = state.get(Link.key(hash=hashed(secret)))
            if not link or state.now >= link.expires_at or not self._admits(link):
                message = "This sign-in link has been used, has expired or was withdrawn."
                raise Refusal("unauthenticated", f"{message} Get a new one.")
            fresh = {"hash": hashed(cookie), "expires_at": state.now + SESSION_LIFE}
            session = Session(**link.model_dump() | fresh, created_at=state.now)
            old = state.get(Session.key(hash=hashed(earlier or "")))
            live = old if old and state.now < old.expires_at else None
            if live and not (switch or live.same_holder(link)):
                holder = "the owner" if link.is_owner else link.name
                raise Refusal("conflict", f"This link signs you in as {holder}.")
            # Someone who gets a link for each workspace keeps the ones that they had.
            if live and live.same_holder(link) and not live.single_sign_on:
                session.seats = live.seats | link.seats
                session.everywhere |= live.everywhere
            return Plan(result=link, save=[session], delete=[e.ref for e in (link, old) if e])

        link: Link = self.gate.write_apart(OUTSIDE, plan)
        for principal in self.principals(link):
            summary = f"Signed in with a link from {link.issued_by or 'owner'}."
            self._log(principal, "session.start", summary, "workspace.enter")
        return cookie

    def start_session(self, address: str, life: timedelta) -> str:
        """For an address that the identity provider vouches for. Returns the session's secret."""
        address, cookie = email_address(address), secrets.token_urlsafe(32)
        now = self.gate.aws.clock.now()
        session = Session(
            hash=hashed(cookie),
            created_at=now,
            expires_at=now + life,
            address=address,
            seats=self._seats(address, self.workspaces.addresses()),
            everywhere=True,
            single_sign_on=True,
        )
        if not (principals := self.principals(session)):
            message = f"{address} is in no workspace here. Ask an admin to add you."
            raise Refusal("forbidden", message)
        for principal in principals:
            self._log(principal, "session.start", "Signed in by single sign-on.", "workspace.enter")
        self.gate.write_apart(OUTSIDE, lambda _: Plan(save=[session]))
        return cookie

    def session(self, cookie: str | None) -> Session:
        state = self.gate.view(OUTSIDE)
        session = state.get(Session.key(hash=hashed(cookie))) if cookie else None
        if session is None or state.now >= session.expires_at:
            raise Refusal("unauthenticated", "You are not signed in. Open a new sign-in link.")
        return session

    def own_sessions(self, session: Session) -> list[Session]:
        state = self.gate.view(OUTSIDE)
        live = (each for each in state.query(Session.within()) if state.now < each.expires_at)
        return sorted(filter(session.covers, live), key=lambda each: each.expires_at, reverse=True)

    def end_session(self, session: Session, id: str) -> None:
        if not (found := [each.ref for each in self.own_sessions(session) if each.id == id]):
            raise Refusal("not_found", "You have no such session. It may have ended already.")
        self.gate.write_apart(OUTSIDE, lambda _: Plan(delete=found))

    def sign_out(self, cookie: str) -> None:
        self.gate.write_apart(OUTSIDE, lambda _: Plan(delete=[Session.key(hash=hashed(cookie))]))

    def sign_out_everyone(self, via: str | None = None) -> int:
        """End every session and unused link, and return how many there were."""
        state = self.gate.view(OUTSIDE)
        refs = [each.ref for kind in (Link, Session) for each in state.query(kind.within())]
        for ref in refs:
            state.table.write(Delete(ref.key))
        self._log_as_owner("session.end", "Ended every session and unused link.", via)
        return len(refs)

    def enter(
        self,
        session: Session,
        workspace_id: str,
        action: Action = "workspace.enter",
        *,
        as_sponsor: bool = False,
    ) -> Principal:
        """The session's holder in that workspace, if they may take the action there.

        Their place is read each time, so a removal or a new role holds from the next request.
        With `as_sponsor`, it is enough that they may take it on what they sponsor.
        """
        if session.address is None:
            # Their role is the same everywhere, so the answer need not depend on the workspace.
            authorize(session.principal, action)
        principal = self._principal(session, self.workspaces.address(workspace_id))
        if principal is None:
            raise Refusal("not_found", f"There is no workspace {workspace_id!r}.")
        authorize(principal, action, own(principal) if as_sponsor else None)
        return principal

    def principals(self, holder: Credential) -> list[Principal]:
        """The holder in each workspace that they can enter."""
        found = (self._principal(holder, each) for each in self.workspaces.addresses())
        return [each for each in found if each]

    def _admits(self, link: Link) -> bool:
        return link.is_owner or bool(self.principals(link))

    def _principal(self, holder: Credential, workspace: Address) -> Principal | None:
        if holder.is_owner:
            return Principal.owner(workspace)
        seat = holder.seats.get(workspace.scope)
        if seat is None and not holder.everywhere:
            return None
        state = self.gate.view(Principal.anonymous(workspace))
        if holder.address:
            person = state.get(Person.key(address=holder.address))
            return person.principal(workspace) if person and seat in (None, person.seat) else None
        moderator = state.get(Moderator.key(folded=holder.name.casefold()))
        return moderator.principal(workspace) if moderator and moderator.seat == seat else None

    def _seats(self, address: str, workspaces: Sequence[Address]) -> dict[str, str]:
        return {
            each.scope: person.seat
            for each in workspaces
            if (
                person := self.gate.view(Principal.anonymous(each)).get(Person.key(address=address))
            )
        }

    def _log(self, principal: Principal, event: str, summary: str, needs: Action) -> None:
        try:
            self.gate.commit(principal, event, lambda _: Plan(summary=summary), needs=needs)
        except Refusal as refusal:
            # A workspace that was deleted just now must not keep anyone out of the others.
            if refusal.code != "not_found":
                raise

    def _log_as_owner(self, event: str, summary: str, via: str | None) -> None:
        """In every workspace, since the owner can enter them all and the stack has no log."""
        for workspace in self.workspaces.addresses():
            self._log(replace(Principal.owner(workspace), via=via), event, summary, "stack.manage")

    def _link(self, **fields: Any) -> Invitation:
        secret, expires_at = secrets.token_urlsafe(32), self.gate.aws.clock.now() + LINK_LIFE
        link = Link(hash=hashed(secret), expires_at=expires_at, **fields)
        self.gate.write_apart(OUTSIDE, lambda _: Plan(save=[link]))
        # The secret is in the URL's fragment, which neither servers' logs nor link previews
        # receive.
        return Invitation(url=f"{self.gate.aws.config.url}/#login={secret}", expires_at=expires_at)


def plan_moderator(state: Context, name: str) -> Plan:
    if known := state.get(Moderator.key(folded=name.casefold())):
        return Plan(result=known, summary=f"Issued a sign-in link for {known.name}.")
    seat = secrets.token_hex(8)
    added = Moderator(folded=name.casefold(), name=name, seat=seat, added_at=state.now)
    return Plan(result=added, summary=f"Added the moderator {name}.", save=[added])


def plan_moderator_removal(state: Context, name: str) -> Plan:
    if (known := state.get(Moderator.key(folded=name.casefold()))) is None:
        raise Refusal("not_found", f"There is no moderator {name!r} in this workspace.")
    return Plan(summary=f"Removed the moderator {known.name}.", delete=[known.ref])
