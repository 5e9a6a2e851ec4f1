import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tests.rulesets.railways.positions import ATLANTIC, A, B, building, company, trading
from tests.rulesets.stage import PHONES, Stage, events_of, random_game
from tests.support.browser import DESKTOP, PHONE
from tests.support.playing import next_turn, started_table
from turnstream.engine.options import resolve_options
from turnstream.rulesets.railways import RULES
from turnstream.rulesets.railways.cards import Kind, cities_in, companies_in
from turnstream.rulesets.railways.events import LastRoundCalled
from turnstream.rulesets.railways.moves import BuyAsDirector, FoundCompany, Preempt, ProposePrice
from turnstream.rulesets.railways.state import Ending

CARDS = resolve_options(RULES, {}).cards
CITIES = [cities_in(CARDS, Kind.CITY)[column::4] for column in range(4)]
THEIRS = company(ATLANTIC, (1, 2, 0, 0, 0), income=900, treasury=100)
# The stand-in set's start cities replace the made-up one, because the board looks each city up.
THEIRS = replace(THEIRS, cities=tuple(cities_in(CARDS, Kind.START)[:1]))
TABLE = {"cities": CITIES, "cash": (2000,) * 5}

OVERLAPPING_SYMBOLS = """(cities) => cities.filter((city) => {
    const [card, symbols, income] = [city, ...city.querySelectorAll(".rw-symbols, .rw-income")]
        .map((one) => one.getBoundingClientRect());
    const apart = symbols.bottom <= income.top + 1 || symbols.left >= income.right;
    return (symbols.width > 0 && !apart) || income.right > card.right + 1;
}).map((city) => city.innerText)"""

CUT_NAMES = """(names) => names.filter((name) => name.scrollWidth > name.clientWidth)
    .map((name) => name.textContent)"""
# Unlike `Stage.show`, this keeps the elements and the scroll position, as a move does.
UPDATE = """async (props) => {
    const { html, render } = await import("/static/core/preact.js");
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await painted();
    const board = html`<${stage.board.default} ...${stage.complete(props)} />`;
    render(board, document.getElementById("stage"));
    await painted();
}"""


@pytest.fixture
def stage(visit):
    return Stage(visit(size=PHONE), RULES)


@pytest.mark.parametrize(
    ("looks", "open_cash", "moves"),
    [
        ({"size": DESKTOP}, True, 5),
        ({"size": PHONE, "theme": "dark", "language": "it"}, False, None),
    ],
    ids=["begun on a desktop", "finished on a phone"],
)
def test_a_game_is_played_by_clicking_the_board(server, visit, looks, open_cash, moves):
    ada = server.player()
    table_id = started_table([ada], "railways", bots=2, options={"open_cash": open_cash})
    tab = visit(f"/tables/{table_id}", ada, **looks)
    tab.play(moves=5)
    tab.wait_for_turn()
    tab.assert_accessible()
    expect(tab.page.locator(".rw-players .rw-cash")).to_have_count(3 if open_cash else 1)
    tab.play(moves, on_turn=tab.expect_a_move_in_sight)
    assert moves or ada.view(table_id)["status"] == "finished"


