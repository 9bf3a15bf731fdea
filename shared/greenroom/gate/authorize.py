"""Who may do what. Every way in asks here, and none has rules of its own."""

from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from greenroom.base.errors import Code, Refusal
from greenroom.gate.policy.routing import ADMINS, OWNER, in_words
from greenroom.gate.policy.rules import is_named
from greenroom.gate.storage.principal import Access, Principal

if TYPE_CHECKING:
    from greenroom.gate.tools.declarations import Tool

Action = Literal[
    "workspace.enter",
    "proposals.read",
    "proposals.decide",
    "insights.read",
    "tools.call",
    "tools.lend",
    "quorum.skip",
    "chat.report",
    "connections.own",
    "tokens.manage",
    "workspace.manage",
    "stack.manage",
]


class Permission(NamedTuple):
    holders: set[Access]
    # The message for a caller whose role is not allowed.
    refusal: str
    code: Code = "forbidden"
    # These have it only for what they sponsor, so it must be asked for with a subject.
    as_sponsor: tuple[Access, ...] = ()


class Sponsored(NamedTuple):
    """A token or a proposal, by the person who answers for it."""

    sponsor: str | None


class Routed(NamedTuple):
    """A decision on a proposal that the policy has routed, and that the principal can see."""

    # Groups, addresses, `$admins` and `$owner`. None means anyone who can review.
    deciders: list[str] | None
    excluded: str | None
    approving: bool
    # Who issued its token for themselves, if anyone did.
    issuer: str | None = None


Subject: TypeAlias = "Tool | Routed | Sponsored | None"

_ADMINS: set[Access] = {"owner", "admin"}
# A token that is narrowed to some tools keeps these, which only group and follow its own calls.
_NEVER_NARROWED = ("propose_changes", "list_inbox", "get_proposal", "withdraw_proposal")

PERMISSIONS: dict[Action, Permission] = {
    "workspace.enter": Permission(
        {*_ADMINS, "reviewer", "viewer", "moderator", "member"}, "Sign in first."
    ),
    "proposals.read": Permission(
        {*_ADMINS, "reviewer", "viewer", "moderator"},
        "Your role does not include other people's proposals.",
        as_sponsor=("member",),
    ),
    "proposals.decide": Permission(
        {*_ADMINS, "reviewer", "moderator"},
        "Only a person who reviews can decide a proposal.",
        as_sponsor=("member",),
    ),
    "insights.read": Permission(
        {*_ADMINS, "reviewer", "viewer"}, "Your role does not include Insights or the audit log."
    ),
    # `_out_of_scope` then decides which tools the caller may use.
    "tools.call": Permission(
        {*_ADMINS, "reviewer", "moderator", "agent", "timer"},
        "Your role can call no tools.",
        "out_of_scope",
    ),
    "tools.lend": Permission(
        _ADMINS, "Only the owner's or an admin's browser can lend tools to an agent."
    ),
    # Anyone else's own call becomes a proposal under a rule that needs several approvals.
    "quorum.skip": Permission({"owner", "timer"}, "This needs several people's approval."),
    "chat.report": Permission(
        {*_ADMINS, "moderator", "chat"},
        "An agent token cannot speak for viewers, nor can a reviewer; use a chat token.",
        "out_of_scope",
    ),
    "connections.own": Permission(
        {*_ADMINS, "reviewer", "member"}, "Your role does not include personal connections."
    ),
    "tokens.manage": Permission(
        _ADMINS,
        "Only the owner or an admin can do this with a token.",
        as_sponsor=("reviewer", "member"),
    ),
    "workspace.manage": Permission({*_ADMINS, "timer"}, "Only the owner or an admin can do this."),
    "stack.manage": Permission({"owner"}, "Only the owner can do this."),
}


def authorize(principal: Principal, action: Action, subject: Subject = None) -> None:
    """Raise a `Refusal` unless the principal may take this action, on this subject if given."""
    if refused := refusal(principal, action, subject):
        raise refused


def allows(principal: Principal, action: Action, subject: Subject = None) -> bool:
    return refusal(principal, action, subject) is None


