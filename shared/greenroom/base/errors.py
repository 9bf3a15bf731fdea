"""The one error that callers see."""

from typing import Any, Literal

Code = Literal[
    "invalid_input",
    "unauthenticated",
    "out_of_scope",
    "wrong_workspace",
    "denied",
    "forbidden",
    "credential_needed",
    "not_found",
    "unknown_tool",
    "method_not_allowed",
    "conflict",
    "idempotency_conflict",
    "rejected",
    "expired",
    "failed",
    "too_large",
    "upstream_error",
    "rate_limited",
    "daily_cap",
    "internal",
    "busy",
]

# The status with which the local stack refuses a write that it cannot save. AWS never sends it.
STORAGE_FULL = 507

STATUS: dict[Code, int] = {
    "invalid_input": 400,
    "unauthenticated": 401,
    "out_of_scope": 403,
    "wrong_workspace": 403,
    "denied": 403,
    "forbidden": 403,
    "credential_needed": 403,
    "not_found": 404,
    "unknown_tool": 404,
    "method_not_allowed": 405,
    "conflict": 409,
    "idempotency_conflict": 409,
    "rejected": 409,
    "expired": 409,
    "failed": 409,
    "too_large": 413,
    "upstream_error": 424,
    "rate_limited": 429,
    "daily_cap": 429,
    "internal": 500,
    "busy": 503,
}


class Refusal(Exception):
    """A call that was turned down, with a sentence naming the cause and the way forward."""

    def __init__(
        self,
        code: Code,
        message: str,
        *,
        details: Any = None,
        proposal_id: str | None = None,
        retry_after: int | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details
        self.proposal_id = proposal_id
        self.retry_after = retry_after

    @property
    def status(self) -> int:
        return STATUS[self.body["code"]]

    @property
    def body(self) -> dict[str, Any]:
        extras = {"details": self.details, "proposal_id": self.proposal_id}
        # A pack may make up a code of its own, which no client would know.
        if self.code not in STATUS:
            extras |= {"code": "conflict", "details": self.details or {"code": self.code}}
        present = {name: value for name, value in extras.items() if value is not None}
        return {"error": self.message, "code": self.code, **present}

    @property
    def headers(self) -> dict[str, str]:
        if self.code == "unauthenticated":
            return {"WWW-Authenticate": "Bearer"}
        return {"Retry-After": str(self.retry_after)} if self.retry_after else {}


class Busy(Refusal):
    """A temporary failure. The call may be fine, so this must never be recorded as its verdict."""

    def __init__(
        self, message: str = "Greenroom is busy. Retry shortly, with the same idempotency key."
    ) -> None:
        super().__init__("busy", message, retry_after=1)


def cause(error: BaseException) -> str:
    """An error's type and the system's reason. Its own message could quote a secret."""
    inner: BaseException | None = error
    for _ in range(5):
        if isinstance(inner, OSError) and inner.strerror:
            return f"{type(error).__name__}: {inner.strerror}"
        inner = inner and (inner.__cause__ or inner.__context__)
    return type(error).__name__
