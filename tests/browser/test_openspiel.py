"""OpenSpiel's games on phones."""

import json

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.playing import next_turn, play, started_table
from tests.support.system import System
from tests.support.waiting import eventually
from turnstream.engine.audit import audit_file
from turnstream.engine.registry import family_ids, installed_ids


def touch(tab, target):
    expect(target).to_be_enabled()
    tab.assert_in_view(target)
    target.tap()


def square(tab, name):
    at = "abcdefgh".index(name[0]) + 8 * (int(name[1]) - 1)
    return tab.page.locator(f'[data-place="board/{at}"]')


def test_two_people_finish_a_game_of_chess_on_phones(lab, ada, bo, visit):
    lab.service("spiel-chess")
    lab.wait_for_game("spiel-chess")
    table_id = started_table([ada, bo], "spiel-chess")
    white = visit(f"/tables/{table_id}", ada, lab, size=PHONE)
    black = visit(f"/tables/{table_id}", bo, lab, size=PHONE, language="it")
    for tab, near, far in ((white, "e1", "e8"), (black, "e8", "e1")):
        assert square(tab, near).bounding_box()["y"] > square(tab, far).bounding_box()["y"]

    for tab, move in zip([white, black] * 2, ("f2 f3", "e7 e5", "g2 g4", "d8 h4"), strict=True):
        assert tab.wait_for_turn()
        version = tab.version
        for name in move.split():
            touch(tab, square(tab, name))
        expect(tab.page.locator(".ts-game")).not_to_have_attribute("data-version", str(version))

    for tab, panel, lines in (
        (white, "Story", ("Bo plays 2… Qh4#.", "Checkmate: Bo wins.")),
        (black, "Cronaca", ("Bo gioca 2… Dh4#.", "Scacco matto: vince Bo.")),
    ):
        assert not tab.wait_for_turn()
        tab.open_panel(panel)
        for line in lines:
            expect(tab.page.get_by_role("tabpanel")).to_contain_text(line)
    white.assert_accessible()
    standings = ada.view(table_id)["result"]["standings"]
    assert [(one["seat"], one["rank"]) for one in standings] == [(1, 1), (0, 2)]


@pytest.fixture(scope="module")
def every_game(tmp_path_factory):
    with System(tmp_path_factory.mktemp("games"), games="*", bot_processes=1) as system:
        system.up()
        yield system


def test_a_host_of_every_game_has_a_short_lobby_that_leads_to_a_game(every_game, visit):
    system = every_game
    ada = system.player()
    running = [one["id"] for one in ada.rulesets() if one["available"]]
    assert running == sorted([*installed_ids(), *family_ids("spiel")])

    tab = visit("/", ada, system, size=PHONE)
    page = tab.page
    expect(page.locator(".ts-game-tiles > li")).to_have_count(6)
    assert page.get_by_role("heading", name="Open tables").bounding_box()["y"] < 3 * PHONE["height"]
    page.get_by_role("searchbox").fill("tic tac")
    expect(page.locator(".ts-game-tiles > li")).to_have_text(
        ["Tic-Tac-Toe", "Ultimate Tic-Tac-Toe"]
    )
    touch(tab, tab.button("Tic-Tac-Toe"))
    touch(tab, tab.button("Play against bots"))
    touch(tab, page.locator("dialog .primary"))
    assert tab.play() >= 2
    expect(page.locator(".ts-board pre")).to_contain_text("0 1 2")


def test_openspiels_games_share_a_process_and_its_pools(every_game):
    system = every_game
    ada, bo = system.player("Ada"), system.player("Bo")
    for game in ("spiel-nim", "spiel-tic-tac-toe"):
        table_id = started_table([ada, bo], game, rated=False)
        player, view = next_turn([ada, bo], table_id)
        assert player.get(f"/tables/{table_id}/hint")["move"] in view["legal"]
    play([ada, bo], table_id)
    points = ada.get(f"/tables/{table_id}/review")["points"]
    assert 0.55 < points[0]["chances"][0] < 0.8, "random play favours who begins"
    eventually(lambda: b'"seal"' in ada.log(table_id))
    assert audit_file(ada.log(table_id)).ok

    services = json.loads(system.run("status", "--json").stdout)["services"]
    (worker,) = {w for one in services if one["name"].startswith("spiel-") for w in one["workers"]}
    helpers = psutil.Process(int(worker.split("-")[-2])).children()
    assert sum("spawn_main" in " ".join(one.cmdline()) for one in helpers) == 2, "bots and reviews"
