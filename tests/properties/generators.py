"""For each write tool: where it can be called, random arguments for it, and what is at stake.

The stakes are the facts that a reviewer must have been shown, read here without the tool's own
preview. If they change while a proposal waits, approving it must not simply run it.
"""

from collections.abc import Callable
from dataclasses import dataclass

RESULTS = ("streamer_won", "chat_won", "skipped", "voided")


@dataclass(frozen=True)
class Generator:
    # The method of `Scene` after which the call is likely to be valid.
    stage: str
    arguments: Callable = lambda scene: {}
    stakes: Callable = lambda scene, call: None
    # What a reviewer may change, where that is not simply the arguments.
    choices: Callable | None = None

    def edit(self, scene):
        return (self.choices or self.arguments)(scene)


def the_round(scene, _):
    return scene.session("id", "streamerScore", "chatScore")


def the_rounds_name(scene, _):
    return scene.session("name")


def the_idea(scene, call):
    return [scene.challenge(call["challengeId"]).get(field) for field in ("title", "status")]


def the_title(scene, call):
    return scene.challenge(call["challengeId"]).get("title")


def the_titles(scene, call):
    return [scene.challenge(id).get("title") for id in call["challengeIds"]]


def the_winners(scene, _):
    ballot = scene.get_board()["ballot"] or {"entries": [], "winnersCount": 0}
    ranked = sorted(ballot["entries"], key=lambda entry: -entry["votes"])
    return {entry["challenge"]["id"] for entry in ranked[: ballot["winnersCount"]]}


def the_attempt(field):
    return lambda scene, _: (scene.get_board()["activeRound"] or {}).get(field)


def whether_paused(scene, call):
    return bool(the_attempt("pausedAt")(scene, call))


def the_campaigns_name(scene, call):
    campaigns = scene.list_campaigns()["campaigns"]
    return [each["name"] for each in campaigns if each["id"] == call["campaignId"]]


def the_old_profile(scene, call):
    person = scene.person(call["handle"])
    return {field: person.get(field) for field in call}


def the_recipient(scene, _):
    person = scene.person(scene.people[0]["handle"])
    return person.get("email"), person.get("grade") == "X"


def the_viewers_ideas(scene, call):
    ideas = scene.get_board()["challenges"]
    return {each["title"] for each in ideas if each["authorId"] == call["authorId"]}


def a_viewer(scene):
    return {"authorId": f"name:{scene.pick('ana', 'bo', 'troll')}"}


def a_profile(scene):
    changes = {"email": f"{scene.fresh('new')}@example.com"}, {"grade": scene.pick("A", "B", "X")}
    return {"handle": scene.people[0]["handle"], **scene.pick(*changes)}


def a_result(which):
    return lambda s: {"challengeId": s.ideas[which], "result": s.pick(*RESULTS)}


