"""The main journeys, on a phone and with no scrolling, in Chromium and in Firefox."""

import random

import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE
from tests.support.playing import next_turn, play

pytestmark = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)


def client_of(server, tab):
    return server.client(tab.page.evaluate("JSON.parse(localStorage.token)"))


@pytest.mark.parametrize("game", ["Dragon", "Railways", "BUILD!"])
def test_from_the_lobby_through_a_game_against_bots_to_its_replay(server, visit, game):
    tab = visit("/", size=PHONE, confirm=True)
    page, chance = tab.page, random.Random(0)
    page.get_by_role("article", name=game).get_by_text("Play against bots").click()
    page.get_by_role("radio", name="Random").check()
    tab.press("Start the game")
    for _ in range(3):
        assert tab.wait_for_turn()
        tab.press_move(chance)
    table_id = page.url.rsplit("/", 1)[1]
    play([client_of(server, tab)], table_id)

    tab.press(tab.link("Replay and audit"))
    tab.press("One move on")
    tab.assert_in_view(page.locator(".ts-step li").first, page.locator(".ts-tool"))
    where = page.locator(".ts-transport > small")
    tab.assert_in_view(where)
    expect(where).to_contain_text("1 / ")

    eyes = page.get_by_label("Whose eyes")
    eyes.focus()
    eyes.select_option("1")
    page.keyboard.press("ArrowRight")
    expect(where).to_contain_text("2 / ")
    expect(eyes).to_have_value("1")
    tab.press("Audit passed")
    tab.assert_in_view(page.get_by_role("heading", name="Audit passed"))


def test_two_friends_meet_chat_and_agree_to_an_undo(server, visit):
    host = visit("/", size=LAPTOP)
    host.page.get_by_role("article", name="Dragon").get_by_text("New table").click()
    host.page.get_by_role("radio", name="2", exact=True).check()
    host.press("Make the table")
    link = host.page.get_by_label("Link to this table").input_value()
    guest = visit(link, size=PHONE)
    guest.press("Take a seat")
    host.press("Start the game")
    expect(host.page.locator(".ts-status")).to_be_focused()

    guest.press("Chat")
    guest.page.get_by_label("Write a message").fill("Good luck")
    guest.press("Send")
    guest.press("Back to the board")
    host.open_panel("Chat")
    host.assert_in_view(host.page.get_by_text("Good luck"))

    table_id = link.rsplit("/", 1)[1]
    tabs = {client_of(server, tab): tab for tab in (host, guest)}
    first, before = next_turn(list(tabs), table_id)
    (second,) = tabs.keys() - {first}
    while first.view(table_id)["legal"]:
        play([first], table_id, 1)
    tabs[second].wait_for_turn()
    tabs[second].press_move(random.Random(0))
    tabs[first].press("Ask to undo turn")
    tabs[second].press("Agree")
    assert tabs[first].wait_for_turn()
    assert first.view(table_id)["state"] == before["state"]
