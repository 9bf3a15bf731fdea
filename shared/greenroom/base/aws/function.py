"""Another Lambda function, invoked directly and waited for, and how many may run at once."""

import math

from botocore.exceptions import BotoCoreError, ClientError, ReadTimeoutError

from greenroom.base.aws.clients import Aws, AwsError, NoAnswer, Unreachable

TRIES = 3
# A throttled write tries for longer, since giving up costs it a commit and a wait of seconds.
THROTTLED_WRITE_TRIES = 8
# The quota of a new account, and the least that any has.
LEAST_QUOTA = 10


def quota(aws: Aws) -> int | None:
    """How many functions the account may run at once, or None if Lambda does not say."""
    try:
        settings = aws.client("lambda").get_account_settings()
    except (BotoCoreError, ClientError):
        return None
    unreserved: int | None = settings.get("AccountLimit", {}).get("UnreservedConcurrentExecutions")
    return unreserved


def invoke(aws: Aws, name: str, event: bytes, seconds: float, *, repeatable: bool) -> bytes:
    """Raises `Unreachable` if the function certainly did not run, and `NoAnswer` if it may have."""
    # Each timeout has its own client, so they are rounded. The margin is for a cold start.
    wait = 2 * math.ceil(seconds / 2) + 2
    request = {"FunctionName": name, "Payload": event}
    failure: Exception
    for attempt in range(THROTTLED_WRITE_TRIES):
        is_throttled = False
        if attempt:
            aws.clock.sleep(0.1 * min(attempt, 2))
        # A new connection costs a TLS handshake and a fresh load of the trusted certificates. But a
        # kept one may have died while this function was frozen, which would leave a write in doubt.
        kept = not attempt and (repeatable or aws.has_just_answered("lambda", wait))
        try:
            response = (aws.call_on_kept if kept else aws.call_once)(
                "lambda", "invoke", wait, **request
            )
            answer: bytes = response["Payload"].read()
        except Unreachable:
            failure = Unreachable("Lambda cannot be reached")
        except AwsError as refused:
            failure = (NoAnswer if refused.status >= 500 else Unreachable)(refused.code)
            is_throttled = refused.status == 429
            if refused.status < 500 and not is_throttled:
                break
        except (NoAnswer, BotoCoreError) as error:
            if ReadTimeoutError in (type(error), type(error.__cause__)):
                raise NoAnswer("it took too long") from None
            failure = NoAnswer("the connection was lost")
        else:
            if "FunctionError" in response:
                raise NoAnswer("it failed")
            return answer
        if isinstance(failure, NoAnswer) and not repeatable:
            break
        if attempt + 1 >= TRIES and (repeatable or not is_throttled):
            break
    raise failure
