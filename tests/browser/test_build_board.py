"""BUILD! played on its own board."""

import re

from playwright.sync_api import expect

from tests.rulesets.build import positions as at
from tests.rulesets.build.positions import A, B, holds, owns
from tests.rulesets.stage import Stage, events_of, random_game
from tests.support.browser import DESKTOP, PHONE
from tests.support.playing import started_table
from turnstream.engine.testing import given
from turnstream.rulesets.build import RULES
from turnstream.rulesets.build.events import DeckShuffled, TurnBegan
from turnstream.rulesets.build.moves import Accept, Build, DestroyLand, EndTurn, LayLand, Unleash

MARKUP = "<b>Hut</b> {seat:seat}"
OWNERS_SET = [
    {"name": "Marsh", "kind": "land", "copies": 9, "terrain": "swampy", "room": 1},
    {"name": MARKUP, "kind": "building", "copies": 15, "points": 2},
]
INTERNAL_NAME = re.compile(
    r"\b(board|move|ask|does|show|kind|news)\.\w|[a-z]_[a-z]|[{}]|undefined|null"
)


def test_a_game_is_begun_on_a_desktop(server, visit):
    ada = server.player("Ada")
    tab = visit(f"/tables/{started_table([ada], 'build', bots=3)}", ada, size=DESKTOP)
    assert tab.play(moves=6) == 6
    tab.wait_for_turn()
    assert not INTERNAL_NAME.search(tab.page.locator(".build-board").inner_text())
    tab.assert_accessible()


def test_a_game_is_finished_by_clicking_the_board_on_a_phone(server, visit):
    ada = server.player("Ada")
    table_id = started_table([ada], "build", bots=5)
    tab = visit(f"/tables/{table_id}", ada, size=PHONE, theme="dark", language="it")
    board = tab.page.locator(".build-board")
    audited = set()

    def inspect():
        state = ada.view(table_id)["state"]
        expect(board.locator(".held")).to_have_count(state["players"][0]["hand_size"])
        tab.assert_in_view(board.locator("[data-choice]"))
        assert not INTERNAL_NAME.search(board.inner_text())
        moment = "last round" if state["final_seat"] is not None else state["phase"]
        if moment in {"answering", "last round"} - audited:
            audited.add(moment)
            tab.assert_accessible()

    tab.play(on_turn=inspect)
    assert ada.view(table_id)["status"] == "finished"
    assert "last round" in audited


def test_an_owners_set_is_built_sold_and_invested_by_keyboard(server, visit):
    ada, bo = server.player("Ada"), server.player("Bo")
    # The deal is the server's, so tables are made until one gives Ada the cards for the story.
    while True:
        table_id = started_table([ada, bo], "build", options={"cards": OWNERS_SET})
        hand = ada.view(table_id)["state"]["players"][0]["hand"]
        if len(hand) == 4 and "Marsh" in hand and hand.count(MARKUP) >= 2:
            break
    tab = visit(f"/tables/{table_id}", ada)
    page, mine = tab.page, tab.page.get_by_role("group", name="Ada", exact=True)

    def choose(name):
        tab.wait_for_turn()
        page.get_by_role("button", name=name).first.press("Enter")

    def confirm(move):
        expect(page.locator(f"[data-move={move}]")).to_be_focused()
        page.keyboard.press("Enter")

    choose("Land: Marsh")
    confirm("LayLand")
    expect(mine).to_contain_text("swampy")
    choose("Building:")
    expect(page.locator(".guide")).to_contain_text(MARKUP)
    confirm("Build")
    expect(mine.locator(".score")).to_have_text("2 points")
    choose("Sell for 1")
    expect(page.locator(".guide")).to_contain_text("give up 2 points of buildings and keep 1 point")
    confirm("Sell")
    expect(mine.locator(".score")).to_have_text("1 point")
    choose("Building:")
    choose("Invest abroad")
    confirm("Invest")
    expect(mine).to_contain_text(f"Abroad: {MARKUP}")

    rival = visit(f"/tables/{table_id}", bo).page.get_by_role("group", name="Ada", exact=True)
    expect(rival.get_by_role("img", name="1 card abroad")).to_be_visible()
    expect(rival).not_to_contain_text("Hut")


