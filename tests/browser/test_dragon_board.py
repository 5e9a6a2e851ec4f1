import pytest
from playwright.sync_api import expect

from tests.rulesets.dragon.positions import A, B, acting, palace, player, recruiting, strikes, wall
from tests.rulesets.stage import PROGRAMMERS_TEXT, Stage, Step, events_of, random_game
from tests.support.browser import DESKTOP, PHONE
from tests.support.playing import started_table
from turnstream.engine.testing import dealt
from turnstream.rulesets.dragon import RULES
from turnstream.rulesets.dragon.moves import BuildWall, Recruit, TakeAction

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


@pytest.fixture
def stage(visit):
    return Stage(visit(size=PHONE), RULES, super_events="open")


def test_a_game_is_finished_by_clicking_the_board_on_a_phone(server, visit):
    ada = server.player()
    table_id = started_table([ada], bots=1, options={"great_wall": False})
    tab = visit(f"/tables/{table_id}", ada, size=PHONE, theme="dark", language="it")
    tab.play(moves=12)
    tab.wait_for_turn()
    tab.assert_accessible()
    tab.play(on_turn=lambda: tab.assert_in_view(tab.page.locator(".dragon [data-choice]")))
    assert ada.view(table_id)["status"] == "finished"


def test_a_game_is_begun_on_a_desktop(server, visit):
    ada = server.player()
    table_id = started_table([ada], bots=1, options={"super_events": "hidden"})
    tab = visit(f"/tables/{table_id}", ada, size=DESKTOP)
    choice = tab.page.locator(".dragon [data-choice]")
    assert tab.play(moves=12, on_turn=lambda: tab.assert_in_view(choice)) == 12
    tab.wait_for_turn()
    tab.assert_accessible()


def test_whatever_is_asked_the_choice_fits_a_phone_and_offers_the_legal_moves(stage):
    for prompt, position in ASKED.items():
        assert stage.ask("prompt", position, A).startswith(prompt)
        stage.assert_choice_fits(position, A)
    for seats in (2, 5):
        position = dealt(RULES, seats=seats)
        stage.assert_choice_fits(position, position.state.duties[0].seat)
        while (duty := position.state.duties[0]).task != "act":
            position = position.when(duty.seat, position.legal(duty.seat)[0])
        stage.assert_choice_fits(position, duty.seat)
    sprawling = player(*[palace("old_monk", "craftsman")] * 7)
    stage.assert_choice_fits(acting(sprawling).when(A, TakeAction("build")), A)
    stage.assert_choice_fits(recruiting(sprawling).when(A, Recruit("craftsman")), A)

    flood = super_event("flood", player(yuan=5, rice=1, fireworks=1))
    stage.assert_choice_fits(flood, A, stepped=["amount"])
    stage.show(flood, A)
    stage.box.locator(".decision .ts-stepper button").first.press("Enter")
    stage.tab.button("Return 2 yuan").press("Enter")
    assert stage.sent == [{"type": "ReturnGoods", "good": "yuan", "amount": 2}]


def test_moves_are_explained_beforehand_and_marked_afterwards(stage):
    steps = random_game(RULES, super_events="hidden")
    rare = [
        Step(position, A, move, position.when(A, move))
        for position in (*ASKED.values(), super_event("flood", player(yuan=5, rice=1)))
        for move in position.legal(A)
    ]
    assert {"TakeAction", "Recruit", "House"} <= stage.assert_moves_are_explained(steps + rare)
    assert stage.ask("consequence", acting(FULL, picked=["wall"]), A, BuildWall("rice")) == (
        "The wall reaches month 1, and you gain 1 rice. Already picked this month: it costs 3 yuan."
    )

    laid = acting(FULL).when(A, BuildWall("rice"))
    stage.show(laid, B, laid.events)
    expect(stage.box.locator(".wall-section[data-recent]")).to_have_count(1)
    expect(stage.box.locator(".action[data-recent]")).to_contain_text("Great Wall")
    for start in range(0, len(steps), 15):
        some = steps[start : start + 15]
        stage.show(some[-1].after, A, events_of(some))
        old, new = some[0].before.state, some[-1].after.state
        scores = zip(old.totals(), new.totals(), strict=True)
        assert stage.changes(".score") == [after - before for before, after in scores]
        assert stage.changes(".stocks > :nth-child(-n+3)") == [
            after.stock(good) - before.stock(good)
            for before, after in zip(old.players, new.players, strict=True)
            for good in ("yuan", "rice", "fireworks")
        ]
        assert not PROGRAMMERS_TEXT.search(stage.box.inner_text())


def test_the_board_says_beforehand_what_the_wall_and_the_event_will_cost(stage):
    stage.show(dealt(RULES, seats=5), A)
    expect(stage.box.locator(".omens")).to_contain_text("You have no persons yet.")
    expect(stage.box.locator(".omens")).not_to_contain_text("you lose nobody")

    stage.show(acting(FULL, month=5, event="mongols", wall=wall(B, B)), A)
    event, inspection = stage.box.locator(".omens li").all()[:2]
    expect(event).to_contain_text("Month 5: Mongols.")
    expect(event).to_contain_text("you release 1 person")
    for words in ("Month 5/12", "Mongols", "\N{MINUS SIGN}1"):
        expect(stage.box.locator(".glance")).to_contain_text(words)
    expect(inspection).to_contain_text("2 tiles, 5 needed for the Mongols of month 5")
    expect(inspection).to_contain_text("you release 1 person")
    expect(stage.box.get_by_role("button", name="You would gain 3 floors")).to_be_visible()
