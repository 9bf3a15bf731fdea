"""Calls to Slack's Web API, and what it means when one fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from http.client import HTTPException
from typing import TYPE_CHECKING

from slack_sdk.errors import SlackApiError, SlackClientError

from greenroom.base.aws.parameters import Parameters
from greenroom.base.errors import Refusal
from greenroom.gate.context import Store
from greenroom.gate.storage.principal import Address
from greenroom.gate.values.arguments import Model
from greenroom.notifications.slack.records import Installation

if TYPE_CHECKING:
    from slack_sdk.web import WebClient

TIMEOUT_SECONDS = 5

_NEW_TOKEN = "Connect again with the app's Bot User OAuth Token."
_REMEDIES = {
    "not_in_channel": "Invite the app to the channel with /invite @Greenroom.",
    "channel_not_found": "Check the channel's id, and invite the app with /invite @Greenroom.",
    "is_archived": "Choose a channel that is not archived.",
    "missing_scope": "Update the app from the manifest, and reinstall it.",
    **dict.fromkeys(("invalid_auth", "token_revoked", "account_inactive"), _NEW_TOKEN),
}


class Secrets(Model):
    bot_token: str
    signing_secret: str


class SlackFailed(Refusal):
    """`error` is Slack's code, and `pause` how long it asked us to stay away."""

    def __init__(self, message: str, error: str = "", pause: timedelta | None = None) -> None:
        super().__init__("failed", message)
        self.error, self.pause = error, pause


@contextmanager
def calling(store: Store, bot_token: str) -> Iterator["WebClient"]:
    """A client whose failures leave the block as `SlackFailed`."""
    from slack_sdk.web import WebClient  # An approving click is answered without it.

    try:
        yield WebClient(bot_token, store.aws.config.slack_api, TIMEOUT_SECONDS)
    except SlackApiError as failure:
        raise _explained(failure) from None
    except (SlackClientError, OSError, HTTPException) as error:
        raise SlackFailed(f"Slack could not be reached ({type(error).__name__}).") from None


def secrets_of(store: Store, workspace: Address, connection: Installation) -> Secrets:
    """Kept until the workspace connects again, because SSM allows few reads a second."""
    key = f"slack#{workspace.scope}#{connection.connected_at}"
    if key not in store.cache:
        if (stored := Parameters(store.aws).get(secret_name(workspace))) is None:
            raise SlackFailed("The Slack app's secrets are missing. Connect again.")
        store.cache[key] = Secrets.model_validate_json(stored)
    secrets: Secrets = store.cache[key]
    return secrets


def secret_name(workspace: Address) -> str:
    return f"{workspace.secrets}/slack"


def _explained(failure: SlackApiError) -> SlackFailed:
    response = failure.response
    # A reply that is not JSON, such as a proxy's error page, comes with no response object.
    if getattr(response, "status_code", 500) == 429:
        pause = timedelta(seconds=int(response.headers.get("Retry-After", 60)))
        return SlackFailed("Slack is limiting how fast the app may post.", pause=pause)
    error = str(response.get("error") or "with an error")[:60]
    return SlackFailed(f"Slack answered {error}. {_REMEDIES.get(error, '')}".strip(), error)
