"""OpenSpiel's text boards, with the coordinates that their moves' labels use."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count
from string import ascii_lowercase
from textwrap import dedent

from turnstream.rulesets.spiel.chess import ranks
from turnstream.rulesets.spiel.search import Native

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_SAID_ELSEWHERE = re.compile(
    r"^(Current player|Turn player|Turn: |Player: \d$|Move number|Turn number|Returns|[BW]$).*\n?",
    re.MULTILINE,
)


def picture(game: str, native: Native) -> str:
    text = _SAID_ELSEWHERE.sub("", _COLOUR.sub("", str(native)))
    lines = _REDRAWN.get(game, list)(text.strip("\n").splitlines())
    return dedent("\n".join(line.rstrip() for line in lines)).strip("\n")


def _ruled(
    rows: Sequence[Iterable[str]], down: Iterable[object], across: Iterable[object]
) -> list[str]:
    cells = [list(row) for row in rows]
    heads = [str(head) for head, _ in zip(across, cells[0], strict=False)]
    width = 1 + max(len(cell) for row in (heads, *cells) for cell in row)
    labelled = [("", heads), *zip(down, cells, strict=False)]
    return [f"{label:>2}" + "".join(one.rjust(width) for one in row) for label, row in labelled]


def _counted(lines: list[str], first: int = 0) -> list[str]:
    return _ruled(lines, count(first), count(first))


def _spaced(lines: list[str]) -> list[str]:
    """For a board with its coordinates, but no room between its columns."""
    return [" ".join(line) for line in lines]


def _chess(lines: list[str]) -> list[str]:
    board, _, hand = lines[0].split()[0].partition("[")
    rows = [re.findall(r".~?", row) for row in ranks(board)]
    return [*_ruled(rows, range(8, 0, -1), ascii_lowercase), "", hand and f"[{hand}"]


def _shogi(lines: list[str]) -> list[str]:
    rows = [re.findall(r"\+?.", row) for row in ranks(lines[0])]
    hand = lines[0].split()[2]
    return [*_ruled(rows, ascii_lowercase, range(9, 0, -1)), "", f"[{hand}]" * (hand != "-")]


def _banqi(lines: list[str]) -> list[str]:
    colours = re.findall(r"P0=\w+", "".join(lines[4:]))
    return [*_ruled([line.split() for line in lines[:4]], count(), count()), "", *colours]


def _cursor_go(lines: list[str]) -> list[str]:
    rows = [line[3:] for line in lines[2:11]]
    return [*_ruled(rows, range(9, 0, -1), "abcdefghj"), *lines[12:]]


def _hex(lines: list[str]) -> list[str]:
    heads = " ".join(ascii_lowercase[: len(lines)])
    return [f"  {heads}", *(f"{' ' * n}{n + 1:>2} {line.strip()}" for n, line in enumerate(lines))]


def _hive(lines: list[str]) -> list[str]:
    """Keeps only the tiles, since the empty board is 85 characters wide."""
    return [line.replace("-", " ") for line in lines if line.strip("- ")] or ["-"]


def _mancala(lines: list[str]) -> list[str]:
    top, stores, bottom = (re.findall(r"\d+", line) for line in lines[:3])

    def row(cells: Iterable[object], form: str) -> str:
        return "    " + "".join(form.format(cell) for cell in cells)

    return [
        row(range(13, 7, -1), " {:>2} "),
        row(top, "({:>2})"),
        f"[{stores[0]:>2}]{'':24}[{stores[1]:>2}]",
        row(bottom, "({:>2})"),
        row(range(1, 7), " {:>2} "),
    ]


def _numbered(lines: list[str], rows: int, pieces: str) -> list[str]:
    """Draws the board twice as wide, with its number in each empty point."""
    numbers, board = count(), []
    for narrow in lines[:rows]:
        line = re.sub(r"(?<=-) | (?=-)", "-", " ".join(narrow))
        for point in re.finditer(f"[.{pieces}]", line):
            number = str(next(numbers))
            shown = number if point[0] == "." else f"[{point[0]}]"
            line = line[: point.start()] + shown + line[point.start() + len(shown) :]
        board.append(line)
    return [*board, *lines[rows:]]


_REDRAWN: dict[str, Callable[[list[str]], list[str]]] = {
    "amazons": partial(_counted, first=1),
    "antichess": _chess,
    "banqi": _banqi,
    "breakthrough": _spaced,
    "chinese_checkers": partial(_numbered, rows=17, pieces="1234"),
    "clobber": _spaced,
    "crazyhouse": _chess,
    "cursor_go": _cursor_go,
    "gomoku": _counted,
    "hex": _hex,
    "hive": _hive,
    "lines_of_action": _spaced,
    "mancala": _mancala,
    "mnk": _counted,
    "nine_mens_morris": partial(_numbered, rows=13, pieces="WB"),
    "shogi": _shogi,
    "tic_tac_toe": _counted,
    "xiangqi": _counted,
}
