"""What a player must see is on the screen: in every game, with the most seats, and unscrolled."""

import random

import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE
from tests.support.playing import next_turn, play, started_table
from tests.support.waiting import eventually

GAMES = ["dragon", "railways", "build"]
LONG_STRETCH = 15
NAMES = ["Philippa", "Bartholomew Longname", "Massimiliano", "Di", "Ed", "Flo"]


def most_seats(system, game):
    return next(one["max_seats"] for one in system.client().rulesets() if one["id"] == game)


def banner(tab, kind):
    return tab.page.locator(f'.ts-banner[data-kind="{kind}"]')


def assert_frame_in_view(tabs, *kinds):
    """The status, the tools, these banners and any others are in view, and the page is unmoved."""
    for tab in tabs:
        page = tab.page
        tab.assert_in_view(*(banner(tab, kind) for kind in kinds))
        tab.assert_in_view(page.locator(".ts-status-line, .ts-clock, .ts-tool, .ts-banner"))
        slack = "({scrollWidth: x, scrollHeight: y}) => [x - innerWidth, y - innerHeight]"
        assert max(page.locator("html").evaluate(slack)) <= 0


def on_both_screens(visit, table_id, player, **more):
    path = f"/tables/{table_id}"
    return [
        visit(path, player, size=PHONE, language="it", confirm=None, **more),
        visit(path, player, size=LAPTOP, **more),
    ]


def come_back(tabs, table_id):
    for tab in tabs:
        if table_id not in tab.page.url:
            tab.go(f"/tables/{table_id}")


@pytest.mark.parametrize("game", GAMES)
def test_every_question_of_a_whole_game_is_in_view(server, visit, game):
    # One player holds all the seats, so that the pages are asked whatever any seat is asked.
    ada, seats = server.player("Philippa"), most_seats(server, game)
    table_id = ada.create_table(game, seats, hot_seat=True, undo=True, clock_seconds=3600)
    for _ in range(seats - 1):
        ada.join(table_id)
    ada.start(table_id)
    tabs = phone, laptop = on_both_screens(visit, table_id, ada)
    for tab in tabs:
        assert_frame_in_view([tab])
        tab.press(tab.page.locator(".ts-hand-over input"))
        tab.press(tab.page.locator(".ts-hand-over button"))

    chance, asked, skipped = random.Random(0), set(), 0
    while legal := (view := ada.view(table_id))["legal"]:
        question = frozenset(move["type"] for move in legal)
        if question <= asked:
            ada.move(table_id, chance.choice(legal))
            # To draw a long stretch with nothing new in it takes longer than to come back after it.
            if (skipped := skipped + 1) == LONG_STRETCH:
                for tab in tabs:
                    tab.page.goto("about:blank")
            continue
        asked, skipped = asked | question, 0
        come_back(tabs, table_id)
        for tab in tabs:
            tab.shows(view["version"])
            tab.assert_choice_in_view()
        assert_frame_in_view(tabs)
        phone.press_move(chance)
    assert view["status"] == "finished"
    assert len(asked) >= 4

    come_back(tabs, table_id)
    for tab in tabs:
        tab.assert_in_view(tab.page.locator(".ts-outcome header :is(a, button)"))
        tab.assert_in_view(tab.page.locator(".ts-standings thead th"))
        cut_off = "(box) => box.scrollWidth - box.clientWidth"
        assert tab.page.locator(".ts-outcome .ts-wide").evaluate(cut_off) == 0
    if game == GAMES[0]:
        phone.assert_accessible()
    expect(laptop.page.locator(".ts-standings tfoot td")).to_have_count(seats)


def until_someone_can_ask_to_undo(players, table_id):
    for seed in range(400):
        for player in players:
            for scope, when in player.view(table_id).get("undo", {}).items():
                if when == "consent":
                    return player, scope
        assert play(players, table_id, 1, seed), "the game ended before anyone could ask to undo"
    raise AssertionError("nobody could ask to undo")


