"""The pack, and the shapes that its tools share."""

from uuid import UUID

from pydantic import ConfigDict
from pydantic.alias_generators import to_camel

from greenroom import Input, Model, Pack

# The modules with tools or jobs. The most used come first, since a call imports them in turn.
_MODULES = (
    *("search", "campaigns", "drafts", "influencers", "deliveries", "delivery_actions"),
    *("import_export", "checks", "erasure", "mailbox_tools", "dispatch", "directory_jobs"),
)

pack = Pack(
    extension="greenroom.packs.outreach.extension",
    modules=[f"greenroom.packs.outreach.{name}" for name in _MODULES],
)


class Arguments(Input):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


class OneInfluencer(Arguments):
    influencer_id: UUID


class OneDraft(OneInfluencer):
    campaign_id: UUID


class Done(Model):
    ok: bool = True
