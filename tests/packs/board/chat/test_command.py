import json
import subprocess

from tests.harness.running import GREENROOM


def test_ideas_and_removals_reach_the_board_with_a_token_that_lasts_for_the_run(dev, irc):
    dev.cli("workspace", "create", "twitch", "--pack", "board")
    command = [GREENROOM, "chat", "twitch", "twitch", "#Stage", "--json", "--data", str(dev.data)]
    server = ["--server", f"127.0.0.1:{irc.port}"]
    with subprocess.Popen([*command, *server], stdout=subprocess.PIPE) as bot:
        try:
            chat = irc.accept().admit()
            chat.say("!challenge Win without jumping \U000e0000")
            chat.say("!vote 1")
            chat.say("!challenge Deleted", id="rude")
            chat.say("!challenge From a troll", user_id="8")
            chat.say("!challenge Before a timeout", user_id="9")
            chat.send(
                "@target-msg-id=rude :tmi.twitch.tv CLEARMSG #stage :!challenge Deleted",
                "@target-msg-id=other :tmi.twitch.tv CLEARMSG #stage :hello",
                "@room-id=1;target-user-id=8 :tmi.twitch.tv CLEARCHAT #stage :troll",
                "@ban-duration=1;room-id=1;target-user-id=9 :tmi.twitch.tv CLEARCHAT #stage :loud",
                "@room-id=1 :tmi.twitch.tv CLEARCHAT #stage",
            )
            chat.say("!challenge After a timeout", user_id="9")
            chat.settle()
        finally:
            bot.terminate()
        outcomes = {"accepted": 5, "refused": 1, "taken_down": 3}
        assert (json.load(bot.stdout), bot.wait()) == (outcomes, 0)
    assert chat.heard[1].startswith("NICK justinfan")
    [later, idea] = dev.cli("call", "twitch", "get_board")["challenges"]
    assert later["rawText"] == "After a timeout"
    assert (idea["rawText"], idea["authorDisplayName"]) == ("Win without jumping", "Ana")
    [token] = dev.cli("token", "list", "twitch")
    assert (token["role"], bool(token["revoked_at"])) == ("chat", True)
