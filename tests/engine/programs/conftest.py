import pytest

from tests.fixtures.programs import no_sandbox  # noqa: F401


@pytest.fixture(autouse=True)
def _anywhere(no_sandbox):  # noqa: F811
    """These tests are of the protocol, and so run where there is no sandbox too."""
