"""An audit row as an API Activity event of the Open Cybersecurity Schema Framework."""

from typing import Any

from greenroom.base.clock import millis
from greenroom.base.config import VERSION
from greenroom.gate.audit import seals
from greenroom.gate.audit.log import Row
from greenroom.gate.values.canonical import plain

SCHEMA_VERSION = "1.5.0"

_APPLICATION_ACTIVITY, _API_ACTIVITY = 6, 6003
# A row does not say whether its tool creates, updates or deletes, so its activity is "other".
_OTHER = 99
_INFORMATIONAL = 1
_SUCCESS, _FAILURE = 1, 2


def event(row: Row, workspace: str) -> dict[str, Any]:
    named = {"proposal": row.proposal_id, "token": row.token_id, "connection": row.connection}
    owner = {"owner": {"name": row.sponsor}} if row.sponsor else {}
    resources = [
        {"type": kind, "uid": uid, **(owner if kind == "token" else {})}
        for kind, uid in named.items()
        if uid
    ]
    said = f"{row.tool}: {row.transition.replace('_', ' ')}."
    return {
        "category_uid": _APPLICATION_ACTIVITY,
        "category_name": "Application Activity",
        "class_uid": _API_ACTIVITY,
        "class_name": "API Activity",
        "activity_id": _OTHER,
        "activity_name": row.transition,
        "type_uid": _API_ACTIVITY * 100 + _OTHER,
        "severity_id": _INFORMATIONAL,
        "time": millis(row.at),
        "message": f"{said} {row.reason}" if row.reason and not seals.is_seal(row.reason) else said,
        # That of the call. One that is not yet over has none.
        **_status(row),
        "actor": {"user": {"name": row.actor}},
        "api": {"operation": row.tool, "service": {"name": row.connection or "greenroom"}},
        # The class requires one, and the log holds no network addresses.
        "src_endpoint": {"name": row.via or "unknown"},
        **({"resources": resources} if resources else {}),
        "metadata": {
            "version": SCHEMA_VERSION,
            "product": {"name": "Greenroom", "vendor_name": "Greenroom", "version": VERSION},
            "log_name": "audit",
            "tenant_uid": workspace,
            "uid": row.hash,
            **({"correlation_uid": row.proposal_id} if row.proposal_id else {}),
        },
        # The row as it was hashed, so that the chain can be checked from these events too.
        "unmapped": {"cursor": row.place, "row": plain(row)},
    }


def _status(row: Row) -> dict[str, Any]:
    match row.transition:
        case "executed" | "step_executed":
            return {"status_id": _SUCCESS}
        case "rejected" | "expired":
            return {"status_id": _FAILURE}
        case "failed":
            # This includes a write whose outcome is unknown, so it is not called a failure.
            return {"status_id": _OTHER, "status": "failed, or outcome unknown"}
    return {}
