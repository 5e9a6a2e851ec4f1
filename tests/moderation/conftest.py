import pytest


@pytest.fixture(scope="package")
def moderators(lab):
    """Two moderators of the shared host, until this folder's tests are over."""
    named = [lab.player("Mo"), lab.player("Max")]
    for one in named:
        assert lab.run("moderators", "add", one.player_id).returncode == 0
    yield named
    for one in named:
        one.send("DELETE", "/me")


@pytest.fixture
def mo(moderators):
    return moderators[0]
