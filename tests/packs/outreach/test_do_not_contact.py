import pytest

from greenroom import Plan
from greenroom.cli.operations.exports import export_workspace
from greenroom.cli.operations.imports import import_workspace
from greenroom.gate.audit.log import latest
from greenroom.packs.outreach.directory import Segment
from greenroom.packs.outreach.records import Roster
from greenroom.packs.outreach.suppression import Suppression
from tests.harness.world import World
from tests.packs.outreach.brand import refused


@pytest.fixture
def brand(brand):
    brand.connect()
    return brand


def cause(brand, pair):
    return brand.by_agent("get_influencer", influencerId=pair["influencerId"])["suppressed"]


@pytest.mark.parametrize(
    ("first", "second"),
    [("Quiet@Example.com", "quiet@example.COM"), ("q@Bücher.example", "q@xn--bcher-kva.example")],
)
def test_an_x_holds_for_another_handle_with_the_same_address(brand, first, second):
    brand.add("quiet", email=first, grade="X")
    twin = brand.enrolled("twin", email=second)
    for options in ({}, {"channel": "email"}):
        with refused("conflict", "graded X"):
            brand.propose(twin, **options)
    assert brand.propose(twin, channel="dm")


def test_an_x_outlives_deletion_as_hashes(brand):
    id = brand.add("zq_quiet", email="zq@example.com", grade="X")
    brand.by_owner("delete_influencer", influencerId=id)
    brand.world.run_jobs()
    assert "zq" not in brand.stored()

    assert cause(brand, brand.enrolled("twin", email="ZQ@example.com")) == "graded"
    with refused("forbidden", "only a person"):
        brand.by_agent("upsert_influencer", handle="zq_quiet", grade="A")
    done = brand.by_owner("import_influencers", rows=[{"handle": "ZQ_quiet", "grade": "A"}])
    assert (done["kept_x"], brand.handles(grade="X")) == (["ZQ_quiet"], ["ZQ_quiet"])


def test_a_lifted_x_is_not_remembered_after_deletion(brand):
    brand.by_owner("delete_influencer", influencerId=brand.add(grade="X"))
    brand.by_owner("add_influencer", handle="hiker", grade="A")
    assert brand.handles(grade="X") == ["hiker"]
    brand.by_owner("delete_influencer", influencerId=brand.add(grade="A"))
    brand.add()
    assert brand.handles(grade="X") == []


def test_an_x_holds_for_a_former_handle_and_address(brand):
    id = brand.add("old", email="old@example.com", grade="X")
    brand.add("old", email="new@example.com")
    brand.by_owner("update_influencer", influencerId=id, handle="new")
    brand.by_owner("add_influencer", handle="old")
    assert cause(brand, brand.enrolled("old")) == "graded"
    assert brand.handles(grade="X") == ["new", "old"]


def test_an_address_is_free_once_every_x_on_it_is_lifted(brand):
    twin = brand.enrolled("twin", email="shared@example.com")
    for handle in ("one", "two"):
        brand.add(handle, email="shared@example.com", grade="X")
    brand.add("one", grade="A")
    with refused("conflict", "@two has this address"):
        brand.by_owner("allow_address", influencerId=twin["influencerId"])
    assert cause(brand, twin) == "graded"
    brand.add("two", grade=None)
    assert cause(brand, twin) is None


def test_an_imported_opt_out_holds_until_a_person_allows_the_address(brand):
    brand.by_owner("import_influencers", optOuts=["Hiker@example.com"])
    pair = brand.enrolled()
    with refused("conflict", "opted out"):
        brand.propose(pair)
    brand.by_owner("allow_address", influencerId=pair["influencerId"])
    assert brand.propose(pair)


def test_a_full_chunk_of_x_holds_before_and_after_its_addresses_are_indexed(brand):
    rows = [{"handle": f"h{n}", "email": f"h{n}@example.com", "grade": "X"} for n in range(80)]
    brand.by_owner("import_influencers", rows=rows)
    twin = brand.enrolled("twin", email="h79@example.com")
    assert cause(brand, twin) == "graded"
    brand.world.run_jobs()
    state = brand.world.gate.view(brand.owner)
    assert (Roster.of(state).index, len(list(state.query(Suppression.within())))) == (
        "complete",
        80,
    )
    assert cause(brand, twin) == "graded"


def as_version_0_1_stored_it(state):
    segments = list(state.query(Segment.within()))
    for segment in segments:
        segment.entries = {
            key: entry[:5] if isinstance(entry, tuple) else entry
            for key, entry in segment.entries.items()
        }
    roster = Roster(**Roster.of(state).model_dump(exclude={"index"}))
    return Plan(
        save=[*segments, roster], delete=[each.ref for each in state.query(Suppression.within())]
    )


def test_an_older_list_is_safe_and_searchable_before_and_after_it_is_indexed(brand):
    brand.add("quiet", email="shared@example.com", grade="X")
    twin = brand.enrolled("twin", email="shared@example.com")
    brand.world.gate.commit(brand.owner, "test", as_version_0_1_stored_it)
    for indexed in (False, True):
        cold = World(brand.world.app.config)
        assert cold.call(brand.agent, "list_influencers", search="shared@example.com")["total"] == 2
        assert ("suppressions" in brand.stored(), cause(brand, twin)) == (indexed, "graded")
        brand.add("anyone")
        brand.world.run_jobs()


def test_blocks_and_sealed_reasons_move_with_an_export(brand, tmp_path):
    brand.reject(brand.propose(brand.enrolled()), "Too stiff.")
    brand.by_owner(
        "delete_influencer", influencerId=brand.add("quiet", email="q@example.com", grade="X")
    )
    export_workspace(brand.world.gate, brand.owner, tmp_path / "brand.jsonl")
    import_workspace(brand.world.gate, tmp_path / "brand.jsonl", "copy")
    brand.owner = brand.world.app.workspaces.owner("copy")
    twin = brand.by_owner("get_influencer", influencerId=brand.add("twin", email="q@example.com"))
    again = brand.by_owner("add_influencer", handle="quiet")["influencer"]
    assert (twin["suppressed"], again["grade"]) == ("graded", "X")
    assert "Too stiff." in [row.reason for row in latest(brand.world.gate.view(brand.owner), 50)]


def test_allowing_an_address_does_not_lift_an_opt_out_that_its_preview_did_not_show(brand):
    call, gate = {"influencerId": brand.enrolled()["influencerId"]}, brand.world.gate
    shown = gate.preview(brand.owner, "allow_address", call)
    brand.by_owner("import_influencers", optOuts=["hiker@example.com"])
    with refused("conflict", "changed since"):
        gate.act(brand.owner, "allow_address", call, shown["digest"])
    assert brand.by_owner("get_influencer", **call)["suppressed"] == "imported"
