"""What `greenroom doctor` tries on a scratch board: a review, the model and a timer."""

from datetime import datetime, timedelta
from typing import Any

from greenroom.commands import Checkup, Concern, Fault

VOTE_SECONDS = 10
PUNCTUAL = timedelta(seconds=2)
# By then even the backstop schedule has had its chance.
GIVE_UP = timedelta(seconds=130)


def approval(checkup: Checkup) -> str:
    held = checkup.call("cancel_round")
    if held["proposal_status"] != "pending":
        raise Fault(f"cancel_round was {held['proposal_status']} without a review.")
    checkup.app.gate.approve(checkup.owner, held["proposal_id"])
    proposal = checkup.post("/api/v1/tools/get_proposal", {"proposal_id": held["proposal_id"]})
    if proposal["status"] != "executed":
        raise Fault(f"An approved proposal is {proposal['status']}.")
    return "A write over MCP was held, approved, and read back over REST."


def model(checkup: Checkup) -> str:
    if not (model := checkup.app.config.model):
        return "None is set, so tools use their labelled fallbacks."
    if _suggest(checkup, "Win a match in 5 minutes")["parserStatus"] != "ai":
        cure = "If the model access check does not say why, the mcp function's log does."
        raise Fault(f"{model} gave no usable answer, so the fallback was used. {cure}")
    return f"{model} parsed a challenge."


def timer(checkup: Checkup) -> str:
    app = checkup.app
    app.workspaces.change(checkup.owner, {"aiParsing": False, "aiTitles": False})
    ids = [_suggest(checkup, text)["id"] for text in ("No jumping", "No running")]
    schedules = checkup.schedules()
    checkup.call("open_vote", challengeIds=ids, durationSeconds=VOTE_SECONDS)
    deadline = datetime.fromisoformat(checkup.call("get_board")["ballot"]["endsAt"])
    while checkup.call("get_board")["ballot"]["status"] == "open":
        if app.clock.now() > deadline + GIVE_UP:
            raise Fault("A vote did not close itself. Read the worker's log.")
        app.clock.sleep(1)
    # Both times are the functions' own, so this machine's clock does not matter.
    late = checkup.committed_at() - deadline
    detail = f"A vote closed itself {late.total_seconds():.2f} s after its deadline."
    if late > PUNCTUAL:
        raise Concern(detail)
    if not checkup.schedules() - schedules:
        raise Fault(f"{detail} But the worker set no schedule, which long timers need.")
    return detail


def _suggest(checkup: Checkup, text: str) -> Any:
    checkup.call("set_submissions", open=True)
    return checkup.call("create_challenge", text=text, authorDisplayName="Doctor")


checks = [approval, model, timer]
