"""Connecting a mailbox, which checks it first and so cannot be a tool, and using its logins."""

import json
from dataclasses import asdict
from secrets import token_hex
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from greenroom import Plan, Refusal, State
from greenroom.extension import Gate, Parameters, Principal
from greenroom.packs.outreach.changes import ChangeSet
from greenroom.packs.outreach.mail.imap import Imap, NotRead
from greenroom.packs.outreach.mail.letter import Letter, MaybeSent, NotSent
from greenroom.packs.outreach.mail.ses import Ses
from greenroom.packs.outreach.mail.smtp import Smtp
from greenroom.packs.outreach.mail_queue import save_mailbox
from greenroom.packs.outreach.mail_records import CheckInbox, InboxState, Mailbox, MailSettings
from greenroom.packs.outreach.profile import Email, ascii_address, ascii_domain
from greenroom.packs.outreach.records import Draft, Roster
from greenroom.packs.outreach.sent_emails import message_id_of, unsubscribe_token

GMAIL, GMAIL_IMAP = "smtp.gmail.com", "imap.gmail.com"
PORTS = {"starttls": 587, "tls": 465}
IMAP_PORTS = {"starttls": 143, "tls": 993}

Security = Literal["starttls", "tls"]
Port = Annotated[int, Field(ge=1, le=65_535)]
Host = Annotated[
    str,
    Field(max_length=253, pattern=r"^([\w-]{1,63}\.)*[\w-]{1,63}\.?$"),
    AfterValidator(ascii_domain),
]


class Connection(MailSettings):
    provider: Literal["gmail", "smtp", "ses"]
    address: Email
    host: Host | None = None
    port: Port | None = None
    security: Security | None = None
    username: str | None = Field(None, max_length=254, pattern=r"^[^\x00-\x1f]+$")
    password: str | None = Field(None, max_length=500, pattern=r"^[^\x00-\x1f]*$", repr=False)
    test_to: Email | None = None
    # Whether to read replies. Left out, it is on if a server or port is given or was on before.
    imap: bool | None = None
    imap_host: Host | None = None
    imap_port: Port | None = None
    imap_security: Security | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.provider != "ses" or self.reads) and not self.password:
            raise ValueError("an app password is needed")
        if (self.provider == "smtp") != bool(self.host):
            raise ValueError("give a host with the provider smtp, and only with it")
        if self.provider == "ses" and self.reads and not self.imap_host:
            raise ValueError("SES has no inbox, so name the IMAP server that receives the replies")
        return self

    @property
    def reads(self) -> bool:
        return bool(self.imap_host or self.imap_port) if self.imap is None else self.imap

    def smtp_login(self) -> Smtp:
        security = self.security or ("tls" if self.port == PORTS["tls"] else "starttls")
        server = self.host or GMAIL, self.port or PORTS[security], security
        return Smtp(*server, *self._account(), self.address)

    def imap_login(self, earlier: Mailbox | None) -> Imap | None:
        if self.reads:
            plain = self.imap_port == IMAP_PORTS["starttls"]
            security = self.imap_security or ("starttls" if plain else "tls")
            host, port = self.imap_host or self.host or GMAIL_IMAP, self.imap_port
            return Imap(host, port or IMAP_PORTS[security], security, *self._account())
        # A new password for the same account leaves the rest as it was.
        same = earlier and (earlier.provider, earlier.address) == (self.provider, self.address)
        if self.imap is None and self.password and same and earlier and earlier.imap_host:
            server = earlier.imap_host, earlier.imap_port or 993, earlier.imap_security or "tls"
            return Imap(*server, *self._account())
        return None

    def _account(self) -> tuple[str, str]:
        password = self.password or ""
        if self.provider == "gmail":
            password = "".join(password.split())  # Google shows it in groups of four.
        return self.username or ascii_address(self.address), password


