"""A shipped profile, against its vendor's published description. No server is called."""

from fnmatch import fnmatchcase

from greenroom.connections.profiles.files import shipped
from greenroom.connections.profiles.fit import misfits
from tests.system.upstreams.test_descriptions import GITHUB, every_tool


def assert_fits(name, tools):
    """Every name in the profile is a tool's, and every entry fits each tool that it covers."""
    usable = [each for each in tools if not each.unsupported]
    reads = {each.name: each for each in usable if each.access == "read"}
    for section in shipped(name).sections:
        for pattern in section.patterns:
            assert any(fnmatchcase(each.name, pattern) for each in usable), pattern
        covered = [each for each in usable if section.covers(each.name)]
        assert [why for it in covered for why in misfits(section.settings, it, reads)] == []


def test_githubs_profile_fits_its_description():
    assert_fits("github", every_tool(GITHUB))
