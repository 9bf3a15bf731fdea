"""What a webhook is sent. Summaries quote viewers and agents, so they can mention nobody."""

import base64
import hmac
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from greenroom.gate.model.proposal import Proposal
from greenroom.gate.values.canonical import plain
from greenroom.notifications.webhooks import Format

Topic = Literal["pending", "escalated", "needs_attention", "ended"]

# Eight lines of this length fit in Discord's 2,000 characters and a Slack section's 3,000.
LINES, LINE_LENGTH = 8, 180

_FIELDS = {"id", "tool", "agent_type", "token_name", "summary", "created_at", "expires_at"}
_OUTCOME = {"status", "decision", "decided_by", "reason", "error"}
# The verb for one proposal, and for several.
_VERBS: dict[Topic, tuple[str, str]] = {
    "pending": ("is waiting", "are waiting"),
    "escalated": ("has been escalated", "have been escalated"),
    "needs_attention": ("needs attention", "need attention"),
    "ended": ("has ended", "have ended"),
}
_SUPPRESS_EMBEDS = 1 << 2


@dataclass(frozen=True)
class Message:
    console: str
    workspace: str
    proposals: Sequence[Proposal]
    topic: Topic = "pending"

    def body(self, format: Format) -> dict[str, Any]:
        return {"slack": self._slack, "discord": self._discord, "json": self._json}[format]()

    def _slack(self) -> dict[str, Any]:
        # Slack looks for mentions and links in `mrkdwn` only.
        lines = _lines(self.proposals, self.topic).replace("<", "‹").replace(">", "›")
        heading = f"{self._heading()} <{self._link()}|Review>"
        texts = [
            {"type": "mrkdwn", "text": heading, "verbatim": True},
            {"type": "plain_text", "text": lines, "emoji": False},
        ]
        return {"text": self._heading(), "blocks": [{"type": "section", "text": t} for t in texts]}

    def _discord(self) -> dict[str, Any]:
        # In a code block, Markdown and masked links are only text.
        lines = _lines(self.proposals, self.topic).replace("`", "'")
        return {
            "content": f"{self._heading()} [Review]({self._link()})\n```\n{lines}\n```",
            "allowed_mentions": {"parse": []},
            "flags": _SUPPRESS_EMBEDS,
        }

    def _json(self) -> dict[str, Any]:
        names = _FIELDS if self.topic == "pending" else _FIELDS | _OUTCOME
        names = _FIELDS | {"routing"} if self.topic == "escalated" else names
        proposals = [
            each.model_dump(mode="json", include=names) | {"review_url": self._link(each)}
            for each in self.proposals
        ]
        data = {"workspace": self.workspace, "review_url": self._link(), "proposals": proposals}
        at = plain(self.proposals[-1].decisions[0 if self.topic == "pending" else -1].at)
        return {"type": f"proposals.{self.topic}", "timestamp": at, "data": data}

    def _heading(self) -> str:
        count = len(self.proposals)
        subject = "A proposal" if count == 1 else f"{count} proposals"
        return f"{subject} {_VERBS[self.topic][count > 1]} in {self.workspace}."

    def _link(self, proposal: Proposal | None = None) -> str:
        page = f"{self.console}/#/{self.workspace}/review"
        return f"{page}/{proposal.id}" if proposal else page


def signature(secret: str, message_id: str, now: datetime, body: bytes) -> dict[str, str]:
    """The headers of Standard Webhooks 1.0."""
    key, timestamp = base64.b64decode(secret.removeprefix("whsec_")), str(int(now.timestamp()))
    signed = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signed).decode()}",
    }


def _line(proposal: Proposal, topic: Topic) -> str:
    status = "" if proposal.status == "pending" else f"({proposal.status}) "
    if proposal.status == "pending" and (routing := proposal.routing):
        whose = routing.escalates_to if topic == "escalated" else routing.reviewers
        status = f"(for {', '.join(whose)}) " if whose else ""
    return f"{status}{proposal.token_name}: {proposal.summary}"


def _lines(proposals: Sequence[Proposal], topic: Topic) -> str:
    lines = [" ".join(_line(each, topic).split()) for each in proposals[:LINES]]
    lines = [line if len(line) <= LINE_LENGTH else f"{line[: LINE_LENGTH - 1]}…" for line in lines]
    if len(proposals) > LINES:
        lines.append(f"and {len(proposals) - LINES} more")
    # Chat services that accept these formats do not all honour their ways of muting a mention.
    return "\n".join(lines).replace("@", "＠")
