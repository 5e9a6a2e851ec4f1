import pytest

from tests.fixtures.bids import RULES, Burn
from tests.fixtures.tables import Hosted
from turnstream.contracts import entries as e
from turnstream.engine.story import PLATFORM_TEXTS, tell
from turnstream.engine.texts import fill

TEXTS = {
    "floors.1": "1 floor",
    "floors.other": "{value} floors",
    "tile.none": "nothing",
    "tile.rice": "Rice",
    "open.true": "open",
    "city.other": "{name} of {seat:seat}",
}


@pytest.mark.parametrize(
    ("template", "value", "expected"),
    [
        ("{x}", "{x}", "{x}"),
        ("{x:seat}", 1, "{Bo}"),
        ("{x:seat}", [1, 0], "{Bo}, Ada"),
        ("{x:per_seat}", [3, 0], "Ada 3"),
        ("{x:per_seat}", {"1": 2}, "{Bo} 2"),
        ("{x:count}", ["a", "b"], "2"),
        ("{x:floors}", 1, "1 floor"),
        ("{x:floors}", 4, "4 floors"),
        ("{x:tile}", ["rice", "silk"], "Rice, silk"),
        ("{x:tile}", [], "nothing"),
        ("{x:open}", True, "open"),
        ("{x:city}", {"name": "Rome", "seat": 0}, "Rome of Ada"),
    ],
)
def test_a_template_is_filled_once(template, value, expected):
    assert fill(template, {"x": value}, TEXTS, ["Ada", "{Bo}"]) == expected


def test_texts_that_refer_to_one_another_without_end_are_cut_short():
    assert fill("{x:a}", {"x": 1}, {"a.other": "+{x:a}"}, []) == "+" * 16 + "…"
    assert set(fill("{x:a}", {"x": 1}, {"a.other": "{x:a}" * 9}, [])) == {"…"}


def story(table, seat, **how):
    return [line.text for line in tell(RULES, table.log, seat, **how)]


def test_the_platforms_entries_are_told_in_words():
    table = Hosted(undo=True).move(0, Burn())
    version = table.table.version
    table.bid(0).write("ada", e.Undone(0, version))
    table.write("bo", e.SeatHandedToBot(1, "normal", "resigned"))
    table.write(e.HOST, e.TableAbandoned("operator"))
    assert story(table, None)[0] == "Seat 0 is taken by the player ada."
    assert story(table, None)[-3:] == [
        f"Seat 0 takes play back to version {version}.",
        "Seat 1 resigns, and a bot plays on.",
        "The table is ended by the operator.",
    ]
    assert story(table, None, language="it")[-2] == "Posto 1 abbandona: continua un bot."


@pytest.mark.parametrize("language", PLATFORM_TEXTS)
def test_every_platform_entry_has_a_text(language):
    told = {key.partition(".")[2] for key in PLATFORM_TEXTS[language]}
    assert e.TABLE_ENTRIES.keys() - told == {"TableOpened", "TableDealt", "MoveMade"}


def test_a_story_keeps_a_secret_bid_from_the_others():
    table = Hosted().bid(0)
    shown = f"BidPlaced: seat 0, card {table.game.state.bids[0]}"
    assert story(table, 0)[-1] == story(table, None, face_up=True)[-1] == shown
    assert story(table, 1)[-1] == story(table, None)[-1] == "BidPlaced: seat 0, card null"
