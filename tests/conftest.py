import pytest

from tests.support.redis import running_redis
from tests.support.system import System


@pytest.fixture
def redis_url(tmp_path):
    """An empty Redis of this test's own."""
    with running_redis(tmp_path / "redis") as url:
        yield url


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`turnstream up`, shared by all tests that neither stop nor reconfigure it."""
    directory = tmp_path_factory.mktemp("server")
    with (
        running_redis(directory / "redis") as url,
        System(directory, redis=url, partitions=2) as system,
    ):
        system.up()
        yield system
