"""A proposal as a Slack message, and the dialog that asks why it is rejected.

An agent's words go only into rich text's literal runs, in which Slack looks for no mention, link
or markup, and only inside a quote or a code block, so that they cannot pass for ours.
"""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any, TypedDict

from pydantic import Field

from greenroom.base import exact_json
from greenroom.gate.model.proposal import History, Proposal
from greenroom.gate.policy.routing import in_words
from greenroom.gate.review import card_text, set_text
from greenroom.gate.values.arguments import Model

Block = dict[str, Any]

# Of the agent's text, in all. Slack refuses blocks that come to about 13,000 characters as JSON.
PREVIEW_BYTES = 4000
MOST_CHANGES = 10
REASON = "reason"
REASON_LENGTH = 500

# Controls, and the characters that hide text or reverse it.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff"
    "\U000e0000-\U000e007f]"
)


class Message(TypedDict):
    text: str
    blocks: list[Block]


class Subject(Model):
    """What a button is about. Slack sends it back with the click."""

    workspace: str = Field(max_length=40)
    proposal_id: str
    # The digest of the preview that the message showed.
    shown: str
    # How many earlier proposals of its group the message said had not happened.
    lost: int = 0
    # Set in the dialog, which unlike a click does not say where it came from.
    channel: str | None = None


def message(
    console: str, workspace: str, proposal: Proposal, now: datetime, earlier: Sequence[History] = ()
) -> Message:
    """`earlier` are those of its group that came before it and have not been approved."""
    preview = _Preview(proposal)
    kind = "An undo" if proposal.undoes else "A change set" if proposal.is_set else "A proposal"
    heading = f"{kind} in {workspace}: {_standing(proposal)}"
    blocks = [_lines(_line(_text(heading, bold=True))), *preview.blocks]
    if proposal.possibly_done and proposal.status != "executed":
        blocks.append(_lines(_line(_text(proposal.possibly_done, bold=True))))
    if earlier:
        blocks.append(_lines(_line(_text(group_warning(earlier), bold=True))))
    blocks += _progress(proposal, now) if proposal.status == "pending" else _ending(proposal)
    link = {"url": f"{console}/#/{workspace}/review/{proposal.id}"}
    shown = proposal.shown.digest
    value = Subject(workspace=workspace, proposal_id=proposal.id, shown=shown, lost=lost(earlier))
    buttons = {"open": ("Open", link)}
    if proposal.status == "pending":
        buttons = {
            "approve": ("Approve", {"style": "primary"}),
            "reject": ("Reject", {"style": "danger"}),
            "open": ("Review in full" if preview.cut else "Edit", link),
        }
        if preview.cut or proposal.shown.is_unread:
            del buttons["approve"]
            why = "This is too long to show in full" if preview.cut else "Its state was not read"
            blocks.append(_note(f"{why}, so approve it in the console."))
    elements = [
        {"type": "button", "action_id": id, "text": _plain(label), "value": value.model_dump_json()}
        | more
        for id, (label, more) in buttons.items()
    ]
    return Message(text=heading, blocks=[*blocks, {"type": "actions", "elements": elements}])


def lost(earlier: Sequence[History]) -> int:
    return sum(each.status != "pending" for each in earlier)


def group_warning(earlier: Sequence[History]) -> str:
    """A message is not redrawn when another proposal is decided, so this must stay true."""
    said = "The agent proposed other writes just before this one, and it may depend on them."
    ended = f" Of those, {lost(earlier)} did not go through: rejected, failed or expired."
    return said + ended * bool(lost(earlier))


def rejection_dialog(subject: Subject) -> Block:
    field = {
        "type": "plain_text_input",
        "action_id": REASON,
        "multiline": True,
        "max_length": REASON_LENGTH,
        "focus_on_load": True,
    }
    label = _plain("Why? The agent reads your answer.")
    return {
        "type": "modal",
        "title": _plain("Reject the proposal"),
        "submit": _plain("Reject"),
        "close": _plain("Cancel"),
        "private_metadata": subject.model_dump_json(),
        "blocks": [{"type": "input", "block_id": REASON, "label": label, "element": field}],
    }


def escalation(to: list[str]) -> Message:
    sentence = (
        f"Nobody decided this in time, so it is now also for {', '.join(in_words(to))[:1000]}."
    )
    return Message(text="A proposal was escalated", blocks=[_lines(_line(_text(sentence)))])


def reply(sentence: str) -> Message:
    """For the one person who clicked. A refusal can quote an agent or a reviewer."""
    return Message(text="About your click", blocks=[_lines(_line(_text(sentence[:1000])))])


