"""AWS clients, made on first use, and the retries that are safe for every repeatable call."""

import threading
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import botocore.config
import botocore.session
from botocore.exceptions import (
    BotoCoreError,
    ChecksumError,
    ClientError,
    ConnectionError,
    ConnectTimeoutError,
    EndpointConnectionError,
    HTTPClientError,
)

from greenroom.base.clock import Clock
from greenroom.base.config import VERSION, Config
from greenroom.base.errors import STORAGE_FULL, Busy

# Far shorter than AWS lets a connection lie idle, or a function stay frozen, before dropping it.
_MOMENT = timedelta(seconds=2)
_PASSING = {
    "ProvisionedThroughputExceededException",
    "RequestLimitExceeded",
    "RequestThrottled",
    "Throttling",
    "ThrottlingException",
    "TooManyRequestsException",
    "TooManyUpdates",
}
# The services that we call, and those that botocore calls for credentials. Two have another name
# in botocore's events.
_SERVICES = {
    *("bedrock-runtime", "cloudformation", "dynamodb", "lambda", "scheduler", "sesv2", "sqs"),
    *("ssm", "dynamodbstreams", "dynamodb-streams", "events", "eventbridge"),
    *("signin", "sso", "sso-oidc", "sts"),
}


class AwsError(Exception):
    """AWS understood the request and refused it."""

    def __init__(self, response: dict[str, Any]) -> None:
        self.response = response
        self.code: str = response["Error"].get("Code", "")
        self.status: int = response.get("ResponseMetadata", {}).get("HTTPStatusCode", 400)
        super().__init__(f"{self.code}: {response['Error'].get('Message', '')}")


class Unreachable(Exception):
    """No connection could be made, so the request certainly had no effect."""


class NoAnswer(Exception):
    """The request may have arrived, and no answer came back."""


class _Session(botocore.session.Session):  # type: ignore[misc]
    """Skips botocore's handlers for help texts and other services, which slow a cold start."""

    def register(self, event_name: str, handler: Any, *more: Any, **options: Any) -> None:
        kind, service, *_ = f"{event_name}.*".split(".")
        if kind != "docs" and (service == "*" or service in _SERVICES):
            super().register(event_name, handler, *more, **options)


class Aws:
    def __init__(self, config: Config, clock: Clock) -> None:
        self.config = config
        self.clock = clock
        self._clients: dict[tuple[str, float], Any] = {}
        self._answered_at: dict[tuple[str, float], datetime] = {}
        self._lock = threading.Lock()  # Clients can be shared by threads; a session cannot.

    @cached_property
    def session(self) -> Any:
        return _Session()

    def client(self, service: str, read_timeout: float = 3) -> Any:
        """A client that never retries: only the caller knows whether a repeat is safe."""
        with self._lock:
            if (service, read_timeout) not in self._clients:
                own = {
                    "bedrock-runtime": self.config.model_endpoint,
                    "lambda": self.config.lambda_endpoint,
                }.get(service)
                # A pack may call any other service, which needs all of botocore's handlers.
                session = self.session if service in _SERVICES else botocore.session.Session()
                if self.config.credentials:
                    session.set_credentials(*self.config.credentials)
                self._clients[service, read_timeout] = session.create_client(
                    service,
                    region_name=self.config.region,
                    endpoint_url=own or self.config.endpoint,
                    config=botocore.config.Config(
                        connect_timeout=1,
                        read_timeout=read_timeout,
                        retries={"total_max_attempts": 1},
                        tcp_keepalive=True,
                        # Composing botocore's own takes a tenth of each call's processor time.
                        user_agent=f"greenroom/{VERSION}",
                    ),
                )
            return self._clients[service, read_timeout]

    def call(self, service: str, operation: str, **request: Any) -> dict[str, Any]:
        """Make a call that is safe to repeat, through throttles, outages and lost replies."""
        for _ in self.clock.attempts(most=8, pause=0.05):
            try:
                response: dict[str, Any] = getattr(self.client(service), operation)(**request)
            except (ChecksumError, ConnectionError, HTTPClientError):
                continue
            except ClientError as error:
                refused = AwsError(error.response)
                if refused.status == STORAGE_FULL:
                    raise Busy(error.response["Error"]["Message"]) from None
                if refused.code in _PASSING or refused.status >= 500:
                    continue
                raise refused from None
            return response
        raise Busy

    def call_once(
        self, service: str, operation: str, seconds: float, /, **request: Any
    ) -> dict[str, Any]:
        """Make a call that must not be repeated, waiting `seconds` for its answer."""
        # A connection kept while Lambda froze the function may be dead, and a failure on it would
        # look like a lost answer. So this call opens a new one.
        self.client(service, read_timeout=seconds).close()
        return self.call_on_kept(service, operation, seconds, **request)

    def call_on_kept(
        self, service: str, operation: str, seconds: float, /, **request: Any
    ) -> dict[str, Any]:
        """As `call_once`, but on a connection that was kept from an earlier call, if any."""
        client = self.client(service, read_timeout=seconds)
        try:
            response: dict[str, Any] = getattr(client, operation)(**request)
        except (EndpointConnectionError, ConnectTimeoutError) as error:
            raise Unreachable from error
        except BotoCoreError as error:
            raise NoAnswer from error
        except ClientError as error:
            raise AwsError(error.response) from None
        self._answered_at[service, seconds] = self.clock.now()
        return response

    def has_just_answered(self, service: str, seconds: float) -> bool:
        """Whether the connection that `call_on_kept` would use was seen alive a moment ago."""
        at = self._answered_at.get((service, seconds))
        return at is not None and abs(self.clock.now() - at) < _MOMENT

    def listed(self, service: str, operation: str, name: str, **request: Any) -> Iterator[Any]:
        """The entries under `name` in every page of a listing that pages by `NextToken`."""
        while True:
            page = self.call(service, operation, **request)
            yield from page.get(name, ())
            if not page.get("NextToken"):
                return
            request["NextToken"] = page["NextToken"]
