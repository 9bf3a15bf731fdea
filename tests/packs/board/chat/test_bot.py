"""The bot between a loopback IRC server and a loopback API that can be made to misbehave."""

import asyncio
import json
import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest

from greenroom import Refusal
from greenroom.packs.board.chat import relay, twitch
from greenroom.packs.board.chat.twitch import Line
from tests.harness.receiver import receiving
from tests.harness.running import eventually


class Bot:
    def __init__(self, irc, api, threads):
        self.api, self.taken, self.said = api, [], []
        self.relay = relay.Relay(f"http://127.0.0.1:{api.port}/", "grn_x", self.said.append)
        login = twitch.sign_in("Bot", "oauth:abc123\n")
        chat = twitch.Twitch("stage", login, "127.0.0.1", irc.port, self.relay, self.said.append)
        api.answer, self._stopped = self._answer, False
        self.run = threads.submit(lambda: asyncio.run(chat.run(self._until_stopped())))

    async def _until_stopped(self):
        while not self._stopped:
            await asyncio.sleep(0.01)

    def _answer(self, post):
        messages = post.json["messages"]
        if self.api.script:
            return self.api.script.popleft()
        if any("poison" in each["text"] for each in messages):
            return 400, {}
        self.taken += messages
        return 200, {}, json.dumps({"results": [{"outcome": "accepted"}] * len(messages)}).encode()

    def stop(self):
        """Stop it as a signal would, and return the texts that the API has taken."""
        self._stopped = True
        self.run.result(20)
        return [each["text"] for each in self.taken]


@pytest.fixture
def start(irc, monkeypatch):
    monkeypatch.setattr(relay, "INTERVAL_SECONDS", 0.01)
    bots = []
    with receiving() as api, ThreadPoolExecutor() as threads:
        yield lambda: bots.append(Bot(irc, api, threads)) or bots[-1]
        for bot in bots:
            bot._stopped = True


def test_it_signs_in_and_reports_only_this_channels_commands(irc, start):
    bot, chat = start(), irc.accept().admit()
    chat.say("hello !vote 1")
    chat.say("!vote 2", source_room_id="99")
    chat.say("!vote 3", id="first", display_name=r"김\s\:\\", source_room_id="1")
    chat.say("!vote 3", id="first")
    chat.say("\x01ACTION !challenge say :) twice\x01", id="second", display_name="")
    chat.send("", "@ :", ":tmi.twitch.tv PRIVMSG", ":x!x@x PRIVMSG #stage :!vote 4")
    chat.settle()
    bot.stop()
    capabilities = "CAP REQ :twitch.tv/tags twitch.tv/commands"
    assert chat.heard == [capabilities, "PASS oauth:abc123", "NICK bot", "JOIN #stage"]
    assert [tuple(each.values()) for each in bot.taken] == [
        ("first", "7", "김 ;\\", "!vote 3"),
        ("second", "7", "ana", "\x01ACTION !challenge say :) twice\x01"),
    ]


def test_on_reconnect_the_old_connection_is_read_until_it_ends(irc, start):
    bot, old = start(), irc.accept().admit()
    old.send(":tmi.twitch.tv RECONNECT")
    old.say("!vote 1")
    new = irc.accept().admit()
    for connection in (old, new):
        connection.say("!vote 2", id="twice")
        connection.settle()
    old.close()
    new.say("!vote 3")
    new.settle()
    assert bot.stop() == ["!vote 1", "!vote 2", "!vote 3"]
    assert bot.said == ["Reading #stage."] * 2


def test_a_dropped_connection_is_replaced_and_its_half_line_forgotten(irc, start):
    bot, dropped = start(), irc.accept().admit()
    dropped.socket.sendall(b"@id=a;user-id=7 :ana!a@a PRIVMSG #stage :!vote 1")
    dropped.close()
    chat = irc.accept().admit()
    chat.say("!vote 12")
    chat.settle()
    assert bot.stop() == ["!vote 12"]


def test_a_silent_connection_is_pinged_and_then_replaced(irc, start, monkeypatch):
    bot, silent = start(), irc.accept().admit()
    eventually(lambda: bot.said, pause=0.01)
    monkeypatch.setattr(twitch, "SILENCE_SECONDS", 0.05)
    silent.settle()
    assert [silent.read(), silent.read()] == ["PING :greenroom", ""]
    assert irc.accept().read().startswith("CAP REQ")


def test_nothing_is_lost_or_reordered_while_the_api_is_busy(irc, start):
    bot, chat = start(), irc.accept().admit()
    bot.api.script += [(503, {"Retry-After": "1"}), (429, {}), None, (502, {})]
    bot.api.script += [(200, {}, b"<h1>Sign in to this network</h1>"), (200, {}, b"{}")]
    texts = [f"!challenge number {n}" for n in range(250)]
    for text in [*texts[:120], "!challenge poison", *texts[120:]]:
        chat.say(text)
    chat.settle()
    assert bot.stop() == texts
    assert max(len(post.json["messages"]) for post in bot.api.posts) == 100
    assert bot.relay.outcomes == {"accepted": 250, "refused": 1}


def test_a_post_that_is_under_way_when_it_stops_is_not_sent_again(irc, start):
    bot, chat = start(), irc.accept().admit()

    def slowly(post):
        bot._stopped = True
        chat.read()  # Returns when the bot hangs up.
        return bot._answer(post)

    bot.api.answer = slowly
    chat.say("!vote 1")
    bot.run.result(20)
    assert bot.stop() == ["!vote 1"]
    assert bot.relay.outcomes == {"accepted": 1}


def test_a_revoked_chat_token_stops_it(irc, start):
    bot, chat = start(), irc.accept().admit()
    bot.api.script.append((401, {}))
    chat.say("!vote 1")
    with pytest.raises(Refusal, match="answered 401"):
        bot.run.result(20)


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        (":tmi.twitch.tv NOTICE * :Login authentication failed", "authentication failed"),
        ("@msg-id=msg_channel_suspended :tmi.twitch.tv NOTICE #stage :Suspended.", "Suspended"),
        ("CAP * NAK :twitch.tv/tags", "will not send the tags"),
        ("", "no channel stage"),
    ],
)
def test_what_retrying_cannot_mend_stops_it(irc, start, monkeypatch, line, sentence):
    bot, chat = start(), irc.accept()
    chat.greet()
    monkeypatch.setattr(twitch, "SILENCE_SECONDS", 0.05)
    chat.send(line)
    with pytest.raises(Refusal, match=sentence):
        bot.run.result(20)


def test_it_says_nothing_to_a_server_that_it_cannot_verify(irc, start, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    bot = start()
    with pytest.raises((ssl.SSLError, ConnectionError)):
        irc.accept()
    assert "CERTIFICATE_VERIFY_FAILED" in eventually(lambda: bot.said, pause=0.01)[0]


def test_a_channel_is_read_as_people_paste_it():
    typed = ["Stage_1", " #stage_1", "@Stage_1", "https://www.twitch.tv/stage_1/?sr=a"]
    assert {twitch.account_name(each) for each in typed} == {"stage_1"}
    with pytest.raises(Refusal, match="not a Twitch name"):
        twitch.account_name("stage\r\nPRIVMSG #stage :hi")


def test_tag_escapes_follow_ircv3():
    line = Line.parse(rb"@a=\r\n\x\;b;c=1=2 PING  x :a :b" + b"\xff\r\n")
    assert (line.tags, line.parameters) == (
        {"a": "\r\nx", "b": "", "c": "1=2"},
        ["x", "a :b\ufffd"],
    )
