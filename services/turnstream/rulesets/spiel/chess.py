"""Chess. Pieces are named as in FEN: White's in capitals."""

import re
from collections.abc import Mapping, Sequence
from math import exp
from typing import Annotated, TypeAlias

import pyspiel
from msgspec import Struct

from turnstream.engine import NoOptions, Rng, Ruleset, Seat
from turnstream.engine.layout import Grid, Piece, Shape, Text
from turnstream.rulesets.spiel.adapter import Ended, Position, Seen, Spiel
from turnstream.rulesets.spiel.search import Native

_SHAPES: dict[str, Shape] = {
    "K": "king",
    "Q": "queen",
    "R": "rook",
    "B": "bishop",
    "N": "knight",
    "P": "pawn",
}
_PAWNS = {"Q": 9, "R": 5, "B": 3, "N": 3, "P": 1}
_MATE = 100
_PAWNS_PER_ODDS = 3
"""A lead of this many pawns counts as odds of e to 1."""
_SAN = re.compile(r"([KQRBN]?)([^=+#]+)(?:=(.))?([+#]?)")


class Move(Struct, frozen=True, tag=True):
    origin: str
    target: str
    promotion: str | None = None


class Moved(Struct, frozen=True, tag=True):
    """`piece`, `path`, `promotion` and `check` are the parts of `san`, for other languages."""

    seat: Seat
    number: int
    san: str
    piece: str
    path: str
    promotion: str | None
    check: str
    captured: str | None
    action: int


Event: TypeAlias = Moved | Ended

_BOARD = Grid(
    columns=8,
    style="chequered",
    origin="bottom",
    coordinates=True,
    cell=("Move.origin", "Move.target"),
    pieces={
        (letter, letter.lower())[seat]: Piece(shape, seat)
        for letter, shape in _SHAPES.items()
        for seat in (0, 1)
    },
    sides=("white", "black"),
    turned=(1,),
    marked="checked",
)


class View(Seen, frozen=True):
    board: Annotated[str, _BOARD]
    checked: tuple[int, ...]
    news: Annotated[str | None, Text()]


def ranks(fen: str) -> list[str]:
    """From the eighth rank down, with a dot for an empty square."""
    return re.sub(r"\d", lambda run: "." * int(run[0]), fen.split()[0]).split("/")


def _board(native: Native) -> str:
    """The squares from a1 to h8."""
    return "".join(reversed(ranks(str(native))))


def _square(name: str) -> int:
    return "abcdefgh".index(name[0]) + 8 * (int(name[1]) - 1)


def _long_names(native: Native) -> dict[int, str]:
    """Each legal action as in `e7e8q`."""
    board, decode = native.board(), pyspiel.chess.action_to_move
    return {action: decode(action, board).to_lan() for action in native.legal_actions()}


def _in_check(board: str, seat: Seat) -> bool:
    """OpenSpiel does not tell, so this looks outwards from the king."""
    if seat:
        board = board.swapcase()
    y, x = divmod(board.index("K"), 8)
    forwards = -1 if seat else 1

    def first(across: int, up: int, reach: int) -> str:
        ray = ((x + across * n, y + up * n) for n in range(1, reach + 1))
        pieces = (board[8 * row + file] for file, row in ray if 0 <= file < 8 and 0 <= row < 8)
        return next((piece for piece in pieces if piece != "."), ".")

    return any(
        first(side, forwards, 1) == "p"
        or first(side, 0, 7) in "rq"
        or first(0, side, 7) in "rq"
        or first(side, other, 7) in "bq"
        or "n" in (first(side, 2 * other, 1), first(2 * side, other, 1))
        for side in (-1, 1)
        for other in (-1, 1)
    )


def _lead(native: Native, on: str | None = None) -> int:
    """The mover's lead in pawns after its best exchange, or after its best one `on` a square."""
    if native.is_terminal():
        return -_MATE if any(native.returns()) else 0
    board = _board(native)
    lead = sum(
        worth * (board.count(one) - board.count(one.lower())) for one, worth in _PAWNS.items()
    )
    best = lead if native.current_player() == 1 else -lead
    takers: dict[str, tuple[int, int]] = {}
    for action, name in _long_names(native).items():
        target = name[2:4]
        if board[_square(target)] != "." and on in (None, target):
            taker = _PAWNS.get(board[_square(name)].upper(), _MATE), action
            takers[target] = min(taker, takers.get(target, taker))
    exchanges = (-_lead(native.child(action), target) for target, (_, action) in takers.items())
    return max([best, *exchanges])


class Chess(Spiel[Move], Ruleset[NoOptions, Position, Move, Event, View]):
    def choices(self, state: Position) -> Mapping[Move, Sequence[int]]:
        native = self.native(state)
        colour = str.lower if self.mover(native) else str.upper
        return {
            Move(name[:2], name[2:4], colour(name[4:]) or None): (action,)
            for action, name in _long_names(native).items()
        }

    def moved(self, state: Position, seat: Seat, move: Move, action: int) -> Moved:
        native = self.native(state)
        san = native.action_to_string(action)
        piece, path, promotion, check = _SAN.findall(san)[0]
        # A pawn that is taken en passant is not on the target square.
        captured = _board(native)[_square(move.target)].upper().replace(".", "P")
        number = int(str(native).split()[-1])
        parts = piece, path, promotion or None, check
        return Moved(seat, number, san, *parts, captured if "x" in path else None, action)

    def ending(self, native: Native) -> str:
        if self.winners(native):
            return "checkmate"
        if not native.board().has_legal_moves():
            return "stalemate"
        if native.is_repetition_draw():
            return "repetition"
        return "fifty" if int(str(native).split()[-2]) >= 100 else "material"

    def view(self, state: Position, seat: Seat | None) -> View:
        native = self.native(state)
        board, mover = _board(native), native.move_number() % 2
        checked = (board.index("Kk"[mover]),) if _in_check(board, mover) else ()
        news = self.ending(native) if native.is_terminal() else "check" if checked else None
        return View(state, board, checked, news)

    def think(self, state: Position, actions: list[int], simulations: int, rng: Rng) -> int:
        """Random roll-outs hardly notice a lost piece, so moves that lose one are ruled out."""
        native = self.native(state)
        leads = {action: -_lead(native.child(action)) for action in actions}
        best = max(leads.values())
        return super().think(state, [a for a in actions if leads[a] == best], simulations, rng)

    def win_chances(self, state: Position, rng: Rng) -> Sequence[float]:
        """Random games of chess are nearly all drawn, so this goes by the pieces."""
        native = self.native(state)
        own = 1 / (1 + exp(-_lead(native) / _PAWNS_PER_ODDS))
        return (1 - own, own) if native.move_number() % 2 else (own, 1 - own)
