import pytest

from tests.packs.outreach.brand import Brand
from tests.packs.outreach.post_office import AUTHORITY, post_office


@pytest.fixture(scope="session")
def authority_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "authority.pem"
    AUTHORITY.cert_pem.write_to_path(path)
    return str(path)


@pytest.fixture(autouse=True)
def trust_the_post_office(authority_file, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", authority_file)


@pytest.fixture
def office():
    with post_office() as running:
        yield running


@pytest.fixture
def brand(world):
    return Brand(world)


@pytest.fixture
def mailing(brand, office):
    """A brand whose mailbox is on the post office."""
    brand.connect(office)
    return brand
