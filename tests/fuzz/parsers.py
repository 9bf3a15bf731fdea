"""Fuzz targets for the two parsers that read what viewers type."""

import re
from pathlib import Path

from greenroom.packs.board import chat_commands, numerals, parser, time_and_attempts
from greenroom.packs.board.chat_commands import Suggest, VoteFor, read_command, visible
from greenroom.packs.board.draft import ParsedChallenge
from tests.packs.board.test_parser import TIME_LIMITS


def words_in(*modules):
    """Coverage cannot see into a regular expression, so the fuzzer is given its vocabulary."""
    source = "".join(Path(module.__file__).read_text() for module in modules)
    return {f"{word} " for word in re.findall(r"[a-z]{2,}", source)} | set(
        re.findall(r"[가-힣]+", source)
    )


def typed(data):
    return data.decode(errors="ignore")[:500]


class Chat:
    max_length = 600
    seeds = ("!vote 2", "@host ！Vote: #３\U000e0000", "\x01ACTION !challenge win in 90s\x01")
    words = words_in(chat_commands) | set("\u034f\u200b\u200d\u2800\u3164\u202e٣①²İıſK")

    def check(self, data):
        text = typed(data)
        command = read_command(text)
        assert visible(visible(text)) == visible(text)
        assert read_command(f" {text} \U000e0000") == command
        match command:
            case VoteFor(position):
                assert "vote" in visible(text).casefold()
                assert position is None or 0 <= position <= 9999
            case Suggest(idea):
                assert idea in visible(text)
                assert read_command(f"!challenge : {idea}") == command


class Challenge:
    max_length = 600
    seeds = (
        *(text for texts in TIME_LIMITS.values() for text in texts),
        "exactly twenty-one headshots in a row, pistol only, no healing, 3 attempts",
        "점프 없이 보스 세 마리 잡기, 기회는 두 번",
    )
    words = words_in(time_and_attempts, numerals, parser) | set("٣①²½ﷺ㎞")

    def check(self, data):
        if text := typed(data).strip():
            reading = parser.parse(text)
            assert ParsedChallenge.model_validate_json(reading.model_dump_json()) == reading
            assert parser.parse(f" {text.replace(' ', '  ')}\r\n") == reading
