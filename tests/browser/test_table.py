"""A running table: moves, undo, chat, seats and outages."""

import json
import random

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.playing import moves_made, play, started_table
from tests.support.waiting import eventually

BOARD = "**/assets/board/board.js"


def test_undo_at_once_and_by_consent(pair, visit):
    table_id, first, second = pair(undo=True)
    before = first.view(table_id)["state"]
    tab = visit(f"/tables/{table_id}", first)
    tab.play(1)
    tab.button("Undo").click()
    expect(tab.page.locator(".ts-story del").first).to_be_visible()
    assert first.view(table_id)["state"] == before

    while (view := first.view(table_id))["legal"]:
        first.move(table_id, view["legal"][0])
    play([second], table_id, 1)
    expect(tab.page.get_by_text("Since you last looked")).to_be_visible()
    other = visit(f"/tables/{table_id}", second, size=PHONE, theme="dark")
    tab.button("Ask to undo turn").click()
    expect(other.button("Agree")).to_be_visible()
    other.assert_accessible()
    other.button("Agree").click()
    assert tab.wait_for_turn()
    assert first.view(table_id)["state"] == before


def test_a_double_click_moves_once_even_onto_the_next_views_button(pair, visit):
    table_id, first, _ = pair()
    tab = visit(f"/tables/{table_id}?board=plain", first)
    mouse, button = tab.page.mouse, tab.page.locator("[data-move]").first
    button.hover()
    version = tab.version
    mouse.down(click_count=1)
    mouse.up(click_count=1)
    expect(tab.page.locator(".ts-game")).not_to_have_attribute("data-version", str(version))
    assert tab.wait_for_turn()
    button.hover()
    mouse.down(click_count=2)
    mouse.up(click_count=2)
    expect(tab.page.locator(".ts-board")).to_have_attribute("aria-busy", "false")
    assert moves_made(first, table_id) == 1


def test_a_move_whose_answer_is_lost_is_repeated_with_its_key(pair, visit):
    table_id, first, _ = pair()
    tab = visit(f"/tables/{table_id}", first, tolerate=["ERR_FAILED"])
    keys = []

    def lose_the_first_answer(route):
        keys.append(route.request.headers["idempotency-key"])
        answer = route.fetch()
        route.fulfill(response=answer) if len(keys) > 1 else route.abort()

    tab.page.route("**/moves", lose_the_first_answer)
    tab.play(1)
    assert tab.wait_for_turn()
    assert keys == [keys[0]] * 2
    assert moves_made(first, table_id) == 1


def test_markup_in_names_and_chat_stays_text(pair, visit):
    name, words = "<img src=x onerror=alert(1)>{seat}", "<script>alert(1)</script> & <b>hi</b>"
    table_id, first, second = pair(names=(name, name))
    tab = visit(f"/tables/{table_id}", first)
    tab.play(1)
    expect(tab.page.locator(".ts-story")).to_contain_text(name)
    second.post(f"/tables/{table_id}/chat", text=words)
    expect(tab.page.get_by_role("tab", name="Chat")).to_have_text("Chat1")
    tab.open_panel("Chat")
    tab.page.get_by_label("Write a message").fill("hello")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator(".ts-message p")).to_have_text([words, "hello"])
    expect(tab.page.locator("main img, main script")).to_have_count(0)


def test_a_move_by_keyboard_alone_and_by_a_hint(pair, visit):
    table_id, first, _ = pair(rated=False)
    tab = visit(f"/tables/{table_id}", first)
    tab.wait_for_turn()
    keyboard, focused = tab.page.keyboard, tab.page.locator(":focus")
    for _ in range(10):
        keyboard.press("Tab")
        if focused.inner_text() == "Go to my moves":
            break
    for key in ("Enter", "ArrowRight"):
        keyboard.press(key)
    expect(tab.page.get_by_role("tooltip")).to_be_visible()
    keyboard.press("Enter")
    eventually(lambda: moves_made(first, table_id) == 1)
    expect(tab.page.locator(".ts-board :is([data-move], [data-step]):focus")).to_be_visible()

    tab.button("Hint").click()
    expect(tab.page.locator(".ts-board .hinted").first).to_be_visible()
    tab.button("Play it").click()
    eventually(lambda: moves_made(first, table_id) == 2)


