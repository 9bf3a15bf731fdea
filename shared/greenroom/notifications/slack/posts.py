"""The job that makes a proposal's messages show what the proposal is now."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from slack_sdk.web import WebClient

from greenroom.gate.context import Context, Store
from greenroom.gate.jobs.final_check import Later, Retry
from greenroom.gate.jobs.work import JobRun
from greenroom.gate.model.plans import Plan
from greenroom.gate.model.proposal import History
from greenroom.gate.model.stored import StoredProposal
from greenroom.gate.policy.routing import Routing
from greenroom.gate.proposals import groups, quorum
from greenroom.gate.storage.principal import Principal
from greenroom.gate.tools.declarations import Pack
from greenroom.gate.values.canonical import digest
from greenroom.notifications.slack import api, blocks, turns
from greenroom.notifications.slack.blocks import Message
from greenroom.notifications.slack.records import Installation, Messages, Traffic
from greenroom.notifications.slack.turns import Refresh

# Longer than a worker can live.
LOCK = timedelta(seconds=90)
LOCKED_PAUSE = timedelta(seconds=2)

pack = Pack()


@pack.job(Refresh)
def refresh(work: JobRun, job: Refresh) -> None:
    state, proposal_ref = work.state(), StoredProposal.key(id=job.proposal_id)
    state.load([Installation.key(), Traffic.key(), proposal_ref])
    connection, proposal = state.get(Installation.key()), state.get(proposal_ref)
    if not (connection and proposal):
        return
    store, caller, traffic = state.store, state.caller, state.get(Traffic.key()) or Traffic()
    if not (traffic.paused_until and state.now < traffic.paused_until):
        if (messages := store.write_apart(caller, partial(_plan_lock, proposal=proposal))) is None:
            raise Later(state.now + LOCKED_PAUSE)
        failures = _Posting(store, caller, connection, messages).run()
        if not any(failure.pause for failure in failures):
            # After the last try, the message stays as it is until the proposal changes again.
            if failures and (wait := job.retry_policy.wait(work.failures + 1)):
                raise Retry(state.clock.now() + wait)
            return
    # Slack has asked for a pause, so a new job takes a turn after that.
    turns.book(store, caller, [job], work.failures)


def _plan_lock(state: Context, proposal: History) -> Plan:
    blank = Messages(proposal_id=proposal.id, expires_at=proposal.expires_at)
    messages = state.get(blank.ref) or blank
    if messages.locked_until and state.now < messages.locked_until:
        return Plan()
    messages.locked_until = state.now + LOCK
    return Plan(result=messages, save=[messages])


class _Posting:
    def __init__(
        self, store: Store, principal: Principal, connection: Installation, messages: Messages
    ) -> None:
        self._store, self._principal = store, principal
        self._connection, self._messages = connection, messages
        self._failures: list[api.SlackFailed] = []
        self._called = False

    def run(self) -> list[api.SlackFailed]:
        try:
            self._show()
        finally:
            self._store.write_apart(self._principal, self._unlock)
        return self._failures

    def _show(self) -> None:
        # Read while holding the lock. A later change finds this record and schedules another
        # update.
        state, main = self._store.view(self._principal), self._connection.channel
        stored = state.get(StoredProposal.key(id=self._messages.proposal_id))
        if stored is None:
            return
        proposal, workspace = quorum.present(state, stored), self._principal.workspace.id
        before = groups.left_out(state, [stored.id])
        message = blocks.message(self._store.aws.config.url, workspace, proposal, state.now, before)
        routing, earlier = proposal.routing or Routing(), [*self._messages.posted]
        wanted = self._channels(routing.deciders(state.now)) if proposal.status == "pending" else []
        for channel in dict.fromkeys([*earlier, *wanted]):
            self._try(channel, self._send, message)
        # A group's channel that cannot be posted to must not hide its proposals from everyone.
        if wanted and not self._messages.posted and main not in wanted:
            self._try(main, self._send, message)
        if wanted and stored.review.escalated and routing.escalates_to:
            # An update notifies nobody, so a channel that had the message gets a reply to it.
            for channel in self._channels(routing.escalates_to):
                if channel in earlier and channel not in self._messages.escalated:
                    self._try(channel, self._reply, blocks.escalation(routing.escalates_to))
                elif channel not in earlier:
                    self._messages.escalated.add(channel)

    def _channels(self, reviewers: list[str] | None) -> list[str]:
        main, own = self._connection.channel, self._connection.groups
        return [own.get(each, main) for each in reviewers or ()] or [main]

    def _try(
        self, channel: str, call: Callable[[WebClient, str, Message], None], message: Message
    ) -> None:
        if any(failure.pause for failure in self._failures):
            return
        try:
            secrets = api.secrets_of(self._store, self._principal.workspace, self._connection)
            with api.calling(self._store, secrets.bot_token) as slack:
                call(slack, channel, message)
        except api.SlackFailed as failure:
            if failure.error == "message_not_found":
                self._messages.posted.pop(channel, None)
            failure.message = f"Channel {channel}: {failure.message}"
            self._failures.append(failure)

    def _send(self, slack: WebClient, channel: str, message: Message) -> None:
        ts, shown = self._messages.posted.get(channel, ("", ""))
        if shown == (version := digest(message)):
            return
        self._called = True
        if ts:
            slack.chat_update(channel=channel, ts=ts, **message)
        else:
            ts = slack.chat_postMessage(
                channel=channel, unfurl_links=False, unfurl_media=False, **message
            )["ts"]
        self._messages.posted[channel] = ts, version

    def _reply(self, slack: WebClient, channel: str, message: Message) -> None:
        if posted := self._messages.posted.get(channel):
            ts = posted[0]
            slack.chat_postMessage(channel=channel, thread_ts=ts, reply_broadcast=True, **message)
        self._messages.escalated.add(channel)

    def _unlock(self, state: Context) -> Plan:
        self._messages.locked_until = None
        before = state.get(Traffic.key()) or Traffic()
        traffic = before.model_copy()
        if self._called or self._failures:
            traffic.error = next((each.message for each in self._failures if not each.pause), None)
        for failure in self._failures:
            traffic.paused_until = (
                state.now + failure.pause if failure.pause else traffic.paused_until
            )
        return Plan(save=[self._messages, *([traffic] if traffic != before else [])])
