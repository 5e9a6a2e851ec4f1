import pytest

from tests.support.examples import example
from turnstream.engine.conformance import assert_conforms
from turnstream.engine.shapes import read_move
from turnstream.engine.testing import dealt
from turnstream.engine.texts import load_texts

RULES = example("connect-four")


def test_connect_four_passes_the_kit_and_speaks_both_languages():
    assert_conforms(RULES, games=10)
    texts = load_texts(RULES)
    assert texts["it"].keys() == texts["en"].keys()


@pytest.mark.parametrize(
    ("columns", "winner"),
    [
        ("0101010", 0),
        ("00112263", None),
        ("0011332", 0),
        ("01122323363", 0),
        ("65544343303", 0),
        ("60101015", None),
        ("60101010", 1),
        ("5061130", None),  # The end of one row does not join the start of the next.
    ],
)
def test_four_in_a_line_win(columns, winner):
    position = dealt(RULES, seats=2)
    for turn, column in enumerate(columns):
        move = read_move(RULES, {"type": "Drop", "column": int(column)})
        position = position.when(turn % 2, move)
    assert position.state.winner == winner
