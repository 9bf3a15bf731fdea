import re

import pytest

from greenroom.access.clients import client_configurations
from greenroom.gate.model.transitions import TRANSITIONS
from tests.docs import reference

DOCS = reference.PAGE.parent
README = DOCS.parent / "README.md"
CHANGELOG = DOCS.parent / "CHANGELOG.md"
INDEX = DOCS / "README.md"
ARCHITECTURE = DOCS / "contributors/architecture.md"
PACKAGE = DOCS.parent / "shared/greenroom"
PAGES = sorted(DOCS.rglob("*.md"))


def text(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.+)", text(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_tool_reference_is_current():
    assert text(reference.PAGE) == reference.page(), "Run: python -m tests.docs.reference"


def test_the_client_page_shows_what_is_printed():
    printed = client_configurations("https://example.com/mcp", "TOKEN")
    page = text(DOCS / "agents/clients.md")

    assert [each.client for each in printed if each.text not in page] == []


def test_the_index_lists_every_page():
    names = [page.relative_to(DOCS) for page in PAGES if page != INDEX]

    assert [name for name in names if f"]({name})" not in text(INDEX)] == []


@pytest.mark.parametrize(
    "page", [README, CHANGELOG, *PAGES], ids=lambda page: str(page.relative_to(DOCS.parent))
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", text(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_path_on_the_architecture_page_exists():
    paths = re.findall(r"`([\w./-]*(?:/|\.(?:py|js|toml|yaml)))`", text(ARCHITECTURE))

    assert len(paths) > 30
    assert [p for p in paths if not ((PACKAGE / p).exists() or (DOCS.parent / p).exists())] == []


def test_every_class_on_the_architecture_page_exists():
    source = "".join(text(module) for module in PACKAGE.rglob("*.py"))
    # This one is a parameter of DynamoDB's.
    names = set(re.findall(r"`([A-Z][a-z]\w+)`", text(ARCHITECTURE))) - {"ClientRequestToken"}

    assert names - set(re.findall(r"^class (\w+)", source, re.MULTILINE)) == set()


def test_the_architecture_page_has_the_table_of_transitions():
    table = text(ARCHITECTURE).partition("| From | To |\n| --- | --- |\n")[2].partition("\n\n")[0]
    shown = {}
    for row in table.splitlines():
        stages, statuses = (
            re.findall(r"`(.+?)`", c.partition(":")[0]) for c in row.split("|")[1:3]
        )
        shown |= dict.fromkeys(stages, tuple(statuses))

    assert shown == TRANSITIONS
