from typing import Annotated, Any

import msgspec
import pytest
from msgspec import Struct

from tests.fixtures.boards import POSITIONS
from turnstream.engine import (
    Dice,
    Grid,
    Hand,
    NoOptions,
    PerSeat,
    Piece,
    Pile,
    Ruleset,
    Track,
    Trick,
    Undrawn,
)
from turnstream.engine.errors import BadInput
from turnstream.engine.layout import layout_of
from turnstream.engine.shapes import from_plain, to_plain


class Step(Struct, tag=True, rename={"origin": "from"}):
    origin: int
    target: int


class Draw(Struct, tag=True):
    pass


class Fields(Struct):
    cells: tuple[int | None, ...]
    rows: tuple[str, ...]
    count: int
    word: str


def game(view, layout=None):
    class Rules(Ruleset[NoOptions, view, Step | Draw, Draw, view]):
        max_seats = 2
        initial = legal = decide = evolve = result = None

    Rules.layout = layout or {}
    return Rules()


def test_a_game_that_says_nothing_has_no_layout():
    assert layout_of(game(Fields)) is None


def test_annotations_are_read_by_their_names_in_json_and_win_over_the_class():
    class Player(Struct):
        held: Annotated[int, Hand]
        coins: int

    class View(Struct, rename="camel"):
        the_board: Annotated[str, Grid(3, pieces={1: Piece("king", 1)}, cell="Step.from")] | None
        players: Annotated[tuple[Player, ...], PerSeat()]
        stock: Annotated[int, msgspec.Meta(ge=0), Pile("Draw")]
        seen: tuple[int, ...]

    given = {"stock": Dice(), "seen": {"part": "undrawn"}}
    assert layout_of(game(View, given)) == {
        "theBoard": {
            "part": "grid",
            "columns": 3,
            "cell": "Step.from",
            "pieces": {"1": {"shape": "king", "seat": 1}},
        },
        "players": {"part": "per_seat", "fields": {"held": {"part": "hand"}}},
        "stock": {"part": "pile", "move": "Draw"},
        "seen": {"part": "undrawn"},
    }
    view = View(None, (Player(2, 3),), 4, ())
    assert from_plain(to_plain(view), View) == view


@pytest.mark.parametrize("view", [Any, dict[str, Any]])
@pytest.mark.parametrize("name", ["chess", "backgammon"])
def test_json_says_the_same_as_structs_even_of_a_view_with_no_type(view, name):
    text = msgspec.json.encode(POSITIONS[name]["layout"]).replace(b"Step.origin", b"Step.from")
    plain = msgspec.json.decode(text)
    assert msgspec.json.decode(msgspec.json.encode(layout_of(game(view, plain)))) == plain


@pytest.mark.parametrize(
    ("field", "part", "cause"),
    [
        ("bord", Undrawn(), "no field 'bord', only cells, rows, count, word"),
        ("cells", Track(bar="waiting"), "no field 'waiting'"),
        ("cells", Grid(), "needs `columns`"),
        ("cells", Grid(0), r">= 1 - at `\$.columns`"),
        ("cells", Grid(3, style="hexes"), "'hexes'"),
        ("cells", {"part": "grid", "colums": 3}, "unknown field `colums`"),
        ("cells", {"part": "wheel"}, "'wheel'"),
        ("cells", "grid", "Expected `object`"),
        ("count", Grid(3), "a list of cells"),
        ("count", Track(), "a Track is a list"),
        ("count", Trick(), "a Trick is a list"),
        ("word", Track(9), "a list or a number"),
        ("word", Hand(), "a list or a number"),
        ("rows", PerSeat(Dice()), "a Dice is a list or a number"),
        ("rows", PerSeat(PerSeat()), "'per_seat'"),
        ("rows", PerSeat(fields={"held": Hand()}), "`fields` needs items that are objects"),
        ("rows", Grid(turned=(2,)), "no seat 2"),
        ("rows", Grid(pieces={"x": Piece(seat=-1)}), "no seat -1"),
        ("rows", Grid(sides=("white", "white")), "a different colour for each seat"),
        ("rows", Grid(cell="Jump.to"), "names no move: the moves are Step, Draw"),
        ("rows", Grid(cell="Step"), "must name a move's field"),
        ("rows", Grid(cell=("Step.target", "Step.origin")), "Step, which has from, target"),
    ],
)
def test_a_wrong_layout_is_refused_with_its_field_and_cause(field, part, cause):
    with pytest.raises(BadInput, match=f"the layout of `{field}`: .*{cause}"):
        layout_of(game(Fields, {field: part}))


def test_a_field_is_one_part():
    class View(Struct):
        held: Annotated[tuple[Annotated[int, Hand()], ...], PerSeat()]

    with pytest.raises(BadInput, match=r"nest them as in PerSeat\(Hand\(\)\)"):
        layout_of(game(View))
