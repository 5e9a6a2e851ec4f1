"""`turnstream cards`: a game's card set as a spreadsheet."""

import sys
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import App, Parameter

from turnstream.contracts import limits
from turnstream.engine.cards import card_set, export_cards, shipped_cards
from turnstream.engine.errors import BadInput
from turnstream.engine.registry import load_ruleset

app = App(name="cards", help="Export a game's card set, or check an edited one.")


@app.command
def export(game: str, /) -> int:
    """Print the game's card set as CSV.

    Parameters
    ----------
    game
        An installed game, as ID or ID@VERSION.
    """
    sys.stdout.buffer.write(export_cards(load_ruleset(game)).encode())
    return 0


@app.command
def check(
    game: str, file: Path, /, *, json: Annotated[bool, Parameter(negative=())] = False
) -> int:
    """Check that a card file can be read, and played with.

    Parameters
    ----------
    game
        An installed game, as ID or ID@VERSION.
    file
        A CSV file, as a spreadsheet saves it.
    json
        Print the cards as they were read.
    """
    rules = load_ruleset(game)
    shipped = shipped_cards(rules)
    try:
        with file.open("rb") as source:
            cards = card_set(rules, source.read(limits.CARD_SET_BYTES + 1))
    except OSError as error:
        raise BadInput(f"cannot read {file}: {error.strerror}") from None
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from None
    if json:
        sys.stdout.buffer.write(msgspec.json.encode(cards) + b"\n")
    else:
        origin = "the shipped set" if cards == shipped else "a custom set"
        print(f"ok: {len(cards)} rows, {origin} for {rules.name}")
    return 0