def six_players(*facts, turn=A):
    """Everyone has a full land and one with room."""
    lands = [owns(seat, (at.COVE, at.GOLD), (at.VALLEY, at.NORMAL)) for seat in range(6)]
    events = [event for fact in (*lands, *facts) for event in fact]
    deck = DeckShuffled((at.NORMAL,) * 9)
    return given(RULES, *events, deck, TurnBegan(turn), seats=6, cards=at.CARDS)


def test_every_choice_fits_a_phone(visit):
    stage = Stage(visit(size=PHONE), RULES, cards=at.CARDS)
    hand = (at.COVE, at.GOLD, at.BALL, at.SEIZURE, at.THIEF, at.TAPE, at.GRANT, at.QUAKE)
    playing = six_players(holds(A, *hand))
    defended = holds(A, at.SHELTER, at.POLICY, at.LAWYER, at.GOLD, at.GOLD, at.COVE)
    threatened = six_players(defended, holds(5, at.QUAKE), turn=5).when(5, Unleash(at.QUAKE))
    stealing = six_players(holds(A, at.DEED), holds(A, at.SEISMIC)).when(A, LayLand(at.SEISMIC))
    for position in (playing, playing.when(A, EndTurn()), threatened, stealing):
        stage.assert_choice_fits(position, A, getattr(position, "events", ()))


def test_attacks_are_offered_and_announced_plainly(visit):
    stage = Stage(visit(size=PHONE), RULES, cards=at.CARDS)
    armed = at.table(holds(A, at.TAPE, at.QUAKE), owns(B, (at.VALLEY,)))
    assert stage.ask("consequence", armed, A, Unleash(at.QUAKE)) == (
        "Points lost unless blocked: Bartholomew Longname 0."
    )
    stage.show(armed, A)
    stage.box.get_by_role("button", name="Attack: Tape").click()
    expect(stage.box.locator(".victims button")).to_have_count(3)
    expect(stage.box.locator(".victims button").last).to_contain_text("Ada")

    def prompt(card, viewer):
        before = at.table(holds(B, at.QUAKE), holds(A, card), owns(A, (at.VALLEY,)), turn=B)
        return stage.ask("prompt", before.when(B, Unleash(at.QUAKE)), viewer)

    assert prompt(at.GOLD, A) == "You cannot block Quake."
    assert prompt(at.SHELTER, A) == prompt(at.GOLD, B) == "Block or accept Quake."


def test_moves_are_explained_beforehand_and_marked_afterwards(visit):
    stage = Stage(visit(size=PHONE), RULES, cards=at.CARDS)
    seizure = DestroyLand(at.SEIZURE, A, 0)
    before = six_players(holds(B, at.SEIZURE, at.GOLD), holds(A, at.GOLD), turn=B)
    assert stage.ask("consequence", before, B, seizure) == (
        "Unless it is blocked, Ada loses Cove and 2 points."
    )
    attacked = before.when(B, seizure)
    assert stage.ask("consequence", attacked, A, Accept()).endswith("is hit and 2 points.")

    # Ada builds on her second land, which becomes her first when the other is destroyed.
    built = six_players(holds(A, at.GOLD, at.SEIZURE)).when(A, Build(at.GOLD, 1))
    razed = built.when(A, seizure)
    stage.show(razed, B, [*built.events, *razed.events])
    ada = stage.box.get_by_role("group", name="Ada", exact=True)
    expect(ada.locator("[data-recent] .standing")).to_have_attribute(
        "aria-label", re.compile("Gold")
    )
    expect(ada).to_contain_text("Lost Cove")
    stage.show(attacked, A, attacked.events)
    expect(ada).to_contain_text("Attacked by Bartholomew Longname: Seizure")

    stage = Stage(visit(size=PHONE), RULES)
    steps = random_game(RULES, prefer=lambda move: not isinstance(move, EndTurn))
    steps += random_game(RULES, seed=1)
    assert {"Invest", "Accept", "EndTurn"} <= stage.assert_moves_are_explained(steps)
    steps = random_game(RULES, prefer=lambda move: isinstance(move, Build | LayLand))
    for start in range(0, len(steps), 15):
        some = steps[start : start + 15]
        stage.show(some[-1].after, A, events_of(some))
        old, new = (RULES.view(one.state, A).players for one in (some[0].before, some[-1].after))
        assert stage.changes(".heading") == [
            b.score - a.score for a, b in zip(old, new, strict=True)
        ]
        assert not INTERNAL_NAME.search(stage.box.inner_text())