@pytest.mark.parametrize("game", GAMES)
def test_every_banner_is_in_view(lab, visit, game):
    players = [lab.player(name) for name in NAMES[: most_seats(lab, game)]]
    creator = players[0]
    table_id = started_table(players, game, undo=True, rated=False, clock_seconds=2)
    path = f"/tables/{table_id}"

    def those_away():
        seats = creator.table(table_id)["players"]
        return [player for player, who in zip(players, seats, strict=True) if who["bot"]]

    me, *_ = eventually(those_away)
    creator.post(f"{path}/pause")
    outage = ["ERR_FAILED", "WebSocket"]
    tabs = phone, laptop = on_both_screens(visit, table_id, me, system=lab, tolerate=outage)
    assert_frame_in_view(tabs, "timedOut", "paused")
    phone.press("Riprendi il mio posto")
    expect(banner(laptop, "timedOut")).to_have_count(0)
    for player in those_away():
        player.post(f"{path}/resume")

    # A request of the player's own is withdrawn, and one of another's is answered.
    while True:
        asker, scope = until_someone_can_ask_to_undo(players, table_id)
        asker.post(f"{path}/undo", scope=scope)
        assert_frame_in_view(tabs, "undoRequest")
        request = me.view(table_id)["undo_request"]
        if players.index(me) in request["waiting_for"]:
            break
        asker.post(f"{path}/undo/answer", agree=False)
        play(players, table_id, 1)
    expect(banner(laptop, "undoRequest")).to_contain_text("It starts with: ")
    phone.open_panel("Regole")
    assert_frame_in_view(tabs, "undoRequest")
    phone.press("Rifiuta")
    phone.press("Torna al tabellone")
    expect(banner(laptop, "undoRequest")).to_have_count(0)

    while next_turn(players, table_id)[0] is not me:
        play(players, table_id, 1)
    for tab in tabs:
        tab.shows(me.view(table_id)["version"])
    phone.press("Consiglio")
    laptop.press("Hint")
    assert_frame_in_view(tabs, "hint")
    for tab in tabs:
        tab.page.route("**/moves", lambda route: route.abort())
        tab.press(banner(tab, "hint").locator(".primary"))
        if banner(tab, "heldMove").count():
            assert_frame_in_view([tab], "heldMove")
            tab.press("Conferma")
    assert_frame_in_view(tabs, "waitingMove")

    leaver = next(player for player in players[1:] if player is not me)
    leaver.post(f"{path}/resign")
    creator.post(f"{path}/remove", seat=players.index(leaver))
    me.post(f"{path}/resign")
    assert_frame_in_view(tabs, "vacantSeat", "resigned", "paused")
    if game == GAMES[0]:
        phone.assert_accessible()


def test_sheets_and_the_next_table_on_a_phone(pair, visit):
    table_id, first, second = pair(clock_seconds=3600)
    elsewhere = started_table([first], bots=1)
    eventually(lambda: sum(one["your_turn"] for one in first.get("/me/tables")["items"]) == 2)
    tab = visit(f"/tables/{table_id}", first, size=PHONE)
    page = tab.page
    second.post(f"/tables/{table_id}/chat", text="Good luck")
    tab.press("Chat (1)")
    tab.assert_in_view(page.get_by_text("Good luck"), page.get_by_role("timer"))
    page.get_by_label("Write a message").fill("Half a li")
    tab.open_panel("Notes")
    page.get_by_label("Private notes").fill("Bo needs rice")
    eventually(lambda: first.get(f"/tables/{table_id}/notes")["text"] == "Bo needs rice")
    tab.assert_accessible()
    page.keyboard.press("Escape")
    expect(tab.button("Chat")).to_be_focused()
    tab.press("Chat")
    expect(page.get_by_label("Write a message")).to_have_value("Half a li")
    tab.press("Chat")

    page.locator(".ts-stage").evaluate("(stage) => stage.scrollTo(0, stage.scrollHeight)")
    expect(page.locator(".ts-return")).to_be_visible()
    tab.press("Go to my moves")
    tab.assert_choice_in_view()

    expect(page).to_have_title("Your turn · In the Year of the Dragon · Turnstream")
    tab.press(tab.link("Next table (1)"))
    page.wait_for_url(f"**/{elsewhere}")
    tab.go(f"/tables/{table_id}").open_panel("Notes")
    expect(page.get_by_label("Private notes")).to_have_value("Bo needs rice")


def test_a_spectator_is_told_so_and_a_rematch_is_offered_in_view(pair, visit):
    table_id, first, second = pair("build", NAMES[1:3], clock_seconds=3 * 86400)
    watching = visit(f"/tables/{table_id}", size=PHONE, language="it")
    watching.assert_in_view(watching.page.get_by_text("Stai guardando"))
    assert_frame_in_view([watching])
    assert watching.page.locator(".ts-status").bounding_box()["height"] < PHONE["height"] / 8
    watching.go("/logs")

    play([first, second], table_id)
    tabs = phone, _ = on_both_screens(visit, table_id, first)
    for tab in tabs:
        tab.page.locator(".ts-outcome").wait_for()
    rematch = second.post(f"/tables/{table_id}/rematch")["table_id"]
    assert_frame_in_view(tabs, "rematchOffer")
    phone.press(banner(phone, "rematchOffer").locator(".primary"))
    phone.page.wait_for_url(f"**/{rematch}")
