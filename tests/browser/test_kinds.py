"""Teams, co-operative and solo games, and typed moves, on a phone."""

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.playing import next_turn, play


def test_a_player_picks_a_partner_and_they_win_together(visit, lab, ada, bo, cy):
    di, table_id = lab.player("Di"), ada.create_table("briscola", 4)
    bo.join(table_id)
    tab = visit(f"/tables/{table_id}", cy, lab, size=PHONE)
    tab.page.get_by_label("Your team").select_option(label="Team 2, with Bo")
    tab.button("Take a seat").click()
    teams = tab.page.locator(".ts-teams ol")
    expect(teams.last).to_contain_text("Cy")
    tab.button("Sit here: Seat 3").click()
    expect(teams.first).to_contain_text("Cy")
    tab.assert_accessible()
    di.join(table_id)
    ada.start(table_id)
    expect(tab.page.locator(".ts-whose:has(.ts-team-tag)")).to_have_text(["AdaPartner"])

    # A page that is opened late fetches its marks of what has changed, which push the hand down.
    players = [ada, bo, cy, di]
    play(players, table_id, moves=4)
    while (turn := next_turn(players, table_id))[0] is not cy or not turn[1]["state"]["trick"]:
        turn[0].move(table_id, turn[1]["legal"][0])
    tab.go(f"/tables/{table_id}")
    tab.page.locator("[data-recent], .ts-change").first.wait_for()
    tab.assert_choice_in_view()

    for loser in (bo, di):
        loser.post(f"/tables/{table_id}/resign")
    tab.press("Take the win")
    expect(tab.page.locator(".ts-status-line")).to_contain_text("Ada and Cy win together!")
    expect(tab.page.locator('.ts-standings [data-won="true"] bdi')).to_have_text(["Ada", "Cy"])


def test_a_lost_cooperative_game_crowns_nobody(visit, lab, ada, bo):
    table_id = ada.create_table("cairns", 2, {"stones": 36})
    bo.join(table_id)
    ada.start(table_id)
    while (turn := next_turn([ada, bo], table_id))[0]:
        turn[0].move(table_id, min(turn[1]["legal"], key=lambda move: move.get("stone", 0)))
    tab = visit(f"/tables/{table_id}", ada, lab, size=PHONE, language="it")
    expect(tab.page.locator(".ts-status-line")).to_have_text("La partita è persa")
    expect(tab.page.locator(".ts-standings thead th")).to_have_attribute("data-won", "false")


def test_a_solo_game_is_typed_by_keyboard_and_enters_the_best_scores(visit, lab):
    tab = visit("/", lab.player("Eve"), lab, size=PHONE)
    page = tab.page
    page.get_by_role("article", name="Headcount").get_by_role("button").first.click()
    page.get_by_role("dialog").get_by_role("radio", name="1").check()
    tab.press("Start the game")
    page.get_by_label("Your paper’s name").fill("<i>The_Post</i>")
    expect(page.locator(".ts-status-line")).to_contain_text("Your turn")
    expect(tab.button("Hint")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator(".ts-board")).to_contain_text("<i>The_Post</i>")
    people = page.get_by_label("People in the crowd")
    expect(people).to_be_focused()
    tab.assert_accessible()
    people.fill("1000001")
    page.keyboard.press("Enter")
    assert people.evaluate("input => input.validity.rangeOverflow")
    people.clear()
    for _ in range(3):
        expect(people).to_be_focused()
        expect(people).to_be_empty()
        version = tab.version
        page.keyboard.type("400000\n")
        expect(page.locator(f'.ts-game:not([data-version="{version}"])')).to_be_visible()
        expect(page.locator(".ts-board")).to_have_attribute("aria-busy", "false")
    expect(page.locator(".ts-status-line")).to_contain_text("Final score")
    expect(page.locator(".ts-area")).to_contain_text("400,000")
    score = page.locator(".ts-standings tfoot td").inner_text()
    tab.press(tab.link("Best scores"))
    expect(page.locator('.ts-leaders [data-mine="true"] b')).to_have_text(score)
