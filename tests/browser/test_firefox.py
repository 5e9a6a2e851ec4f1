"""The main journeys in Firefox, with every button in view before it is pressed."""

import random
from contextlib import ExitStack, closing

import pytest

from tests.support.browser import LAPTOP, PHONE
from tests.support.firefox import ARROW_RIGHT, FirefoxTab, firefox
from tests.support.playing import next_turn, play, started_table
from tests.support.waiting import eventually

CHOICE = "[data-choice] :is([data-move], [data-step]):not(:disabled)"
MY_TURN = '.ts-game[data-turn="mine"] .ts-board[aria-busy="false"]'


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture
def visit(server, session):
    session.errors.clear()
    with ExitStack() as tabs:
        yield lambda path, size: tabs.enter_context(
            closing(FirefoxTab(session, server.url + path, size))
        )
    assert not session.errors


def client_of(server, tab):
    return server.client(tab.token)


def press_move(tab, chance):
    tab.wait_for(MY_TURN)
    version = tab.evaluate("document.querySelector('.ts-game').dataset.version")
    for steps in range(50):
        sends = tab.each("(all) => all.map((one) => 'move' in one.dataset)", CHOICE)
        moves = [place for place, is_move in enumerate(sends) if is_move]
        place = chance.choice(moves if steps and moves else range(len(sends)))
        tab.press(css=CHOICE, place=place)
        if sends[place]:
            break
    if tab.count('[data-kind="heldMove"]'):
        tab.press("Confirm")
    tab.wait_for(f'.ts-game:not([data-version="{version}"])')


@pytest.mark.parametrize("game", ["dragon", "railways", "build"])
def test_a_game_against_bots_on_a_phone_and_its_replay(server, visit, game):
    ada, chance = server.player(), random.Random(0)
    table_id = started_table([ada], game, bots=2)
    tab = visit(f"/tables/{table_id}#token={ada.token}", PHONE)
    tab.wait_for(MY_TURN)
    tab.press("More")
    tab.each("([label]) => label.click()", "label", "Confirm my moves")
    tab.press("Back to the board")
    for _ in range(3):
        press_move(tab, chance)
    play([ada], table_id)

    tab.press("Replay and audit")
    tab.press("One move on")
    tab.assert_in_view(".ts-step li:first-child, .ts-transport > small, .ts-tool")
    tab.each("([eyes]) => eyes.focus()", ".ts-eyes")
    tab.type(ARROW_RIGHT)
    eventually(lambda: tab.each("([slider]) => slider.value", "[type=range]") == "2")
    assert tab.each("([eyes]) => eyes.value", ".ts-eyes") == "all"
    tab.press("Audit passed")
    tab.assert_in_view("h3", "Audit passed")


def test_two_visitors_meet_chat_and_agree_to_an_undo(server, visit):
    host = visit("/", LAPTOP)
    host.press("New table", 'article[aria-label*="Dragon"] button')
    host.press(css='[name="seats"][value="2"]')
    host.press("Make the table")
    host.wait_for(".ts-room")
    path = host.evaluate("location.pathname")
    guest = visit(path, PHONE)
    guest.press("Take a seat")
    host.press("Start the game")

    guest.wait_for(".ts-game")
    guest.press("Chat")
    guest.press(css=".ts-composer input")
    guest.type("Good luck")
    guest.press("Send")
    guest.press("Back to the board")
    host.wait_for("[role=tab] .ts-count")
    host.press(css="[role=tab]", place=1)
    host.assert_in_view(".ts-message p", "Good luck")

    table_id = path.rsplit("/", 1)[1]
    tabs = {client_of(server, tab): tab for tab in (host, guest)}
    first, before = next_turn(list(tabs), table_id)
    (second,) = tabs.keys() - {first}
    while first.view(table_id)["legal"]:
        play([first], table_id, 1)
    press_move(tabs[second], random.Random(0))
    tabs[first].press("Ask to undo turn")
    tabs[second].press("Agree")
    tabs[first].wait_for(MY_TURN)
    assert first.view(table_id)["state"] == before["state"]
