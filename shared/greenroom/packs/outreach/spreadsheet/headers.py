"""Which field a column's title names."""

import re

from greenroom.packs.outreach.profile import fold
from greenroom.packs.outreach.wishes import is_opt_out_label

# Each field, and its titles. These are compared without case, spaces, punctuation, a note in
# brackets or "Instagram".
SPELLINGS: dict[str, str] = {
    "handle": "handle handles username usernames user account accountname accounthandle "
    "핸들 계정 계정명 아이디 사용자이름 사용자명",
    "link": "url link profile profileurl profilelink accounturl accountlink channelurl "
    "링크 프로필 프로필링크 프로필url 계정링크 계정url",
    "name": "name fullname displayname realname contactname 이름 성명 성함 활동명",
    "first_name": "firstname first givenname forename",
    "last_name": "lastname last surname familyname",
    "email": "email emails emailaddress mail contactemail businessemail publicemail "
    "이메일 이메일주소 메일 메일주소",
    "followers": "followers follower followercount followerscount offollowers numberoffollowers "
    "nooffollowers totalfollowers followersinmillions followersinthousands "
    "팔로워 팔로워수 팔로어 팔로어수",
    "grade": "grade 등급",
    "category": "category categories niche topic topics maintopic 카테고리 분야 분류",
    "bio": "bio biography about 소개 소개글 자기소개 바이오",
    "platform": "platform network socialnetwork 플랫폼",
    "opt_out": "blocked remove removed exclude excluded stop donotuse",
    "opt_in": "",
    "notes": "notes note comments comment remarks remark memo 메모 비고",
    "status": "rating 상태",
    "needs_check": "needscheck",
    "ignore": "",
}
_FIELDS = {spelling: field for field, words in SPELLINGS.items() for spelling in words.split()}
# On ranking sites these hold the handle in one list and the display name in the next.
_NAME_OR_HANDLE = {"name", "channel", "channelinfo", "channelname", "creator", "creatorname", ""}
_OURS = re.compile("^(influencer|creator|인플루언서)?(instagram|insta|ig|인스타그램|인스타)?")
_NOTE = re.compile(r"\(.*\)|\[.*\]")
_OPT_IN = re.compile(
    r"(?:e?mail|marketing|contact|gdpr)*(?:opt(?:ed)?in|consent|permission|subscribed)(?:status)?"
    r"|(?:ok(?:ay)?to|can(?:we)?|may(?:we)?|(?:permission|consent|allowed)to)(?:contact|e?mail|dm)"
    r"|contact(?:able|ok|allowed)|accepts(?:email)?marketing|수신동의(?:여부)?"
)
INSTAGRAM = re.compile(r"insta|\big\b|인스타")
OTHER_NETWORK = re.compile(
    r"tik ?tok|you ?tube|youtu\.be|twitter|facebook|twitch|snapchat|pinterest|linkedin|threads"
    r"|substack|telegram|blog|bluesky|weibo|douyin|xiaohongshu|lemon8|reddit|discord|patreon|tumblr"
    r"|podcast|\b(?:tt|yt|fb|x|snap|vk|kick)\b|틱톡|유튜브|블로그|트위터|페이스북"
)
_SOMEONE_ELSE = re.compile(r"manage|mgmt|\bagen[ct]|assistant|매니저|소속사")


def field_of(title: str) -> str | None:
    text = fold(title[:100])
    if is_opt_out_label(_NOTE.sub("", text)):
        return "opt_out"
    if is_for_others(title):
        return None
    subject, rest = _split(text)
    if _OPT_IN.fullmatch(rest) or text == "contact?":
        return "opt_in"
    if subject and rest in ("", "id"):
        return "handle" if says_instagram(title) or rest else "name"
    if text == "@":
        return "handle"
    # Of "Category 1" and "Category 2", the first.
    return "status" if rest.endswith("status") else _FIELDS.get(rest.removesuffix("1"))


def may_hold_handles(title: str) -> bool:
    """Whether only the column's values can tell if it holds handles."""
    return any(parts := _split(fold(title[:100]))) and parts[1] in _NAME_OR_HANDLE


def says_instagram(title: str) -> bool:
    return bool(INSTAGRAM.search(fold(title[:100]).replace("_", " ")))


def names_other_network(title: str) -> bool:
    text = fold(title[:100]).replace("_", " ")
    return bool(OTHER_NETWORK.search(text)) and not INSTAGRAM.search(text)


def is_for_others(title: str) -> bool:
    """Whether it is about another network, or about the influencer's manager."""
    text = fold(title[:100]).replace("_", " ")
    return names_other_network(title) or bool(_SOMEONE_ELSE.search(text))


def _split(text: str) -> tuple[str, str]:
    """A leading "Influencer" or "Instagram", and the rest."""
    word = re.sub(r"[\W_]", "", _NOTE.sub("", text))
    word = re.sub(r"(.+?)(?:on)?(instagram)$", r"\2\1", word)
    rest = _OURS.sub("", word)
    return word.removesuffix(rest), rest.removeprefix("influencer")
