import pytest

from tests.support import examples
from tests.support import lab as lab_games
from tests.support.fleet import Fleet
from tests.support.redis import running_redis
from tests.support.servers import Server
from tests.support.showdowns import running_host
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


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A shared `turnstream up` with the test games and examples, and clocks as short as 1 s."""
    directory = tmp_path_factory.mktemp("lab")
    env = lab_games.install(directory / "games") | examples.install(directory / "games")
    with (
        running_redis(directory / "redis") as url,
        System(directory, env, redis=url, partitions=2, shortest_clock=1) as system,
    ):
        system.up()
        yield system


@pytest.fixture(scope="session")
def club(tmp_path_factory):
    """A shared members-only host, with mail and a provider, under a path behind nginx."""
    from tests.support.club import running_club

    with running_club(tmp_path_factory.mktemp("club")) as system:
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


@pytest.fixture
def store(tmp_path):
    """A Redis that the test can look into, and kill."""
    with Server(tmp_path / "redis") as server:
        yield server


@pytest.fixture
def fleet(tmp_path, store):
    with Fleet(tmp_path, store.url, partitions=6) as fleet:
        yield fleet


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """Services that a module's tests can stop one by one, with the game Showdown."""
    with running_host(tmp_path_factory.mktemp("host")) as host:
        yield host
