import pytest

from greenroom.packs.board.blocklist import first_blocked

WORDS = ["ass", "hell", "Bad Word", "god", "바보", "시발", "ควาย", "дурак", "🍆"]
DISGUISED = {
    "ass": [
        "ASS",
        "kick ass!",
        "kick 4 s s",
        "a s s",
        "a.s.s",
        "@$$",
        "a55",
        "asssss",
        "xX_ass_Xx",
        "ass's",
    ],
    "hell": ["h3ll", "he11", "ｈｅｌｌ", "𝓱𝓮𝓵𝓵", "hëll", "НЕLL", "ʜᴇʟʟ", "he\u200bll", "hell99"],
    "Bad Word": ["badword", "bad    word", "b-a-d w0rd", "bаd wοrd", "🅱ad wørd", "baaaad word"],
    "god": ["g̸̢̛o̷d̶", "g🔥o🔥d", "g o d", "g 0 d", "🇬🇴🇩"],
    "바보": ["바 보", "이 바보야", "바보들은"],
    "ควาย": ["ไอ้ควายเอ้ย"],
    "дурак": ["ДУРАК"],
    "🍆": ["eat a🍆"],
}
INNOCENT = [
    "Classic assassin run, no passes",
    "say hello to the shell",
    "he'll do a good job",
    "win in 45s",
    "play as 5 heroes",
    "a 55-second lap",
    "as soon as possible",
    "bad wording",
    "시발점에서 출발",
    "",
]


@pytest.mark.parametrize(
    ("text", "word"), [(text, word) for word, texts in DISGUISED.items() for text in texts]
)
def test_a_blocked_word_is_found_however_it_is_disguised(text, word):
    assert first_blocked(text, WORDS) == word


@pytest.mark.parametrize("text", INNOCENT)
def test_innocent_words_that_contain_one_are_spared(text):
    assert first_blocked(text, WORDS) is None
