import pytest

from tests.support import lab as lab_games
from tests.support.redis import running_redis
from tests.support.system import System


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A shared `turnstream up` with the test games, and clocks as short as a second."""
    directory = tmp_path_factory.mktemp("lab")
    env = lab_games.install(directory / "games")
    with (
        running_redis(directory / "redis") as url,
        System(directory, env, redis=url, partitions=2, shortest_clock=1) as system,
    ):
        system.up()
        yield system


@pytest.fixture
def ada(lab):
    return lab.player("Ada")


@pytest.fixture
def bo(lab):
    return lab.player("Bo")


@pytest.fixture
def cy(lab):
    return lab.player("Cy")
