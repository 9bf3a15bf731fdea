"""Words about contact: the few that are certain, and a wide net for all that a person must read."""

import re

from greenroom.packs.outreach.profile import fold

# The patterns are compiled on first use, since most calls that import this never need them.
_TERM = (
    r"unsub(?:scribed?|scribes|bed|s)?|opt(?:ed)? ?outs?|dn[ce]|b(?:la|lo)ck ?list(?:ed)?"
    r"|(?:do ?not|don ?t|never|no) ?(?:contact|dm)|suppress(?:ed|ions?)"
    r"|(?:do ?not|don ?t) ?(?:e ?)?(?:mail|message|send)|수신 ?거부|연락 ?금지"
)
_MENTION = rf"(?<![a-z])(?:{_TERM})(?![a-z])"
_LABEL = rf"(?:e ?mail )?(?:{_TERM})(?: ?(?:list|status|date|at|on|\d+|명단|목록|여부))*"
# These are single words of refusing, asking or limiting, so that no way of phrasing a wish has to
# be foreseen. A false alarm costs one answer, and a miss costs an unwanted message.
_DOUBT = (
    r"\b(?:no|not|non|never|cannot|don?t|doesnt|wont|off|out|only|until|unless|alone|enough|cease"
    r"|ban(?:ned)?|died|passed|legal|minor|gdpr|ccpa|hold|skip|wait|unclear"
    r"|nicht|keine?n?|nie|pas|ne|jamais|não|nunca|baja|niet|geen)\b|\bx$"
    r"|\b(?:stop|remov|delet|eras|unsubs|opt(?:ed|s|ing)|block|exclu|avoid|paus|declin|refus"
    r"|reject|withdr|revok|object|complain|spam|harass|angry|annoy|upset|ask|request|wish|want"
    r"|prefer|lawyer|consent|privacy|deceas|uninterest|abgemeldet|désinscri|désabonn)"
    r"|거부|거절|금지|중단|중지|그만|삭제|차단|제외|요청|철회|사절"
    r"|말아|말라|마세요|마라|않|싫|안 ?함|[❌🚫⛔🛑]"
)
# A note that is wholly one of these says only how things stand, and holds nobody.
_PROGRESS = (
    r"(?:no|not|never)(?: yet)? (?:contacted|emailed|sent|started|opened|replied|reply|response"
    r"|answer|email|found|listed|public|available|known)(?: yet)?|no contact yet|dm only|no"
)
# The net knows words in the Latin alphabet and Hangul. Other writing may say anything.
_UNREAD = r"[^\W\d_a-z\u00aa-\u024f\u1e00-\u1eff\u1100-\u11ff가-힣]{2}"
_ADDRESS_OR_LINK = r"(?<![\w.%+'-])[\w.%+'-]*@[\w.-]+|://\S*"


def is_opt_out_label(text: str) -> bool:
    """Whether the text says "do not contact" and nothing else."""
    return "@" not in text and bool(re.fullmatch(_LABEL, _words(text)))


def mentions_opt_out(text: str) -> bool:
    return bool(re.search(_MENTION, _words(text)))


def may_be_wish(text: str) -> bool:
    """Whether someone should read this before anything is sent. It never decides a grade."""
    words = _words(text.replace("n't", " not").replace("n’t", " not"))
    found = re.search(_DOUBT, words) or re.search(_MENTION, words) or re.search(_UNREAD, words)
    return bool(found) and not re.fullmatch(_PROGRESS, words)


def _words(text: str) -> str:
    prose = re.sub(_ADDRESS_OR_LINK, " ", text) if "@" in text or "://" in text else text
    return " ".join(re.findall(r"[^\W_]+|[❌🚫⛔🛑]", fold(prose)))
