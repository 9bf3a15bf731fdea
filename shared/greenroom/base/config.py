"""Where a deployment's resources are, as its functions read it from their environment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

VERSION = "0.3.0"


@dataclass(frozen=True)
class Config:
    table: str
    parameter_path: str = "/greenroom"
    queue_url: str = ""
    queue_arn: str = ""
    schedule_group: str = ""
    scheduler_role_arn: str = ""
    event_bus: str = ""
    url: str = ""
    origins: tuple[str, ...] = ()
    model: str = ""
    packs: tuple[str, ...] = ()
    slack_api: str = "https://slack.com/api/"
    region: str | None = None
    endpoint: str | None = None
    model_endpoint: str | None = None
    # Key id, secret and session token. Without them, botocore looks in its usual places.
    credentials: tuple[str, str, str | None] | None = field(default=None, repr=False)
    connections_function: str = ""
    lambda_endpoint: str | None = None
    private_ranges: tuple[str, ...] = ()
    # How many jobs may run at once.
    workers: int = 4

    @classmethod
    def from_env(cls, env: Mapping[str, str]) -> Self:
        def text(name: str) -> str:
            return env.get(f"GREENROOM_{name}", "").strip()

        def items(name: str) -> tuple[str, ...]:
            return tuple(text(name).replace(",", " ").split())

        key, secret = env.get("AWS_ACCESS_KEY_ID"), env.get("AWS_SECRET_ACCESS_KEY")
        return cls(
            table=env["GREENROOM_TABLE"],
            parameter_path=text("PARAMETER_PATH").rstrip("/") or cls.parameter_path,
            queue_url=text("QUEUE_URL"),
            queue_arn=text("QUEUE_ARN"),
            schedule_group=text("SCHEDULE_GROUP"),
            scheduler_role_arn=text("SCHEDULER_ROLE_ARN"),
            event_bus=text("EVENT_BUS"),
            url=text("URL").rstrip("/"),
            origins=tuple(origin.rstrip("/") for origin in items("ORIGINS")),
            model=text("MODEL"),
            packs=items("PACKS"),
            slack_api=text("SLACK_API") or cls.slack_api,
            region=env.get("AWS_REGION"),
            endpoint=env.get("AWS_ENDPOINT_URL"),
            model_endpoint=env.get("AWS_ENDPOINT_URL_BEDROCK_RUNTIME"),
            credentials=(key, secret, env.get("AWS_SESSION_TOKEN")) if key and secret else None,
            connections_function=text("CONNECTIONS_FUNCTION"),
            lambda_endpoint=env.get("AWS_ENDPOINT_URL_LAMBDA"),
            private_ranges=items("PRIVATE_RANGES"),
            workers=int(text("WORKERS") or cls.workers),
        )
