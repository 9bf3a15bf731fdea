"""The job that tells a webhook what waits for a person and what has ended."""

import heapq
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from greenroom.gate.audit import log
from greenroom.gate.context import Context
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.jobs import Announcement
from greenroom.gate.model.plans import Effects
from greenroom.gate.model.proposal import ENDINGS
from greenroom.gate.model.stored import Listing, StoredProposal
from greenroom.gate.proposals import secret_masks
from greenroom.gate.tools.declarations import Pack
from greenroom.gate.values.canonical import digest
from greenroom.notifications.messages import Message, Topic, deliver
from greenroom.notifications.webhooks import GATHER, JOB_ID, SPACING, Webhook

BATCH = 50
_CURSORS: dict[Topic, str] = {
    "pending": "announced",
    "needs_attention": "announced_attention",
    "escalated": "announced_escalations",
    "ended": "announced_endings",
}

pack = Pack()


class Item(NamedTuple):
    """A proposal to announce, and the place of the audit row that made it news."""

    seq: int
    id: str


@pack.job(Announcement)
def announce(work: JobRun, job: Announcement) -> None:
    state = work.state()
    webhook = state.get(Webhook.key())
    if webhook is None:
        return
    read, full, until = webhook.model_copy(), False, state.store.settled(state, GATHER)
    for topic, items in _unannounced(state, webhook).items():
        if not (batch := [each for each in islice(items, BATCH) if each.seq <= until]):
            continue
        webhook.error = _tell(state, topic, batch)
        webhook.failures = webhook.failures + 1 if webhook.error else 0
        if webhook.error:
            break
        setattr(webhook, _CURSORS[topic], batch[-1].seq)
        webhook.sent_at = state.now
        # Endings come as fast as agents write, and a program can take them that fast.
        full = topic == "ended" and len(batch) == BATCH and webhook.format == "json"

    def record(state: Context) -> Effects:
        if (latest := state.get(Webhook.key())) != read:
            return Effects(jobs=[Announcement(job_id=JOB_ID)] if latest else [])
        # No other job is scheduled while this one exists, so check for new proposals before ending.
        news = _unannounced(state.store.view(state.caller), webhook)
        if not (more := any(next(items, None) for items in news.values())):
            state.need_every_head()
        pause = (webhook.failures and job.retry_policy.wait(webhook.failures)) or SPACING
        again = Announcement(job_id=JOB_ID, due=state.now if full else state.now + pause)
        return Effects(save=[webhook], jobs=[again] if more else [])

    work.finish(record)


def _unannounced(state: Context, webhook: Webhook) -> dict[Topic, Iterator[Item]]:
    news: dict[Topic, Iterator[Item]] = {}
    if "pending" in webhook.on:
        news["pending"] = _listed(state, "pending", webhook.announced)
        news["escalated"] = _listed(state, "escalated", webhook.announced_escalations)
        news["needs_attention"] = _listed(state, "attention", webhook.announced_attention)
    if "ended" in webhook.on:
        news["ended"] = _endings(state, webhook.announced_endings)
    return news


def _listed(state: Context, shelf: str, announced: int) -> Iterator[Item]:
    """Oldest first."""

    def of_type(agent_type: str) -> Iterator[Listing]:
        place = {"agent_type": agent_type, "shelf": shelf}
        after = Listing.key(**place, seq=announced).key.sk
        return state.query(Listing.within(**place), after=after, page=BATCH)

    lists = map(of_type, state.catalogue.agent_types_of(state.caller.workspace))
    for listing in heapq.merge(*lists, key=attrgetter("seq")):
        if shelf != "pending" or listing.expires_at > state.now:
            yield Item(listing.seq, listing.id)


def _endings(state: Context, announced: int) -> Iterator[Item]:
    for row in log.rows(state, announced, page=4 * BATCH):
        if row.proposal_id and row.transition in ENDINGS:
            yield Item(row.place, row.proposal_id)


def _tell(state: Context, topic: Topic, batch: list[Item]) -> str | None:
    """What went wrong, if anything did."""
    proposals = state.get_many(StoredProposal.key(id=each.id) for each in batch)
    # One that was retried since its ending is announced when it ends again.
    if not (proposals := [p for p in proposals if topic != "ended" or p.status in ENDINGS]):
        return None
    for proposal in proposals:
        secret_masks.note_paths(state, proposal)
    seen = [proposal.as_of(state.now) for proposal in proposals]
    message = Message(state.store.aws.config.url, state.workspace.id, seen, topic)
    return deliver(state, f"msg_{digest([topic, batch])[:32]}", message.body)
