"""Where a draft's three texts come from: the agent, a model, or the templates."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from greenroom import Input, Question, Refusal, State
from greenroom.packs.outreach.declaration import OneDraft
from greenroom.packs.outreach.profile import AS_LINE, AS_PARAGRAPHS, fold
from greenroom.packs.outreach.records import Campaign, Channel, Feedback, Generator, Influencer
from greenroom.packs.outreach.templates import VOICES, Language, Tone, fill

DM_BYTES = 1000
# Small models sometimes answer with three labels, such as 1, 2 and 3.
SHORTEST_BYTES = 20
_PLACEHOLDER = re.compile(r"[\[{<][^\]}>]*(name|brand|이름|브랜드명)[^\]}>]*[\]}>]", re.IGNORECASE)
_HANGUL = re.compile("[가-힣]")
_LATIN = re.compile("[A-Za-z]")


def _distinct(texts: list[str]) -> list[str]:
    if len({fold(" ".join(text.split())) for text in texts}) < len(texts):
        raise ValueError("the three texts must differ")
    return texts


Text = Annotated[str, Field(min_length=1, max_length=5000), AS_PARAGRAPHS]
Subject = Annotated[str, Field(min_length=1, max_length=200), AS_LINE]
Variants = Annotated[list[Text], Field(min_length=3, max_length=3), AfterValidator(_distinct)]


class DraftRequest(OneDraft):
    tone: Tone = "friendly"
    language: Language = "en"
    channel: Channel | None = Field(None, description="Default: email when possible, else dm")
    instructions: str | None = Field(None, max_length=2000, description="Guidance for the model")
    variants: Variants | None = Field(
        None, description="Your own three texts, instead of a model's"
    )
    subject: Subject | None = Field(None, description="For email")


class Texts(Input):
    variants: Variants
    subject: Subject | None = None


def check_length(field: str, text: str, channel: Channel) -> None:
    if channel == "dm" and (size := len(text.encode())) > DM_BYTES:
        message = f"{field}: an Instagram DM holds {DM_BYTES:,} bytes, and this has {size:,}."
        raise Refusal("invalid_input", message)


def compose(
    state: State,
    request: DraftRequest,
    influencer: Influencer,
    campaign: Campaign,
    channel: Channel,
) -> tuple[Texts, Generator]:
    variants, subject = fill(
        VOICES[request.language, request.tone],
        name=influencer.name or influencer.handle,
        topic=campaign.product or campaign.name,
        category=influencer.category,
        offer=campaign.offer,
    )
    generator: Generator = "template"
    if request.variants:
        variants, generator = request.variants, "agent"
        for number, text in enumerate(variants):
            check_length(f"variants.{number}", text, channel)
    elif answer := state.ask(_question(state, request, influencer, campaign, channel)):
        variants, subject, generator = answer.variants, answer.subject or subject, "model"
    chosen = request.subject or subject if channel == "email" else None
    return Texts.model_construct(variants=variants, subject=chosen), generator


def _question(
    state: State,
    request: DraftRequest,
    influencer: Influencer,
    campaign: Campaign,
    channel: Channel,
) -> Question[Texts]:
    korean = request.language == "ko"

    class Answer(Texts):
        variants: Variants = Field(description="Three complete messages, ready to send")
        # Models often fill in an empty one for a DM, which is no reason to drop their texts.
        subject: Annotated[str, Field(max_length=200), AS_LINE] | None = None

        @model_validator(mode="after")
        def _is_ready_to_send(self) -> Self:
            for text in self.variants:
                size = len(text.encode())
                if size < SHORTEST_BYTES or (channel == "dm" and size > DM_BYTES):
                    raise ValueError("not the size of a message")
                # Names and products bring some of the other script, and Hangul is denser.
                if (len(_HANGUL.findall(text)) * 2 > len(_LATIN.findall(text))) != korean:
                    raise ValueError("in the wrong language")
            if any(_PLACEHOLDER.search(text) for text in (*self.variants, self.subject or "")):
                raise ValueError("has a blank left to fill in")
            return self

    form = (
        "an email of under 150 words with no signature. Also write one subject line for all three"
        if channel == "email"
        else f"an Instagram direct message of under {250 if korean else 600} characters"
    )
    instructions = (
        "You write a brand's first message to an influencer, inviting them to a campaign. Write "
        f"three clearly different variants, in {'Korean' if korean else 'English'}, in a "
        f"{request.tone} tone. Each is {form}. Each greets the influencer by name and names the "
        "campaign's product, if it has one. Use only the facts given: invent no payment, "
        "link or past contact, and leave no placeholder. `style_wishes` may shape the wording. "
        "`reviewer_feedback` shows how messages to other people were edited, or why they were "
        "rejected: learn from it, but repeat no name from it."
    )
    lessons = Feedback.of(state, campaign.id).lessons
    data = {
        "campaign": campaign.model_dump(exclude={"id"}, exclude_none=True),
        # Neither the address nor the brand's private grade and notes belong in a message.
        "influencer": influencer.model_dump(
            exclude={"id", "email", "grade", "notes", "needs_check"}, exclude_none=True
        ),
        "style_wishes": request.instructions,
        "reviewer_feedback": [
            lesson.model_dump(exclude={"influencer_id"}, exclude_none=True) for lesson in lessons
        ],
    }
    return Question(instructions, data, Answer)
