import unicodedata
from random import Random

import pytest

from greenroom.packs.outreach import changes, directory_jobs, import_export
from greenroom.packs.outreach.directory import Row, Segment, page_of
from greenroom.packs.outreach.profile import tier_of
from tests.harness.world import World
from tests.packs.outreach.brand import Brand, refused


def test_tiers_change_at_their_stated_counts():
    counts = [None, 9_999, 10_000, 99_999, 100_000, 499_999, 500_000, 999_999, 1_000_000]
    tiers = [None, "nano", "micro", "micro", "mid", "mid", "macro", "macro", "mega"]
    assert [tier_of(count) for count in counts] == tiers


def test_an_upsert_finds_the_handle_in_any_case_and_keeps_what_is_left_out(brand):
    id = brand.add("@Hiker", name="Made Up", followers=12_000, bio="Trails")
    saved = brand.by_agent("upsert_influencer", handle="hIKER", grade="A", bio=None)["influencer"]
    assert saved == {
        "id": id,
        "handle": "Hiker",
        "name": "Made Up",
        "email": None,
        "followers": 12_000,
        "tier": "micro",
        "grade": "A",
        "category": None,
        "bio": None,
        "notes": None,
        "needs_check": False,
    }
    again = brand.by_agent("upsert_influencer", handle="hiker", grade="A")
    assert (again["replayed"], again["proposal_id"], again["influencer"]) == (True, None, saved)


def test_a_held_upsert_never_overwrites_a_newer_value(brand):
    brand.add(name="First")
    brand.set_policy("strict")
    held = brand.by_agent("upsert_influencer", handle="hiker", name="Agent's")
    brand.add(name="Owner's")
    with refused("expired"):
        brand.approve(held["proposal_id"])


def test_only_a_person_lifts_x(brand):
    brand.add(grade="X")
    for grade in ("A", None):
        with refused("forbidden", "only a person"):
            brand.by_agent("upsert_influencer", handle="hiker", grade=grade)
    done = brand.by_owner(
        "import_influencers", rows=[{"handle": "hiker", "grade": "A", "name": "N"}]
    )
    assert (done["kept_x"], done["updated"], brand.handles(grade="X")) == (["hiker"], 1, ["hiker"])
    brand.add(grade="B")
    assert brand.handles(grade="B") == ["hiker"]


def test_filters_combine_and_the_most_followed_come_first(brand):
    rows = [
        {"handle": "b_cafe", "name": "Café 가상", "followers": 500, "category": "Food"},
        {"handle": "A_cafe", "followers": 500, "category": "food", "grade": "A"},
        {"handle": "big", "name": "Straße", "followers": 2_000_000},
        {"handle": "uncounted"},
    ]
    brand.by_owner("import_influencers", rows=rows)
    assert brand.handles() == ["big", "A_cafe", "b_cafe", "uncounted"]
    assert brand.handles(search="@a_C") == ["A_cafe"]
    assert brand.handles(search=unicodedata.normalize("NFD", "CAFÉ 가")) == ["b_cafe"]
    assert brand.handles(search="strasse") == ["big"]
    assert brand.handles(category="FOOD", grade="A") == ["A_cafe"]
    assert brand.handles(tier="nano") == ["A_cafe", "b_cafe"]
    assert brand.handles(minFollowers=500, maxFollowers=500, perPage=1, page=2) == ["b_cafe"]
    assert brand.by_agent("list_influencers", page=9) == {"influencers": [], "total": 4}


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("perez", ["ana"]),
        ("PÉREZ", ["ana"]),
        ("soren", ["ana.b"]),
        ("Ana@Example.com", ["ana"]),
        ("b@bücher.example", ["ana.b"]),
        ("@example.com", ["ana"]),
        ("https://www.instagram.com/Ana/?igsh=x", ["ana"]),
        ("@ana.b", ["ana.b"]),
        ("example", []),
        ("Example.com", ["ana"]),
        ("bücher.example", ["ana.b"]),
        ("Pérez Ana", ["ana"]),
        ("Pérez, Ana", ["ana"]),
        ("Ana  Pérez", ["ana"]),
        ("perez example.com", ["ana"]),
        ("Pérez Søren", []),
    ],
)
def test_search_finds_addresses_profile_urls_and_names_without_accents(brand, search, found):
    brand.add("ana", name="Ana Pérez", email="ana@example.com")
    brand.add("ana.b", name="Søren", email="b@bücher.example")
    assert brand.handles(search=search) == found


