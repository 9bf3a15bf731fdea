"""Campaigns, influencers, spreadsheets and mail."""

import io
import logging
import os
import zipfile

from openpyxl import Workbook

from greenroom import Plan, Refusal
from greenroom.packs.outreach.mail import received as incoming
from greenroom.packs.outreach.mail.received import BoundedMessage
from greenroom.packs.outreach.records import Roster
from greenroom.packs.outreach.spreadsheet.reader import read_sheet
from tests.bench.limits.case import Refused, fits, limit, refused
from tests.bench.limits.site import WIDE
from tests.packs.outreach.post_office import AUTHORITY, PASSWORD, USER, post_office

MB = 2**20
PROFILE = {"name": WIDE * 100, "category": WIDE * 60, "bio": WIDE * 2000}


def upload(site, content):
    return site.console("POST", "/sheets", body=content)


def workbook(rows):
    """An XLSX file with these rows of XML under a header."""
    book, plain, packed = Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["handle", "name", "email", "category", "followers"])
    book.active.append(["hiker"])
    book.save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            part = old.read(name).replace(b"</sheetData>", rows + b"</sheetData>")
            new.writestr(name, part)
    return packed.getvalue()


@limit("Campaigns, each at its longest", 400, "400 campaigns")
def _(site, count):
    texts = {"name": WIDE * 200, "brief": WIDE * 4000, "product": WIDE * 500, "offer": WIDE * 500}
    for _ in range(count):
        site.act("create_campaign", **texts)
    listed, cursor = [], None
    while cursor or not listed:
        page = site.mcp("list_campaigns", cursor=cursor)["structuredContent"]
        listed, cursor = listed + page["campaigns"], page["next_cursor"]
    assert len({each["id"] for each in listed}) == len(listed) == count


@limit("Influencers, by the workspace's count of them", 100_000, "100,000 influencers")
def _(site, count):
    """tests/bench/directory.py searches as many real ones."""

    def plan(state):
        return Plan(save=[Roster.of(state).model_copy(update={"influencers": count - 1})])

    site.world.gate.commit(site.owner, "test", plan)
    site.act("upsert_influencer", handle="hiker")


@fits("Influencers at their longest, imported, listed and exported", 500)
def _(site, count):
    lines = (f"hiker{n},{','.join(PROFILE.values())}\n" for n in range(count))
    text = f"handle,{','.join(PROFILE)}\n" + "".join(lines)
    for half in text.splitlines()[:251], text.splitlines()[:1] + text.splitlines()[251:]:
        sheet = upload(site, "\n".join(half).encode())
        for start in range(0, len(sheet["rows"]), sheet["chunk_rows"]):
            site.act("import_influencers", rows=sheet["rows"][start:][: sheet["chunk_rows"]])
    site.mcp("list_influencers", perPage=100)
    first = site.act("export_influencers")
    assert first["rows"] + site.act("export_influencers", after=first["next"])["rows"] == count


@limit("Bytes in an upload", 4 * MB, "over 4 MB")
def _(site, size):
    lines = (f"hiker{n},Hiker {n},hiker{n}@example.com,{n}K,Outdoors\n" for n in range(66_000))
    text = "handle,name,email,followers,category\n" + "".join(lines)
    assert len(upload(site, text.encode().ljust(size, b"\n"))["rows"]) == 66_000


@limit("Rows in an upload", 100_000, "100,000 rows")
def _(site, count):
    text = "handle\n" + "".join(f"@hiker{number}\n" for number in range(count))
    assert len(upload(site, text.encode())["rows"]) == count


@fits("Rows under 200 titles", 100_000)
def _(site, count):
    titles = ",".join(["handle", *(f"note {number}" for number in range(199))])
    upload(site, "\n".join([titles, *(f"@hiker{number}" for number in range(count))]).encode())


@fits("Blank lines in an upload", 4_000_000)
def _(site, count):
    assert len(upload(site, b"handle\n@cook" + b"\n" * count + b"@hiker")["rows"]) == 2


@fits("Cells in a row", 2_000_000)
def _(site, count):
    assert len(upload(site, b"handle\n@cook\n@hiker" + b",x" * count)["rows"]) == 2


@limit("Rows down to the header", 50, "first 50 rows")
def _(site, row):
    text = "Our list, with notes\n" * (row - 1) + "handle,name\nhiker,Ana"
    upload(site, text.encode())


