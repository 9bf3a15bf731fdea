import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from greenroom.packs.board.chat_commands import Suggest, VoteFor, read_command
from greenroom.packs.board.parser import parse

TIME_LIMITS = {
    30: [
        "half a minute to win",
        "hold it for thirty seconds",
        "삼십 초 버티기",
        "win in 0:30",
        "read John 3:16 aloud in 30 seconds",
        "reach wave 5 30s",
    ],
    45: ["stay alive for 45s", "a 45-second lap", "forty-five secs", "45 s limit", "45초 안에"],
    60: ["win in a minute", "5 kills, 60s", "1분 컷", "jump every 10 seconds for 1 min"],
    90: [
        "Three ollies in 90 SECONDS",
        "one lap in 1:30",
        "one lap, 1:30",
        "survive 1:30",
        "top of the hill in 1m30s",
        "in 1m 30s",
        "in 1m30",
        "in 1min30",
        "in 1 min 30",
        "1 minute and 30 seconds",
        "in 1.5 minutes",
        "in 1,5 min",
        "a minute and a half",
        "one and a half minutes",
        "in ９０ seconds",
        "1분 30초 안에 클리어",
        "1분30초",
        "일분삼십초 안에",
        "1분 반 동안 버티기",
    ],
    120: [
        "9 goals in under 2 minutes",
        "hold a manual for 10 seconds within two minutes",
        "a hundred and twenty seconds",
        "sub-2:00 lap",
        "in a couple of minutes",
        "10초마다 점프, 제한시간 2분",
    ],
    300: ["win in 5m", "5m time limit", "time limit: 5 mins", "오 분 안에", "sub-5 minute run"],
    600: ["knives only in 10 min", "10min", "십 분 안에 우승", "보스를10분내에 잡기"],
    900: ["in a quarter of an hour"],
    1800: ["in half an hour", "in 0.5h", "30분 이내"],
    3600: ["within an hour", "in 1hr", "in 1:00:00", "한 시간 안에", "in 3,600 seconds"],
    None: [
        "land a 300m snipe",
        "get a kill within 5m of the flag",
        "run for 40m",
        "drive at 30 m/s",
        "reach floor 7 without jumping",
        "land three 360s",
        "sink five 3s",
        "only use AK-47s",
        "win a second match",
        "get 3 S ranks",
        "play until 9:30 pm",
        "Read John 3:16 aloud",
        "win with a score of 2:10",
        "reload every 20 seconds",
        "5 stars on 3 maps",
        "이 분위기 그대로 우승",
        "체력 3분의 1로 클리어",
    ],
}
ATTEMPTS = {
    1: [
        "a backflip, one attempt",
        "clear it first try",
        "1st attempt",
        "in a single try",
        "in one go",
        "clear it with one life",
        "no retries",
        "원트에 클리어",
        "한 번에 성공하기",
        "첫 시도에 깨기",
    ],
    2: ["in 1m30s, two attempts", "one retry", "by the second try", "두 번의 기회", "재도전 1번"],
    3: [
        "no potions, 3 tries",
        "3tries",
        "attempts: 3",
        "three chances",
        "기회는 세 번",
        "3트 안에",
    ],
    25: ["twenty five goes", "max attempts 25", "스물다섯 번 안에", "25회 도전"],
    None: [
        "try to win",
        "collect 3 lives",
        "try 3 kickflips",
        "get 4 kills",
        "킥플립 5번",
        "3트랙 완주",
    ],
}


def cases(table):
    return [(text, value) for value, texts in table.items() for text in texts]


@pytest.mark.parametrize(("text", "seconds"), cases(TIME_LIMITS))
def test_time_limits_are_read_as_people_type_them(text, seconds):
    reading = parse(text)
    assert (reading.time_limit_seconds, reading.warnings) == (seconds, [])


@pytest.mark.parametrize(
    ("text", "failures"),
    [
        ("Survive for 5 minutes", []),
        ("last 90s without healing", []),
        ("hold a wheelie for 20 seconds, 2 tries", ["No attempts are left"]),
        ("3분 동안 버티기", []),
        ("survive the wave in under 2 minutes", ["Time runs out"]),
        ("beat the last boss, 5 min", ["Time runs out"]),
        ("5 kills, 60s", ["Time runs out"]),
    ],
)
def test_running_out_of_time_is_a_failure_unless_lasting_is_the_goal(text, failures):
    reading = parse(text)
    assert (bool(reading.time_limit_seconds), reading.failure_conditions) == (True, failures)


