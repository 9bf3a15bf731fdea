"""Slack on loopback: the Web API methods that Greenroom calls, and the requests that clicks send.

Payloads, error codes and limits follow Slack's documentation. slack-sdk signs the requests, and its
models check each message's blocks.
"""

import json
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import parse_qsl, urlencode

from slack_sdk.models.blocks import Block
from slack_sdk.models.views import View
from slack_sdk.signature import SignatureVerifier

BOT_TOKEN, SIGNING_SECRET = "xoxb-made-up", "made-up-signing-secret"
TEAM, MAIN, FINANCE = "T0TEAM", "C0MAIN", "C0FINANCE"


@dataclass
class Posted:
    channel: str
    ts: str
    at: object
    text: str
    blocks: list
    thread_ts: str | None = None

    @property
    def words(self):
        return "\n".join(each["text"] for each in texts(self.blocks))

    @property
    def buttons(self):
        rows = [block["elements"] for block in self.blocks if block["type"] == "actions"]
        return {button["text"]["text"]: button for row in rows for button in row}


def texts(node):
    if isinstance(node, dict) and isinstance(node.get("text"), str):
        yield node
    elif isinstance(node, dict | list):
        for each in node.values() if isinstance(node, dict) else node:
            yield from texts(each)


@dataclass
class Slack:
    clock: object
    channels: set = field(default_factory=lambda: {MAIN, FINANCE})
    users: dict = field(default_factory=dict)
    messages: list = field(default_factory=list)
    # What one person alone was told, as (user, words).
    told: list = field(default_factory=list)
    dialogs: list = field(default_factory=list)
    calls: list = field(default_factory=list)
    # Answers to give first, by method: an error code, or a status and headers.
    failures: dict = field(default_factory=dict)
    ids: count = field(default_factory=lambda: count(1))

    def member(self, email, **fields):
        id = f"U0{next(self.ids)}"
        user = {"id": id, "team_id": TEAM, "deleted": False, "is_bot": False}
        self.users[id] = user | {"is_email_confirmed": True, "profile": {"email": email}} | fields
        return id

    def answer(self, post):
        method = post.path.removeprefix("/api/")
        self.calls.append((method, self.clock.now()))
        as_json = "json" in post.headers.get("Content-Type", "")
        sent = post.json if as_json else dict(parse_qsl(post.body.decode()))
        if post.headers["Authorization"] != f"Bearer {BOT_TOKEN}":
            result = "invalid_auth"
        elif self.failures.get(method):
            result = self.failures[method].pop(0)
        else:
            result = getattr(self, method.replace(".", "_"))(**sent)
        if isinstance(result, tuple):
            return *result, b'{"ok": false, "error": "ratelimited"}' if result[
                0
            ] == 429 else b"Oops"
        reply = {"ok": False, "error": result} if isinstance(result, str) else {"ok": True} | result
        return 200, {"Content-Type": "application/json"}, json.dumps(reply).encode()

    def auth_test(self):
        return {"team": "Sample Team", "team_id": TEAM, "user_id": "U0BOT"}

    def users_info(self, user, **_):
        return {"user": self.users[user]} if user in self.users else "user_not_found"

    def chat_postMessage(self, channel, text, blocks=(), thread_ts=None, **_):
        message = Posted(
            channel, f"{next(self.ids)}.000100", self.clock.now(), text, blocks, thread_ts
        )
        if channel in self.users:
            self.told.append((channel, message.words))
        elif channel not in self.channels:
            return "not_in_channel"
        elif not valid(blocks):
            return "invalid_blocks"
        else:
            self.messages.append(message)
        return {"channel": channel, "ts": message.ts}

    def chat_update(self, channel, ts, text, blocks):
        found = [each for each in self.messages if (each.channel, each.ts) == (channel, ts)]
        if not (found and valid(blocks)):
            return "invalid_blocks" if found else "message_not_found"
        found[0].text, found[0].blocks = text, blocks
        return {"channel": channel, "ts": ts}

    def chat_postEphemeral(self, channel, user, text, blocks):
        return self.chat_postMessage(user, text, blocks)

    def views_open(self, trigger_id, view):
        View(**view).validate_json()
        self.dialogs.append(view | {"id": f"V0{next(self.ids)}"})
        return {"view": self.dialogs[-1]}

    def click(self, user, message, label):
        button = message.buttons[label]
        action = {name: button[name] for name in ("type", "action_id", "text", "value")}
        return {
            "type": "block_actions",
            "team": {"id": TEAM, "domain": "sample"},
            "user": {"id": user, "team_id": TEAM},
            "container": {
                "type": "message",
                "message_ts": message.ts,
                "channel_id": message.channel,
            },
            "channel": {"id": message.channel, "name": "reviews"},
            "message": {"type": "message", "ts": message.ts, "blocks": message.blocks},
            "trigger_id": f"{next(self.ids)}.2.abc",
            "actions": [action | {"block_id": "x1", "action_ts": f"{next(self.ids)}.000200"}],
        }

    def submit(self, user, text):
        view = self.dialogs[-1]
        [block] = view["blocks"]
        value = {block["element"]["action_id"]: {"type": "plain_text_input", "value": text}}
        return {
            "type": "view_submission",
            "team": {"id": TEAM, "domain": "sample"},
            "user": {"id": user, "team_id": TEAM},
            "view": view | {"state": {"values": {block["block_id"]: value}}},
        }

    def signed(self, payload, secret=SIGNING_SECRET):
        """The body and headers of the request that Slack sends."""
        body, timestamp = (
            urlencode({"payload": json.dumps(payload)}),
            str(int(self.clock.now().timestamp())),
        )
        signature = SignatureVerifier(secret).generate_signature(timestamp=timestamp, body=body)
        return body.encode(), {
            "content-type": "application/x-www-form-urlencoded",
            "x-slack-request-timestamp": timestamp,
            "x-slack-signature": signature,
        }


def valid(blocks):
    for block in Block.parse_all(list(blocks)):
        block.to_dict()
    filled = all(each["text"] for each in texts(list(blocks)))
    return filled and len(blocks) <= 50 and len(json.dumps(blocks)) < 13_000
