import pytest

from tests.support.showdowns import running_host


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with running_host(tmp_path_factory.mktemp("host")) as host:
        yield host
