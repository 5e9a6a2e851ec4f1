"""`make quick` leaves out each test that would start a server or a browser, at that very point."""

import os

import pytest

IS_QUICK = bool(os.environ.get("TEST_QUICK"))
not_quick = pytest.mark.skipif(IS_QUICK, reason="starts whole programs, or searches at length")


def skip_if_quick():
    if IS_QUICK:
        pytest.skip("needs a server or a browser")
