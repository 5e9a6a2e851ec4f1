"""The rules of a table on a phone: pauses, clocks, leaving, rematches, and former players."""

import re

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.playing import next_turn, play, started_table
from tests.support.waiting import eventually


def banner(tab, kind):
    return tab.page.locator(f'.ts-banner[data-kind="{kind}"]')


def says(tab, kind, text):
    expect(banner(tab, kind)).to_contain_text(text)
    tab.assert_in_view(banner(tab, kind))


def row(tab, table_id):
    return tab.page.locator(f'.ts-table-row[href$="{table_id}"]').first


def name_of(player):
    return player.get("/me")["name"]


def amend(tab, table_id, **fields):
    """Changes the table's document on its way to the page, for states that are slow to reach."""
    tab.page.route(
        f"**/api/v1/tables/{table_id}",
        lambda route: route.fulfill(json={**route.fetch().json(), **fields}),
    )
    return tab.go(f"/tables/{table_id}")


def test_a_rated_game_with_time_banks_pauses_by_consent(server, visit):
    ada, bo = server.player("Ada"), server.player("Bo")
    table_id = started_table([ada, bo], clock_seconds=1200, increment_seconds=10)
    asker = visit(f"/tables/{table_id}", bo, size=PHONE)
    other = visit(f"/tables/{table_id}", ada, size=PHONE, language="it")
    banks = asker.page.locator(".ts-banks li")
    expect(banks).to_have_text([re.compile(rf"{name}\s*(19|20):\d\d") for name in ("Ada", "Bo")])
    asker.assert_in_view(banks)

    asker.open_panel("Table")
    asker.press("Ask for a pause")
    asker.press("Back to the board")
    says(asker, "pauseRequest", "You asked for a pause of 20 minutes. Waiting for Ada.")
    asker.press("Withdraw")
    expect(banner(asker, "pauseRequest")).to_be_hidden()
    expect(banner(other, "pauseRequest")).to_be_hidden()

    bo.post(f"/tables/{table_id}/pause", ask=True, seconds=3600)
    says(other, "pauseRequest", "Bo chiede una pausa di 1 ora.")
    other.assert_accessible()
    other.button("Accetta").focus()
    other.page.keyboard.press("Enter")
    says(asker, "paused", "The clocks are paused until")

    other.press("Chiedi di ripartire")
    says(asker, "pauseRequest", "Ada asks to restart the clocks.")
    asker.press("Decline")
    expect(banner(asker, "pauseRequest")).to_be_hidden()
    assert ada.table(table_id)["paused"]
    other.press("Chiedi di ripartire")
    asker.press("Agree")
    asker.assert_in_view(asker.page.get_by_role("timer"))


def test_an_organiser_pauses_and_steps_down_and_any_player_restarts(server, visit):
    olga, ada, bo = (server.player(name) for name in ("Olga", "Ada", "Bo"))
    settings = {"clock_seconds": 3600, "rated": False, "auto_start": True}
    made = olga.post("/tables", ruleset="dragon", seats=2, sit=False, settings=settings)
    table_id = made["table_id"]
    ada.join(table_id)
    bo.join(table_id)
    tab = visit(f"/tables/{table_id}", olga, size=PHONE)
    tab.open_panel("Table")
    tab.press("Pause the clocks")
    expect(tab.button("Pause the clocks")).to_be_hidden()
    tab.press("Stop organising")
    tab.press("Yes, step down")
    expect(tab.page.locator(".ts-seats li").first).to_contain_text("In charge")
    expect(tab.button("Replace: Bo")).to_be_hidden()

    visit(f"/tables/{table_id}", bo, size=PHONE).press("Restart the clocks")
    eventually(lambda: not bo.table(table_id)["paused"])