def test_a_price_is_stepped_by_keyboard_and_the_director_answers_out_of_turn(server, visit):
    players = [server.player(name) for name in ("Ada", "Bo", "Cy")]
    table_id = started_table(players, "railways")
    proposer, proposal = until_a_price_can_be_proposed(players, table_id)
    before = proposer.view(table_id)["state"]
    name = before["share_columns"][proposal["column"]][-1]["company"]
    (company,) = (one for one in before["companies"] if one["name"] == name)

    tab = visit(f"/tables/{table_id}", proposer)
    tab.wait_for_turn()
    tab.page.locator(".rw-open .rw-column").nth(proposal["column"]).locator("button").press("Enter")
    expect(tab.page.locator(".rw-desk")).to_be_focused()
    for key in ("Tab", "Home", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp"):
        tab.page.keyboard.press(key)
    allowed, preempted = tab.page.locator(".rw-outcome").all()
    expect(allowed).to_contain_text(f"${company['treasury']} → ${company['treasury'] + 250}")
    expect(preempted).to_contain_text("You get $250 and choose again")
    tab.assert_accessible()
    tab.button("Propose $500").press("Enter")

    director = visit(f"/tables/{table_id}", players[company["director"]], size=PHONE)
    director.page.get_by_role("button", name="Buy it yourself").click()
    cash = before["cash"][before["turn"]] + 250
    expect(tab.page.locator(".rw-players .rw-cash").nth(before["turn"])).to_have_text(f"${cash}")
    expect(tab.button("Pass: no share this round")).to_be_visible()


def until_a_price_can_be_proposed(players, table_id):
    """Everyone founds for $100 and buys no city, so that all keep their cash."""
    while True:
        player, view = next_turn(players, table_id)
        by_type = {move["type"]: move for move in reversed(view["legal"])}
        if "ProposePrice" in by_type:
            return player, by_type["ProposePrice"]
        player.move(
            table_id, by_type.get("Pass") or by_type.get("FoundCompany") or view["legal"][0]
        )


def test_every_choice_fits_a_phone(stage):
    offered = trading(THEIRS, **TABLE).when(A, ProposePrice(0, 500))
    preempted = offered.when(B, Preempt())
    held = [replace(THEIRS, name=name, treasury=1000, symbols=1) for name in companies_in(CARDS)]
    poor = trading(THEIRS, cities=CITIES, cash=(0,) * 5, open_cash=False)
    founded = trading(**TABLE).when(A, FoundCompany(0, 100))
    for position, seat, events in [
        (offered, B, offered.events),
        (preempted, A, preempted.events),
        (founded, A, ()),
        (poor, A, ()),
        (trading(THEIRS, turn=B, **TABLE), B, ()),
        (building(*held, **TABLE), A, ()),
    ]:
        stage.assert_choice_fits(position, seat, events, stepped=["price"])

    for width, language in PHONES:
        stage.show(founded, A, language=language, width=width)
        cities = stage.box.locator(".rw-city")
        assert cities.count() == 36 + 5
        assert cities.evaluate_all(OVERLAPPING_SYMBOLS) == []


def test_each_move_says_what_it_will_do_and_hidden_cash_is_no_score(stage):
    steps = random_game(RULES) + random_game(RULES, seed=1, open_cash=False)
    assert {"ProposePrice", "BuyCity"} <= stage.assert_moves_are_explained(steps)

    offered = trading(THEIRS, **TABLE).when(A, ProposePrice(0, 500))
    assert stage.ask("consequence", offered, B, Preempt()) == (
        "You get the share for $500 and keep $1500. Ada gets $250 and chooses again."
        " Treasury stays at $100. Your dividend $600 → $700."
    )
    last_cash = trading(
        replace(THEIRS, symbols=1),
        shares=[[ATLANTIC] * 9],
        cities=CITIES,
        cash=(100, 700, 100, 100, 100),
        turn=B,
        open_cash=False,
    )
    assert stage.ask("reveals", last_cash, B, BuyAsDirector(0)) is True
    assert stage.ask("scores", last_cash, B) == [None, 900, None, None, None]


def test_the_others_moves_are_marked(stage):
    preempted = trading(THEIRS, **TABLE).when(A, ProposePrice(0, 500)).when(B, Preempt())
    stage.show(preempted, A, preempted.events)
    expect(stage.box.locator("[data-choice]")).to_contain_text("pre-empts and buys the share")
    expect(stage.box.locator(".rw-players > li").first).to_contain_text("Pre-empted by Bart")
    expect(stage.box.locator(".rw-column").first.locator("[data-recent]")).to_be_visible()
    assert stage.changes(".rw-holder") == [0, 1]
    stage.show(preempted, A)
    expect(stage.box.locator("[data-recent], .ts-change, .ts-board-news")).to_have_count(0)

    steps = random_game(RULES)
    for start in range(0, len(steps), 8):
        some = steps[start : start + 8]
        before, after = some[0].before.state, some[-1].after.state
        stage.show(some[-1].after, A, events_of(some))
        cash = zip(before.cash, after.cash, strict=True)
        assert stage.changes(".rw-purse") == [new - old for old, new in cash]
        assert stage.changes(".rw-figure-treasury") == [
            new.treasury - old.treasury
            for old, new in zip(before.companies, after.companies, strict=True)
            if new.director is not None
        ]


def test_the_market_in_play_stays_in_sight_when_the_phase_changes(stage):
    stage.show(trading(THEIRS, **TABLE), A)
    stage.box.locator(".rw-open").evaluate("(market) => market.scrollIntoView()")
    stage.box.evaluate("(box) => box.scrollBy(0, 5)")
    stage.tab.page.evaluate(UPDATE, stage.props(building(THEIRS, **TABLE), A))
    expect(stage.box.locator(".rw-market-cities .rw-bottom").first).to_be_in_viewport()


def test_the_market_names_the_last_round_and_the_companies_that_cannot_buy(stage):
    able, done, poor, *rest = (
        replace(THEIRS, name=name, treasury=1000) for name in companies_in(CARDS)
    )
    done, poor = replace(done, buyers=(A,)), replace(poor, treasury=0)
    position = building(able, done, poor, *rest, shares=[companies_in(CARDS)] * 4, **TABLE)
    stage.assert_choice_fits(position, A)

    stage.show(position, A, width=374)
    expect(stage.box.locator(".rw-open h3")).to_contain_text("starts with 5 or fewer")
    assert stage.box.locator(".rw-share .rw-plate .rw-name").evaluate_all(CUT_NAMES) == []
    stage.box.locator("[data-step]").first.click()
    expect(stage.box.locator(".rw-desk small")).to_have_text(
        [
            f"You have already bought for {done.name} this round.",
            f"It costs too much for {poor.name}.",
        ]
    )
    stage.show(position.after(LastRoundCalled(Ending.FEW_SHARES)), A)
    expect(stage.box.locator(".rw-open h3")).to_contain_text("this is the last round")
