"""What callers do in a run. Each story asserts what it must find, whatever the faults were."""

from datetime import datetime, timedelta

from tests.packs.outreach.post_office import PASSWORD, USER

ROUTINE = {"name": "routine", "consequential": False, "effect": "auto_approve"}
EVERYTHING = {"name": "everything", "effect": "auto_approve"}


def done(answer):
    assert "code" not in answer, answer
    return answer


def approved(run, tool, edits=None, /, **arguments):
    pending = done(run.agent(tool, **arguments))
    assert pending["proposal_status"] == "pending"
    verdict = run.review("approve", pending, **edits or {})
    assert verdict.get("decision") == ("edited" if edits else "approved"), verdict
    return pending


def ideas(run, *texts):
    done(run.agent("set_submissions", open=True))
    made = [run.agent("create_challenge", text=text, authorDisplayName="Ana") for text in texts]
    return [done(each)["id"] for each in made]


def vote(run, path, ballot, challenge, voter):
    """Whether the voter was told that it counts."""
    body = {"challengeId": challenge, "voterId": voter}
    return bool(run.viewer(path, f"/api/ballots/{ballot}/vote", body).accepted)


def chat(run, path, *said):
    """For each viewer and text, whether the bot was told that it counts."""
    messages = [
        {"id": f"{viewer} {text}", "userId": viewer, "displayName": viewer, "text": text}
        for viewer, text in said
    ]
    results = run.viewer(path, "/api/v1/board/chat", {"messages": messages}).answer["results"]
    return [each["outcome"] in ("accepted", "duplicate") for each in results]


def tally(run):
    return [entry["votes"] for entry in run.read("get_board")["ballot"]["entries"]]


def ends_at(run, part):
    return datetime.fromisoformat(run.read("get_board")[part]["endsAt"])


def acted_on(run, tool, deadline):
    run.wait_until(deadline)
    run.settle()
    (at,) = [row.at for row in run.logged(tool) if row.at >= deadline] or [None]
    assert at, f"{tool} did not happen at its deadline"


def a_round(run):
    """From the first idea to the final score, with a person reviewing."""
    run.configure(aiParsing=False, autoNext=True, autoNextSeconds=300)
    first, second, third = ideas(run, "Jump in 60s", "Duck and cover", "Spin around")
    assert chat(run, "chat ideas", ("bo", "!challenge Roll"), ("cy", "!challenge Hop")) == [1, 1]
    done(run.agent("set_challenge_status", challengeId=first, status="approved"))
    done(run.agent("update_challenge", challengeId=third, updates={"title": "Spin"}))
    assert sum(run.read("get_board")["counts"].values()) == 5

    terms = {"challengeIds": [first, second, third], "durationSeconds": 900, "winnersCount": 2}
    ballot = done(run.agent("open_vote", **terms))["id"]
    assert vote(run, "vote", ballot, first, "bo")
    assert chat(run, "chat votes", ("bo", "!vote 2"), ("bo", "!vote 3"), ("cy", "!vote 1")) == [
        True,
        False,
        True,
    ]
    approved(run, "close_vote", ballotId=ballot)
    run.settle()
    assert (tally(run), run.read("get_board")["lineupIds"]) == ([2, 1, 0], [first, second])

    done(run.agent("start_challenge", challengeId=first))
    acted_on(run, "time_up", ends_at(run, "activeRound"))
    approved(run, "resolve_challenge", {"result": "chat_won"}, challengeId=first, result="voided")
    acted_on(run, "start_challenge", datetime.fromisoformat(run.read("get_board")["nextStartAt"]))

    run.sources.run(10)
    for paused in True, False:
        done(run.agent("set_challenge_paused", challengeId=second, paused=paused))
    done(run.agent("adjust_attempts", challengeId=second, delta=1))
    done(run.agent("adjust_attempts", challengeId=second, delta=1, dry_run=True))
    done(run.person("adjust_attempts", challengeId=second, delta=1))
    assert run.agent("adjust_attempts", challengeId=first, delta=1)["code"] == "conflict"
    assert run.read("get_board")["activeRound"]["attemptsUsed"] == 2
    done(run.person("resolve_challenge", challengeId=second, result="streamer_won"))
    approved(run, "correct_result", challengeId=second, result="chat_won")
    approved(run, "complete_round")
    done(run.agent("start_next_round"))

    board = run.read("get_board")
    assert (board["session"]["number"], board["overallScore"]["chatScore"]) == (2, 200)
    assert [(each["displayName"], each["points"]) for each in board["leaderboard"]] == [
        ("Ana", 400)
    ]


