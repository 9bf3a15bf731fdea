from greenroom.notifications import webhooks
from tests.gate import notes
from tests.notifications import test_webhook

hook, receiver = test_webhook.hook, test_webhook.receiver


def test_a_failure_that_needs_attention_is_announced_like_a_pending_proposal(hook, monkeypatch):
    monkeypatch.setattr(notes, "on_post", [lambda: 1 / 0])
    hook.connect()
    id = hook.world.call(hook.agent, "post_note")["proposal_id"]
    hook.world.run_jobs()

    [body] = hook.wait(seconds=2)

    [proposal] = body["data"]["proposals"]
    assert (body["type"], proposal["id"]) == ("proposals.needs_attention", id)
    assert proposal["error"]["code"] == "delivery_unknown"


def test_endings_are_announced_once_each_from_when_they_are_asked_for(hook, receiver, monkeypatch):
    monkeypatch.setattr("greenroom.notifications.announcements.BATCH", 2)
    hook.world.call(hook.agent, "like")
    url = f"https://hooks.example:{receiver.port}/"
    secret = webhooks.connect(hook.world.gate, hook.owner, url, None, ["ended"]).signing_secret
    edited, rejected, _ = hook.propose(), hook.propose(), hook.propose()
    assert hook.wait(seconds=2) == []
    hook.world.gate.reject(hook.owner, rejected, "No.")
    hook.world.gate.approve(hook.owner, edited, {"text": "mine"})
    liked = hook.world.call(hook.agent, "like")["proposal_id"]

    assert hook.ids(seconds=2) == [[rejected, edited], [liked]]

    body = hook.verified(secret, receiver.posts[0])
    statuses = [each["status"] for each in body["data"]["proposals"]]
    assert (body["type"], statuses) == ("proposals.ended", ["rejected", "executed"])
    assert hook.ids(minutes=1) == []
