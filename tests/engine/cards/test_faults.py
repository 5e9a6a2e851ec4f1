"""Each game's faults name their rows, and can be told in each language."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import turnstream.engine.cards
from tests.fixtures.tables import GAMES
from tests.web.test_texts import TEXTS
from turnstream.engine.cards import BadCards, card_set, export_cards, shipped_cards, template_of
from turnstream.engine.registry import load_ruleset
from turnstream.engine.texts import fill, load_texts


def changed(kind, nth=0, **changes):
    """Changes one card of a kind. Returns the cards, and the index of that one."""

    def change(cards):
        at = [n for n, card in enumerate(cards) if kind in (getattr(card, "kind", None), "any")][
            nth
        ]
        new = {
            name: value(cards, at) if callable(value) else value for name, value in changes.items()
        }
        return [*cards[:at], replace(cards[at], **new), *cards[at + 1 :]], at

    return change


def last_row_again(cards):
    return [*cards, cards[-1]], len(cards)


def first_name(kind):
    return lambda cards, _: next(card.name for card in cards if card.kind == kind)


@pytest.mark.parametrize(
    ("game", "change", "column", "code"),
    [
        ("railways", changed("share", 3, cost=100), "cost", "unused"),
        ("railways", changed("city", minimum=200), "minimum", "unused"),
        ("railways", changed("share", name="Atlantik"), "name", "odd_company"),
        ("railways", changed("share", -1, name="Evergren"), "name", "odd_company"),
        ("railways", changed("city", -1, name=first_name("city")), "name", "namesake"),
        ("railways", last_row_again, None, "city_count"),
        ("build", changed("building", 1, points=0), "points", "needed"),
        ("build", changed("land", 1, draws=1), "draws", "unused"),
        ("build", changed("defence", blocks=None, draws=0), "blocks", "idle_defence"),
        ("build", changed("catastrophe", effect="miss_turn"), "effect", "mild_catastrophe"),
        ("build", changed("catastrophe", terrain="sesmic"), "terrain", "no_such_terrain"),
        (
            "build",
            changed("land", terrain=lambda cards, at: cards[at].terrain.upper()),
            "terrain",
            "two_spellings",
        ),
        ("build", changed("attack", name=first_name("land")), "name", "namesake"),
        ("dragon", changed("any", age="old"), "age", "always_young"),
        ("dragon", last_row_again, None, "doubled_tile"),
    ],
)
def test_a_fault_of_one_row_names_it(game, change, column, code):
    rules = load_ruleset(game)
    cards, at = change(shipped_cards(rules))
    with pytest.raises(BadCards) as error:
        card_set(rules, "My box\n\n" + export_cards(rules, cards))
    fault = error.value.faults[0]
    assert (fault.row, fault.column, fault.code) == (at + 4, column, code)
    assert f"these cards: row {at + 4}" in str(error.value)
    if code in ("namesake", "city_count", "doubled_tile"):
        assert 4 <= fault.other_row < fault.row
        assert f"(see also row {fault.other_row})" in str(error.value)
    assert_translated(rules, fault)


def assert_translated(rules, fault):
    for texts in load_texts(rules).values():
        told = fill(
            texts[f"fault.{fault.code}"], {"column": fault.column, **fault.values}, texts, []
        )
        assert "null" not in told


@pytest.mark.parametrize("game", GAMES)
def test_faults_of_the_whole_set_are_translated(game):
    rules = load_ruleset(game)
    cards = shipped_cards(rules)
    for wrong in (cards[:1], cards[-1:], cards * 6):
        sentences = list(rules.cards.check(wrong))
        assert sentences
        for sentence in sentences:
            assert_translated(rules, sentence)


@pytest.mark.parametrize("game", GAMES)
def test_every_column_has_a_note_in_each_language(game):
    for heading in template_of(load_ruleset(game)).headings:
        assert heading.notes.keys() == TEXTS.keys()
        assert not any("null" in note for note in heading.notes.values())


def test_every_fault_of_a_file_has_a_text_in_the_lobby():
    folder = Path(turnstream.engine.cards.__file__).parent
    source = "".join(path.read_text("utf-8") for path in folder.glob("*.py"))
    codes = set(re.findall(r'(?:refusal\(|return |_bad\(.*, |BadCell\(.*, )"([a-z_]+)"', source))
    assert {"another_game", "locked_workbook", "not_a_number", "two_readings", "blank"} <= codes
    only_by_the_api = {"not_base64", "not_cards"}
    assert {code for code in codes if f"fault.{code}" not in TEXTS["en"]} <= only_by_the_api