GENERATORS = {
    "set_submissions": Generator(
        "collecting",
        lambda s: {"open": s.pick(True, False)},
        lambda s, _: s.session("submissionsOpen"),
    ),
    "create_challenge": Generator(
        "collecting", lambda s: {"text": s.fresh("Dare "), "authorDisplayName": "Bo"}
    ),
    "set_challenge_status": Generator(
        "collecting",
        lambda s: {"challengeId": s.idea(), "status": s.pick("approved", "queued", "rejected")},
        the_idea,
    ),
    "update_challenge": Generator(
        "collecting",
        lambda s: {"challengeId": s.idea(), "updates": {"title": s.fresh("Title ")}},
        the_title,
    ),
    "open_vote": Generator(
        "collecting",
        lambda s: {"challengeIds": s.random.sample(s.ideas, 2), "durationSeconds": 900},
        the_titles,
    ),
    "close_vote": Generator("voting", lambda s: {"ballotId": s.ballot or "none"}, the_winners),
    "reopen_vote": Generator("ready", lambda s: {"durationSeconds": s.pick(600, 900)}),
    "start_challenge": Generator(
        "collecting", lambda s: {"challengeId": s.pick(s.ideas[0], s.idea())}, the_title
    ),
    "set_challenge_paused": Generator(
        "playing",
        lambda s: {"challengeId": s.ideas[1], "paused": s.pick(True, False)},
        whether_paused,
    ),
    "adjust_attempts": Generator(
        "playing",
        lambda s: {"challengeId": s.ideas[1], "delta": s.pick(1, 1, -1)},
        the_attempt("attemptsUsed"),
    ),
    "resolve_challenge": Generator("playing", a_result(1), the_idea),
    "correct_result": Generator("played", a_result(0), the_idea),
    "undo_challenge": Generator("played", lambda s: {"challengeId": s.idea()}, the_idea),
    "extend_clock": Generator(
        "playing", lambda s: {"seconds": s.random.randint(1, 90)}, the_attempt("id")
    ),
    "hold_auto_next": Generator(
        "between_challenges",
        lambda s: {"held": s.pick(True, False)},
        lambda s, _: bool(s.get_board()["nextStartAt"]),
    ),
    "set_shortlisted": Generator(
        "collecting",
        lambda s: {"challengeIds": [s.idea()], "shortlisted": s.pick(True, False)},
        lambda s, call: call["challengeIds"][0] in s.get_board()["shortlistIds"],
    ),
    "take_down_challenge": Generator("voting", lambda s: {"challengeId": s.idea()}, the_title),
    "ban_viewer": Generator("collecting", a_viewer, the_viewers_ideas),
    "unban_viewer": Generator("moderating", a_viewer),
    "complete_round": Generator("played", stakes=the_round),
    "cancel_round": Generator("playing", stakes=the_round),
    "start_next_round": Generator("complete", stakes=lambda s, _: s.session("id")),
    "set_round_name": Generator("ready", lambda s: {"name": s.fresh("Name ")}, the_rounds_name),
    "generate_round_name": Generator("ready", stakes=the_rounds_name),
    "create_campaign": Generator(
        "campaigning", lambda s: {"name": s.fresh("Campaign "), "brief": "Flasks."}
    ),
    "update_campaign": Generator(
        "campaigning",
        lambda s: {"campaignId": s.campaign, "name": s.fresh("Campaign ")},
        the_campaigns_name,
    ),
    "upsert_influencer": Generator("campaigning", a_profile, the_old_profile),
    "enroll_influencer": Generator(
        "campaigning", lambda s: s.pair(s.pick(0, 1)) | {"enrolled": s.pick(True, False)}
    ),
    "generate_dm": Generator(
        "campaigning",
        lambda s: s.pair() | {"tone": s.pick("casual", "formal")},
        the_recipient,
        lambda s: {"text": s.fresh("Hello ")},
    ),
    "refund_order": Generator(
        "selling", lambda s: {"order_id": s.pick(*s.orders), "cents": s.random.randint(1, 9999)}
    ),
    # These make no proposal. They are among the things that happen while one waits.
    "import_influencers": Generator("campaigning", lambda s: {"rows": [a_profile(s)]}),
    "delete_influencer": Generator(
        "campaigning", lambda s: {"influencerId": s.pick(*s.people)["id"]}
    ),
    "add_influencer": Generator("campaigning", lambda s: {"handle": s.fresh("newcomer")}),
    "update_influencer": Generator(
        "campaigning",
        lambda s: {"influencerId": s.people[0]["id"], "email": f"{s.fresh('moved')}@example.com"},
    ),
    "allow_address": Generator("campaigning", lambda s: {"influencerId": s.people[0]["id"]}),
    "answer_check": Generator(
        "campaigning",
        lambda s: {"influencerId": s.people[0]["id"], "notes": None, "mayContact": True},
    ),
    "check_replies": Generator("campaigning"),
    "unmark_dm_sent": Generator("campaigning", lambda s: s.pair()),
    "send_message_now": Generator("campaigning", lambda s: s.pair()),
    "cancel_message": Generator("campaigning", lambda s: s.pair()),
    "resolve_message": Generator(
        "campaigning", lambda s: s.pair() | {"happened": s.pick(True, False)}
    ),
    "release_dm": Generator("campaigning", lambda s: s.pair() | {"block": "imported"}),
    "mark_dm_sent": Generator("campaigning", lambda s: s.pair()),
    "resend_message": Generator("campaigning", lambda s: s.pair()),
    "update_mailbox": Generator("campaigning", lambda s: {"signature": s.fresh("Team ")}),
    "withdraw_proposal": Generator("selling", lambda s: {"proposal_id": s.held or "none"}),
}