def votes_at_the_last_moment(run):
    """A vote is counted if and only if its sender was told so, however the ballot closes."""
    run.set_policy(EVERYTHING)
    first, second = ideas(run, "Jump", "Duck")
    done(run.agent("open_vote", challengeIds=[first, second], durationSeconds=300))
    ballot, counted = run.read("get_board")["ballot"]["id"], [0, 0]
    for take in range(2):
        deadline = ends_at(run, "ballot")
        run.wait_until(deadline - timedelta(seconds=0.5))
        if take:
            counted[1] += sum(chat(run, "late chat votes", ("cy", "!vote 2"), ("di", "!vote 2")))
        else:
            counted[0] += vote(run, "late vote", ballot, first, "bo")
        acted_on(run, "close_vote", deadline)
        assert tally(run) == counted, "the votes counted are not those acknowledged"
        if not take:
            assert vote(run, "late vote", ballot, first, "bo") == counted[0], "a retry misled"
        done(run.agent("reopen_vote", durationSeconds=100 if take == 0 else 900))
    done(run.agent("close_vote", ballotId=ballot))
    run.settle()
    done(run.agent("reopen_vote", durationSeconds=900))
    done(run.person("close_vote", ballotId=ballot))
    run.settle()
    assert (run.read("get_board")["ballot"]["status"], tally(run)) == ("closed", counted)

    done(run.agent("generate_round_name"))
    done(run.agent("set_round_name", name="Leap year"))
    assert run.read("get_board")["session"]["name"] == "Leap year"
    done(run.agent("cancel_round"))
    assert run.read("get_board")["session"]["number"] == 2


def proposals_that_never_run(run):
    def waits(name, seconds):
        when = f"arguments.name == '{name}'"
        rule = {"name": name, "tools": ["set_round_name"], "when": when, "effect": "review"}
        return rule | {"expires_after_seconds": seconds}

    denial = {"name": "no-cancel", "tools": ["cancel_round"], "effect": "deny"}
    run.set_policy(denial, waits("timed", 300), waits("swept", 3601))
    # A replay reports the proposal that the denial left.
    assert run.agent("cancel_round")["code"] in ("denied", "rejected")
    names = ("rejected", "withdrawn", "stale", "timed", "swept")
    held = {name: done(run.agent("set_round_name", name=name)) for name in names}
    assert run.review("reject", held["rejected"], reason="No.")["status"] == "rejected"
    done(run.agent("withdraw_proposal", proposal_id=held["withdrawn"]["proposal_id"]))
    done(run.person("set_round_name", name="Mine"))
    run.review("approve", held["stale"])
    deadlines = [run.proposal(held[name])["expires_at"] for name in ("timed", "swept")]
    run.wait_until(datetime.fromisoformat(deadlines[1]))
    run.settle()
    ends = [run.proposal(held[name])["decisions"][-1] for name in names]
    assert [end["transition"] for end in ends] == ["rejected", *["expired"] * 4]
    for end, deadline in zip(ends[3:], deadlines, strict=True):
        assert datetime.fromisoformat(end["at"]) >= datetime.fromisoformat(deadline)

    run.configure(daily_cap=len(names) + 1)
    done(run.agent("set_round_name", name="still waiting"))
    assert run.agent("set_round_name", name="one too many")["code"] == "daily_cap"
    assert run.read("get_board")["session"]["name"] == "Mine"


