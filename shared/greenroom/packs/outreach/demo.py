"""A brand to try outreach on. Its people are made up, and its mail is only captured."""

from dataclasses import replace

from greenroom.commands import Demo
from greenroom.extension import App
from greenroom.packs.outreach.mailbox import Connection, connect
from greenroom.packs.outreach.spreadsheet import read_sheet

PEOPLE = """\
handle,name,email,followers,grade,category,bio
example_ridge,Example Ridge,ridge@example.com,1.4M,A++,outdoors,Long trails and light packs
example_pantry,Example Pantry,pantry@example.com,620K,A+,food,Weeknight cooking in one pan
example_camp,예시 캠핑,camp@example.com,18만,A,outdoors,주말마다 떠나는 미니멀 캠핑
example_pedal,Example Pedal,,48K,A,cycling,Gravel rides and coffee stops
example_brew,예시 홈카페,,2.3만,B,food,집에서 내리는 커피 한 잔
example_stride,Example Stride,stride@example.com,8200,B,running,Training for a first marathon
example_quiet,Example Quiet,quiet@example.com,95K,X,travel,Asked not to be contacted
"""
CAMPAIGN = {
    "name": "Autumn flask launch",
    "brief": "Introduce our insulated flask to people who take their coffee outdoors.",
    "product": "the Example Flask",
    "offer": "a flask to keep and a fee for one post",
}
DRAFTED = ("example_ridge", "example_pedal")


def create_demo_brand(app: App) -> Demo:
    owner = app.workspaces.create("demo-brand", ["outreach"], name="Demo brand")
    sender = Connection(provider="ses", address="hello@example.com", sender_name="Demo brand")
    connect(app.gate, owner, sender)
    rows = [row.model_dump(exclude_unset=True) for row in read_sheet(PEOPLE.encode()).rows]
    app.gate.call(owner, "import_influencers", {"rows": rows})
    campaign = app.gate.call(owner, "create_campaign", CAMPAIGN)["campaign"]
    _, token = app.tokens.issue(owner, name="demo writer")
    # Without the model, which would hold up the first start.
    plain = App(replace(app.config, model=""))
    writer = plain.tokens.authenticate(f"Bearer {token}")
    for handle in DRAFTED:
        [person] = app.gate.call(owner, "list_influencers", {"search": handle})["influencers"]
        pair = {"influencerId": person["id"], "campaignId": campaign["id"]}
        app.gate.call(owner, "enroll_influencer", pair)
        plain.gate.call(writer, "generate_dm", pair)
    return Demo(owner, "the demo brand", invitation="The demo brand has drafts waiting")