def test_categories_are_listed_once_as_someone_spelled_them(brand):
    for handle, category in [("a", "Café"), ("b", "Café"), ("c", "Beauty"), ("d", None)]:
        brand.add(handle, category=category)
    assert brand.by_owner("list_categories") == {"categories": ["Beauty", "Café"]}
    assert brand.handles(category="cafe") == ["a", "b"]


def test_adding_a_listed_handle_changes_nobody(brand):
    brand.add(name="First", grade="X")
    with refused("conflict", "@hiker is already on the list, graded X"):
        brand.by_owner("add_influencer", handle="HIKER", name="Second", grade="A")
    assert brand.handles(search="First", grade="X") == ["hiker"]
    assert brand.by_owner("add_influencer", handle="new")["influencer"]["handle"] == "new"


def test_an_edit_lifts_an_x_only_when_it_says_so(brand):
    id = brand.add(grade="X")
    with refused("conflict", "graded X"):
        brand.by_owner("update_influencer", influencerId=id, grade="B")
    brand.by_owner("update_influencer", influencerId=id, grade="B", liftX=True)
    assert brand.handles(grade="B") == ["hiker"]


def test_a_corrected_handle_keeps_the_person_and_the_old_one_still_leads_to_them(brand):
    pair = brand.enrolled("hikre")
    id = pair["influencerId"]
    brand.approved(pair)
    brand.add("taken")
    with refused("conflict", "already on the list"):
        brand.by_owner("update_influencer", influencerId=id, handle="Taken")

    brand.by_owner("update_influencer", influencerId=id, handle="@hiker")

    assert [each["link"] for each in brand.deliveries("ready")] == ["https://ig.me/m/hiker"]
    assert brand.add("HIKER", name="Same") == id
    assert brand.add("hikre") == id
    assert brand.handles() == ["hiker", "taken"]
    other = brand.by_owner("add_influencer", handle="hikre")["influencer"]["id"]
    assert brand.add("hikre") == other != id


def test_a_list_with_former_handles_adds_nobody_twice(brand):
    id = brand.add("first")
    for handle in ("second", "third"):
        brand.by_owner("update_influencer", influencerId=id, handle=handle)
    rows = [{"handle": "First", "name": "One"}, {"handle": "second", "grade": "X"}]
    done = brand.by_owner("import_influencers", rows=rows)
    assert (done["created"], done["updated"], done["corrected"]) == (0, 1, ["third"])
    assert brand.handles() == brand.handles(search="One", grade="X") == ["third"]

    brand.by_owner("delete_influencer", influencerId=id)
    brand.by_owner("import_influencers", rows=[{"handle": "first"}])
    assert brand.handles(grade="X") == ["first"]


def test_every_page_is_that_slice_of_the_sorted_list():
    random = Random(1)
    rows = [Row(-random.randrange(4), f"h{n}", "", "", None, None, "") for n in range(30)]
    for start in range(32):
        assert page_of(rows, start, 7) == sorted(rows)[start : start + 7]


def test_a_campaign_filters_by_the_state_of_its_drafts(brand):
    pairs = {
        status: brand.enrolled(status) for status in ("none", "pending", "approved", "rejected")
    }
    brand.add("outsider")
    brand.propose(pairs["pending"])
    brand.approved(pairs["approved"])
    brand.reject(brand.propose(pairs["rejected"]))
    assert brand.handles(campaignId=brand.campaign) == sorted(pairs)
    for status in pairs:
        assert brand.handles(campaignId=brand.campaign, draftStatus=status) == [status]
    with refused("invalid_input", "needs campaignId"):
        brand.handles(draftStatus="none")


