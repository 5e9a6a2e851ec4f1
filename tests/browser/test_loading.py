"""What the web client fetches, and what happens if a page's code does not arrive."""

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.playing import started_table

_SCRIPTS = """() => [
    performance.getEntriesByType("resource").map((one) => one.name),
    [...document.querySelectorAll("link[rel=modulepreload]")].map((one) => one.href),
].map((all) => all.filter((one) => one.endsWith(".js")))"""


def test_a_table_asks_for_all_its_scripts_ahead_and_for_no_other_page(server, visit):
    players = [server.player(name) for name in ("Ada", "Bo")]
    tab = visit(f"/tables/{started_table(players)}", players[0])
    tab.page.locator(".ts-board > *").first.wait_for()
    fetched, announced = tab.page.evaluate(_SCRIPTS)
    assert set(fetched) <= set(announced)
    pages = [one.partition("/static/")[2] for one in fetched if one.endswith("/page.js")]
    assert pages == ["table/page.js"]


def test_a_page_whose_code_does_not_arrive_says_so_and_can_be_loaded_again(visit):
    tab = visit("/", size=PHONE, tolerate=["ERR_FAILED"])
    tab.page.route("**/people/leaderboard.js", lambda route: route.abort(), times=1)
    tab.page.locator('a[href="/leaderboards"]').first.click()
    expect(tab.page.get_by_role("alert").first).to_have_text("This page could not be loaded.")
    tab.press("Load it again")
    expect(tab.page.locator("main h1")).to_be_visible()
