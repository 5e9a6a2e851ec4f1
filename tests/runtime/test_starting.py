"""A service that cannot start says why in one line."""

from tests.support.proxy import REQUESTS, Proxy
from tests.support.system import System
from turnstream.store import keys


def test_a_service_that_loses_redis_just_after_connecting_gives_no_traceback(store, tmp_path):
    with (
        Proxy(store.socket) as proxy,
        proxy.holding(REQUESTS, containing=keys.DATA_DIRECTORY.encode()),
        System(tmp_path, redis=f"redis://127.0.0.1:{proxy.port}") as system,
    ):
        ran = system.run("service", "scoring")
    assert proxy.held
    assert ran.returncode == 2
    assert "cannot reach Redis" in ran.stderr
    assert "Traceback" not in ran.stderr