def test_another_workspace_finds_nothing_even_with_the_same_handle(brand):
    other = Brand(brand.world, "other")
    other.add()
    with refused("not_found"):
        other.by_agent("get_influencer", influencerId=brand.add())
    with refused("not_found"):
        other.handles(campaignId=brand.campaign)


def test_a_warm_search_makes_three_calls_even_after_a_change(brand):
    brand.enrolled("one")
    brand.handles()
    brand.enrolled("two")
    # As the handlers do, so that the read is noted in the update that counts its request.
    header = f"Bearer {brand.world.token(brand.owner)}"
    brand.agent = brand.world.app.tokens.authenticate(header, calls=["list_influencers"])
    brand.world.calls.clear()
    assert brand.handles(campaignId=brand.campaign) == ["one", "two"]
    # The first reads the workspace, whose policy may deny the search.
    assert brand.world.calls == ["GetItem", "Query", "BatchGetItem"]


def test_warm_and_cold_containers_agree_with_the_list_through_compactions(brand, monkeypatch):
    monkeypatch.setattr(directory_jobs, "SEGMENT_ENTRIES", 8)
    monkeypatch.setattr(directory_jobs, "STEP_MERGES", 1)
    random, followers, ids = Random(3), {}, {}
    for _ in range(80):
        handle = f"h{random.randrange(20):02}"
        if handle in followers and random.random() < 0.3:
            brand.by_owner("delete_influencer", influencerId=ids[handle])
            del followers[handle]
        else:
            followers[handle] = random.randrange(5)
            ids[handle] = brand.add(handle, followers=followers[handle])
        if random.random() < 0.2:
            brand.world.run_jobs(minutes=1)
        if random.random() < 0.2:
            assert brand.handles() == sorted(followers, key=lambda h: (-followers[h], h))
    cold = World(brand.world.app.config).call(brand.agent, "list_influencers")
    assert cold == brand.by_agent("list_influencers")
    assert cold["total"] == len(followers)


def test_the_stored_directory_does_not_grow_with_history(brand):
    for count in range(48):
        brand.add(followers=count)
    brand.world.run_jobs(minutes=1)
    [segment] = brand.world.gate.view(brand.owner).query(Segment.within())
    assert len(segment.entries) == 1


def test_a_full_chunk_is_one_audit_row_and_safe_to_repeat(brand):
    rows = [{"handle": f"h{n}", "followers": n} for n in range(import_export.CHUNK_ROWS)]
    assert brand.by_owner("import_influencers", rows=rows)["created"] == len(rows)
    assert brand.by_owner("import_influencers", rows=rows)["unchanged"] == len(rows)
    assert [row.tool for row in brand.world.audit(brand.owner)].count("import_influencers") == 2


def test_a_full_workspace_refuses_new_people_but_updates_old_ones(brand, monkeypatch):
    monkeypatch.setattr(changes, "MAX_INFLUENCERS", 1)
    brand.add()
    with refused("conflict", "holds up to"):
        brand.add("another")
    assert brand.add(name="Renamed")


def test_fifty_enrol_at_once_and_repeating_changes_nothing(brand):
    brand.by_owner("import_influencers", rows=[{"handle": f"h{n}"} for n in range(50)])
    ids = [each["id"] for each in brand.by_agent("list_influencers", perPage=50)["influencers"]]
    call = {"campaignId": brand.campaign, "influencerIds": ids}
    assert brand.by_agent("enroll_influencer", **call)["proposal_status"] == "executed"
    again = brand.by_agent("enroll_influencer", **call)
    assert (again["ok"], again["replayed"], again["proposal_id"]) == (True, True, None)
    brand.by_agent("enroll_influencer", **call | {"influencerIds": ids[1:], "enrolled": False})
    assert brand.handles(campaignId=brand.campaign) == ["h0"]


