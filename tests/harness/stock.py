"""A workspace that holds one of everything with an id, and valid arguments for any tool in it."""

from dataclasses import dataclass
from functools import partial

from greenroom.gate.storage.principal import Principal
from greenroom.gate.values.schemas import without_null


@dataclass
class Stock:
    owner: Principal
    token: str
    ids: dict

    def example(self, schema, name=""):
        """Required fields, every id that the schema takes, and something for an update to set."""
        schema = without_null(schema)
        if name in self.ids:
            return self.ids[name]
        if "enum" in schema:
            return schema["enum"][0]
        if "properties" in schema:
            needed = [*schema.get("required", ()), "name", "title"]
            fields = schema["properties"].items()
            return {n: self.example(each, n) for n, each in fields if n in (*needed, *self.ids)}
        if "items" in schema:
            return [self.example(schema["items"])]
        return {"string": "sample", "boolean": True}.get(schema["type"], schema.get("minimum", 1))


def stock(app, id, word="sample"):
    """A vote is open and a draft awaits review. Every text in the workspace holds `word`."""
    owner = app.workspaces.create(id, app.catalogue.names)
    call = partial(app.gate.call, owner)
    token = app.tokens.issue(owner, name=word, rate_limit=1_000_000)[1]
    call("set_submissions", {"open": True})
    ideas = [
        call("create_challenge", {"text": f"{word} {n} in 60s", "authorDisplayName": word})["id"]
        for n in range(2)
    ]
    pair = {
        "campaignId": call("create_campaign", {"name": word, "brief": word})["campaign"]["id"],
        "influencerId": call("upsert_influencer", {"handle": word})["influencer"]["id"],
    }
    call("enroll_influencer", pair)
    draft = app.gate.call(app.tokens.authenticate(f"Bearer {token}"), "generate_dm", pair)
    ballot = call("open_vote", {"challengeIds": ideas, "durationSeconds": 900, "winnersCount": 1})
    ids = {"challengeId": ideas[0], "challengeIds": ideas, "ballotId": ballot["id"]}
    return Stock(owner, token, ids | pair | {"proposal_id": draft["proposal_id"]})