@pytest.mark.parametrize(("text", "attempts"), cases(ATTEMPTS))
def test_attempts_are_read_as_people_type_them(text, attempts):
    assert parse(text).max_attempts == attempts


@pytest.mark.parametrize(
    "text",
    [
        "win in 3 seconds",
        "in 5 hours",
        "in 1h30m",
        "in 2 days",
        "100 tries",
        "0 tries",
        "5000 kills",
    ],
)
def test_a_value_out_of_range_is_left_out_with_a_warning(text):
    reading = parse(text)
    assert (reading.time_limit_seconds, reading.max_attempts, reading.targets) == (None, None, [])
    assert len(reading.warnings) == 1
    assert reading.needs_review


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("Land six heelflips in 80 seconds, two tries", [("heelflips", 6, "at_least", False)]),
        ("3 headshots in a row", [("headshots", 3, "at_least", True)]),
        (
            "exactly 7 goals and at most 2 fouls",
            [("goals", 7, "exactly", False), ("fouls", 2, "at_most", False)],
        ),
        ("land three 360s", [("360s", 3, "at_least", False)]),
        ("킥플립 다섯 번 연속", [("킥플립 다섯 번", 5, "at_least", True)]),
        ("2분 안에 10킬", [("10킬", 10, "at_least", False)]),
        ("beat level 5 blindfolded", []),
        ("a 300 m snipe", []),
    ],
)
def test_counts_become_targets(text, targets):
    assert [tuple(dict(target).values()) for target in parse(text).targets] == targets


@pytest.mark.parametrize(
    ("text", "kind", "label"),
    [
        ("win with shotguns only in 5 min", "loadout", "shotguns only"),
        ("beat the boss no healing, 2 tries", "technique", "no healing"),
        ("Finish without jumping", "movement", "without jumping"),
        ("점프 없이 클리어", "movement", "점프 없이"),
        ("권총만 사용해서 우승", "loadout", "권총만 사용해서"),
    ],
)
def test_restrictions_become_constraints(text, kind, label):
    assert [(found.kind, found.label) for found in parse(text).constraints] == [(kind, label)]


PIECES = [
    "1",
    "90",
    "9" * 30,
    ":",
    ".",
    ",",
    " ",
    "m",
    "s",
    "half",
    "a",
    "분",
    "십",
    "번",
    "트",
    "٣",
]


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from([*PIECES, " tries", " no "]) | st.text(max_size=9), max_size=40))
def test_any_text_gives_a_valid_reading(pieces):
    text = "x " + "".join(pieces)
    assert parse(text).title.startswith("x")
    assert read_command(f"!challenge {text}").text.startswith("x")


@pytest.mark.parametrize(
    "message",
    [
        "!vote 2",
        "  !VOTE   2 ",
        "!vote #2",
        "!vote2",
        "! vote: 2",
        "!vote 2 \U000e0000",
        "!vote 2 \u034f",
        "\u200b!vote\u00a02\u2800",
        "\u200e!vote \u200e2",
        "@streamer !vote 2",
        "\x01ACTION !vote 2\x01",
        "!vote 2 please Kappa",
        "!vote 2!",
        "！vote ２",
        "!vote 2번",
        "!vote 2\ufe0f\u20e3",
    ],
)
def test_a_vote_is_read_however_it_is_sent(message):
    assert read_command(message) == VoteFor(2)


@pytest.mark.parametrize("message", ["!vote", "!vote pizza", "!vote -1", "!vote 1.5", "!vote 1v1"])
def test_a_vote_without_a_whole_number_has_no_position(message):
    assert read_command(message) == VoteFor(None)


@pytest.mark.parametrize("message", ["hello", "type !vote 2", "!voted 2", "!challenges", ""])
def test_other_chat_is_no_command(message):
    assert read_command(message) is None


def test_a_suggestion_keeps_its_case_and_emoji():
    message = "@mod !Challenge  Win as 👩\u200d🚀 \U000e0000"
    assert read_command(message) == Suggest("Win as 👩\u200d🚀")
