import json

import pytest

from turnstream.engine import options
from turnstream.engine.cards import export_cards
from turnstream.engine.errors import BadInput
from turnstream.engine.registry import load_ruleset

DRAGON, BUILD = load_ruleset("dragon"), load_ruleset("build")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"wall": True}, "dragon has no option 'wall'; its options are"),
        ({"great_wall": "yes"}, "great_wall"),
        ({"super_events": "some"}, "choose from"),
        ({"cards": 3}, "cards must be a list"),
    ],
)
def test_a_bad_option_is_named(given, message):
    with pytest.raises(BadInput, match=message):
        options.resolve_options(DRAGON, given)


def test_options_come_back_from_a_header_as_they_went_in():
    resolved = options.resolve_options(BUILD, {"fire_sale": False})
    plain, cards = json.loads(json.dumps(options.split_options(BUILD, resolved)))
    assert plain == {"foreign_capital": True, "fire_sale": False}
    assert options.join_options(BUILD, plain, cards) == resolved


def test_only_a_changed_set_is_custom():
    text = export_cards(BUILD)
    same, renamed = (
        options.resolve_options(BUILD, {"cards": one})
        for one in (text, text.replace("Cantiere Eterno", "Torre"))
    )
    assert not options.has_custom_cards(BUILD, same)
    assert options.has_custom_cards(BUILD, renamed)


def test_the_schema_stands_alone():
    schema = options.options_schema(DRAGON)
    assert "$ref" not in json.dumps(schema)
    assert set(schema["properties"]["super_events"]["enum"]) == {"off", "open", "hidden"}


def test_the_seat_count_is_checked():
    with pytest.raises(BadInput, match="--players must be 2 to 5 for dragon, got 6"):
        options.check_seats(DRAGON, 6, "--players")


@pytest.mark.parametrize(
    ("name", "message"),
    [("chess", "'chess' is not installed"), ("dragon@99", "version 99"), ("dragon@x", "number")],
)
def test_a_game_that_is_not_installed_is_named(name, message):
    with pytest.raises(BadInput, match=message):
        load_ruleset(name)