def test_a_hurried_player_is_told_the_deadline_until_they_move(pair, visit):
    table_id, first, second = pair()
    tab = visit(f"/tables/{table_id}", second, size=PHONE)
    tab.open_panel("Table")
    tab.press(f"Hurry: {name_of(first)}")
    tab.press("Yes, hurry them")
    tab.press("Back to the board")
    says(tab, "hurried", f"{name_of(first)} must move by")

    eventually(
        lambda: "hurried" in [one["type"] for one in first.get("/me/notifications")["items"]]
    )
    slow = visit("/", first, size=PHONE)
    expect(row(slow, table_id)).to_contain_text("13 days left")
    slow.press(slow.page.get_by_role("button", name="Notifications"))
    notice = slow.page.get_by_role("link", name="You are asked to make your move")
    expect(notice).to_contain_text(f"with {name_of(second)} · 13 days left")
    slow.press(notice)
    says(slow, "hurried", "You have been hurried.")
    play([first], table_id, 1)
    expect(banner(slow, "hurried")).to_be_hidden()


def test_a_stopped_table_asks_for_no_move_and_a_forgotten_one_warns(pair, visit):
    table_id, first, _ = pair()
    tab = amend(visit("/logs", first, size=PHONE), table_id, stopped=True)
    expect(tab.page.locator(".ts-status-line")).to_contain_text("This table is stopped")
    expect(tab.page).to_have_title("In the Year of the Dragon · Turnstream")
    expect(tab.page.locator("[data-move]")).to_have_count(0)

    amend(tab, table_id, abandon_at=first.table(table_id)["created_at"] + 86_400_000)
    says(tab, "abandonment", "Unless play goes on, the table closes on")
    tab.page.unroute_all()
    play([first], table_id, 1)
    expect(banner(tab, "abandonment")).to_be_hidden()


def test_the_past_keeps_its_names_up_to_a_claimed_win(server, visit):
    players = [server.player(name) for name in ("Ada", "Carl", "Bo")]
    (ada, carl, bo), nora = players, server.player("Nora")
    table_id = started_table(players, random_seats=True, public=False)
    path = f"/tables/{table_id}"
    play(players, table_id, 6)
    carl.post(f"{path}/resign")
    ada.post(f"{path}/remove", seat=ada.table(table_id)["names"].index("Carl"))
    tab = visit(path, bo, size=PHONE)
    tab.assert_in_view(tab.button("Add a bot"))
    nora.join(table_id)
    expect(banner(tab, "vacantSeat")).to_be_hidden()
    tab.open_panel("Story")
    told = ["Chance has seated", "Carl resigns", "Carl is taken off", "Nora takes the free seat"]
    expect(tab.page.locator(".ts-story li")).to_contain_text(told)
    tab.press("Back to the board")

    gone = visit("/", carl, size=PHONE)
    expect(row(gone, table_id)).to_contain_text("Replaced")
    says(gone.go(path), "removed", "You were replaced in this game.")

    nora.post(f"{path}/resign")
    ada.post(f"{path}/resign")
    tab.press("Take the win")
    remarks = [
        "Bo took the win",
        "Ada resigned.",
        "Carl resigned, and was replaced.",
        "Nora took the seat over",
        "Nora resigned.",
    ]
    expect(tab.page.locator(".ts-remarks li")).to_contain_text(remarks)
    tab.assert_accessible()

    stranger = visit(path, size=PHONE, tolerate=["403"])
    stranger.open_panel("Chat")
    stranger.assert_in_view(stranger.page.get_by_text("This chat is closed."))
    stranger.go(f"{path}/replay?at=0")
    expect(stranger.page.locator(".ts-board")).to_contain_text("Carl")
    expect(stranger.page.locator(".ts-board")).not_to_contain_text("Nora")


