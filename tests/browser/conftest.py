from contextlib import ExitStack

import pytest

from tests.support.browser import Tab, chromium
from tests.support.playing import next_turn, play, started_table


@pytest.fixture(scope="package")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, request):
    """Opens a tab on the shared server, or on `system`. Console errors fail the test."""
    with ExitStack() as tabs:

        def open_tab(path="/", player=None, system=None, tolerate=(), **looks):
            url = (system or request.getfixturevalue("server")).url
            tab = Tab(browser, url, player, **looks)
            tabs.callback(tab.close)
            tab.tolerate(*tolerate)
            return tab.go(path)

        yield open_tab


@pytest.fixture
def pair(server):
    """Makes a table of two, and gives its id, the player to move and the other."""

    def make(game="dragon", names=("Ada", "Bo"), **settings):
        players = [server.player(name) for name in names]
        table_id = started_table(players, game, **settings)
        first, _ = next_turn(players, table_id)
        return table_id, first, next(one for one in players if one is not first)

    return make


@pytest.fixture(scope="package")
def finished(server):
    """A rated game of BUILD! played to its end: its id, and its two players."""
    players = [server.player("Ada"), server.player("Bo")]
    table_id = started_table(players, "build")
    play(players, table_id)
    return table_id, players