def callable_by(principal: Principal, tools: "list[Tool]") -> "list[Tool]":
    """Those that `allows` would let it call. A long list is sifted quicker in one go."""
    if not allows(principal, "tools.call"):
        return []
    return [it for it in tools if not (_is_hidden(principal, it) or _out_of_scope(principal, it))]


def own(principal: Principal) -> Sponsored:
    """The subject for a caller who will be shown only what is theirs, unless they may see all."""
    return Sponsored(principal.name)


def actions(principal: Principal, subject: Subject = None) -> list[Action]:
    """What the console is told, so that it can hide the controls that would be refused."""
    return [action for action in PERMISSIONS if allows(principal, action, subject)]


def unknown_tool(name: str) -> Refusal:
    message = f"There is no tool {name[:60]!r} here. List the tools to see what there is."
    return Refusal("unknown_tool", message)


def refusal(principal: Principal, action: Action, subject: Subject = None) -> Refusal | None:
    if subject is not None and not isinstance(subject, Routed | Sponsored):
        if _is_hidden(principal, subject):
            return unknown_tool(subject.name)
        if why := _out_of_scope(principal, subject):
            return Refusal("out_of_scope", f"{subject.name} is out of scope: {why}.")
    holders, message, code, as_sponsor = PERMISSIONS[action]
    if principal.access in as_sponsor:
        if isinstance(subject, Routed):
            # Not by a group, since a member would only ever approve their own agent's work in it.
            if principal.name not in (subject.deciders or ()):
                return Refusal(code, _only(subject))
        elif subject != own(principal):
            return Refusal(code, message)
    elif principal.access not in holders:
        return Refusal(code, message)
    if isinstance(subject, Routed) and (why := _not_routed(principal, subject)):
        return Refusal("forbidden", why)
    return None


def _not_routed(principal: Principal, routed: Routed) -> str | None:
    if not routed.approving and principal.access in _ADMINS:
        return None
    # Only a person's name is an address, so a group called `owner` does not admit the owner.
    names = {*principal.groups, *([principal.name] if "@" in principal.name else [])}
    names |= {"owner": {ADMINS, OWNER}, "admin": {ADMINS}}.get(principal.access, set())
    if routed.deciders is not None and names.isdisjoint(routed.deciders):
        return _only(routed)
    if routed.approving and principal.name == routed.excluded:
        return "You sponsor whoever proposed this, so someone else must approve it."
    # Otherwise a reviewer, who may call no write tool, could call them all through a token.
    is_own = principal.name == routed.issuer and principal.access not in _ADMINS
    if routed.approving and is_own and principal.name not in (routed.deciders or ()):
        return "You issued its token, and no rule sends it to you, so someone else must approve it."
    return None


def _only(routed: Routed) -> str:
    who = " or ".join(in_words(routed.deciders or ["a reviewer"]))
    return f"Only {who} can {'approve' if routed.approving else 'decide'} this."


def _is_hidden(principal: Principal, tool: "Tool") -> bool:
    return tool.people_only and principal.role != "person"


def _out_of_scope(principal: Principal, tool: "Tool") -> str | None:
    match principal.access:
        case "chat":
            return "a chat token only reports viewers' messages and votes"
        case "moderator" if tool.people_only or not tool.pack.moderated:
            return "it is not for moderators"
        case "reviewer" if tool.people_only or tool.writes:
            return "it is for the owner and admins only"
    if principal.self_issued and tool.name == "get_agent_first_metrics":
        return "it counts everyone's proposals"
    if tool.writes and principal.read_only:
        return "this token is read-only"
    if principal.tools is not None and not is_named(tool.name, principal.tools + _NEVER_NARROWED):
        return f"this token is limited to {', '.join(principal.tools)}"
    if principal.agent_types is None:
        return None
    needed = [tool.agent_type] if tool.agent_type else tool.pack.agent_types
    if needed and not any(map(principal.has, needed)):
        return f"it needs the agent type {' or '.join(needed)}"
    return None
