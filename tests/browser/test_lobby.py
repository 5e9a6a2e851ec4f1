"""From the front page to a table that has started."""

import re

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.playing import next_turn, play, started_table
from tests.support.waiting import eventually


def game_card(tab, name):
    return tab.page.get_by_role("article", name=name)


def table_id_in(tab):
    tab.page.wait_for_url(re.compile("/tables/"))
    return tab.page.url.rsplit("/", 1)[1]


def test_a_lone_visitor_plays_against_bots_in_two_clicks(server, visit):
    tab = visit("/", size=PHONE)
    expect(game_card(tab, "Railways")).to_contain_text("Stand-in cards")
    tab.assert_accessible()
    game_card(tab, "Dragon").get_by_text("Play against bots").click()
    tab.button("Start the game").click()
    assert tab.wait_for_turn()
    table = server.client().table(table_id_in(tab))
    assert [who["bot"] for who in table["players"]] == [None, "easy", "easy"]
    assert len(table["nonces"]) == 2
    expect(tab.page).to_have_title("Your turn · In the Year of the Dragon · Turnstream")


def test_easy_bots_are_offered_until_a_player_has_finished_that_game(server, visit):
    ada = server.player()
    play([ada], started_table([ada], "build", bots=1))
    eventually(lambda: ada.get(f"/players/{ada.player_id}")["games"])
    tab = visit("/", ada, size=PHONE)
    for game, level in (("BUILD!", "Normal"), ("Dragon", "Easy")):
        game_card(tab, game).get_by_text("Play against bots").click()
        expect(tab.page.get_by_role("radio", name=level)).to_be_checked()
        tab.assert_accessible()
        tab.page.keyboard.press("Escape")


def test_the_form_sets_options_settings_and_cards(server, visit, tmp_path):
    ada = server.player()
    tab = visit("/", ada, tolerate=["422"], theme="dark")
    page = tab.page
    game_card(tab, "Dragon").get_by_text("New table").click()
    page.get_by_role("radio", name="4", exact=True).check()
    page.get_by_label("Only with the link").check()
    page.get_by_label("Time per move").select_option(label="3 days")
    page.get_by_label("The Great Wall").uncheck()
    page.get_by_label("Price of a large privilege").select_option("6")
    page.get_by_label("Super event").select_option(label="Face up from the start")
    page.get_by_label("I only organise").check()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the usual set").click()
    shipped = download.value.path().read_text("utf-8-sig")

    file = tmp_path / "tiles.csv"
    file.write_text(shipped.replace("craftsman,young,2", "craftsman,young,many"))
    page.get_by_label("Person tiles").set_input_files(file)
    tab.button("Make the table").click()
    expect(page.get_by_role("alert")).to_contain_text("row 2")
    tab.assert_accessible()

    file = tmp_path / "mended.csv"
    file.write_text(shipped.replace("craftsman,young,2", "craftsman,young,4"), "utf-16")
    page.get_by_label("Person tiles").set_input_files(file)
    tab.button("Make the table").click()
    table = ada.table(table_id_in(tab))
    assert table["options"] == {
        "great_wall": False,
        "large_privilege_cost": 6,
        "super_events": "open",
    }
    assert (table["settings"]["public"], table["settings"]["clock_seconds"]) == (False, 3 * 86400)
    assert table["names"] == [None] * 4
    assert table["cards"][0]["track"] == 4
    expect(page.locator(".ts-choices")).to_contain_text("Custom cards")


def test_the_waiting_room(server, visit):
    ada, bo = server.player("Ada"), server.player("Bo")
    table_id = ada.create_table("dragon", 3)
    tab = visit("/", ada)
    tab.page.locator(f'section:has(> h2:text("Open tables")) a[href$="{table_id}"]').click()
    seats = tab.page.locator(".ts-seats li")

    bo.join(table_id)
    expect(seats).to_contain_text(["Ada", "Bo", "Free"])
    expect(tab.button("Start the game")).to_be_disabled()
    tab.assert_accessible()
    tab.button("Remove: Bo").click()
    expect(seats.nth(1)).to_contain_text("Free")
    tab.page.get_by_label("level").select_option("strong")
    tab.button("Add a bot").dblclick()
    tab.button("Leave my seat").click()
    expect(seats).to_contain_text(["Free", "Strong", "Free"])

    tab.button("Cancel the table").click()
    tab.button("Yes, cancel it").click()
    expect(game_card(tab, "Dragon")).to_be_visible()
    assert ada.table(table_id)["status"] == "abandoned"


def test_my_turn_comes_first_and_is_announced(server, visit):
    ada = server.player()
    waiting_for_me = started_table([ada], bots=1)
    next_turn([ada], waiting_for_me)
    ada.create_table("build", 2)
    tab = visit("/", ada)
    mine = tab.page.locator('section:has(> h2:text("My tables")) a')
    expect(mine).to_contain_text(["Your turn", "1 free"])
    expect(tab.page).to_have_title("Your turn · Turnstream")

    tab.button("Notifications, 1 new").click()
    tab.page.get_by_role("link", name="It’s your turn").click()
    assert table_id_in(tab) == waiting_for_me


def test_a_wrong_link_says_so(visit):
    tab = visit("/tables/0-nosuchtable00000", tolerate=["404"], language="it")
    expect(tab.page.get_by_role("alert")).to_have_text(
        "Questo tavolo non esiste. Il link è completo?"
    )