def test_clocks_orders_resigning_and_replacing(server, visit):
    ada, bo, cy = (server.player(name) for name in ("Ada", "Bo", "Cy"))
    table_id = started_table([ada, bo, cy], "railways", clock_seconds=3 * 86400, rated=False)
    tab = visit(f"/tables/{table_id}", ada)
    page = tab.page
    expect(page.get_by_role("timer")).to_contain_text("d")
    tab.open_panel("Table")
    tab.button("Pause the clocks").click()
    expect(page.get_by_role("timer")).to_be_hidden()
    page.get_by_role("switch", name="Pass this phase").click()
    expect(page.get_by_role("switch")).to_be_checked()
    assert ada.view(table_id)["orders"] == ["pass_phase"]

    bo.post(f"/tables/{table_id}/resign")
    tab.button("Replace: Bo").click()
    tab.button("Yes, free the seat").click()
    newcomer = visit(f"/tables/{table_id}")
    newcomer.press("Take a seat")
    newcomer.page.get_by_label("Your name").fill("Di")
    newcomer.page.keyboard.press("Enter")
    expect(page.locator(".ts-seats li").nth(1)).to_contain_text("Di")
    tab.assert_accessible()

    tab.button("Resign").click()
    tab.button("Yes, resign").click()
    expect(newcomer.page.locator(".ts-story")).to_contain_text("Ada resigns, and a bot plays on.")


@pytest.mark.parametrize(
    "source", ["not a module", "export default () => { throw new Error('no board') }"]
)
def test_a_broken_board_gives_way_to_the_plain_one(pair, visit, source):
    table_id, first, _ = pair()
    tab = visit("/logs", first, tolerate=["the board"])
    tab.page.route(BOARD, lambda route: route.fulfill(body=source, content_type="text/javascript"))
    tab.go(f"/tables/{table_id}")
    expect(tab.page.locator(".ts-plain")).to_be_visible()
    tab.click_move(random.Random(0))
    eventually(lambda: moves_made(first, table_id) == 1)


def test_a_page_that_was_cut_off_catches_up_and_takes_a_new_client(pair, visit):
    table_id, first, second = pair()
    tab = visit("/logs", second)
    page, sockets = tab.page, []
    page.route_web_socket(
        "**/ws?*", lambda socket: sockets.append((socket, socket.connect_to_server()))
    )
    tab.go(f"/tables/{table_id}")
    expect(page.locator(".ts-game")).to_be_visible()

    down = {"type": "error", "status": 503, "code": "ruleset_unavailable", "table_id": table_id}
    sockets[0][0].send(json.dumps(down))
    expect(page.get_by_text("This game’s service is down.")).to_be_visible()

    upgraded = {**second.get("/host"), "version": "99.0"}
    page.route("**/api/v1/host", lambda route: route.fulfill(json=upgraded))
    with page.expect_event("load"):
        sockets[0][0].close()
        (version,) = play([first], table_id, 1)
    expect(page.locator(".ts-game")).to_have_attribute("data-version", str(version))


def test_the_browser_speaks_when_the_turn_comes_to_a_tab_out_of_sight(pair, visit):
    table_id, first, second = pair()
    tab = visit(f"/tables/{table_id}", second)
    expect(tab.page.locator(".ts-game")).to_be_visible()
    tab.page.evaluate("""() => {
        document.hasFocus = () => false;
        window.Notification = class {
            static permission = "granted";
            constructor(title, { body }) { document.body.dataset.told = `${title}: ${body}`; }
        };
    }""")
    while (view := first.view(table_id))["legal"]:
        first.move(table_id, view["legal"][0])
    told = f"It’s your turn: In the Year of the Dragon · with {first.get('/me')['name']}"
    expect(tab.page.locator("body")).to_have_attribute("data-told", told)
