"""What is stored about a workspace's Slack app. Its two secrets are in Parameter Store."""

from datetime import datetime, timedelta

from pydantic import Field

from greenroom.base.aws.items import Item
from greenroom.gate.storage.records import Record

# How long past its expiry an approved proposal may still be retried or resolved in its message.
_FOLLOWED = timedelta(days=30)


class Installation(Record):
    partition = "slack"
    sort = "connection"

    team: str
    team_id: str
    enterprise_id: str | None = None
    channel: str
    # The channels of groups that have their own.
    groups: dict[str, str] = Field(default_factory=dict)
    connected_at: datetime


class Traffic(Record):
    """The next free turns under Slack's rate limits, and how the last call went."""

    partition = "slack"
    sort = "traffic"

    next_post: datetime | None = None
    next_update: datetime | None = None
    paused_until: datetime | None = None
    error: str | None = None


class Messages(Record):
    """One proposal's messages."""

    partition = "slack"
    sort = "messages#{proposal_id}"

    proposal_id: str
    expires_at: datetime
    # By channel: Slack's id for the message, and a digest of what it shows.
    posted: dict[str, tuple[str, str]] = Field(default_factory=dict)
    # The channels that have been told of its escalation.
    escalated: set[str] = Field(default_factory=set)
    # One worker at a time, or an older version could overwrite a newer one.
    locked_until: datetime | None = None

    def attributes(self) -> Item:
        return {"ttl": int((self.expires_at + _FOLLOWED).timestamp())}


class HandledClick(Record):
    partition = "slack"
    sort = "click#{id}"

    id: str
    at: datetime

    def attributes(self) -> Item:
        return {"ttl": int((self.at + timedelta(days=1)).timestamp())}
