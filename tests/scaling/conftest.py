import pytest

from tests.support.fleet import Fleet
from tests.support.servers import Server


@pytest.fixture
def store(tmp_path):
    """A Redis that the test can look into, and kill."""
    with Server(tmp_path / "redis") as server:
        yield server


@pytest.fixture
def fleet(tmp_path, store):
    with Fleet(tmp_path, store.url, partitions=6) as fleet:
        yield fleet
