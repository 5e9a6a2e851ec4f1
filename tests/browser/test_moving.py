"""Seeing what the others did, confirming a move, and waiting for the server."""

import itertools
import json
import random

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.playing import moves_made, next_turn, play, started_table
from tests.support.waiting import eventually

# This board shows what the page gives it, and calls a draft revealing if the test says so.
PROBE = """import { html } from "/static/kit.js";
export default ({ recent, legal, act }) => html`
    <output>${JSON.stringify(recent.map((event) => event.version))}</output>
    <button data-step>Another card</button>
    ${legal.length > 0 && html`<button data-move onClick=${() => act(legal[0])}>Move</button>`}`;
export const consequence = (_, move) => `It is a ${move.type}.`;
export const reveals = () => window.revealing;
export const scores = ({ version }) => [version, null];"""


def with_probe(tab, path):
    tab.page.route(
        "**/assets/board/board.js",
        lambda route: route.fulfill(body=PROBE, content_type="text/javascript"),
    )
    return tab.go(path)


def finish_turn(player, table_id):
    while (view := player.view(table_id))["legal"]:
        player.move(table_id, view["legal"][0])
    return view["version"]


def test_the_board_is_given_the_others_moves_and_then_one_line_at_a_time(pair, visit):
    table_id, first, second = pair(undo=True)
    own_last = finish_turn(first, table_id)
    tab = with_probe(visit("/logs", first, size=PHONE), f"/tables/{table_id}")
    given, strip = tab.page.locator("output"), tab.page.locator(".ts-recent")
    expect(given).to_have_text("[]")

    def expect_given(versions):
        expect(given).to_have_text(json.dumps(list(versions), separators=(",", ":")))

    play([second], table_id, 1)
    undone = second.post(f"/tables/{table_id}/undo")["version"]
    assert undone > own_last
    tab.shows(undone)
    expect_given([])

    latest = finish_turn(second, table_id)
    expect_given(range(undone + 1, latest + 1))
    count = int(strip.locator("small").inner_text().removesuffix(" new"))
    stepped = []
    for place in range(count):
        tab.press("Next line")
        expect(strip.locator("small")).to_have_text(f"{place + 1} / {count}")
        tab.assert_in_view(strip.locator("p"))
        stepped += json.loads(given.inner_text())
    assert count > 1
    assert stepped == list(range(undone + 2, latest + 1))
    tab.press("Next line")
    expect_given(range(undone + 1, latest + 1))
    tab.press("Move")
    expect_given([])


def test_touch_asks_before_a_move_that_cannot_be_undone(pair, visit):
    table_id, first, _ = pair(undo=True)
    tab = with_probe(visit("/logs", first, size=PHONE, confirm=None), f"/tables/{table_id}")
    page = tab.page
    page.evaluate("window.revealing = true")
    tab.press("Move")
    kind = first.view(table_id)["legal"][0]["type"]
    tab.assert_in_view(page.get_by_text(f"It is a {kind}."))
    expect(tab.button("Confirm")).to_be_focused()
    page.keyboard.press("Escape")
    expect(tab.button("Confirm")).to_have_count(0)
    page.wait_for_timeout(500)  # Any sooner, the tap would count as the second of a double tap.
    tab.button("Move").tap()
    expect(tab.button("Move")).to_have_attribute("data-held", "")
    tab.press("Another card")
    expect(tab.button("Confirm")).to_have_count(0)
    assert moves_made(first, table_id) == 0

    page.evaluate("window.revealing = false")
    tab.press("Move")
    eventually(lambda: moves_made(first, table_id) == 1)

    without_undo, first, _ = pair()
    tab = with_probe(visit("/logs", first, confirm=None), f"/tables/{without_undo}")
    tab.page.evaluate("window.revealing = false")
    tab.open_panel("Table")
    expect(tab.page.get_by_label("Confirm my moves")).not_to_be_checked()
    tab.page.get_by_label("Confirm my moves").check()
    tab.press("Move")
    tab.press("Confirm")
    eventually(lambda: moves_made(first, without_undo) == 1)