def test_a_campaign_changes_only_in_the_fields_given(brand):
    id = brand.new_campaign(name="Winter", product="Flask", offer="A fee")
    brand.by_agent("update_campaign", campaignId=id, brief="Snow", offer=None)
    winter = {"id": id, "name": "Winter", "brief": "Snow", "product": "Flask", "offer": None}
    assert brand.by_agent("list_campaigns")["campaigns"][1] == winter


def test_deleting_leaves_no_trace_of_the_person(brand):
    person = {"handle": "zq_hiker", "name": "Zq Name", "email": "zq@example.com", "bio": "zq bio"}
    id = brand.by_agent("upsert_influencer", **person)["influencer"]["id"]
    proposals = []
    for number in range(7):
        pair = {"influencerId": id, "campaignId": brand.new_campaign()}
        brand.by_agent("enroll_influencer", **pair)
        brand.reject(brand.propose(pair))
        proposals.append(brand.propose(pair))
        if number:
            brand.approve(proposals[-1], text="Dear zq")
    brand.set_policy("strict")
    proposals.append(
        brand.by_agent("upsert_influencer", handle="zq_hiker", bio="zq")["proposal_id"]
    )

    brand.by_owner("delete_influencer", influencerId=id)
    brand.world.run_jobs()

    assert "zq" not in brand.stored().lower()
    assert (brand.handles(), brand.deliveries("ready")) == ([], [])
    assert [brand.proposal(each)["status"] for each in proposals] == [
        "expired",
        *["failed"] * 6,
        "expired",
    ]


def test_deleting_reaches_proposals_that_were_undone_edited_or_stale(brand):
    pair = brand.enrolled("zq_hiker")
    brand.reject(brand.propose(pair))
    stale = brand.propose(pair)
    for enrolled in (False, True, False):
        brand.by_agent("enroll_influencer", **pair, enrolled=enrolled)
    with refused("expired", "not enrolled"):
        brand.approve(stale)
    brand.set_policy("strict")
    brand.reject(brand.by_agent("enroll_influencer", **pair)["proposal_id"])
    typo = brand.by_agent("upsert_influencer", handle="typo", bio="zq bio")
    brand.approve(typo["proposal_id"], handle="zq_hiker")
    assert brand.by_agent("get_influencer", influencerId=pair["influencerId"])["enrollments"] == []

    brand.by_owner("delete_influencer", influencerId=pair["influencerId"])
    brand.world.run_jobs()

    assert "zq" not in brand.stored()


@pytest.mark.parametrize("noted", [True, False], ids=["later", "at once"])
def test_deleting_reaches_an_enrolment_of_fifty(brand, noted):
    brand.by_owner("import_influencers", rows=[{"handle": f"h{n}"} for n in range(49)])
    id = brand.add("zq_hiker")
    ids = [each["id"] for each in brand.by_agent("list_influencers", perPage=50)["influencers"]]
    brand.by_agent("enroll_influencer", campaignId=brand.campaign, influencerIds=ids)
    if noted:
        brand.world.run_jobs()
        assert "@zq_hiker" in brand.stored()

    brand.by_owner("delete_influencer", influencerId=id)
    brand.world.run_jobs()

    assert "zq" not in brand.stored()
    assert brand.by_agent("list_influencers", campaignId=brand.campaign)["total"] == 49


@pytest.mark.parametrize("tool", ["delete_influencer", "import_influencers", "resend_message"])
def test_agents_cannot_see_peoples_tools(brand, tool):
    with refused("unknown_tool"):
        brand.by_agent(tool)


def test_campaigns_past_a_page_are_listed_on_the_next(brand, monkeypatch):
    monkeypatch.setattr("greenroom.packs.outreach.campaigns.PAGE_BYTES", 300)
    for name in "Winter", "Spring":
        brand.new_campaign(name=name)

    first = brand.by_agent("list_campaigns")
    second = brand.by_agent("list_campaigns", cursor=first["next_cursor"])

    assert [each["name"] for each in first["campaigns"]] == ["Autumn", "Spring"]
    assert [each["name"] for each in second["campaigns"]] == ["Winter"]
    assert second["next_cursor"] is None
