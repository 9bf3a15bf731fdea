"""Words about contact: the few that are certain, and which texts a person must read."""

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
# Single words of refusing. The last pattern is any writing but the Latin alphabet and Hangul.
_REFUSAL = (
    r"\b(?:no|not|non|never|cannot|don?t|off|alone|cease|ban(?:ned)?|died|gdpr|ccpa|hold|skip"
    r"|nicht|keine?n?|nie|pas|ne|jamais|não|nunca|baja|niet|geen)\b|\bx$"
    r"|\b(?:stop|remov|delet|eras|unsubs|opt(?:ed|s|ing)|block|exclud|avoid|paus|declin|refus"
    r"|reject|withdr|revok|complain|spam|consent|deceas|uninterest|abgemeldet|désinscri|désabonn)"
    r"|거부|거절|금지|중단|중지|그만|삭제|차단|제외|철회|사절|말아|말라|마세요|마라|않|싫|안 ?함"
    r"|[❌🚫⛔🛑]|[^\W\d_a-z\u00aa-\u024f\u1e00-\u1eff\u1100-\u11ff가-힣]{2}"
)
# A note holds its person unless it is known to be harmless, so a word that is missing here costs an
# answer and never an unwanted message. No word that can refuse, limit or postpone belongs here.
_HARMLESS = """
    a b c k m an the and with in at on of for to from by is are was has had she he they her his we
    very good great high nice excellent strong friendly top new active verified valid ok yes done
    likes loves met ran sent contacted emailed replied responded opened delivered interested agreed
    accepted approved confirmed signed paid shipped received posted posts completed negotiating
    pending progress lead prospect subscribed priority worked fit engagement rate fee usd audience
    content photos reels videos stories sample samples product campaign event collab last year month
    beauty fashion fitness food travel hiking skincare lifestyle ✓ ✔ ✅ 👍 ❤
    완료 촬영 발송 회신 계약 협의 진행 진행중 확정 신규 관심 있음 좋음 반응 샘플"""
_PROGRESS = (
    r"(?:no|not|never)(?: yet)? (?:contacted|emailed|sent|started|opened|replied|reply|response"
    r"|answer|found|listed|public|available|known)(?: yet)?|no contact yet|dm only"
)
_ADDRESS_OR_LINK = r"(?<![\w.%+'-])[\w.%+'-]*@[\w.-]+|://\S*"


def is_opt_out_label(text: str) -> bool:
    """Whether the text says "do not contact" and nothing else."""
    return "@" not in text and bool(re.fullmatch(_LABEL, _words(text)))


def mentions_opt_out(text: str) -> bool:
    return bool(re.search(_MENTION, _words(text)))


def hints_at_refusal(text: str) -> bool:
    """For a title or a short cell, where most unknown words are only names. It sets no grade."""
    words = _words(re.sub("n['’]t", " not", text)).replace("yes no", "")
    return bool(re.search(f"{_REFUSAL}|{_MENTION}", words)) and not re.fullmatch(_PROGRESS, words)


def may_be_wish(note: str) -> bool:
    """Whether someone must read this before anything is sent. It sets no grade."""
    # After a word, a hashtag is the name of something.
    prose = re.sub(rf"{_ADDRESS_OR_LINK}|(?<=\w )#\w+", " ", fold(note))
    words = re.findall(r"[^\W\d_]+|[\u2300-\u27bf\U0001f000-\U0001faff]", prose)
    unknown = set(words).difference(_HARMLESS.split()) and not re.fullmatch(_PROGRESS, _words(note))
    return bool(unknown) or hints_at_refusal(note)


def _words(text: str) -> str:
    prose = re.sub(_ADDRESS_OR_LINK, " ", text) if "@" in text or "://" in text else text
    return " ".join(re.findall(r"[^\W_]+|[❌🚫⛔🛑]", fold(prose)))
