"""A webhook's messages and their delivery. Summaries quote others, so they can mention nobody."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import standardwebhooks

from greenroom.base.aws.parameters import Parameters
from greenroom.base.errors import Refusal
from greenroom.base.net.addresses import WEBHOOK
from greenroom.base.net.http import request
from greenroom.gate.context import Context
from greenroom.gate.model.proposal import Proposal
from greenroom.gate.policy.routing import in_words
from greenroom.gate.review import set_text
from greenroom.gate.values.canonical import plain
from greenroom.notifications.webhooks import Format, Secret, secret_name

Topic = Literal["pending", "escalated", "needs_attention", "ended"]

# Eight lines of this length fit in Discord's 2,000 characters and a Slack section's 3,000.
LINES, LINE_LENGTH = 8, 180

_FIELDS = {"id", "tool", "agent_type", "token_name", "summary", "created_at", "expires_at"}
_STEP_FIELDS = {"number", "tool", "status"}
_OUTCOME = {"status", "decision", "decided_by", "reason", "error", "delay"}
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
            each.model_dump(mode="json", include=names)
            | _set_fields(each)
            | {"review_url": self._link(each)}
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


def deliver(state: Context, message_id: str, body_in: Callable[[Format], Any]) -> str | None:
    """What went wrong, if anything did, in words that give away no part of the address."""
    stored = Parameters(state.store.aws).get(secret_name(state.caller))
    if stored is None:
        return "The webhook's address is missing. Set it again."
    secret = Secret.model_validate_json(stored)
    body, headers = json.dumps(body_in(secret.format)), {"Content-Type": "application/json"}
    if secret.signing_secret:
        signer = standardwebhooks.Webhook(secret.signing_secret)
        headers["webhook-id"] = message_id
        headers["webhook-timestamp"] = str(int(state.now.timestamp()))
        headers["webhook-signature"] = signer.sign(message_id, state.now, body)
    try:
        status = request("POST", secret.url, body.encode(), headers, subject=WEBHOOK, most=0).status
    except Refusal as refusal:
        return refusal.message
    except ConnectionError as error:
        return f"The webhook could not be reached ({error})."
    if 300 <= status < 400:
        return f"The webhook answered {status}, and redirects are not followed."
    return None if 200 <= status < 300 else f"The webhook answered {status}."


def _set_fields(proposal: Proposal) -> dict[str, Any]:
    if not proposal.is_set:
        return {}
    steps = [step.model_dump(include=_STEP_FIELDS) for step in proposal.steps]
    return {"steps": steps} | proposal.model_dump(include={"undoes"})


def _line(proposal: Proposal, topic: Topic) -> str:
    facts: list[str] = [] if proposal.status == "pending" else [proposal.status]
    facts += ["delayed"] if proposal.delay else []
    if proposal.is_set:
        facts.append(set_text.tally(step.status for step in proposal.steps))
    if proposal.status == "pending" and (routing := proposal.routing):
        whose = routing.escalates_to if topic == "escalated" else routing.reviewers
        facts += [f"for {', '.join(in_words(whose))}"] if whose else []
    status = f"({', '.join(facts)}) " if facts else ""
    return f"{status}{proposal.token_name}: {proposal.summary}"


def _lines(proposals: Sequence[Proposal], topic: Topic) -> str:
    lines = [" ".join(_line(each, topic).split()) for each in proposals[:LINES]]
    lines = [line if len(line) <= LINE_LENGTH else f"{line[: LINE_LENGTH - 1]}…" for line in lines]
    if len(proposals) > LINES:
        lines.append(f"and {len(proposals) - LINES} more")
    # Chat services that accept these formats do not all honour their ways of muting a mention.
    return "\n".join(lines).replace("@", "＠")
