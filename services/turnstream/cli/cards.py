"""`turnstream cards`: a game's card set as a spreadsheet."""

import sys
from contextlib import suppress
from json import dumps
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import App, Parameter

from turnstream.contracts import limits
from turnstream.engine.cards import BadCards, card_set, export_cards, export_workbook, shipped_cards
from turnstream.engine.cards.cells import as_word
from turnstream.engine.errors import BadInput
from turnstream.engine.registry import installed_ids, load_ruleset
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.texts import load_texts

app = App(name="cards", help="Export a game's card set, or check an edited one.")


@app.command
def export(game: str, /, *, out: Path | None = None, language: str = "en") -> int:
    """Print the game's card set as CSV, or write it to a workbook.

    Parameters
    ----------
    game
        An installed game, as ID or ID@VERSION.
    out
        A new file to write, whose name ends in .xlsx or .csv. A workbook has a note on each
        column, and lists for the choices.
    language
        The language of a workbook's notes, such as it.
    """
    rules = load_ruleset(game)
    if out is None:
        sys.stdout.buffer.write(export_cards(rules).encode())
        return 0
    match out.suffix.lower():
        case ".xlsx":
            content = export_workbook(rules, language=_checked_language(rules, language))
        case ".csv":
            content = export_cards(rules).encode("utf-8-sig")
        case _:
            raise BadInput(f"--out must end in .xlsx or .csv, got {out}")
    try:
        with out.open("xb") as file:  # A file of that name may hold an evening's typing.
            file.write(content)
    except OSError as error:
        raise BadInput(f"cannot write {out}: {error.strerror}") from None
    return 0


def _checked_language(rules: AnyRuleset, language: str) -> str:
    if language not in (known := sorted({"en", *load_texts(rules)})):
        raise BadInput(f"--language must be one of {', '.join(known)}, got {language[:40]!r}")
    return language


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
        An .xlsx, .ods or CSV file, as a spreadsheet saves it.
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
    except BadCards as error:
        raise BadInput(f"{file}: {error}{_whose(error)}") from None
    if json:
        sys.stdout.buffer.write(_harmless(msgspec.json.encode(cards).decode()).encode() + b"\n")
    else:
        origin = "the shipped set" if cards == shipped else "a custom set"
        print(f"ok: {len(cards)} rows, {origin} for {rules.name}")
    return 0


def _whose(error: BadCards) -> str:
    """Names the installed game, if there is one, that a sheet for another game belongs to."""
    if error.faults[0].code != "another_game":
        return ""
    found = set(error.faults[0].values["found"].split(", "))
    for game in installed_ids():
        with suppress(BadInput):
            rules = load_ruleset(game)
            columns = rules.cards.card.__struct_encode_fields__ if rules.cards else ()
            if columns and found.issuperset(map(as_word, columns)):
                return f"; it is for {rules.name} ({game})"
    return ""


def _harmless(document: str) -> str:
    """JSON leaves characters raw that reverse the direction of a terminal's text."""
    return "".join(c if c.isprintable() else dumps(c)[1:-1] for c in document)
