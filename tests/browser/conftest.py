from contextlib import ExitStack

import pytest

from tests.support.browser import Tab, chromium


@pytest.fixture(scope="package")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, request):
    """Opens a tab at a path of the shared server, or of `system`. A console error fails the test."""
    with ExitStack() as tabs:

        def open_tab(path="/", player=None, system=None, tolerate=(), **looks):
            url = (system or request.getfixturevalue("server")).url
            tab = Tab(browser, url, player, **looks)
            tabs.callback(tab.close)
            tab.tolerate(*tolerate)
            return tab.go(path)

        yield open_tab