def test_standings_name_the_tie_break_and_the_stand_in(finished, visit):
    table_id, (ada, _) = finished
    common = {"score": 9, "sources": {}}
    away = {"timed_out": True, "mostly_stand_in": True}
    standings = [
        {"seat": 0, "rank": 1, "tie_break": "lands", **common},
        {"seat": 1, "rank": 2, "tie_break": "rules", **common, **away},
    ]
    tab = visit("/logs", ada, size=PHONE)
    tab.page.route(
        f"**/api/v1/tables/{table_id}",
        lambda route: route.fulfill(
            json={**ada.table(table_id), "result": {"standings": standings}}
        ),
    )
    tab.go(f"/tables/{table_id}/replay").open_panel("Review")
    expect(tab.page.locator(".ts-remarks li")).to_have_text(
        [
            "Ada: Won the tie with more lands.",
            "Bo won the tie by the game’s rules.",
            "Bo ran out of time, and did not come back.",
            "A bot made most of the moves for Bo.",
        ]
    )


def test_a_rematch_is_kept_for_its_players_who_accept_or_decline(server, visit):
    players = ada, bo, cy = [server.player(name) for name in ("Ada", "Bo", "Cy")]
    table_id = started_table(players)
    next_turn(players, table_id)
    for player in (bo, cy):
        player.post(f"/tables/{table_id}/resign")
    ada.post(f"/tables/{table_id}/claim")
    rematch = ada.post(f"/tables/{table_id}/rematch")["table_id"]
    eventually(lambda: rematch in [one["table_id"] for one in bo.get("/me/notifications")["items"]])

    tab = visit("/", bo, size=PHONE)
    expect(row(tab, rematch)).to_contain_text("Rematch offered")
    tab.press(row(tab, rematch))
    seats = tab.page.locator(".ts-seats li")
    expect(seats).to_contain_text(["Ada", "Kept for Bo", "Kept for Cy"])
    says(tab, "rematchOffer", "Ada offers a rematch.")
    tab.press("Join the rematch")

    other = visit(f"/tables/{table_id}", cy, size=PHONE)
    other.press("Decline")
    expect(banner(other, "rematchOffer")).to_be_hidden()
    expect(seats).to_contain_text(["Ada", "You", "Cy is not coming"])

    ada.post(f"/tables/{rematch}/leave")
    expect(tab.button("Add a bot")).to_be_visible()


def test_one_seat_of_a_hot_seat_table_resigns(server, visit):
    ada = server.player("Ada")
    table_id = ada.create_table("dragon", 2, hot_seat=True)
    ada.join(table_id)
    ada.start(table_id)
    seat = next_turn([ada], table_id)[1]["seat"]
    tab = visit(f"/tables/{table_id}", ada, size=PHONE)
    tab.press(f"I am Ada ({seat + 1})")
    tab.open_panel("Table")
    tab.press(f"Resign as Ada ({2 - seat})")
    tab.press("Yes, resign")
    eventually(lambda: ada.table(table_id)["players"][1 - seat]["resigned"])
    assert not ada.table(table_id)["players"][seat]["resigned"]


def test_the_form_makes_a_table_with_a_bank_that_starts_by_itself(server, visit):
    ada = server.player("Ada")
    tab = visit("/", ada, size=PHONE)
    page = tab.page
    page.get_by_role("article", name="Dragon").get_by_text("New table").click()
    page.get_by_role("radio", name="2", exact=True).check()
    page.get_by_label("Time bank").check()
    page.get_by_label("Time for the whole game").select_option(label="10 minutes")
    page.get_by_label("Added after each move").select_option(label="5 seconds")
    page.get_by_label("Start when full").check()
    page.get_by_label("Rated").uncheck()
    expect(page.get_by_label("Random seats")).not_to_be_checked()
    page.get_by_label("Rated").check()
    tab.assert_accessible()
    tab.press("Make the table")

    shown = ["game10 minutes", "move5 seconds", "Random seatsYes", "Start when fullYes"]
    expect(page.locator(".ts-choices > div")).to_contain_text(shown)
    table_id = page.url.rsplit("/", 1)[1]
    guest = visit("/", server.player("Bo"), size=PHONE)
    facts = "10 minutes + 5 seconds a move · Start when full · Random seats"
    expect(row(guest, table_id)).to_contain_text(facts)
    guest.go(f"/tables/{table_id}").press("Take a seat")
    tab.assert_in_view(page.locator(".ts-banks"))
