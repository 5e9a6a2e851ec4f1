import pytest
from playwright.sync_api import expect

from tests.rulesets.dragon.positions import A, B, acting, palace, player, recruiting, strikes, wall
from tests.support.browser import DESKTOP, PHONE
from tests.support.playing import started_table
from turnstream.engine.options import split_options
from turnstream.engine.shapes import to_plain
from turnstream.engine.texts import load_texts
from turnstream.rulesets.dragon import RULES
from turnstream.rulesets.dragon.moves import Recruit, TakeAction

# Puts the served board in the page's place for it, at a position that a deal would rarely reach.
SHOW = """async ({ texts, ...props }) => {
    const { html, render } = await import("/static/core/preact.js");
    const { fill } = await import("/static/core/template.js");
    const board = await import("/api/v1/rulesets/dragon/1/assets/board/board.js");
    const t = (key, data = {}) => fill(texts[key], data, texts, props.names);
    const stage = document.createElement("div");
    document.querySelector(".ts-board").replaceChildren(stage);
    window.sent = [];
    render(html`<${board.default} ...${props} t=${t} act=${(move) => sent.push(move)} />`, stage);
    return board.prompt({ ...props, t });
}"""
CLICK_ALL = "all => all.forEach((button) => button.click())"

FULL = player(palace("old_monk", "craftsman", "craftsman"), palace("young_healer"), yuan=9)
ROOMY = player(palace("old_monk", floors=2), palace("craftsman"), palace(floors=3))


def super_event(name, *players):
    options = {"super_events": "open"}
    return strikes("peace", *players, player(), month=7, super_event=name, options=options)


ASKED = {
    "Choose an action.": acting(FULL, picked=["taxes"]),
    "Place 3 floors.": acting(FULL).when(A, TakeAction("build")),
    "Recruit a person.": recruiting(pool={"young_monk": 0, "old_monk": 0}),
    "Choose a floor for an old farmer.": recruiting(ROOMY).when(A, Recruit("old_farmer")),
    "Release someone to house a craftsman": recruiting(FULL).when(A, Recruit("craftsman")),
    "Release 1 person for the short wall.": strikes("mongols", FULL, FULL, wall=wall(B)),
    "Release 2 persons in the drought.": strikes("drought", FULL, FULL),
    "Give up 2 floors to the earthquake.": super_event("earthquake", ROOMY),
    "Discard person cards": super_event("tornado", FULL),
    "Take a young person": super_event("sunrise", FULL),
    "Choose a type of person for the charter.": super_event("charter", FULL),
}


def show(tab, position, language="en"):
    """Shows a position to seat A, and returns the board's prompt."""
    options, cards = split_options(RULES, position.state.options)
    props = {
        "state": to_plain(RULES.view(position.state, A)),
        "seat": A,
        "legal": to_plain(position.legal(A)),
        "hint": None,
        "names": ["Ada", "Bo", "Cy", "Di", "Ed"],
        "options": options,
        "cards": cards,
        "version": 1,
        "texts": load_texts(RULES)[language],
    }
    return tab.page.evaluate(SHOW, props)


def sent(tab):
    return tab.page.evaluate("sent")


@pytest.fixture
def stage(server, visit):
    ada = server.player()
    tab = visit(f"/tables/{started_table([ada], bots=1)}", ada, size=PHONE)
    tab.wait_for_turn()
    return tab


@pytest.mark.parametrize(
    ("size", "theme", "language", "options"),
    [
        (DESKTOP, "light", "en", {"super_events": "hidden"}),
        (PHONE, "dark", "it", {"great_wall": False}),
    ],
    ids=["desktop", "phone"],
)
def test_a_game_is_finished_by_clicking_the_board(server, visit, size, theme, language, options):
    ada = server.player()
    table_id = started_table([ada], bots=1, options=options)
    tab = visit(f"/tables/{table_id}", ada, size=size, theme=theme, language=language)
    tab.play(moves=12)
    tab.wait_for_turn()
    tab.assert_accessible()
    tab.play()
    assert ada.view(table_id)["status"] == "finished"


def test_whatever_is_asked_the_board_offers_exactly_the_legal_moves(stage):
    for prompt, position in ASKED.items():
        assert show(stage, position).startswith(prompt)
        expect(stage.page.locator(".dragon .active")).to_be_in_viewport()
        stage.page.locator(".dragon [data-step]").evaluate_all(CLICK_ALL)
        stage.page.locator(".dragon [data-move]").evaluate_all(CLICK_ALL)
        offered = {frozenset(move.items()) for move in sent(stage)}
        assert offered == {frozenset(move.items()) for move in to_plain(position.legal(A))}, prompt

    show(stage, super_event("flood", player(yuan=5, rice=1)))
    stage.page.locator(".decision .ts-stepper button").first.press("Enter")
    stage.button("Return 2 yuan").press("Enter")
    assert sent(stage) == [{"type": "ReturnGoods", "good": "yuan", "amount": 2}]


def test_the_board_says_beforehand_what_the_wall_and_the_event_will_cost(stage):
    show(stage, acting(FULL, month=5, event="mongols", wall=wall(B, B)))
    event, inspection = stage.page.locator(".omens li").all()
    expect(event).to_contain_text("Month 5: Mongols.")
    expect(event).to_contain_text("you release 1 person")
    expect(inspection).to_contain_text("2 tiles, 5 needed for the Mongols of month 5")
    expect(inspection).to_contain_text("you release 1 person")
    expect(stage.page.get_by_role("button", name="You would gain 3 floors")).to_be_visible()
