import pytest

from greenroom.packs.outreach.demo import create_demo_brand

LIST = "Username;Name;Followers;Notes\nmadeup;=1+1;12.500;x\n[bold]bad;;;\nquiet;;many;\n"


@pytest.fixture
def sheet(greenroom, tmp_path):
    greenroom("workspace", "create", "brand", "--pack", "outreach")
    (path := tmp_path / "list.csv").write_text(LIST)
    return path


def test_a_dry_run_shows_what_was_understood_and_imports_nothing(greenroom, sheet):
    printed = greenroom("influencers", "import", "brand", sheet, "--dry-run")
    for part in ("Username as handle", "12500", "'[bold]bad'", "'many'", "2 new", "1 refused"):
        assert part in printed
    assert greenroom.json("call", "brand", "list_influencers")["total"] == 0


def test_an_export_of_several_pages_imports_back_unchanged(greenroom, sheet, monkeypatch):
    monkeypatch.setattr("greenroom.packs.outreach.import_export.EXPORT_ROWS", 40)
    sheet.write_text(LIST + "".join(f"h{n};;{n}\n" for n in range(99)))
    first = greenroom.json("influencers", "import", "brand", sheet)
    assert (first["created"], [each["row"] for each in first["refused"]]) == (101, [3])
    greenroom("influencers", "export", "brand", sheet)
    again = greenroom.json("influencers", "import", "brand", sheet)
    assert (again["unchanged"], again["refused"]) == (101, [])


def test_columns_are_chosen_with_a_flag_that_the_refusal_names(greenroom, sheet):
    sheet.write_text("Who,Reach,Contact,Stop\nHiker,12K,,\n,,quiet@example.com,yes\n")
    command = ("influencers", "import", "brand", sheet)
    assert "--column LETTER=handle" in " ".join(greenroom.fails(*command).split())
    assert "TITLE=FIELD" in greenroom.fails(*command, "--column", "Who")
    chosen = ("who=handle", "B=followers", "Contact=email", "Stop=opt_out")
    done = greenroom.json(*command, *(part for each in chosen for part in ("--column", each)))
    assert (done["created"], done["opt_outs"]) == (1, ["quiet@example.com"])
    assert greenroom.json("call", "brand", "list_influencers")["influencers"][0]["tier"] == "micro"


def test_local_ses_says_that_mail_is_captured(greenroom, sheet):
    connect = ("mail", "connect", "brand", "--provider", "ses", "--address")
    assert "email address" in greenroom.fails(*connect, "nobody")
    assert "captured" in greenroom(*connect, "team@example.com", "--daily-limit", "7")
    assert greenroom.json("mail", "show", "brand")["mailbox"]["dailyLimit"] == 7
    greenroom("mail", "disconnect", "brand")
    assert "No mailbox" in greenroom("mail", "show", "brand")


def test_the_demo_brand_has_drafts_to_review_and_then_to_send(greenroom, stack):
    create_demo_brand(stack)
    drafts = greenroom.json("inbox", "list", "demo-brand")
    assert {draft["proposal_data"]["channel"] for draft in drafts} == {"dm", "email"}
    for draft in drafts:
        greenroom("inbox", "approve", "demo-brand", draft["id"])
    assert "https://ig.me/m/example_pedal" in greenroom("mail", "list", "demo-brand")


def test_a_question_names_its_rows_and_flags_and_nothing_is_imported(greenroom, sheet):
    sheet.write_text("Handle,Name\nDO NOT CONTACT,\n@one,One\n\nNew leads,\n@two,Two\n@three,T\n")
    command = ("influencers", "import", "brand", sheet)
    printed = greenroom.fails(*command)
    assert "Rows 6-7: " in printed
    assert "--rows 6-7=people" in printed
    assert "answers no question" in greenroom.fails(*command, "--rows", "6=opt_out")
    assert greenroom.json("call", "brand", "list_influencers")["total"] == 0
    assert greenroom.json(*command, "--rows", "6-7=people")["created"] == 3
    sheet.write_text("two\nthree\n")
    assert greenroom.json(*command, "--opt-outs")["updated"] == 2


def test_a_note_is_listed_and_answered_and_both_states_survive_an_export(greenroom, sheet):
    sheet.write_text("Handle,Notes\none,Not before May\ntwo,Please stop\nthree,Asked for a fee\n")
    greenroom("influencers", "import", "brand", sheet)
    assert "Not before May" in greenroom("influencers", "checks", "brand")
    answer = ("influencers", "answer", "brand")
    assert "not on the list" in greenroom.fails(*answer, "two", "tw", "--do-not-contact")
    greenroom(*answer, "@two", "--do-not-contact")
    greenroom(*answer, "three", "--may-contact", "--yes")

    greenroom("influencers", "export", "brand", sheet)
    greenroom("workspace", "create", "copy", "--pack", "outreach")
    assert greenroom.json("influencers", "import", "brand", sheet)["unchanged"] == 3
    greenroom.json("influencers", "import", "copy", sheet)
    copied = greenroom.json("call", "copy", "list_influencers")["influencers"]
    assert [(each["notes"], each["grade"], each["needs_check"]) for each in copied] == [
        ("Not before May", None, True),
        ("Asked for a fee", None, False),
        ("Please stop", "X", False),
    ]
