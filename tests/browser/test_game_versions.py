"""Each board shows what its table's version of the rules will do."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_dragon_board import FULL
from tests.browser.test_railways_board import CITIES, THEIRS
from tests.rulesets.build import positions as build
from tests.rulesets.build.positions import A, B, C, holds, owns
from tests.rulesets.dragon.positions import player, strikes
from tests.rulesets.railways.positions import ATLANTIC, trading
from tests.rulesets.stage import Stage
from tests.support.browser import PHONE
from turnstream.engine.registry import load_ruleset
from turnstream.rulesets.build.events import LastRoundBegan
from turnstream.rulesets.build.moves import EndTurn, Sell, Unleash
from turnstream.rulesets.dragon.moves import UseCharter
from turnstream.rulesets.railways.moves import BuyAsDirector


@pytest.mark.parametrize(("version", "losses"), [(1, "Ada 2, Cy 2"), (2, "Ada 2")])
def test_build_counts_markers_and_says_who_is_safe(visit, version, losses):
    rules = load_ruleset("build", version)
    stage = Stage(visit(size=PHONE), rules, cards=build.CARDS)
    full = [build.SEISMIC, build.NORMAL, build.GOLD]
    facts = owns(A, [build.VALLEY, build.GOLD]), owns(C, full, [build.VALLEY, build.GOLD])
    last_round = [LastRoundBegan(B)]
    sold = build.table(
        *facts, holds(A, build.QUAKE, build.THIEF), last_round, turn=C, rules=rules
    ).when(C, Sell(0))
    ended = sold.when(C, EndTurn())
    stage.show(ended, A, [*sold.events, *ended.events])
    cy = stage.box.get_by_role("group", name="Cy", exact=True)
    expect(cy).to_contain_text("Sold Seismic Land")
    expect(cy.get_by_role("img", name="1 point from sales")).to_be_visible()
    expect(cy.locator(".safe")).to_have_count(version - 1)
    assert stage.changes(".heading") == [0, 0, -2]
    assert ("No thefts" in stage.box.locator(".last-round").inner_text()) == (version == 2)
    said = stage.ask("consequence", ended, A, Unleash(build.QUAKE))
    assert said == f"Points lost unless blocked: {losses}."
    stage.box.get_by_role("button", name="Attack: Thief").click()
    expect(stage.box.locator(".guide")).to_contain_text(
        "Nothing can be stolen" if version == 2 else "Choose the player"
    )


def test_railways_shows_odd_sums_and_why_an_offer_is_limited(visit):
    stage = Stage(visit(size=PHONE), load_ruleset("railways"))
    table = {"cities": CITIES, "cash": (1950, 375, 0, 0, 0), "preemption": "published"}
    offering = trading(THEIRS, **table)
    stage.assert_choice_fits(offering, A, stepped=["price"])
    stage.show(offering, A)
    stage.box.locator("[data-step]").first.click()
    expect(stage.box.locator(".rw-desk")).to_contain_text("You get $150 and choose again")
    expect(stage.box.locator(".rw-desk small")).to_contain_text("cannot propose more than $300")
    last_cash = trading(THEIRS, shares=[[ATLANTIC] * 9], turn=B, **table)
    said = stage.ask("consequence", last_cash, B, BuyAsDirector(0))
    assert "for $375 and keep $0. Treasury $100 → $287." in said


def test_dragon_says_what_the_charter_gives_a_monk(visit):
    stage = Stage(visit(size=PHONE), load_ruleset("dragon"))
    for version, points in [(1, 2), (2, 6)]:
        stage.rules = load_ruleset("dragon", version)
        game = strikes("peace", FULL, player(), month=7, super_event="charter", rules=stage.rules)
        assert stage.ask("consequence", game, A, UseCharter("monk")) == f"You score {points} VP."
