import pytest

from tests.api.client import User
from tests.services import embedded


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One embedded server for the tests that do not harm it. On many threads, an endless job would end."""
    with embedded(tmp_path_factory.mktemp("site"), threads=2) as site:
        yield site


@pytest.fixture
def user(site):
    with User(site) as user:
        yield user


@pytest.fixture
def stranger(site):
    with User(site) as user:
        yield user
