"""The board that a layout gives, in set positions and in a whole game of the grid example."""

import pytest
from playwright.sync_api import expect

from tests.fixtures.boards import BACKGAMMON, CARDS, CHECKERS, CHESS, GO, POSITIONS, RACE, show
from tests.support.browser import PHONE, Tab
from tests.support.playing import started_table
from turnstream.engine import Hand, PerSeat, Text, Undrawn


@pytest.fixture(scope="module")
def phone(browser, lab):
    tab = Tab(browser, lab.url, size=PHONE).go("/logs")
    yield tab
    tab.close()


def place(tab, name):
    return tab.page.locator(f'[data-place="{name}"]')


def places(tab, selector):
    found = tab.page.locator(f"[data-place]{selector}")
    return found.evaluate_all("all => all.map((one) => one.dataset.place).sort()")


def sent(tab):
    return tab.page.evaluate("sent.splice(0)")


# Clicks through every chain of steps, going back by Cancel, and presses each move on the way.
EXPLORE = """async () => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const paths = [[]];
    const walk = async (path) => {
        all(".ts-question > :last-child")[0]?.click();
        await null;
        for (const step of path) {
            step.click();
            await null;
        }
    };
    for (const path of paths) {
        await walk(path);
        paths.push(...all("[data-step][data-next]").map((step) => [...path, step]));
        for (const button of all("[data-move]")) button.click();
        await null;
    }
    await walk([]);
    return sent.splice(0);
}"""


@pytest.mark.parametrize("name", POSITIONS)
def test_clicks_make_exactly_the_legal_moves_and_fit_a_phone(phone, name):
    position = POSITIONS[name]
    show(phone, position)
    assert set(map(str, phone.page.evaluate(EXPLORE))) == set(map(str, position["legal"]))
    buttons = phone.page.locator(".ts-plain-moves button").all_inner_texts()
    assert buttons == {"go": ["Pass"], "race": ["Run: to 99"]}.get(name, [])
    assert phone.page.locator(".ts-stage").evaluate("(one) => one.scrollWidth") == PHONE["width"]
    if name != "race":
        phone.assert_choice_in_view()
    if name in ("chess", "backgammon", "cards", "race"):
        phone.assert_accessible()


def test_a_piece_is_moved_by_keyboard_with_a_change_of_mind_and_a_promotion(phone):
    show(phone, CHESS, hint=CHESS["legal"][0])
    page = phone.page
    assert places(phone, ".hinted") == ["board/21", "board/36"]
    assert places(phone, ":has([data-recent])") == ["board/33", "board/61"]
    assert places(phone, "[data-marked]") == ["board/60"]
    expect(place(phone, "board/33")).to_have_accessible_name("b5, Bishop (Black), just changed")
    assert "sample" not in page.locator(".ts-stage").inner_text()

    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    assert places(phone, '[tabindex="0"]') == ["board/49"]
    place(phone, "board/49").focus()
    keys("Enter", *["ArrowDown"] * 4, *["ArrowRight"] * 4, "Enter")
    assert places(phone, "[aria-pressed]") == ["board/21"]
    assert places(phone, "[data-move]") == ["board/27", "board/36", "board/38"]
    keys("Escape")
    assert places(phone, ":is([aria-pressed], [data-move])") == []

    place(phone, "board/49").focus()
    keys("Enter", "ArrowUp", "ArrowUp", "ArrowLeft", "ArrowLeft", "Enter")
    expect(page.locator(":focus")).to_have_accessible_name(
        "Queen (White), Step: origin b7, target a8, to Q"
    )
    assert sent(phone) == []
    keys("ArrowRight", "Enter")
    assert sent(phone) == [{"type": "Step", "origin": "b7", "target": "a8", "to": "R"}]


def test_the_second_seat_sees_the_board_from_its_own_side(phone):
    def corner(name):
        box = place(phone, name).bounding_box()
        return box["x"] > 180, box["y"] > 180

    for seat, a1, point in [(0, (False, True), (True, True)), (1, (True, False), (True, False))]:
        show(phone, CHESS, seat=seat)
        assert corner("board/0") == a1
        show(phone, BACKGAMMON, seat=seat)
        assert corner("points/0") == point
    expect(place(phone, "points/5")).to_have_accessible_name("19, 7 × Piece (White)")


def test_a_click_means_the_place_that_it_is_on(phone):
    for position, clicks, move in [
        (GO, ["board/27"], {"type": "Put", "x": 8, "y": 1}),
        (CHECKERS, ["board/41", "board/27", "board/45"], CHECKERS["legal"][0]),
        (BACKGAMMON, ["points/5", "points/off"], BACKGAMMON["legal"][3]),
        (CARDS, ["hand/2", "hand/0"], {"type": "Swap", "cards": ["2C", "KC"]}),
        (CARDS, ["hand/11", "points/3"], {"type": "Give", "card": "QS", "to": 3}),
        (RACE, ["players.2.cards/0"], {"type": "Steal", "seat": 2, "card": 0}),
    ]:
        show(phone, position)
        for name in clicks:
            place(phone, name).tap()
        assert sent(phone) == [move]


def test_a_board_says_who_is_in_which_team(phone):
    for position, seat, teams, said in [
        (CARDS, None, [[0, 2], [1, 3]], ["Team 1", "Team 2", "Team 1", "Team 2"]),
        (CARDS, 1, [[0], [1, 3], [2]], ["Team 1", "Team 3", "Partner"]),
        ({**GO, "names": ["Ada", "Bo", "Cy"]}, 0, [[0, 2], [1]], ["Partner"]),
    ]:
        show(phone, position, seat=seat, teams=teams)
        assert phone.page.locator(".ts-team-tag").all_inner_texts() == said