def test_the_turn_sounds_only_for_a_player_who_asked_for_that(pair, visit):
    table_id, first, second = pair()
    tab = visit(f"/tables/{table_id}", second)
    tab.page.evaluate("""() => {
        window.tones = 0;
        const { start } = OscillatorNode.prototype;
        OscillatorNode.prototype.start = function (when) { tones++; start.call(this, when); };
    }""")
    tab.open_panel("Table")
    tab.shows(finish_turn(first, table_id))
    assert tab.page.evaluate("tones") == 0
    tab.page.get_by_label("Play a sound").check()
    sample = tab.page.evaluate("tones")
    tab.shows(finish_turn(second, table_id))
    assert tab.page.evaluate("tones") == sample > 0
    tab.shows(finish_turn(first, table_id))
    assert tab.page.evaluate("tones") == 2 * sample


def test_a_move_made_while_reconnecting_waits_and_a_second_is_refused_aloud(pair, visit):
    table_id, first, _ = pair()
    tab = visit("/logs", first, size=PHONE, tolerate=["ERR_FAILED"])
    page, sockets, line = tab.page, [], {"up": True}

    def connect(socket):
        sockets.append(socket)
        if line["up"]:
            socket.connect_to_server()

    page.route_web_socket("**/ws?*", connect)
    page.route("**/moves", lambda route: route.continue_() if line["up"] else route.abort())
    tab.go(f"/tables/{table_id}").wait_for_turn()
    line["up"] = False
    sockets[0].close()
    tab.assert_in_view(page.get_by_text("Reconnecting…"))
    tab.click_move(random.Random(0))
    tab.assert_in_view(page.get_by_text("Your move is waiting:"))
    expect(page.locator(".ts-status-line")).not_to_contain_text("Your turn")
    tab.click_move(random.Random(1))
    expect(page.locator(".ts-toast")).to_contain_text("That was not sent")

    # Playwright lets a routed request through only while the test is waiting on the page.
    with page.expect_response("**/moves"):
        line["up"] = True
        sockets[-1].close()
    expect(page.locator(".ts-banner")).to_have_count(0)
    assert moves_made(first, table_id) == 1


def test_the_chart_draws_nothing_for_a_hidden_score(finished, visit):
    table_id, (ada, _) = finished
    page = with_probe(visit("/logs", ada), f"/tables/{table_id}").page
    expect(page.locator(".ts-chart figcaption b").last).to_have_text("hidden")
    expect(page.locator(".ts-chart polyline")).to_have_count(1)


def test_a_move_made_by_a_standing_order_does_not_hide_what_came_before(server, visit):
    ada, *others = players = [server.player(name) for name in ("Ada", "Bo", "Cy")]
    table_id = started_table(players, "railways")
    tab = with_probe(visit("/logs", ada), f"/tables/{table_id}")

    def own_moves():
        made = [one for one in ada.events(table_id) if one["type"] == "MoveMade"]
        return [one["version"] for one in made if one["data"]["seat"] == 0]

    clicked = 0
    for seed in itertools.count():
        player, view = next_turn(players, table_id)
        if len(own_moves()) > clicked:
            break
        assert player, "the game ended before the order made a move"
        if player is not ada:
            play(others, table_id, 1, seed)
            continue
        tab.shows(view["version"])
        tab.press("Move")
        clicked += 1
        expect(tab.page.locator(".ts-board")).to_have_attribute("aria-busy", "false")
        if not ada.view(table_id).get("orders"):
            ada.post(f"/tables/{table_id}/orders", order="pass_phase")
    tab.shows(ada.view(table_id)["version"])
    given = json.loads(tab.page.locator("output").inner_text())
    assert [version for version in own_moves() if version in given] == own_moves()[clicked:]
