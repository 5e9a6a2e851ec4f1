"""Several people at one device."""

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.playing import play
from tests.support.waiting import eventually

SECRETS = ".ts-board, .ts-story li, .ts-recent, .ts-step, textarea, [role=switch]"
NAMES = ["Mum", "Tom"]


def test_named_seats_stay_covered_and_come_along_to_the_rematch(server, visit):
    ada = server.player()
    table_id = ada.create_table("build", 2, hot_seat=True, undo=True)
    path = f"/tables/{table_id}"
    tab = visit(path, ada, size=PHONE)
    page = tab.page
    tab.press("Take another seat")
    for seat, name in enumerate(NAMES):
        page.get_by_label(f"Name for seat {seat + 1}").fill(name)
        page.keyboard.press("Enter")
    eventually(lambda: ada.get(f"{path}/notes")["seat_names"] == NAMES)
    tab.press("Start the game")

    cover = page.locator(".ts-hand-over")
    for _ in range(2):
        expect(cover).to_be_focused()
        seat = ada.view(table_id)["seat"]
        expect(cover).to_contain_text(f"Pass the device to {NAMES[seat]}")
        for panel in ("Story", "Notes", "Table"):
            tab.open_panel(panel)
            expect(page.locator(SECRETS)).to_have_count(0)
        expect(tab.link("Look back").or_(page.get_by_role("button", name="Resign"))).to_have_count(
            0
        )
        tab.press("Back to the board")
        tab.press(f"I am {NAMES[seat]}")
        expect(page.locator(".ts-status")).to_be_focused()
        # What the other seat drew is told by number alone.
        tab.open_panel("Story")
        drew = page.locator(".ts-story").get_by_text(f"{NAMES[1 - seat]} draws").first
        expect(drew).to_contain_text(" cards.")
        tab.press("Back to the board")
        while (view := ada.view(table_id))["seat"] == seat:
            ada.move(table_id, view["legal"][-1])

    holder = NAMES[ada.view(table_id)["seat"]]
    tab.go(f"{path}/replay").open_panel("Story")
    expect(cover).to_contain_text(f"Pass the device to {holder}")
    expect(page.locator(SECRETS)).to_have_count(0)
    tab.press("Back to the board")
    tab.press(f"I am {holder}")
    expect(page.locator(".ts-board")).to_be_visible()

    tab.press(tab.link("Back to the game"))
    ada.post(f"{path}/resign")
    resigned = f"A bot finishes the game for {holder}, who resigned."
    expect(page.locator('.ts-banner[data-kind="resigned"]')).to_have_text(resigned)
    play([ada], table_id)
    tab.press("Rematch")
    for seat, name in enumerate(NAMES):
        expect(page.get_by_label(f"Name for seat {seat + 1}")).to_have_value(name)
    expect(tab.button("Start the game")).to_be_enabled()
