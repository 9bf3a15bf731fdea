from greenroom.notifications import webhooks
from greenroom.notifications.messages import Message
from tests.gate import notes
from tests.harness.demo_shop import change_set, connected_shop, move, refund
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


def test_a_change_set_is_announced_with_its_steps_and_how_far_it_got(hook, tmp_path):
    hook.connect()
    with connected_shop(hook.world.app, hook.owner, tmp_path):
        agent = hook.world.agent(hook.world.app.workspaces.owner("desk"))
        changes = change_set(move(1), refund(2, cents=5000), move(3))
        id = hook.world.call(agent, "propose_changes", **changes)["proposal_id"]
        [waiting] = hook.wait(seconds=2)
        hook.world.gate.approve(hook.owner, id)
        hook.world.run_jobs()
    [failed] = hook.wait(minutes=1)

    first = {"number": 1, "tool": "shop_update_order", "status": "waiting"}
    assert waiting["data"]["proposals"][0]["steps"][0] == first
    statuses = [step["status"] for step in failed["data"]["proposals"][0]["steps"]]
    assert statuses == ["executed", "failed", "waiting"]
    told = Message("", "desk", [hook.world.gate.look(hook.owner, id)]).body("discord")
    assert "(failed, 1 of 3 steps done)" in told["content"]
