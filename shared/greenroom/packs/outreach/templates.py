"""The first messages that are used when no model answers."""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["friendly", "professional", "casual"]
Language = Literal["en", "ko"]


@dataclass(frozen=True)
class Voice:
    """Three ways to open, pitch and ask. The pitch names the product, or else the campaign."""

    subject: str
    offer: str
    their_work: str
    any_work: str
    messages: tuple[str, str, str]


# Korean particles change with the word before them, so no inserted word is followed by one
# that does: only 님, 의, 에 and set nouns come after.
VOICES: dict[tuple[Language, Tone], Voice] = {
    ("en", "friendly"): Voice(
        subject="{name}, we'd love to work with you on {topic}",
        offer=" Here's what we can offer: {offer}.",
        their_work="your {category} content",
        any_work="your content",
        messages=(
            "Hi {name}! We're looking for creators to team up with on {topic}, and {work} looks "
            "like a lovely fit.{offer} Would you like to hear more?",
            "Hello {name}, we have a collaboration coming up around {topic} and would love you "
            "to be part of it, in your own voice.{offer} May we send you the details?",
            "Hi {name}, would you be open to a collaboration? We think {topic} could sit well "
            "alongside {work}.{offer} If you're curious, just reply and we'll tell you more.",
        ),
    ),
    ("en", "professional"): Voice(
        subject="Partnership proposal: {topic}",
        offer=" We can offer the following: {offer}.",
        their_work="your {category} content",
        any_work="your content",
        messages=(
            "Dear {name},\n\nWe are selecting partners for {topic} and believe that {work} would "
            "suit it well.{offer}\n\nMay we send you a full proposal?",
            "Hello {name},\n\nWe would like to invite you to a collaboration on {topic}.{offer}"
            "\n\nIf this is of interest, please let us know your availability and terms.",
            "Dear {name},\n\nAre you taking on brand partnerships at present? We see a good match "
            "between {topic} and {work}.{offer}\n\nWe would be glad to discuss scope and timing.",
        ),
    ),
    ("en", "casual"): Voice(
        subject="Up for a collab on {topic}?",
        offer=" On the table: {offer}.",
        their_work="your {category} posts",
        any_work="your posts",
        messages=(
            "Hey {name}! We're putting something together for {topic} and it feels like a match "
            "for {work}.{offer} Up for it?",
            "Hey {name}, quick one: fancy a collab on {topic}?{offer} Say the word and we'll "
            "send the details.",
            "Hi {name}! We'd love to see your take on {topic}.{offer} No pressure, just drop us "
            "a line if it sounds fun.",
        ),
    ),
    ("ko", "friendly"): Voice(
        subject="{name}님, {topic} 협업을 함께하고 싶어요",
        offer=" 준비한 혜택도 있어요: {offer}.",
        their_work="{category} 콘텐츠",
        any_work="콘텐츠",
        messages=(
            "안녕하세요, {name}님! {topic} 협업을 함께할 크리에이터를 찾고 있는데, {name}님의 "
            "{work}와 잘 어울릴 것 같아 연락드려요.{offer} 자세한 내용을 보내 드려도 될까요?",
            "{name}님, 안녕하세요! 이번에 준비 중인 {topic} 협업에 꼭 모시고 싶어요. 평소 "
            "스타일 그대로 소개해 주시면 돼요.{offer} 관심 있으시면 편하게 답장 주세요.",
            "안녕하세요, {name}님. 혹시 요즘 협업 제안도 받고 계신가요? {topic} 이야기를 "
            "{name}님의 {work}로 전하고 싶어요.{offer} 궁금한 점은 언제든 물어봐 주세요!",
        ),
    ),
    ("ko", "professional"): Voice(
        subject="[협업 제안] {topic}",
        offer=" 제안 조건은 다음과 같습니다: {offer}.",
        their_work="{category} 콘텐츠",
        any_work="콘텐츠",
        messages=(
            "안녕하십니까, {name}님.\n\n{topic} 협업 파트너를 찾던 중 {name}님의 {work}와 잘 "
            "어울릴 것 같아 연락드립니다.{offer}\n\n상세 제안서를 보내 드려도 되겠습니까?",
            "{name}님께,\n\n{topic} 관련 협업을 정중히 제안드립니다.{offer}\n\n관심이 있으시다면 "
            "가능한 일정과 조건을 회신해 주시기 바랍니다. 감사합니다.",
            "안녕하십니까, {name}님.\n\n현재 브랜드 협업이 가능하신지 문의드립니다. {name}님의 "
            "{work}를 통해 {topic} 소식을 알리고자 합니다.{offer}\n\n검토 후 회신 부탁드립니다.",
        ),
    ),
    ("ko", "casual"): Voice(
        subject="{name}님, {topic} 콜라보 어때요?",
        offer=" 혜택은 이거예요: {offer}.",
        their_work="{category} 피드",
        any_work="피드",
        messages=(
            "{name}님 안녕하세요! {topic} 콜라보를 준비 중인데 {name}님 {work}랑 딱일 것 "
            "같아요.{offer} 같이 해 보실래요?",
            "{name}님, 짧게 여쭤볼게요. {topic} 콜라보 어떠세요?{offer} 좋으시면 바로 자세한 "
            "내용 보내 드릴게요!",
            "안녕하세요 {name}님! {name}님 스타일로 풀어낸 {topic} 이야기가 궁금해요.{offer} "
            "부담 없이 답장 주세요!",
        ),
    ),
}


def fill(
    voice: Voice, *, name: str, topic: str, category: str | None, offer: str | None
) -> tuple[list[str], str]:
    """Three messages and a subject. Long values are cut, so that each fits a DM's 1,000 bytes."""
    work = voice.their_work.format(category=_cut(category, 60)) if category else voice.any_work
    # Half an offer would promise something else, so a long one is left for the reply.
    terms = voice.offer.format(offer=offer.rstrip(".!")) if offer and _fits(offer, 300) else ""
    words = {"name": _cut(name, 70), "topic": _cut(topic, 150), "work": work, "offer": terms}
    return [each.format_map(words) for each in voice.messages], voice.subject.format_map(words)


def _fits(text: str, size: int) -> bool:
    return len(text.encode()) <= size


def _cut(text: str, size: int) -> str:
    return text if _fits(text, size) else text.encode()[: size - 3].decode(errors="ignore") + "…"
