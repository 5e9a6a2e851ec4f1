"""`make quick` leaves out each test that would start a server or a browser, at that very point."""

import os

import pytest


def skip_if_quick():
    if os.environ.get("TEST_QUICK"):
        pytest.skip("needs a server or a browser")
