"""Commands for a game's author."""

from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter, validators

from turnstream.engine import conformance, scaffold
from turnstream.engine.registry import load_ruleset

Flag = Annotated[bool, Parameter(negative=())]
Count = Annotated[int, Parameter(validator=validators.Number(gte=1))]


def new_game(name: str, /, *, language: scaffold.Language = "python") -> int:
    """Write a small, complete game in ./NAME, to make your own from.

    Parameters
    ----------
    name
        The game's id, such as pearl-divers.
    language
        A Python game is a package to install. A JavaScript game is a program, and needs Node.js.
    """
    scaffold.write_game(name, Path(), language)
    steps = [f"turnstream check-game {name}", "turnstream up"]
    if language == "python":
        steps.insert(0, f"pip install -e ./{name}")
    else:
        steps = [f"{step} --games-from ./{name}" for step in steps]
    print(f"Wrote ./{name}. Play it, and see each change as you save it:\n")
    print(f"  turnstream dev ./{name}\n")
    print("Then check it, and host it:\n", *steps, sep="\n  ")
    return 0


def check_game(
    game: str,
    /,
    *,
    games: Count = conformance.GAMES,
    seed: int = 0,
    max_moves: Count = conformance.MAX_MOVES,
    stride: Count = conformance.STRIDE,
    skip: Annotated[tuple[conformance.Check, ...], Parameter(negative=())] = (),
    json: Flag = False,
) -> int:
    """Look for mistakes in an installed game's rules.

    Parameters
    ----------
    game
        The game's id, or ID@VERSION.
    games
        How many games to play; at least one for each seat count and set of options.
    seed
        The seed of the first game.
    max_moves
        A game that is not over after this many moves counts as endless.
    stride
        Examine every Nth position closely.
    skip
        A check to leave out.
    json
        Print the report as JSON.
    """
    report = conformance.check_game(
        load_ruleset(game), games=games, seed=seed, max_moves=max_moves, stride=stride, skip=skip
    )
    print(msgspec.json.encode(report).decode() if json else report)
    return 0 if report.ok else 1