@refused("Bytes of unpacked cells in an uploaded workbook", 100 * MB, "too many cells")
def _(site, size):
    row = b"<row>%b</row>" % (b"<c/>" * 1000)
    upload(site, workbook(row * (size // len(row))))


@limit("Bytes that an uploaded workbook unpacks to", 50 * MB - 20_000, "cells", past=50 * MB + 1)
def _(site, size):
    assert len(upload(site, workbook(b" " * size))["rows"]) == 1


@limit("Bytes that the command's workbook unpacks to", 200 * MB - 20_000, "200 MB", 200 * MB + 1)
def _(site, size):
    try:
        assert len(site.timed(read_sheet, workbook(b" " * size)).rows) == 1
    except Refusal as refusal:
        raise Refused(str(refusal)) from None


@limit("XML elements in an uploaded workbook", 990_000, "too many cells", past=1_000_001)
def _(site, count):
    cells = "<c t='inlineStr'><is><t>{}</t></is></c>" * 4 + "<c><v>{}</v></c>"
    people = ((f"hiker{n}", f"H {n}", f"h{n}@example.com", "Food", n) for n in range(count // 15))
    rows = "".join(f"<row>{cells.format(*person)}</row>" for person in people)
    assert len(upload(site, workbook(rows.encode()))["rows"]) == 1 + count // 15


def drafted(site, **profile):
    """The id of a proposal to write to this new influencer."""
    campaign = site.act("create_campaign", name="Fall", brief="Flasks.")["campaign"]["id"]
    person = site.act("upsert_influencer", **profile)["influencer"]["id"]
    site.act("enroll_influencer", **(pair := {"campaignId": campaign, "influencerId": person}))
    return site.rest("generate_dm", **pair)["proposal_id"]


@limit("Bytes in a direct message", 1000, "bytes")
def _(site, size):
    id = drafted(site, handle="hiker")
    site.console("POST", f"/proposals/{id}/approve", {"text": "x" * size})


@limit("Emails a day, by default", 100, "limit")
def _(site, count):
    os.environ["SSL_CERT_FILE"] = site.held.enter_context(AUTHORITY.cert_pem.tempfile())
    logging.getLogger("mail.log").disabled = True
    office = site.held.enter_context(post_office())
    login = {"host": "127.0.0.1", "port": office.port, "password": PASSWORD}
    site.console("PUT", "/mailbox", {"provider": "smtp", "address": USER, **login})
    for number in range(count):
        id = drafted(site, handle=f"hiker{number}", email=f"hiker{number}@example.com")
        site.console("POST", f"/proposals/{id}/approve", {})
        site.run_jobs(seconds=2)
    if waiting := site.act("list_deliveries", state="queued")["deliveries"]:
        raise Refused(waiting[0]["waiting"])
    assert len(office.inbox) == count


def received(site, header, body):
    """Only the parser, because the worker reads mail from an IMAP server: see tests/system/imap."""
    raw = b"From: hiker@example.com\n%b\n\n%b" % (header, body)
    if not site.timed(lambda: incoming.read(BoundedMessage.from_bytes(raw))).text:
        raise Refused("Only its headers were read.")


@limit("Parts in a reply", 10_000, "headers")
def _(site, count):
    received(site, b"Content-Type: multipart/mixed; boundary=b", b"--b\n\nYes.\n" * count)


@refused("Parts in a reply of 10 MB", 2_000_000, "headers")
def _(site, count):
    received(site, b"Content-Type: multipart/mixed; boundary=b", b"--b\n\n" * count)


@limit("Bytes in a reply's header", 256_000, "headers", past=256 * 1024 + 1)
def _(site, size):
    received(site, b"References:" + b" <a@example.c>" * (size // 14), b"Yes.")


@limit("Bytes in a reply's subject", 9_900, "headers", past=10_001)
def _(site, size):
    received(site, b"Subject: =?punycode?q?%b?=" % (b"a" * size), b"Yes.")


@refused("Bytes of a reply in punycode", 10_000_000, "headers")
def _(site, size):
    received(site, b"Content-Type: text/plain; charset=punycode", b"a" * size)


@refused("Semicolons in a reply's content type", 250_000, "headers")
def _(site, count):
    received(site, b'Content-Type: text/plain; a="' + b";" * count, b"Yes.")


@refused("Levels of parts around 5,000,000 lines", 300, "headers")
def _(site, depth):
    level = b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n"
    levels = b"".join(level % (number, number) for number in range(depth))
    received(site, levels, b"Yes." + b"\r\n" * 5_000_000)


@fits("Lines in a reply of 10 MB", 5_000_000)
def _(site, count):
    received(site, b"Subject: Re", b"Yes." + b"\r\n" * count)