def test_a_list_is_guessed_to_be_by_seat_only_where_that_is_plausible(phone):
    for names, layout, is_by_seat in [
        (["Ada", "Bo"], {}, True),
        (["Ada", "Bo"], {"coins": PerSeat()}, False),
        (["Ada"], {}, False),
    ]:
        state = {"coins": [0] * len(names), "tried": ["kelp", "reef"][: len(names)]}
        show(phone, {"names": names, "layout": layout, "state": state})
        assert phone.page.locator(".ts-area", has_text="kelp").count() == is_by_seat
        expect(phone.page.locator(".ts-plain")).to_contain_text("kelp")


def test_a_games_text_stays_text(phone):
    show(phone, RACE)
    stage = phone.page.locator(".ts-stage")
    expect(place(phone, "places/0")).to_have_accessible_name("0, empty")
    expect(stage.locator(".ts-line")).to_have_text("<b>Lap 2</b>")
    assert stage.locator(".ts-piece text").all_text_contents() == ["☠\ufe0e", "12", "A", "<i>"]


def test_a_picture_of_characters_stays_in_sight_above_a_long_list_of_moves(phone):
    legal = [{"type": "Put", "label": f"cell {n}"} for n in range(120)]
    state = {"board": "\n".join([". " * 22] * 19)}
    show(phone, {"layout": {"board": Text(monospace=True)}, "state": state, "legal": legal})
    assert phone.page.locator(".ts-plain").bounding_box()["height"] < 500
    picture = phone.page.locator(".ts-picture")
    assert picture.evaluate("(one) => one.scrollHeight - one.clientHeight") <= 1
    assert picture.evaluate("(one) => one.scrollWidth - one.clientWidth") <= 1


def test_a_view_that_does_not_fit_its_layout_can_still_be_played(phone):
    phone.tolerate("parts failed")
    layout = {"hand": Hand(card="Play.card"), "seen": Undrawn()}
    legal = [{"type": "Play", "card": f"c{n}"} for n in range(30)]
    show(phone, {"layout": layout, "state": {"hand": 10**9, "seen": "memory"}, "legal": legal})
    expect(phone.page.locator(".ts-banner")).to_be_visible()
    assert "memory" not in phone.page.locator(".ts-stage").inner_text()
    phone.page.get_by_role("searchbox").fill("C17")
    phone.page.locator("[data-move]").click()
    assert sent(phone) == [legal[17]]


def test_a_board_written_by_hand_uses_the_same_parts(phone):
    phone.page.evaluate("""() => { window.ownBoard = (kit) => ({
        default(game) {
            const { html, Grid, Part, Question, useParts } = kit;
            const parts = useParts(game);
            return html`<${Grid} game=${game} field="trick" columns=${2} cell="Peek.at" />
                <${Part} parts=${parts} field="hand" /><${Part} parts=${parts} field="discards" />
                <${Question} parts=${parts} />`;
        },
    }) }""")
    legal = [{"type": "Discard", "card": "3H"}, {"type": "Peek", "at": 1}]
    show(phone, CARDS, own=True, legal=legal)
    for name in ("hand/7", "discards/top", "trick/1"):
        place(phone, name).tap()
    assert sent(phone) == legal


def test_connect_four_is_played_by_touch_and_by_keyboard(lab, ada, bo, visit):
    table_id = started_table([ada, bo], "connect-four")

    def drop(player, column):
        player.move(table_id, {"type": "Drop", "column": column})

    def marked(tab, cell):
        changed = tab.page.locator("[data-place]:has([data-recent])")
        expect(changed).to_have_count(1)
        expect(changed).to_have_attribute("data-place", f"board/{cell}")

    drop(ada, 3)
    drop(bo, 0)
    tab = visit(f"/tables/{table_id}", ada, lab, size=PHONE, language="it", confirm=None)
    marked(tab, 0)  # The page was not open when that move was made.
    tab.assert_choice_in_view()
    place(tab, "board/36").tap()
    place(tab, "board/38").tap()
    expect(place(tab, "board/38")).to_have_attribute("data-held", "")
    expect(tab.page.locator('[data-kind="heldMove"]')).to_contain_text("colonna 4")
    tab.press("Conferma")
    expect(place(tab, "board/10")).to_have_accessible_name("colonna 4, riga 2, Pedina (Rosso)")
    expect(tab.page.locator("[data-recent], [data-move]")).to_have_count(0)

    for cell in (7, 14):
        drop(bo, 0)
        marked(tab, cell)
        place(tab, "board/2").focus()
        for key in ("ArrowUp", "ArrowRight", "Enter"):
            tab.page.keyboard.press(key)
        expect(tab.button("Conferma")).to_be_focused()
        tab.page.keyboard.press("Enter")
        expect(tab.page.locator("[data-move]")).to_have_count(0)
    expect(tab.page.locator(".ts-game")).to_have_attribute("data-status", "finished")
    assert ada.view(table_id)["state"]["winner"] == 0

    tab.go(f"/tables/{table_id}/replay")
    expect(tab.page.locator(".ts-cells")).to_be_visible()
    tab.page.keyboard.press("End")
    marked(tab, 24)
    tab.page.keyboard.press("ArrowLeft")
    marked(tab, 14)