def connect(gate: Gate, owner: Principal, connection: Connection) -> Mailbox:
    """Nothing is stored unless the checks, and the test message if asked for, succeed."""
    gate.admit(owner, "update_mailbox")
    state = gate.view(owner)
    smtp = None if connection.provider == "ses" else connection.smtp_login()
    imap = connection.imap_login(state.get(Mailbox.key()))
    servers: dict[str, Any] = {"captured": not smtp and state.aws.config.endpoint is not None}
    if smtp:
        servers |= {name: getattr(smtp, name) for name in ("host", "port", "security", "username")}
    if imap:
        servers |= {f"imap_{name}": getattr(imap, name) for name in ("host", "port", "security")}

    def mailbox_in(state: State) -> Mailbox:
        earlier = state.get(Mailbox.key())
        kept = earlier.model_dump(include=set(MailSettings.model_fields)) if earlier else {}
        mailbox = Mailbox(provider=connection.provider, address=connection.address)
        same = earlier and earlier.has_address(connection.address)
        mailbox.connected_at = earlier.connected_at if earlier and same else state.now
        return connection.applied_to(mailbox.model_copy(update=servers | kept))

    def plan(state: State) -> Plan:
        change_set, mailbox = ChangeSet(state), mailbox_in(state)
        save_mailbox(change_set, mailbox)
        # It may be another inbox, so reading starts over. No reply is stored twice.
        change_set.delete.append(InboxState.key())
        change_set.jobs += [CheckInbox()] if imap else []
        summary = f"Connected a {mailbox.provider} mailbox."
        return change_set.plan(summary, mailbox)

    service = smtp or Ses(state.aws, connection.address)
    _try_out(state, mailbox_in(state), service, imap, connection.test_to)
    parameters, logins = Parameters(state.aws), {"mailbox": smtp, "mailbox-imap": imap}
    for name, login in logins.items():
        # The host is kept with the password, so that it is never offered to another server.
        if login:
            parameters.put(_secret(owner, name), json.dumps(asdict(login)), secret=True)
    connected: Mailbox = gate.commit(owner, "mail.connect", plan)
    for name, login in logins.items():
        if not login:
            parameters.delete(_secret(owner, name))
    return connected


def _try_out(
    state: State, mailbox: Mailbox, service: Smtp | Ses, imap: Imap | None, to: str | None
) -> None:
    try:
        if not mailbox.captured:
            service.check()
        if imap:
            with imap.inbox():
                pass
        if to:
            text = f"This mailbox can send your approved messages.\n\n{mailbox.signature}".strip()
            sender = mailbox.address, mailbox.sender_name
            service.send(
                Letter(*sender, to, "A test from Greenroom", text, state.now, token_hex(16))
            )
    except (NotSent, NotRead) as refusal:
        raise Refusal("invalid_input", f"Not connected. {refusal}") from None
    except MaybeSent:
        raise Refusal("invalid_input", "Not connected. The test message got no answer.") from None


def disconnect(gate: Gate, owner: Principal) -> None:
    """Queued email fails at its turn, unless the same address is connected again by then."""
    gate.admit(owner, "update_mailbox")
    plan = Plan(summary="Disconnected the mailbox.", delete=[Mailbox.key(), InboxState.key()])
    gate.commit(owner, "mail.disconnect", lambda _: plan)
    for name in ("mailbox", "mailbox-imap"):
        Parameters(gate.view(owner).aws).delete(_secret(owner, name))


def mail_service(state: State, mailbox: Mailbox) -> Smtp | Ses:
    if mailbox.provider == "ses":
        return Ses(state.aws, mailbox.address)
    if (login := Parameters(state.aws).get(_secret(state.caller, "mailbox"))) is None:
        raise Refusal("conflict", "Not sent. The mailbox has no password here; connect it again.")
    smtp = Smtp(**{"address": mailbox.address} | json.loads(login))
    # The login is stored before the mailbox is, and a server may send as whoever signs in.
    if not mailbox.has_address(smtp.address):
        raise Refusal("conflict", "Not sent. The password is another mailbox's; connect it again.")
    return smtp


def imap_login(state: State) -> Imap:
    if (login := Parameters(state.aws).get(_secret(state.caller, "mailbox-imap"))) is None:
        raise NotRead("The mailbox has no password here; connect it again.")
    return Imap(**json.loads(login))


def letter(state: State, mailbox: Mailbox, draft: Draft) -> Letter:
    token, url = unsubscribe_token(Roster.of(state), draft), state.aws.config.url
    signature = mailbox.signature if draft.signature is None else draft.signature
    return Letter(
        sender=mailbox.address,
        sender_name=mailbox.sender_of(draft).name,
        to=str(draft.email),
        subject=str(draft.subject),
        body=f"{draft.text}\n\n{signature}".strip(),
        date=state.now,
        id=message_id_of(token),
        unsubscribe_url=url and f"{url}/api/unsubscribe/{state.caller.workspace.id}/{token}",
    )


def _secret(caller: Principal, name: str) -> str:
    return f"{caller.workspace.secrets}/{name}"