class _Preview:
    """`cut` says whether anything had to be left out."""

    def __init__(self, proposal: Proposal) -> None:
        self.cut, self._room = False, PREVIEW_BYTES
        details = dict(proposal.proposal_data)
        changes = details.pop("changes", [])
        wanted = "these changes" if proposal.is_set else proposal.tool
        asker = _line(_text(proposal.token_name, code=True), _text(f" asks for {wanted}:"))
        self.blocks = [_lines(asker, self._quoted("quote", proposal.summary))]
        sent = proposal.arguments
        if proposal.is_set or (proposal.snapshot and "preview_kind" in details):
            self._card(proposal)
            changes, details, sent = [], {}, {}
        self.cut |= len(changes) > MOST_CHANGES
        for change in changes[:MOST_CHANGES]:
            title = _line(_text(self._fitted(" ".join(change["label"].split())), code=True))
            before = self._labelled("Before", change["before"])
            after = self._labelled("After", change["after"])
            self.blocks.append(_lines(title, *before, *after))
        others = {
            "Details": details,
            "What the agent sent": sent,
            "The agent's reason, which nobody has checked": proposal.justification,
            "What a reviewer changed it to": {
                n: e.after for n, e in (proposal.edits or {}).items()
            },
        }
        for label, value in others.items():
            if value:
                self.blocks.append(_lines(*self._labelled(label, value)))

    def _card(self, proposal: Proposal) -> None:
        card, steps = proposal.proposal_data, set_text.steps_of(proposal)
        parts = set_text.sections(card, steps) if proposal.is_set else card_text.sections(card)
        # Slack takes 50 blocks, so a set's things share one, and so do its steps.
        for heading, alike in groupby(parts, attrgetter("title")):
            text = "\n".join(each.text for each in alike)
            lines = self._labelled(heading, text) if text else [_line(_text(heading))]
            self.blocks.append(_lines(*lines))
        cards = [card, *card.get("things", ()), *(step["proposal_data"] for step in steps)]
        self.cut |= any("not_shown" in each for each in cards)

    def _labelled(self, label: str, value: Any) -> tuple[Block, Block]:
        literal = isinstance(value, str) and value.strip()
        text = value if literal else exact_json.formatted(value, ensure_ascii=False)
        return _line(_text(label)), self._quoted("preformatted", text)

    def _quoted(self, style: str, text: str) -> Block:
        return {"type": f"rich_text_{style}", "elements": [_text(self._fitted(text))]}

    def _fitted(self, text: str) -> str:
        kept = text = _visible(text)
        while kept and len(json.dumps(kept)) > self._room:
            kept = kept[: min(self._room, len(kept) * 3 // 4)]
        self._room = max(0, self._room - len(json.dumps(kept)))
        self.cut |= kept != text
        return kept if kept == text else f"{kept}…"


def _standing(proposal: Proposal) -> str:
    if proposal.unconfirmed:
        return "accepted, not yet confirmed"
    words = {"pending": "waiting", "executed": "done", "edited": "approved"}
    return words.get(proposal.status, proposal.status.replace("auto_", ""))


def _progress(proposal: Proposal, now: datetime) -> list[Block]:
    deciders = proposal.routing and proposal.routing.deciders(now)
    sentences = [f"For {', '.join(in_words(deciders))[:1000]}."] if deciders else []
    if proposal.approvals_needed > 1:
        by = f": {_approvers(proposal)}" if proposal.approvals else ""
        sentences.append(f"{len(proposal.approvals)} of {proposal.approvals_needed} approvals{by}.")
    if proposal.comments:
        sentences.append(f"Comments in the console: {len(proposal.comments)}.")
    return [_lines(_line(_text(" ".join(sentences))))] if sentences else []


def _approvers(proposal: Proposal) -> str:
    return ", ".join(each.by for each in proposal.approvals)


def _ending(proposal: Proposal) -> list[Block]:
    rejected = proposal.decision == "rejected"
    who = proposal.decided_by if rejected else _approvers(proposal)
    verdict = proposal.decision and f"{'Rejected' if rejected else 'Approved'} by {who}."
    why = proposal.error.error if proposal.error else proposal.unconfirmed or proposal.reason
    lines = [_line(_text(verdict))] if verdict else []
    if proposal.is_set and proposal.status == "failed":
        lines.append(_line(_text(set_text.progress(set_text.steps_of(proposal)))))
    if why:
        lines.append({"type": "rich_text_quote", "elements": [_text(why[:REASON_LENGTH])]})
    if delay := proposal.delay:
        # The message is not redrawn at each retry, so its time is put in a way that stays true.
        when = delay.until and f" It will not be sent before {delay.until:%Y-%m-%d %H:%M:%S} UTC."
        said = _text(delay.reason[:REASON_LENGTH] + (when or ""))
        lines.append({"type": "rich_text_quote", "elements": [said]})
    return [_lines(*lines)] if lines else []


def _visible(text: str) -> str:
    return _INVISIBLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _text(text: str, **style: bool) -> Block:
    # Slack refuses an empty run.
    return {"type": "text", "text": _visible(text) or " ", **({"style": style} if style else {})}


def _line(*runs: Block) -> Block:
    return {"type": "rich_text_section", "elements": list(runs)}


def _lines(*elements: Block) -> Block:
    return {"type": "rich_text", "elements": list(elements)}


def _note(text: str) -> Block:
    return {"type": "context", "elements": [_plain(text)]}


def _plain(text: str) -> Block:
    return {"type": "plain_text", "text": text, "emoji": False}
