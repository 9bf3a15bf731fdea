"""The worker's part: a click becomes a verdict by the person whose address Slack vouches for."""

from typing import Any, Literal

from greenroom.app import App
from greenroom.base.errors import Busy, Refusal
from greenroom.gate.authorize import authorize, own
from greenroom.gate.model.plans import Plan
from greenroom.gate.proposals import groups, lists
from greenroom.gate.storage.principal import OUTSIDE, Address, Principal
from greenroom.gate.values.arguments import Model
from greenroom.notifications.slack import api, blocks, turns
from greenroom.notifications.slack.blocks import Subject
from greenroom.notifications.slack.records import HandledClick, Installation


class Click(Model):
    """The queue's message. Its signature has been checked.

    It is no stored job: Slack waits only 3 s, so its function loads no code for commits or jobs.
    """

    slack: Literal["click"] = "click"
    # The same for every delivery of one click.
    id: str
    action: Literal["approve", "reject", "ask_reason", "open"]
    user: str
    subject: Subject
    reason: str = ""


def handle(app: App, click: Click) -> None:
    workspace = app.gate.view(OUTSIDE).get(Address.key(id=click.subject.workspace))
    if workspace is None:
        return
    timer, handled = Principal.timer(workspace), HandledClick.key(id=click.id)
    state = app.gate.view(timer, [Installation.key(), handled])
    if (connection := state.get(Installation.key())) is None or state.get(handled):
        return
    token = api.secrets_of(app.gate, workspace, connection).bot_token
    try:
        with api.calling(app.gate, token) as slack:
            user = slack.users_info(user=click.user)["user"]
        _decide(app, workspace, _vouched_email(user, connection), click)
    except Refusal as refusal:
        passing = isinstance(refusal, Busy | api.SlackFailed)
        sentence = f"That may not have counted. {refusal.message} Click again."
        _tell(app, token, click, sentence if passing else refusal.message)
        # A refusal often means that the Slack message is out of date, so refresh it.
        turns.book(app.gate, timer, [turns.Refresh(proposal_id=click.subject.proposal_id)])
    # Afterwards, so that a crash loses no click. The gate counts one person's verdict once.
    app.gate.write_apart(timer, lambda _: Plan(save=[HandledClick(id=click.id, at=state.now)]))


def _decide(app: App, workspace: Address, email: str, click: Click) -> None:
    principal, subject = app.members.principal(workspace, email, via="Slack"), click.subject
    app.sso.check_groups_are_fresh(principal)
    if click.action == "approve":
        _check_warned(app, principal, subject)
        app.gate.approve(principal, subject.proposal_id, None, subject.shown)
    elif click.action == "reject":
        app.gate.reject(principal, subject.proposal_id, click.reason)
    else:
        raise Refusal("failed", "Slack did not open the dialog in time. Click Reject again.")


def _check_warned(app: App, principal: Principal, subject: Subject) -> None:
    """The refusal redraws the message with the warning, and a click on that one counts."""
    authorize(principal, "proposals.decide", own(principal))
    state = app.gate.view(principal)
    earlier = groups.left_out(state, lists.visible(state, [subject.proposal_id]))
    if blocks.lost(earlier) > subject.lost:
        warning = blocks.group_warning(earlier)
        raise Refusal("conflict", f"Nothing ran. {warning} Click again to approve it anyway.")


def _vouched_email(user: dict[str, Any], connection: Installation) -> str:
    organization = (user.get("enterprise_user") or {}).get("enterprise_id")
    ours = user.get("team_id") == connection.team_id or (
        organization and organization == connection.enterprise_id
    )
    # In a shared channel, another organization's admins decide what its members' addresses are.
    if not ours or user.get("is_stranger") or user.get("is_bot") or user.get("deleted"):
        raise Refusal("forbidden", f"Only members of {connection.team} can decide from Slack.")
    email = user.get("profile", {}).get("email")
    if not email or user.get("is_email_confirmed") is False:
        message = (
            "Slack has no confirmed email address for you, so Greenroom cannot tell who you are."
        )
        raise Refusal("forbidden", message)
    return str(email)


def _tell(app: App, token: str, click: Click, sentence: str) -> None:
    """Where only they see it: in the channel or, if they have not joined it, directly."""
    reply = blocks.reply(sentence)
    try:
        with api.calling(app.gate, token) as slack:
            slack.chat_postEphemeral(channel=click.subject.channel or "", user=click.user, **reply)
    except api.SlackFailed:
        with api.calling(app.gate, token) as slack:
            slack.chat_postMessage(channel=click.user, **reply)
