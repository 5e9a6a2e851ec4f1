"""Every write from the page takes effect once, even if the server's answer never arrives."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.playing import refusal

LOST = ["ERR_FAILED", "500", "401"]


def lose_answers(tab, address, method="POST", gives_up=True):
    """Lets the next two such requests through, but not their answers. The page repeats the first
    by itself. It gives up on the second, which a proxy answers with an error page."""
    fates = [lambda route: route.abort()]
    if gives_up:
        fates.append(lambda route: route.fulfill(status=500, body="Oops"))

    def handle(route):
        if route.request.method != method or not fates:
            return route.fallback()
        route.fetch()
        return fates.pop(0)(route)

    tab.page.route(address, handle)


def expect_failure(tab):
    told = tab.page.locator(".ts-bad, .ts-toast p")
    expect(told).to_have_text("The server cannot be reached. Please try again in a moment.")


def unfinished_tables(player, ids):
    return {one for one in ids if player.table(one)["status"] in ("open", "playing")}


def tables_made(tab):
    """Gives a set that collects the id of each table that the server makes for this tab."""
    made = set()

    def note(route):
        answer = route.fetch()
        made.add(answer.json()["table_id"])
        route.fallback()

    tab.page.route(re.compile(r"/api/v1/tables(/.*/play-on)?$"), note)
    return made


def test_a_chat_line_is_posted_once(pair, visit):
    table_id, first, _ = pair()
    tab = visit(f"/tables/{table_id}", first, tolerate=LOST)
    lose_answers(tab, "**/chat")
    tab.open_panel("Chat")
    line = tab.page.get_by_label("Write a message")
    line.fill("gg")
    tab.press("Send")
    expect_failure(tab)
    for _ in range(2):
        line.fill("gg")
        tab.press("Send")
        expect(line).to_have_value("")
    assert [one["text"] for one in first.get(f"/tables/{table_id}/chat")["items"]] == ["gg", "gg"]


@pytest.mark.parametrize("seats_next", ["3", "2"], ids=["the same wish", "another wish"])
def test_a_quick_game_leaves_no_other_table(server, visit, seats_next):
    ada = server.player()
    tab = visit("/", ada, tolerate=LOST)
    lose_answers(tab, "**/api/v1/tables")
    made = tables_made(tab)

    def start(seats):
        tab.page.get_by_role("article", name="Dragon").get_by_text("Play against bots").click()
        tab.page.get_by_role("radio", name=seats, exact=True).check()
        tab.press("Start the game")

    start("3")
    expect_failure(tab)
    tab.go("/")
    start(seats_next)
    assert tab.wait_for_turn()
    table_id = tab.page.url.rsplit("/", 1)[1]
    assert unfinished_tables(ada, made) == {table_id}
    table = ada.table(table_id)
    kept = tab.page.evaluate("(id) => JSON.parse(localStorage[`evidence ${id}`])", table_id)
    assert (table["seats"], table["nonces"]) == (int(seats_next), kept["nonces"])


def test_playing_on_makes_one_table_and_says_whose_position_each_seat_is(finished, visit):
    table_id, (ada, _) = finished
    tab = visit(f"/tables/{table_id}/replay?eyes=1", ada, tolerate=LOST)
    lose_answers(tab, "**/play-on")
    made = tables_made(tab)
    tab.press("Play on from here")
    expect(tab.page.get_by_label("In the seat of")).to_have_value("1")
    tab.page.get_by_label("Friends").check()
    tab.press("Play on")
    expect_failure(tab)
    tab.press("Play on")
    remarks = tab.page.locator(".ts-seats small")
    expect(remarks).to_have_text(["Free · The position of Ada", "You · The position of Bo"])
    assert made == {tab.page.url.rsplit("/", 1)[1]}


def test_signing_up_revoking_and_erasing(server, visit):
    tab = visit("/me", tolerate=LOST)
    page, made = tab.page, set()
    lose_answers(tab, "**/players")
    page.route(
        "**/players", lambda route: (made.add(route.fetch().json()["token"]), route.fallback())
    )
    tab.press("Use this name")
    expect_failure(tab)
    page.get_by_label("Your name").fill("Adele")
    tab.press("Use this name")
    expect(page.locator(".ts-header bdi")).to_have_text("Adele")
    (old,) = made
    assert server.client(old).get("/me")["name"] == "Adele"

    lose_answers(tab, "**/me/token")
    tab.button("Make a private link").click()
    tab.press("Yes, make it")
    expect_failure(tab)
    assert refusal(server.client(old).get, "/me").code == "unauthorized"
    tab.go("/me").button("Make a private link").click()
    tab.press("Yes, make it")
    new = page.get_by_label("Your private link").input_value().split("#token=")[1]
    assert server.client(new).get("/me")["name"] == "Adele"

    lose_answers(tab, "**/api/v1/me", "DELETE", gives_up=False)
    tab.button("Erase my player").click()
    tab.press("Yes, erase it")
    expect(page.locator(".ts-toast")).to_have_text("Your player has been erased.")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert refusal(server.client(new).get, "/me").code == "unauthorized"
