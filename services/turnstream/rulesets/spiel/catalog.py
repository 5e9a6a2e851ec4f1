"""The games on offer. They are listed here, so that naming them does not import OpenSpiel."""

from collections.abc import Mapping
from typing import NamedTuple


class Entry(NamedTuple):
    short_name: str
    """OpenSpiel's name for the game."""
    name: str
    simulations: int
    """The strong bot's budget for one move."""
    sides: str = ""
    """What stands for each seat on a text board, with commas between."""
    max_seats: int = 2
    parameters: Mapping[str, int | bool] = {}
    swapped: bool = False
    """OpenSpiel's player 1 moves first, and so gets seat 0."""
    adapter: str = "text:TextGame"

    @property
    def id(self) -> str:
        return "spiel-" + self.short_name.replace("_", "-")


def _numbered(seats: int) -> str:
    return ",".join(f"Player {seat}" for seat in range(seats))


_CASES = "K Q R B N P,k q r b n p"
_ENTRIES = (
    Entry("backgammon", "Backgammon", 1_600, adapter="backgammon:Backgammon"),
    Entry("checkers", "Checkers", 8_000, adapter="checkers:Checkers"),
    Entry("chess", "Chess", 1_000, swapped=True, adapter="chess:Chess"),
    Entry("connect_four", "Connect Four", 100_000, adapter="connect_four:ConnectFour"),
    Entry("go", "Go", 1_000, adapter="go:Go"),
    Entry("othello", "Othello", 4_000, adapter="othello:Othello"),
    Entry("amazons", "Amazons", 15_000, "X,O"),
    Entry("antichess", "Antichess", 8_000, _CASES, swapped=True),
    Entry("banqi", "Banqi", 8_000, "P0,P1"),
    Entry("breakthrough", "Breakthrough", 20_000, "b,w"),
    Entry("chinese_checkers", "Chinese Checkers", 1_000, "[1],[2],[3],[4]", 4),
    Entry("clobber", "Clobber", 50_000, "o,x"),
    Entry("crazyhouse", "Crazyhouse", 500, _CASES, swapped=True),
    Entry("cursor_go", "Cursor Go", 50_000, "X,O", parameters={"board_size": 9}),
    Entry("dots_and_boxes", "Dots and Boxes", 100_000, "1,2"),
    Entry("einstein_wurfelt_nicht", "EinStein würfelt nicht!", 50_000, "b,w"),
    Entry("gomoku", "Gomoku", 12_000, "b,w"),
    Entry("havannah", "Havannah", 20_000, "O,@"),
    Entry("hex", "Hex", 20_000, "x,o"),
    # Only Hive's coloured text is a picture of the board.
    Entry("hive", "Hive", 80, "w,b", parameters={"ansi_color_output": True}),
    Entry("lines_of_action", "Lines of Action", 1_200, "x,o"),
    Entry("maedn", "Mensch ärgere Dich nicht", 8_000, "1,2,3,4", 4),
    Entry("mancala", "Mancala", 100_000, "1–6,8–13"),
    Entry("mnk", "m,n,k-game", 400, "x,o"),
    Entry("nim", "Nim", 100_000),
    Entry("nine_mens_morris", "Nine Men's Morris", 20_000, "[W],[B]"),
    Entry("oware", "Oware", 20_000, "A–F,a–f"),
    Entry("pentago", "Pentago", 50_000, "O,@"),
    Entry("pig", "Pig", 20_000, _numbered(6), 6),
    Entry("quoridor", "Quoridor", 5_000, "0,@"),
    Entry("shogi", "Shogi", 300, "K R B G S N L P,k r b g s n l p"),
    Entry("tic_tac_toe", "Tic-Tac-Toe", 10_000, "x,o"),
    Entry("twixt", "TwixT", 50_000, "x,o"),
    Entry("ultimate_tic_tac_toe", "Ultimate Tic-Tac-Toe", 50_000, "x,o"),
    Entry("xiangqi", "Xiangqi", 450, "G A E H R C S,g a e h r c s"),
    Entry("y", "Y", 15_000, "O,@"),
    Entry("yacht", "Yacht", 800, _numbered(6), 6),
)
GAMES = {entry.id: entry for entry in _ENTRIES}