def delivered(run, pair, address):
    """Resend as a careful person would: only after finding nothing in the sent mail."""
    while True:
        run.settle()
        (standing,) = run.read("get_influencer", influencerId=pair["influencerId"])["enrollments"]
        draft, copies = standing["draft"], [each["To"] for each in run.mail].count(address)
        assert copies <= 1, "a message was sent twice"
        if draft["status"] == "sent" or copies:
            assert copies, "a message was recorded as sent, and was not"
            assert draft["status"] == "sent" or draft["error"]["code"] == "delivery_unknown"
            return
        done(run.person("resend_message", **pair))


def a_campaign(run):
    def pair(handle):
        (found,) = run.read("list_influencers", search=handle)["influencers"]
        return {"influencerId": found["id"], "campaignId": campaign}

    def connect(**connection):
        assert run.owner("mail.connect", "PUT", "mailbox", {"address": USER} | connection).accepted

    campaign = done(run.agent("create_campaign", name="Fall", brief="Flasks."))["campaign"]["id"]
    done(run.agent("update_campaign", campaignId=campaign, offer="A flask"))
    done(run.agent("upsert_influencer", handle="ana", email="ana@example.com"))
    rows = [{"handle": name, "email": f"{name}@example.com"} for name in ("bob", "cyd", "eve")]
    assert done(run.person("import_influencers", rows=[*rows, {"handle": "dee"}]))["created"] == 4
    ana, bob, cyd, dee, eve = everyone = [pair(h) for h in ("ana", "bob", "cyd", "dee", "eve")]
    ids = [each["influencerId"] for each in everyone]
    done(run.agent("enroll_influencer", campaignId=campaign, influencerIds=ids))
    assert len(run.read("list_campaigns")["campaigns"]) == 1

    connect(provider="ses")
    done(run.person("update_mailbox", signature="The team"))
    approved(run, "generate_dm", {"text": "Hello Ana"}, **ana)
    delivered(run, ana, "ana@example.com")
    assert run.agent("generate_dm", tone="casual", **ana)["code"] == "conflict"
    connect(provider="smtp", host="127.0.0.1", port=run.office.port, password=PASSWORD)
    run.office.script[:] = ["451 Later", "550 No"]
    approved(run, "generate_dm", **bob)
    delivered(run, bob, "bob@example.com")
    run.review("reject", done(run.agent("generate_dm", **cyd)), reason="Too stiff.")
    approved(run, "generate_dm", **dee)
    done(run.person("mark_dm_sent", **dee))

    # More drafts than one commit can erase.
    own = [[f"Draft {take}, text {n}" for n in range(3)] for take in range(5)]
    drafts = [done(run.agent("generate_dm", variants=texts, **eve)) for texts in own]
    done(run.person("delete_influencer", influencerId=eve["influencerId"]))
    assert run.owner("mail.disconnect", "DELETE", "mailbox").accepted
    run.settle()
    assert [run.proposal(each)["arguments"] for each in drafts] == [{}] * 5
    assert run.read("list_influencers")["total"] == 4
    assert sorted(each["To"] for each in run.mail) == ["ana@example.com", "bob@example.com"]


def access(run):
    issued = run.owner("token.issue", "POST", "tokens", {"name": "new"}).answer
    run.token = issued["token"]
    pending = done(run.agent("cancel_round"))
    assert run.owner("token.revoke", "DELETE", f"tokens/{issued['id']}").accepted
    assert run.agent("set_submissions", open=True)["code"] == "unauthenticated"
    run.review("approve", pending)
    assert run.proposal(pending)["status"] == "expired"
    assert len(run.logged("token.revoke")) == 1, "one revocation was logged twice"

    assert run.owner("moderator.add", "POST", "moderators", {"name": "Mo"}).accepted
    run.owner("moderator.remove", "POST", "moderators/remove", {"name": "Mo"})
    assert run.world.app.people.moderators(run.workspace) == []
    run.owner("webhook.clear", "DELETE", "webhook")


STORIES = [a_round, votes_at_the_last_moment, proposals_that_never_run, a_campaign, access]
