"""BUILD! played on its own board."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE
from tests.support.playing import started_table

MARKUP = "<b>Hut</b> {seat:seat}"
OWNERS_SET = [
    {"name": "Marsh", "kind": "land", "copies": 9, "terrain": "swampy", "room": 1},
    {"name": MARKUP, "kind": "building", "copies": 15, "points": 2},
]
INTERNAL_NAME = re.compile(r"\b(board|move|ask|does|show|kind)\.\w|[a-z]_[a-z]|[{}]|undefined|null")


@pytest.mark.parametrize(
    ("bots", "looks"),
    [(3, {"size": DESKTOP}), (5, {"size": PHONE, "theme": "dark", "language": "it"})],
    ids=["desktop", "phone"],
)
def test_a_game_is_finished_by_clicking_the_board(server, visit, bots, looks):
    ada = server.player("Ada")
    table_id = started_table([ada], "build", bots=bots)
    tab = visit(f"/tables/{table_id}", ada, **looks)
    board = tab.page.locator(".build-board")
    audited = set()

    def inspect():
        state = ada.view(table_id)["state"]
        expect(board.locator(".held")).to_have_count(state["players"][0]["hand_size"])
        assert not INTERNAL_NAME.search(board.inner_text())
        moment = "last round" if state["final_seat"] is not None else state["phase"]
        if moment in {"answering", "last round"} - audited:
            audited.add(moment)
            tab.assert_accessible()

    tab.play(on_turn=inspect)
    assert ada.view(table_id)["status"] == "finished"
    assert "last round" in audited


def test_an_owners_set_is_built_sold_and_invested_by_keyboard(server, visit):
    ada, bo = server.player("Ada"), server.player("Bo")
    # The deal is the server's, so tables are made until one gives Ada the cards for the story.
    while True:
        table_id = started_table([ada, bo], "build", options={"cards": OWNERS_SET})
        hand = ada.view(table_id)["state"]["players"][0]["hand"]
        if len(hand) == 4 and "Marsh" in hand and hand.count(MARKUP) >= 2:
            break
    tab = visit(f"/tables/{table_id}", ada)
    page, mine = tab.page, tab.page.get_by_role("group", name="Ada", exact=True)

    def choose(name):
        tab.wait_for_turn()
        page.get_by_role("button", name=name).first.press("Enter")

    def confirm(move):
        expect(page.locator(f"[data-move={move}]")).to_be_focused()
        page.keyboard.press("Enter")

    choose("Land: Marsh")
    confirm("LayLand")
    expect(mine).to_contain_text("swampy")
    choose("Building:")
    expect(page.locator(".guide")).to_contain_text(MARKUP)
    confirm("Build")
    expect(mine.locator(".score")).to_have_text("2 points")
    choose("Sell for 1")
    expect(page.locator(".guide")).to_contain_text("give up 2 points of buildings and keep 1 point")
    confirm("Sell")
    expect(mine.locator(".score")).to_have_text("1 point")
    choose("Building:")
    choose("Invest abroad")
    confirm("Invest")
    expect(mine).to_contain_text(f"Abroad: {MARKUP}")

    rival = visit(f"/tables/{table_id}", bo).page.get_by_role("group", name="Ada", exact=True)
    expect(rival.get_by_role("img", name="1 card abroad")).to_be_visible()
    expect(rival).not_to_contain_text("Hut")
